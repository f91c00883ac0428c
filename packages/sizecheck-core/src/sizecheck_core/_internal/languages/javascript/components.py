"""Vue and Svelte components, and MDX pages: the scripts are a module, and the whole is its default export."""

import re

from attrs import evolve

from sizecheck_core._internal.code.model import (
    DEFAULT,
    MODULE,
    Binding,
    Definition,
    Digest,
    Digests,
    Import,
    Kind,
    Names,
    Outline,
    Reference,
    Visibility,
)
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import blank
from sizecheck_core._internal.languages.javascript.imports import outline_of
from sizecheck_core._internal.languages.javascript.syntax import TsxSyntax, TypeScriptSyntax

_SCRIPT = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<script\b(?P<attributes>(?:[^<>"']|"[^"]*"|'[^']*')*+)>(?P<code>.*?)(?:</script|\Z)""",
    re.DOTALL,
)
_SOURCE_ATTRIBUTE = re.compile(rb"""\bsrc=["']([^"']+)""")
_MARKUP_IN_SCRIPT = re.compile(rb"<script\b[^>]*lang=.[jt]sx")
_FENCE_OR_STATEMENTS = re.compile(
    rb"^[ \t]*(?P<fence>`{3,}|~{3,}).*?(?:^[ \t]*(?P=fence)|\Z)"
    rb"|(?:\A|(?<=\n\n)|(?<=---\n))(?P<code>(?:import|export) .*?)(?=\n\n|\Z)",
    re.DOTALL | re.MULTILINE,
)
_MEMBER = re.compile(r"\.([A-Za-z_$][\w$]*)")


class ComponentSyntax(TypeScriptSyntax):
    def for_source(self, source: bytes) -> "ComponentSyntax":
        return _TsxComponentSyntax() if _MARKUP_IN_SCRIPT.search(source) else self

    def code_in(self, source: bytes) -> bytes:
        return _only_code(source, _SCRIPT)

    def outline(self, parsed: Parsed) -> Outline:
        outline = super().outline(parsed)
        imports = list(outline.imports)
        for script in _SCRIPT.finditer(parsed.source):
            for spec in _SOURCE_ATTRIBUTE.findall(script["attributes"] or b""):
                imports.append(Import(spec.decode(), "", "", parsed.line_at(script.start()), Binding.OPAQUE))
        return evolve(outline, imports=tuple(imports))

    def finish(self, definitions: dict[Names, Definition], outline: Outline, parsed: Parsed) -> None:
        """The markup is not parsed, so the component is taken to use all that its scripts define or import."""
        super().finish(definitions, outline, parsed)
        references: list[Reference] = []
        for names, definition in definitions.items():
            if names == (DEFAULT,):
                references += definition.references
            elif definition.is_top_level:
                references.append(Reference(names, definition.line))
        for member in dict.fromkeys(_MEMBER.findall(parsed.source.decode())):
            references.append(Reference((member,), 1, receiver=()))
        definitions[(DEFAULT,)] = Definition(
            names=(DEFAULT,),
            kind=Kind.VARIABLE,
            spans=definitions[MODULE].spans,
            visibility=Visibility.PUBLIC,
            exported_as=(DEFAULT,),
            references=tuple(references),
        )

    def finish_digests(self, digests: Digests) -> Digests:
        return evolve(digests, definitions={**digests.definitions, (DEFAULT,): Digest(digests.file, digests.file)})


class _TsxComponentSyntax(ComponentSyntax):
    grammar = TsxSyntax.grammar


class PageSyntax(_TsxComponentSyntax):
    def for_source(self, source: bytes) -> "PageSyntax":
        return self

    def code_in(self, source: bytes) -> bytes:
        """A paragraph that starts with `import` or `export` is code."""
        return _only_code(source, _FENCE_OR_STATEMENTS)

    def outline(self, parsed: Parsed) -> Outline:
        return outline_of(parsed)


def _only_code(source: bytes, pattern: re.Pattern[bytes]) -> bytes:
    code = bytearray(blank(source))
    for match in pattern.finditer(source):
        if match["code"]:
            code[match.start("code") : match.end("code")] = match["code"]
    return bytes(code)
