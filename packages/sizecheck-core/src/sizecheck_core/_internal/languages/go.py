"""Go. An import names a folder, and the files of one folder use each other's names without any."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.globs import translate
from sizecheck_core._internal.basics.paths import as_folder, closest, file_name, folder_of, folders_above, join
from sizecheck_core._internal.languages.facts import (
    EVERY_NAME,
    Facts,
    Import,
    Kind,
    Link,
    Trait,
    link_to,
    package_key,
    unresolved,
)
from sizecheck_core._internal.languages.language import HAS_PATTERN, HAS_TESTS, Language, Marker, Runner
from sizecheck_core._internal.languages.syntax import Grammar, Syntax, children, field, first_name, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMAR = Grammar(
    "tree_sitter_go",
    """((comment) @comment (#not-match? @comment "^//(go:|export )|#include|#cgo"))
    ((comment) @string (#match? @string "^//(go:|export )|#include|#cgo"))
    [(interpreted_string_literal_content) (raw_string_literal_content) (rune_literal)] @string""",
    semicolons_are_layout=True,
)
# The standard library calls these through its interfaces.
_IMPLICIT = re.compile(
    r"String|GoString|Format|Error|Unwrap|Is|As|Len|Less|Swap|Read|Write|Close|ServeHTTP|RoundTrip|Scan|Value|Set|Type"
    r"|(?:Unm|M)arshal\w+"
)
_EMBED = re.compile(rb"^[ \t]*//go:embed (.*)", re.MULTILINE)
_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_REPLACE = re.compile(r"^\s*(?:replace\s+)?(\S+)(?:[ \t]+v\S+)?[ \t]+=>[ \t]+(\.\S*)", re.MULTILINE)


def _extract(source: bytes) -> Facts:
    syntax = Syntax(source, _GRAMMAR)
    imports = [
        Import(
            pattern.strip(b'"`').decode().removeprefix("all:"),
            "",
            "",
            syntax.line_at(match.start()),
            "opaque",
            form="embed",
        )
        for match in _EMBED.finditer(source)
        if syntax.string_at(match.start(1) - len("//go:embed ")).startswith("//go:embed")
        for pattern in match[1].split()
    ]
    package = ""
    for node in children(syntax.root):
        if node.type == "package_clause":
            package = "".join(map(text_of, children(node)))
        elif node.type == "import_declaration":
            imports += [_import(syntax, spec) for spec in _specs(node)]
            syntax.discard(*node.byte_range)
        elif node.type in ("function_declaration", "method_declaration"):
            _function(syntax, node)
        elif node.type in ("type_declaration", "const_declaration", "var_declaration"):
            _declarations(syntax, node)
    syntax.bind(
        found._replace(alias=found.alias or _usual_name(found.spec))
        for found in imports
        if found.binding == "names" and not found.name
    )
    return syntax.finish(imports, package)


def _usual_name(spec: str) -> str:
    return first_name(file_name(re.sub(r"[/.]v\d+$", "", spec)).removeprefix("go-"))


def _specs(declaration: "Node") -> Iterator["Node"]:
    for child in children(declaration):
        yield from children(child) if child.type.endswith("_list") else [child]


def _import(syntax: Syntax, spec: "Node") -> Import:
    path, alias, line = (
        text_of(field(spec, "path")).strip('"`'),
        text_of(field(spec, "name")),
        syntax.line_at(spec.start_byte),
    )
    if alias == "_":
        return Import(path, "", "", line, "effect")
    return Import(path, EVERY_NAME, "", line) if alias == "." else Import(path, "", alias, line)


def _function(syntax: Syntax, node: "Node") -> None:
    name = text_of(field(node, "name"))
    receivers = children(field(node, "receiver"))
    owner = first_name(text_of(field(receivers[0], "type"))) if receivers else ""
    if not name or (name == "init" and not owner):
        return
    traits: list[Trait] = ["apart"] if owner else ["ambient"] if name == "TestMain" else []
    if owner and _IMPLICIT.fullmatch(name):
        traits.append("implicit")
    full = f"{owner}.{name}" if owner else name
    signature = syntax.header(node, field(node, "body"))
    types = [
        text_of(field(parameter, "type")) + "..." * parameter.type.startswith("variadic")
        for parameter in children(field(node, "parameters"))
        for _ in parameter.children_by_field_name("name") or [parameter]
    ]
    if owner and receivers:  # the type is no use of itself
        syntax.blank(*(field(receivers[0], "type") or receivers[0]).byte_range)
    syntax.define(
        full,
        "member" if owner else "function",
        node.byte_range,
        named_at=field(node, "name"),
        public_names=[full] if name[0].isupper() and full[0].isupper() else [],
        signature=signature,
        parameters=[text_of(field(node, "result")), *(kind.replace("...", "=") for kind in types)],
        traits=traits,
        also=text_of(field(receivers[0], "type")) if receivers else "",
    )


def _declarations(syntax: Syntax, node: "Node") -> None:
    keyword, inherited, is_whole = node.type.partition("_")[0], "", True
    for position, spec in enumerate(_specs(node)):
        names = [text_of(name) for name in spec.children_by_field_name("name") if name.is_named and name.text]
        if not names or (names == ["_"] and keyword == "var" and not field(spec, "type")):  # run for its effect
            is_whole = False
            continue
        # A constant with no value repeats the last one, and `iota` is its position.
        inherited = text_of(field(spec, "value")) or (inherited if keyword == "const" else "")
        counted = f"{position} {inherited}" if "iota" in inherited else "" if field(spec, "value") else inherited
        first, *others = ("<blank>" if name == "_" else name for name in names)
        kind: Kind = "class" if keyword == "type" else "value"
        public = [first] if first[0].isupper() else []
        syntax.define(first, kind, spec.byte_range, named_at=field(spec, "name"), public_names=public, also=counted)
        for name in others:
            syntax.alias(name, first, [name] if name[0].isupper() else [])
    if is_whole:
        syntax.discard(*node.byte_range)


class Go(Language):
    name = "go"
    manifests = ("go.mod",)
    build_files = re.compile(r"go\.(?:mod|sum|work|work\.sum)")
    markers = (
        Marker(HAS_TESTS, b"\nfunc ", rb"\nfunc (?:\([^)]*\) )?(?:Test(?!Main\b)|Fuzz)"),
        Marker(HAS_TESTS, b"\nfunc Example"),
        Marker(HAS_TESTS, b"ginkgo", rb"Describe\("),
        Marker(HAS_PATTERN, b"//go:embed "),
    )
    is_compiled = compiles_by_folder = members_are_apart = True

    @staticmethod
    def extract(source: bytes, extension: str) -> Facts:
        return _extract(source)

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        """The folders that each module path stands for. This covers go.work, whose members all have a go.mod."""
        modules: dict[str, list[str]] = {}
        for path, text in self.tree.texts(self.tree.named("go.mod", "go.work")).items():
            for name, place in (*((name, ".") for name in _MODULE.findall(text)), *_REPLACE.findall(text)):
                if (folder := join(folder_of(path), place)) is not None:
                    modules.setdefault(name, []).append(as_folder(folder))
        return modules

    def links(self, path: str) -> list[Link]:
        folder = folder_of(path)
        links = [Link(package_key(folder, "go"), EVERY_NAME, "", 1, "if used")]
        for found in self.tree.imports(path).imports:
            if found.form == "embed":
                pattern = re.compile(re.escape(folder) + translate(found.spec) + "(?:/.*)?")
                links += [link_to(other, found) for other in self.tree.below(folder) if pattern.fullmatch(other)]
            elif (package := self._package(found.spec, path)) is not None:
                links.append(
                    link_to(package_key(package, "go"), found) if package in self.tree.folders else unresolved(found)
                )
        return links

    def _package(self, spec: str, path: str) -> str | None:
        for prefix in folders_above(f"{spec}/"):
            if folders := self._modules.get(prefix[:-1]):
                return closest(folders, path)[0] + f"{spec}/".removeprefix(prefix)
        vendored = f"{self.module_of(path)}vendor/{spec}/"
        return vendored if vendored in self.tree.folders else None

    def candidates(self, target: str) -> Iterable[str]:
        words, folder = self.tree.words, folder_of(target)
        found = {path for path in words.files_with(HAS_PATTERN) if target.startswith(folder_of(path))}
        if target.endswith(".go"):
            found.update(self.tree.folders.get(folder, ()))
            names = [name for name, homes in self._modules.items() if folder in homes] or [file_name(folder[:-1])]
            found.update(*(words.files_with(name) for name in names))
        return found

    def sees(self, source: str, target: str) -> bool:
        return not target.endswith("_test.go") or (
            source.endswith("_test.go") and folder_of(source) == folder_of(target)
        )

    def is_test(self, path: str) -> bool:
        return path.endswith("_test.go") and "/testdata/" not in f"/{path}" and self.tree.words.has(path, HAS_TESTS)

    def runner(self, path: str) -> Runner | None:
        if not (manifest := self.tree.nearest(path, "go.mod")):
            return None
        folder = folder_of(manifest)

        def some(tests: Iterable[str]) -> list[str]:
            return [
                "go",
                "test",
                *dict.fromkeys(f"./{folder_of(test).removeprefix(folder)}".rstrip("/") for test in tests),
            ]

        return Runner(folder, ("go", "test", "./..."), some)


LANGUAGE = Go
