"""Java. A class is found by its name, among the importer's imports and then its own package."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import folder_of, folders_above, stem
from sizecheck_core._internal.languages.facts import EVERY_NAME, PRIVATE, Facts, Import, Link, package_key, unresolved
from sizecheck_core._internal.languages.language import HAS_TESTS, Language, Marker, Runner
from sizecheck_core._internal.languages.syntax import Grammar, Syntax, children, field, first_name, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMAR = Grammar(
    "tree_sitter_java",
    """[(line_comment) (block_comment)] @comment
    [(string_fragment) (multiline_string_fragment) (character_literal)] @string""",
    member_access=("::",),
)
_TYPES = tuple(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type"))
_IMPLICIT = (
    "toString",
    "equals",
    "hashCode",
    "close",
    "run",
    "call",
    "compareTo",
    "iterator",
    "readObject",
    "writeObject",
)
_INERT_ANNOTATIONS = ("Override", "Deprecated", "SuppressWarnings", "SafeVarargs", "Nullable", "Nonnull", "NotNull")
_QUALIFIED = re.compile(r"(?:[a-z_]\w*\.)+[A-Z][\w$]*")
_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_TEST_NAME = re.compile(r"Test\w*|\w*(?:Tests?|TestCase|IT)")


def _extract(source: bytes) -> Facts:
    syntax = Syntax(source, _GRAMMAR)
    package, imports = "", []
    for node in children(syntax.root):
        if node.type in _TYPES:
            _type(syntax, node)
        elif node.type == "package_declaration":
            package = "".join(map(text_of, children(node, "identifier", "scoped_identifier")))
        elif node.type == "import_declaration":
            spec = "".join(map(text_of, children(node, "identifier", "scoped_identifier")))
            name, alias = (EVERY_NAME, "") if children(node, "asterisk") else ("", spec.rpartition(".")[2])
            imports.append(Import(spec, name, alias, syntax.line_at(node.start_byte)))
            syntax.discard(*node.byte_range)
    # A class that is used with no import of its own may be in this package, or in one imported whole.
    known = {found.alias for found in imports} | set(syntax.definitions)
    mentioned: dict[str, int] = {}
    for definition in syntax.definitions.values():
        for chain, line in definition.uses.items():
            name = (
                chain.partition(".")[0]
                if chain[0].isupper()
                else match[0]
                if (match := _QUALIFIED.match(chain))
                else ""
            )
            if name and name not in known:
                mentioned[name] = min(line, mentioned.get(name, line))
    syntax.bind(found for found in imports if found.alias)
    return syntax.finish(
        [*imports, *(Import(name, "", name, line, form="use") for name, line in mentioned.items())], package
    )


def _modifiers(node: "Node") -> tuple[list[str], list[str]]:
    """The keywords, and the annotations that may make a framework call it."""
    parts = [part for modifiers in children(node, "modifiers") for part in modifiers.children]
    annotations = (first_name(text_of(field(part, "name"))) for part in parts if part.type.endswith("annotation"))
    return [part.type for part in parts], [name for name in annotations if name not in _INERT_ANNOTATIONS]


def _header(syntax: Syntax, node: "Node") -> str:
    return re.sub(r"@(?!interface)[\w.]+(?:\([^()]*\))?\s*", "", syntax.header(node, field(node, "body")))


def _type(syntax: Syntax, node: "Node") -> None:
    if not (name := text_of(field(node, "name"))):
        return
    keywords, annotations = _modifiers(node)
    bases = _members(syntax, name, node)
    syntax.define(
        name,
        "class",
        node.byte_range,
        named_at=field(node, "name"),
        public_names=[name] if "public" in keywords else [],
        signature=_header(syntax, node),
        parameters=["class", *(text_of(field(part, "type")) for part in children(field(node, "parameters")))],
        bases=bases,
        decorators=annotations,
    )


def _members(syntax: Syntax, owner: str, node: "Node") -> list[str]:
    """Define the methods, those of nested types too, and return the supertypes of them all."""
    heritage = " ".join(map(text_of, children(node, "superclass", "super_interfaces", "extends_interfaces")))
    bases = re.findall(
        r"(?:extends|implements|,)\s*([\w.]+)", re.sub(r"<[^<>]*>", "", re.sub(r"<[^<>]*>", "", heritage))
    )
    body = field(node, "body")
    for member in (
        *children(body),
        *(part for rest in children(body, "enum_body_declarations") for part in children(rest)),
    ):
        if member.type in _TYPES:
            bases += _members(syntax, owner, member)
        elif member.type in ("method_declaration", "constructor_declaration"):
            name = text_of(field(member, "name"))
            if member.type == "constructor_declaration" and name != owner:
                continue
            keywords, annotations = _modifiers(member)
            full = f"{owner}.{'constructor' if name == owner else name}"
            syntax.define(
                full,
                "member",
                member.byte_range,
                named_at=field(member, "name"),
                public_names=[] if "private" in keywords else [full],
                signature=_header(syntax, member),
                parameters=[
                    PRIVATE if "private" in keywords else text_of(field(member, "type")),
                    *(_parameter_type(part) for part in children(field(member, "parameters"))),
                ],
                decorators=annotations,
                traits=["implicit"] if name in _IMPLICIT or name == owner else [],
            )
    return bases


def _parameter_type(parameter: "Node") -> str:
    return "".join((text_of(field(parameter, "type")) + text_of(field(parameter, "dimensions"))).split()) or "...="


class Java(Language):
    name = "java"
    manifests = ("pom.xml", "build.gradle", "build.gradle.kts")
    build_files = re.compile(r"pom\.xml|.*\.gradle(?:\.kts)?|gradle\.(?:properties|lockfile)|libs\.versions\.toml")
    markers = (
        Marker(HAS_TESTS, b"Test", rb"@\w*Test(?:Factory|Template)?\b"),
        Marker(HAS_TESTS, b"Test", rb"extends \w*Test"),
    )
    unread_neighbours = ("kt", "scala", "groovy")
    is_compiled = calls_members_bare = has_overloads = True

    @staticmethod
    def extract(source: bytes, extension: str) -> Facts:
        return _extract(source)

    def links(self, path: str) -> list[Link]:
        facts = self.tree.imports(path)
        packages = [facts.package, *(found.spec for found in facts.imports if found.name == EVERY_NAME)]
        links = [link for found in facts.imports for link in self._resolve(found, path, packages)]
        # A file may hold more classes than the one that it is named after.
        folders = {folder_of(path), folder_of(path).replace("src/test/", "src/main/")}
        return links + [Link(package_key(folder, "java"), EVERY_NAME, "", 1, "if used") for folder in sorted(folders)]

    def _resolve(self, found: Import, path: str, packages: Sequence[str]) -> Iterator[Link]:
        if found.form == "use" and "." not in found.spec:
            attempts = (self._files(package, found.spec, path) for package in packages)
            yield from (Link(target, found.spec, found.spec, found.line) for target in next(filter(None, attempts), ()))
            return
        if not (outer := _QUALIFIED.match(found.spec)):
            return
        package, _, name = outer[0].rpartition(".")
        targets = self._files(package, name, path)
        for target in targets:
            yield Link(target, name, found.alias, found.line, "names" if found.alias else "opaque")
        if not targets and not found.form and package == packages[0]:
            yield unresolved(found)

    def _files(self, package: str, name: str, path: str) -> list[str]:
        """Where several modules have the class: the importer's own, or else those that its manifest names."""
        ending = f"/{package.replace('.', '/')}/{name}.java"
        beside = f"{folder_of(path)}{name}.java"
        files = [other for other in self.tree.named(f"{name}.java") if package and f"/{other}".endswith(ending)]
        if not files and beside in self.tree.files and package == self.tree.imports(path).package:
            return [beside]
        if len(files) < 2:
            return files
        module = self.module_of(path)
        if own := [other for other in files if self.module_of(other) == module]:
            return own
        needs = set(re.findall(r"[\w.-]+", self._manifest(module)))
        return [other for other in files if not needs.isdisjoint(self._module_names(self.module_of(other)))] or files

    def _manifest(self, module: str) -> str:
        return "".join(self.tree.texts(module + name for name in self.manifests).values())

    def _module_names(self, module: str) -> list[str]:
        own = re.sub(r"(?s)<parent>.*?</parent>", "", self._manifest(module))
        return [module[:-1].rpartition("/")[2], *re.findall(r"<artifactId>([^<]+)", own)[:1]]

    def module_of(self, path: str) -> str:
        """A Gradle project needs no build file of its own."""
        with_manifest = super().module_of(path)
        with_sources = next(
            (folder[: -len("src/")] for folder in folders_above(path) if f"/{folder}".endswith("/src/")), ""
        )
        return max(with_manifest, with_sources, key=len) if self._gradle_roots else with_manifest

    @cached_property
    def _gradle_roots(self) -> list[str]:
        return self.tree.named(*_GRADLE_SETTINGS)

    def candidates(self, target: str) -> Iterable[str]:
        if not target.endswith(".java"):
            return ()
        folders = {folder_of(target), folder_of(target).replace("src/main/", "src/test/")}
        return self.tree.words.files_with(stem(target)).union(
            *(self.tree.folders.get(folder, ()) for folder in folders)
        )

    def is_test(self, path: str) -> bool:
        name = stem(path)
        if "/src/main/" in f"/{path}" or "/resources/" in path or name.startswith("Abstract"):
            return False
        return bool(_TEST_NAME.fullmatch(name)) and self.tree.words.has(path, HAS_TESTS)

    def runner(self, path: str) -> Runner | None:
        module = self.module_of(path)
        if f"{module}pom.xml" in self.tree.files:
            top = [folder for folder in folders_above(module) if f"{folder}pom.xml" in self.tree.files][-1]
            # -am builds the modules that this one needs, which then have no test of the given names.
            only = ("-pl", f"./{module[len(top) : -1]}", "-am") if module != top else ()
            maven = ("./mvnw" if f"{top}mvnw" in self.tree.files else "mvn", *only, "test")
            lenient = "-Dsurefire.failIfNoSpecifiedTests=false"
            return Runner(top, maven, lambda tests: (*maven, f"-Dtest={','.join(map(stem, tests))}", lenient))
        if not (build := self.tree.nearest(path, *_GRADLE_SETTINGS) or self.tree.nearest(path, *self.manifests[1:])):
            return None
        top = folder_of(build)
        project = ("-p", f"./{module[len(top) : -1]}") if len(module) > len(top) else ()
        gradle = ("./gradlew" if f"{top}gradlew" in self.tree.files else "gradle", *project, "test")
        return Runner(
            top, gradle, lambda tests: (*gradle, *(word for test in tests for word in ("--tests", stem(test))))
        )


LANGUAGE = Java
