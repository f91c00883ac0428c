"""A Java file's package, imports and classes, from a lexer."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.code.model import EVERYTHING, Binding, Form, Import, Outline

_HEADER = re.compile(
    r"(?P<end>\{)|//[^\n]*|/\*.*?(?:\*/|\Z)|(?P<word>package|import)\s+(?:static\s+)?(?P<name>[\w$.]+\*?)\s*;",
    re.DOTALL,
)
_CLASS = re.compile(
    r"\n(?!\s|import )(?:package [\w.]+; *)?(?:@\w+ )*(?:[a-z-]+ )*@?(?:class|interface|enum|record)\s+([\w$]+)"
)
_CLASS_AFTER_PACKAGE = re.compile(r"\.[A-Z](?<=[a-z\d_]..)[\w$]*")
_PACKAGE_BACKWARDS = re.compile(r"[a-z\d_.]+(?![\w$)\]])")
_LONGEST_PACKAGE = 200


def outline_of(text: str) -> Outline:
    package, imports = "", []
    line, header_end = 1, 0
    for match in _HEADER.finditer(text):
        if match["end"]:
            break
        line += text.count("\n", header_end, match.start())
        header_end = match.start()
        if match["word"] == "package":
            package = match["name"]
        elif match["word"]:
            imports.append(_import(match["name"], line))
    imports += _written_in_full(text, start=text.find(";", header_end) + 1 if imports or package else 0)
    return Outline(imports=tuple(imports), package=package, names=frozenset(_CLASS.findall(f"\n{text}")))


def _import(name: str, line: int) -> Import:
    before, _, last = name.rpartition(".")
    return Import(before, "", EVERYTHING, line) if last == "*" else Import(name, "", last, line)


def _written_in_full(text: str, start: int) -> Iterator[Import]:
    """What looks like `a.b.C`, in a comment too. Finding the dot before the capital is the quick way to it."""
    seen = set()
    for match in _CLASS_AFTER_PACKAGE.finditer(text, start):
        before = text[max(0, match.start() - _LONGEST_PACKAGE) : match.start()]
        package = _PACKAGE_BACKWARDS.match(before[::-1])
        name = package[0][::-1] + match[0] if package else ""
        if name and name not in seen:
            seen.add(name)
            yield Import(name, "", name, text.count("\n", 0, match.start()) + 1, Binding.IMPLIED, Form.INLINE)
