"""A Kotlin file's package, imports and top-level names, from a lexer."""

import re
from collections.abc import Iterator

from attrs import evolve

from sizecheck_core._internal.code.model import EVERYTHING, Binding, Form, Import, Outline
from sizecheck_core._internal.languages.skimming import first_of_each, top_level, with_lines, without_noise

_COMMENT = r"//[^\n]*|/\*(?:[^/*]++|/\*.*?(?:\*/|\Z)|/|\*(?!/))*+(?:\*/|\Z)"  # one may hold another
_STRING = r'"{3}.*?"{3,}|"(?<!\\")(?:[^"\\\n$]++|\\.|\$\{[^{}\n]*+\}|\$)*+"' r"|'(?:[^'\\\n]|\\.\w*)'"
NOISE = rf"{_COMMENT}|{_STRING}|`\w*+[^\w`\n][^`\n]*+`"

_PACKAGE = re.compile(r"(?:^|[\s;])package\s+([\w.]+)")
_IMPORT = re.compile(r"\bimport[ \t]+(?P<spec>\w+(?:\.\w+)*)(?:(?P<all>\.\*)|[ \t]+as[ \t]+(?P<alias>\w+))?")
_IN_FULL = re.compile(r"(?<![\w.])(?:[a-z][a-z\d_]*\.)+(?:[A-Z]\w*|(?<=\.)\w+(?=[ (<]*[({]))")
_TYPE_ARGUMENTS = re.compile(r"<(?:->|[^<>={])*+>")
_DECLARATION = re.compile(
    r"(?P<modifiers>(?:\b[a-z]+\s+){0,6}?)\b(?:(?:class|interface|object|typealias)\s+"
    r"|(?:fun|val|var)\b(?!\s+interface\b)\s*(?P<receiver>(?:[\w.]+|\(\))\??\.)?)(?P<name>\w+)"
)
_TYPE = re.compile(r"\b[A-Z]\w+")
_FACADE = re.compile(r'@file:\s*+\[?\s*+(?:[\w.]+\.)?JvmName\(\s*"([\w$]+)"')
_DEEPEST_TYPE = 30


def declarations_of(text: str) -> Outline:
    """An operator is used without being named, so its users are looked for by the type that it is for."""
    code = _without_type_arguments(top_level(_code_in(text)))
    package = _PACKAGE.search(code)
    names = set()
    additions: set[tuple[str, str]] = set()
    for declared in _DECLARATION.finditer(code):
        modifiers = declared["modifiers"].split()
        if "private" not in modifiers:
            names.add(declared["name"])
        if "operator" in modifiers:
            additions.update((extended, declared["name"]) for extended in _TYPE.findall(declared["receiver"] or ""))
    return Outline(package=package[1] if package else "", names=frozenset(names), additions=frozenset(additions))


def _without_type_arguments(code: str) -> str:
    for _ in range(_DEEPEST_TYPE):
        code, removed = _TYPE_ARGUMENTS.subn("", code)
        if not removed:
            break
    return code


def facades_of(text: str) -> list[str]:
    return _FACADE.findall(text)[:1]


def outline_of(text: str) -> Outline:
    return evolve(declarations_of(text), imports=tuple(_imports(_code_in(text))))


def _code_in(text: str) -> str:
    return without_noise(text, NOISE).replace("`", "")


def _imports(code: str) -> Iterator[Import]:
    for match, line in with_lines(_IMPORT, code):
        alias = EVERYTHING if match["all"] else match["alias"] or match["spec"].rpartition(".")[2]
        yield Import(match["spec"], "", alias, line)
    for name, line in first_of_each(_IN_FULL, _IMPORT.sub("", code)).items():
        yield Import(name, "", name, line, Binding.IMPLIED, Form.INLINE)
