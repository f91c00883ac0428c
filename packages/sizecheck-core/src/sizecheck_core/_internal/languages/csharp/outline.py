"""A C# file's namespaces, usings and types, from a lexer."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.code.model import EVERYTHING, Binding, Form, Import, Outline
from sizecheck_core._internal.languages.skimming import first_of_each, top_level, with_lines, without_noise

_STRINGS = (
    r'(?P<quotes>"{3,}+).*?(?:(?P=quotes)|\Z)',
    r'@\$?"(?:[^"]|"")*+"',
    r'\$"(?:[^"\\\n{]++|\\.|\{\{|\{[^{}\n]*+\}|\{)*+"',
    r'"(?<!\\")(?:[^"\\\n]|\\.)*+"',
    r"'(?:[^'\\\n]|\\.\w*)'",
)
NOISE = "|".join([r"//[^\n]*|/\*.*?(?:\*/|\Z)|#[ \t]*[a-z]+[^\n]*", *_STRINGS])

_OPENS_A_NAMESPACE = re.compile(r"\bnamespace\s+[\w.@]+\s*$")
_NAMESPACE = re.compile(r"\bnamespace\s+([\w.]+)|[{}]")
_TYPE = re.compile(r"\b(?:class|enum|interface|struct|record(?!\s+(?:class|struct)\b))\s+(\w+)")
_DELEGATE = re.compile(r"\bdelegate\s[^;=]{0,300}?\b(\w+)\s*(?:<[\w\s,]*>\s*)?\(\)\s*(?:;|where\b)")
_EXTENSION_METHOD = re.compile(
    r"\b(\w++)\s*+(?:<[\w\s,]*+>\s*)?\(\s*+(?:\[[^\]]{0,999}+\]\s*)*+(?:(?:ref|in)\s+)?this\s+[\w(]"
)
_EXTENSION_BLOCK = re.compile(r"\bextension\s*[(<]")
_MEMBER = re.compile(r"\b(?:public|internal)\s[^;={(]{0,300}?\b(\w++)\s*+(?:<[\w\s,]*>\s*)?(?:[({]|=>)")
_USING = re.compile(
    r"\b(?P<is_global>global\s+)?using\s+(?:(?P<is_static>static)\s+|(?P<alias>\w+)\s*=\s*)?"
    r"(?:global::)?(?P<spec>[\w.]+)(?:<[^;=]{0,999}>)?\s*;"
)
_DOTTED = re.compile(r"(?<![\w.])(?<!namespace )(?<!using )[A-Z]\w*(?:\.[A-Z]\w*)+")
_ATTRIBUTE = "Attribute"


def declarations_of(text: str) -> Outline:
    code = _code_in(text)
    outermost = top_level(code, _OPENS_A_NAMESPACE)
    names = {*_TYPE.findall(outermost), *_DELEGATE.findall(outermost)}
    names.update([short for name in names for short in short_names(name)])
    added = _EXTENSION_METHOD.findall(code) if "this " in code else []
    if _EXTENSION_BLOCK.search(code):
        added += _MEMBER.findall(code)
    packages = " ".join(dict.fromkeys(_namespaces(outermost)))
    return Outline(package=packages, names=frozenset(names), additions=frozenset(("", name) for name in added))


def short_names(name: str) -> list[str]:
    """`[Audit]` means `AuditAttribute`."""
    return [name.removesuffix(_ATTRIBUTE)] if name.endswith(_ATTRIBUTE) and name != _ATTRIBUTE else []


def _namespaces(outermost: str) -> Iterator[str]:
    """In full, where one is written inside another."""
    around: list[str] = []
    opening = ""
    for match in _NAMESPACE.finditer(outermost):
        if match[1]:
            opening = match[1]
            yield ".".join([*filter(None, around), opening])
        elif match[0] == "{":
            around.append(opening)
            opening = ""
        elif around:
            around.pop()


def imports_of(text: str) -> Iterator[Import]:
    """A global using is passed on. Any dotted name may be a type with its namespace."""
    code = _code_in(text)
    for using, line in with_lines(_USING, code):
        binding = Binding.NAMES if using["alias"] else Binding.IMPLIED
        alias, is_global = using["alias"] or EVERYTHING, bool(using["is_global"])
        yield Import(using["spec"], "", alias, line, binding, reexported=is_global)
    for dotted, line in first_of_each(_DOTTED, code).items():
        yield Import(dotted, "", dotted, line, Binding.IMPLIED, Form.INLINE)


def _code_in(text: str) -> str:
    return without_noise(text, NOISE).replace("@", "")
