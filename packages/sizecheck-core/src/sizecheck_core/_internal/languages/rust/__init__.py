"""Rust. A path is followed through the tree of modules for as long as its segments name files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name, folder_of, is_fixture, join, stem
from sizecheck_core._internal.languages.facts import EVERY_NAME, Facts, Import, Link, link_to, unresolved
from sizecheck_core._internal.languages.language import HAS_TESTS, Language, Marker, Runner
from sizecheck_core._internal.languages.rust.crates import Module, Workspace
from sizecheck_core._internal.languages.tree import Tree


class Rust(Language):
    name = "rust"
    manifests = ("Cargo.toml",)
    build_files = re.compile(r"Cargo\.(?:toml|lock)|build\.rs|rust-toolchain(?:\.toml)?")
    markers = (
        Marker(HAS_TESTS, b"test", rb"(?m)^[ \t]*+#\[(?:\w+::)*\w*test\b"),
        Marker(HAS_TESTS, b"test", rb"\n\w*test\w*!\s*[({]"),
    )
    is_compiled = members_are_apart = True

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._children: dict[str, dict[str, str]] = {}

    @staticmethod
    def extract(source: bytes, extension: str) -> Facts:
        from sizecheck_core._internal.languages.rust.extract import extract

        return extract(source)

    @cached_property
    def _workspace(self) -> Workspace:
        return Workspace(self.tree)

    def _module(self, path: str) -> Module:
        return self._workspace.package_of(path).modules.get(path) or Module(path, None, "crate")

    def _child(self, path: str, declaration: Import) -> str | None:
        return self._workspace.package_of(path).child(path, declaration, self._module(path).parent is None)

    def _submodules(self, path: str) -> dict[str, str]:
        if path not in self._children:
            declared = [found for found in self.tree.imports(path).imports if found.form == "mod"]
            self._children[path] = {found.alias: child for found in declared if (child := self._child(path, found))}
        return self._children[path]

    def links(self, path: str) -> list[Link]:
        facts = self.tree.imports(path)
        used = {found.alias: found.spec for found in facts.imports if found.form.endswith("use")}
        local = {definition.name for definition in facts.definitions if definition.kind != "import"}
        links = [link for found in facts.imports for link in self._resolve(found, path, used, local)]
        root = self._module(path).root
        macros = [self._child(root, found) for found in self.tree.imports(root).imports if found.form == "macros"]
        links += [Link(target, EVERY_NAME, "", 1, "if used") for target in macros if target]
        return [link for link in dict.fromkeys(links) if link.target != path]

    def _resolve(self, found: Import, path: str, used: dict[str, str], local: set[str]) -> Iterator[Link]:
        if found.form in ("mod", "macros"):
            child = self._child(path, found)
            yield link_to(child, found) if child else unresolved(found._replace(spec=f"mod {found.alias}"))
            return
        if found.form.endswith("file"):
            folder = self.module_of(path) if found.form == "crate file" else folder_of(path)
            target = join(folder, found.spec)
            yield link_to(target, found) if target and target in self.tree.files else unresolved(found)
            return
        segments = found.spec.split("::")
        if segments[0] in local:
            return
        if (expansion := used.get(segments[0], found.spec)) != found.spec:
            segments = [*expansion.split("::"), *segments[1:]]
        target, rest = self._follow(segments, path)
        if target is None:
            return
        if found.form == "path":
            if len(rest) < found.alias.count(".") + 1:  # otherwise the `use` that it starts with has the link
                alias = found.alias.rsplit(".", len(rest) - 1)[0] if rest else found.alias
                yield Link(target, rest[0] if rest else "", alias, found.line)
        elif rest and (found.name == EVERY_NAME or found.alias == "_"):  # an enum's variants, or a trait's methods
            yield Link(target, rest[0], "", found.line, "opaque")
        else:
            yield link_to(target, found)._replace(name=rest[0] if rest else found.name)

    def _follow(self, segments: Sequence[str], path: str) -> tuple[str | None, Sequence[str]]:
        first = segments[0]
        current: str | None = path
        if first == "crate":
            current, segments = self._module(path).root, segments[1:]
        elif first not in ("self", "super") and first not in self._submodules(path):
            current = self._workspace.externs(self._workspace.package_of(path)).get(first)
            # In the 2015 edition a path starts at the crate's root.
            current, segments = current or self._submodules(self._module(path).root).get(first), segments[1:]
        for at, segment in enumerate(segments):
            if current is None:
                break
            if segment == "super":
                current = self._module(current).parent
            elif segment in self._submodules(current):
                current = self._submodules(current)[segment]
            elif segment != "self":
                return current, segments[at:]
        return current, ()

    def candidates(self, target: str) -> Iterable[str]:
        """Finding a module means parsing its package anyway, so only other packages are narrowed by text."""
        words = self.tree.words
        found = set(words.files_with(file_name(target)))
        if target.endswith(".rs"):
            package = self._workspace.package_of(target)
            found.update(package.files)
            for other in self._workspace.packages.values():
                for name, library in self._workspace.externs(other).items():
                    if library == package.library:
                        found |= words.files_with(name)
        return found

    def is_test(self, path: str) -> bool:
        return self.tree.words.has(path, HAS_TESTS) and not is_fixture(path)

    def runner(self, path: str) -> Runner | None:
        package = self._workspace.package_of(path)
        if not package.name:
            return None

        def target(test: str) -> tuple[str, ...]:
            root = self._module(test).root
            relative = root.removeprefix(package.folder)
            if root in package.targets("test") or relative.startswith("tests/"):
                usual = file_name(folder_of(root)[:-1]) if relative.count("/") > 1 else stem(root)
                return "--test", package.targets("test").get(root) or usual
            if root == package.library:
                return ("--lib",)
            return ({"examples": "--examples", "benches": "--benches"}.get(relative.partition("/")[0], "--bins"),)

        def some(tests: Iterable[str]) -> list[str]:
            return ["cargo", "test", *(word for words in dict.fromkeys(map(target, tests)) for word in words)]

        return Runner(package.folder, ("cargo", "test"), some)


LANGUAGE = Rust
