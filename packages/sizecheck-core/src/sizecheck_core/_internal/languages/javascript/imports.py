"""JavaScript's imports, read from code whose comments and strings are blanked out."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.languages.facts import EVERY_NAME, Import
from sizecheck_core._internal.languages.syntax import Syntax

_NAME = rb"[\w$\x80-\xff]+"
_STATIC = re.compile(
    rb"(?<![\w$.])(?P<word>import|export)\b\s*(?:type\b(?!\s*(?:,|from\s*[\"']))\s*|defer\s+(?=\*))?"
    rb"(?:(?P<default>%s)\s*,?\s*)??(?:(?P<star>\*)\s*(?:as\s+(?P<namespace>%s)\s*)?|\{(?P<list>[^{}]*)\}\s*)?"
    rb"from\s*[\"'](?P<spec>[^\"'\n]*)[\"'](?:\s*(?:with|assert)\s*\{[^{}]*\})?;?" % (_NAME, _NAME)
)
_BARE = re.compile(rb"(?<![\w$.])import\s*[\"'](?P<spec>[^\"'\n]*)[\"'];?")
_BOUND_REQUIRE = re.compile(
    rb"\b(?:const|let|var|import)\s+(?:(?P<namespace>%s)|\{(?P<list>[\w$\s,:]*)\})\s*=\s*require\s*\(\s*"
    rb"[\"'](?P<spec>[^\"'\n]*)[\"']\s*\)(?!\s*[.(\[?,]);?" % _NAME
)
_CALL = re.compile(
    rb"(?<![\w$.])(?P<callee>import|require(?:\.resolve)?|new\s+URL|import\.meta\.glob\w*|(?:vi|jest)\.\w*(?:[mM]ock|Actual))"
    rb"\s*(?:<[^()\n]*>)?\(\s*(?:\[(?P<array>[^\]]*)|(?P<quote>[\"'`]))"
)
_SPECIFIER = re.compile(r"(?:type\s+(?!as\b))?([\w$]+)(?:(?:\s+as\s+|\s*:\s*)([\w$]+))?")
_AUGMENTATION = re.compile(rb"declare\s+module\s+[\"']")
_REFERENCE = re.compile(rb"""^///\s*<reference\s+path=["']([^"'\n]+)""", re.MULTILINE)


def take_imports(syntax: Syntax, source: bytes) -> list[Import]:
    """Find every import, and take the statements that do nothing else out of the code."""
    imports: list[Import] = []
    for pattern in (_STATIC, _BARE, _BOUND_REQUIRE):
        for match in list(pattern.finditer(bytes(syntax.code))):
            imports.extend(_bindings(match, syntax.string_at(match.start("spec")), syntax.line_at(match.start())))
            syntax.discard(*match.span())
    for match in _CALL.finditer(bytes(syntax.code)):
        imports.extend(_calls(syntax, match))
    for match in _AUGMENTATION.finditer(bytes(syntax.code)):
        imports.append(Import(syntax.string_at(match.end()), "", "", syntax.line_at(match.start()), "effect"))
    for match in _REFERENCE.finditer(source):
        imports.append(Import(f"./{match[1].decode()}", "", "", syntax.line_at(match.start()), "effect"))
    return sorted((found for found in imports if found.spec), key=lambda found: found.line)


def specifiers(text: str) -> list[tuple[str, str]]:
    """`a, b as c` as pairs of the name there and the name here."""
    matches = (_SPECIFIER.match(item.strip()) for item in text.split(","))
    return [(match[1], match[2] or match[1]) for match in matches if match]


def _bindings(match: re.Match[bytes], spec: str, line: int) -> list[Import]:
    groups = {name: text.decode() for name, text in match.groupdict().items() if text}
    pairs = specifiers(groups.get("list", ""))
    if "default" in groups:
        pairs.append(("default", groups["default"]))
    if "namespace" in groups:
        pairs.append(("", groups["namespace"]))
    elif "star" in groups:
        pairs.append((EVERY_NAME, ""))
    imports = [Import(spec, name, alias, line, reexported=groups.get("word") == "export") for name, alias in pairs]
    return imports or [Import(spec, "", "", line, "effect")]


def _calls(syntax: Syntax, match: re.Match[bytes]) -> Iterator[Import]:
    line, callee = syntax.line_at(match.start()), match["callee"]
    if match["quote"] is None:
        starts = [match.start("array") + quote.end() for quote in re.finditer(rb"[\"'`]", match["array"])][::2]
        specs = [syntax.string_at(start) for start in starts]
    else:
        text = syntax.uncommented[match.end() : match.end() + 500].partition(match["quote"])[0].decode(errors="replace")
        specs = [re.sub(r"\$\{[^}]*\}", "*", text)]
    for spec in specs:
        if "*" in spec or b"glob" in callee:
            if spec.startswith("."):
                yield Import(spec, "", "", line, "opaque", form="glob")
        elif not callee.startswith(b"new"):
            yield Import(spec, "", "", line, "opaque")
        elif b"import.meta.url" in syntax.code[match.end() : match.end() + len(spec) + 40]:
            yield Import(f"./{spec}", "", "", line, "opaque", form="asset")
