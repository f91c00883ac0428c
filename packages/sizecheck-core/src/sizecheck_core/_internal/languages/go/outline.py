"""A Go file's package, imports and top-level names, from a lexer. Go's layout makes that safe."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.code.model import EVERYTHING, Binding, Form, Import, Outline

_COMMENT = rb"//[^\n]*|/\*.*?(?:\*/|\Z)"
_HEADER = re.compile(
    rb"""(?P<end>\b(?:func|type|var|const)\b)|%s|\bpackage\s+(?P<package>\w+)|\bimport\b"""
    rb"""|(?:(?P<alias>\b\w++|\.)[ \t]*)?["`](?P<path>[^"`\n]*)["`]""" % _COMMENT,
    re.DOTALL,
)
_EMBED = re.compile(rb"\n[ \t]*//go:embed (.*)")
_SINGLE = re.compile(r"[\n;]\s?(?:func(?: *\([^()]*\))?|type|var|const) +(\w+(?:, *\w+)*)")
_GROUP = re.compile(r"\n(?:type|var|const) *\((.*?)(?:\n\)|\Z)", re.DOTALL)
_IN_GROUP = re.compile(r"(?:^|[\n;])[ \t]*(\w+(?:, *\w+)*)")


def outline_of(source: bytes) -> Outline:
    package = ""
    imports = list(_embedded(source))
    for match in _HEADER.finditer(source):
        if match["end"]:
            break
        if match["package"]:
            package = match["package"].decode()
        elif match["path"]:
            imports.append(_import(match, line=source.count(b"\n", 0, match.start()) + 1))
    return Outline(imports=tuple(imports), package=package, names=_top_level_names(source.decode()))


def _import(match: re.Match[bytes], line: int) -> Import:
    """With no alias, it has the name that its path suggests, until the package says otherwise."""
    path, alias = match["path"].decode(), (match["alias"] or b"").decode()
    if alias == "_":
        return Import(path, "", "", line, Binding.EFFECT)
    if alias == ".":
        return Import(path, "", EVERYTHING, line)
    return Import(path, "", alias or usual_name(path), line)


def usual_name(path: str) -> str:
    *folders, last = path.split("/")
    if folders and last[:1] == "v" and last[1:].isdigit():
        last = folders[-1]
    return last.removeprefix("go-").partition(".")[0]


def _embedded(source: bytes) -> Iterator[Import]:
    for match in _EMBED.finditer(source):
        line = source.count(b"\n", 0, match.end()) + 1
        for pattern in match[1].decode().split():
            yield Import(pattern.strip('"`').removeprefix("all:"), "", "", line, Binding.OPAQUE, Form.PATTERN)


def _top_level_names(text: str) -> frozenset[str]:
    lists = _SINGLE.findall(text)
    for group in _GROUP.findall(text):
        lists += _IN_GROUP.findall(group)
    return frozenset(" ".join(lists).replace(",", " ").split()) - {"_", "init"}
