"""A Swift file's imports, top-level names and extensions, from a lexer."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.code.model import EVERYTHING, Binding, Import, Outline
from sizecheck_core._internal.languages.skimming import top_level, with_lines, without_noise

_COMMENT = r"//[^\n]*|/\*(?:[^/*]++|/\*.*?(?:\*/|\Z)|/|\*(?!/))*+(?:\*/|\Z)"  # one may hold another
_STRINGS = (
    r'(?P<hashes>#(?<!##)#*+)".*?(?:"(?P=hashes)|\Z)',
    r'"{3}(?:[^\\]|\\.|\\\Z)*?(?:"{3}|\Z)',
    r'"(?<!\\")(?:[^"\\\n]++|\\\((?:[^()\n]++|\((?:[^()\n]++|\([^()\n]*+\))*+\))*+\)|\\.)*+"',
)
NOISE = "|".join([_COMMENT, *_STRINGS])

_IMPORT = re.compile(
    r"(?P<passes_on>@_exported\s+(?:\w+\s+)?)?\bimport[ \t]+"
    r"(?:(?:class|enum|func|let|protocol|struct|typealias|var)[ \t]+)?(?P<module>\w+)"
)
_DECLARATION = re.compile(
    r"(?P<is_private>\b(?:file)?private\s+(?:[a-z]+\s+){0,6}?)?(?<!import )"
    r"\b(?:actor|class(?!\s+(?:func|var)\b)|enum|func|let|macro|protocol|struct|typealias|var)\s+(?P<name>\w+)"
)
_OPENS_AN_EXTENSION = re.compile(r"\bextension\s[^{}]*$")
_EXTENSION = re.compile(r"\bextension\s+(?P<type>[^:{\s<]++)(?P<header>[^{}]{0,2000}+)\{(?P<body>(?:[^{}]++|\{\})*+)\}")
_UNNAMED_MEMBER = re.compile(r"\b(?:init|subscript)\b|\bfunc\s*[^\w\s]")
_OPERATOR = re.compile(r"(?m)^(?:[a-z@]\w* )*func\s*[^\w\s][^{]*")
_TYPE = re.compile(r"\b[A-Z]\w+")


def declarations_of(text: str) -> Outline:
    code = _code_in(text)
    additions: set[tuple[str, str]] = set()
    for block in _EXTENSION.finditer(top_level(code, _OPENS_AN_EXTENSION)) if "extension" in code else ():
        types = re.findall(r"\w+", block["type"])
        added = {*_offered(block["body"]), *_TYPE.findall(block["header"])}
        if _UNNAMED_MEMBER.search(block["body"]):
            added.update(types)
        additions.update((extended, name) for extended in types for name in added or [extended])
    for operator in _OPERATOR.findall(code):  # its users are looked for by the types that it takes
        additions.update((name, name) for name in _TYPE.findall(operator))
    return Outline(names=frozenset(_offered(top_level(code))), additions=frozenset(additions))


def _offered(code: str) -> list[str]:
    return [declared["name"] for declared in _DECLARATION.finditer(code) if not declared["is_private"]]


def imports_of(text: str) -> Iterator[Import]:
    """One of a single name is taken for one of its whole module."""
    for match, line in with_lines(_IMPORT, _code_in(text)):
        yield Import(match["module"], "", EVERYTHING, line, Binding.IMPLIED, reexported=bool(match["passes_on"]))


def _code_in(text: str) -> str:
    return without_noise(text, NOISE).replace("`", "")
