"""What the build systems need to know of a Java file's types. Every file is asked, so this only skims."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sizecheck_core._internal.projects.jvm.classes import TEST_ANNOTATION, TEST_NAME, Fact, annotation_words
from sizecheck_core._internal.projects.jvm.tags import tag_words

# One for each keyword, since a pattern that starts with plain text is found many times faster.
_DECLARATIONS = [
    re.compile(
        rf"({keyword})\s+(?=([\w$]+)(\s*(?:[<(]|extends\b|implements\b|permits\b|/[/*])[^{{;]{{0,5000}}+|\s*)\{{)"
    )
    for keyword in ("class", "interface", "record")
]
_NO_CODE = re.compile(r'\s*\*|.*?(?://|/\*(?!.*\*/))|[^"]*(?:"[^"]*"[^"]*)*"[^"]*$')  # before a keyword on its line
_BRACKETED = re.compile(r"<[^<>]*>|\([^()]*\)|//[^\n]*|/\*.*?(?:\*/|\Z)|\bpermits\b.*", re.DOTALL)
_BASE = re.compile(r"(?:\bextends\b|\bimplements\b|,)\s*(?:[\w$]+\.)*([\w$]+)")
_HAS_TESTS = re.compile(TEST_ANNOTATION)
_LONGEST_LINE = 500


class Declaration(NamedTuple):
    keyword: str
    name: str
    modifiers: list[str]
    bases: list[str]
    indent: str
    depth: int  # greater than that of the type around it
    body: int  # where it starts


def words_of_types(source: str) -> Iterator[str]:
    tags = set(tag_words(source))
    yield from (Fact.TAG + tag for tag in tags)
    around: list[Declaration] = []
    for declared in _declarations(source):
        while around and around[-1].depth >= declared.depth:
            around.pop()
        yield Fact.TYPE + declared.name
        yield from (Fact.BASE + base for base in declared.bases)
        if _can_be_run(declared, around, source):
            yield Fact.CLASS + "$".join(one.name for one in (*around, declared))
        if not around and "@" in declared.modifiers and (tags or _HAS_TESTS.search(source)):
            yield from annotation_words(declared.name)
        around.append(declared)


def _can_be_run(declared: Declaration, around: list[Declaration], source: str) -> bool:
    if declared.keyword == "interface" or "abstract" in declared.modifiers:
        return False
    if not around:
        return True
    if "static" not in declared.modifiers or "private" in declared.modifiers:
        return False
    if any(base == around[0].name or TEST_NAME.fullmatch(base) for base in declared.bases):
        return True
    end = source.find(f"\n{declared.indent}}}", declared.body)
    return _HAS_TESTS.search(source, declared.body, end if end >= 0 else len(source)) is not None


def _declarations(source: str) -> Iterator[Declaration]:
    matches = [match for pattern in _DECLARATIONS for match in pattern.finditer(source)]
    for match in sorted(matches, key=re.Match.start):
        line = source[max(0, match.start() - _LONGEST_LINE) : match.start()].rpartition("\n")[2]
        if line[-1:].isalnum() or _NO_CODE.match(line):
            continue
        indent = line[: len(line) - len(line.lstrip())]
        modifiers = re.split(r"[;{}]", line)[-1].split()
        depth = len(indent) + line.count("{") - line.count("}")
        yield Declaration(match[1], match[2], modifiers, _bases(match[3]), indent, depth, match.end(3))


def _bases(header: str) -> list[str]:
    removed = 1
    while removed:
        header, removed = _BRACKETED.subn(" ", header)
    return _BASE.findall(header)
