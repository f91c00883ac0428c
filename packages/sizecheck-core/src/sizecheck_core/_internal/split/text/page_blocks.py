"""The blocks of a page: its sections, and in a changelog the entries of each."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sizecheck_core._internal.basics.text import text_of
from sizecheck_core._internal.split.text.blocks import Block, Lines, Sort

_FENCE = re.compile(rb"\s*(`{3,}|~{3,}(?=\w))")
_MARKED_HEADING = re.compile(rb"(#{1,6}|={1,6}) +(\S.*)")
_RULE = re.compile(rb"([=~^\"'*+-])\1{2,}\s*$")
_LABEL = re.compile(rb"\.\. _.*:\s*$|\(.*\)=\s*$")  # names the section below it
_BULLET = re.compile(rb"[-*+] +(\S.*)")


class _Start(NamedTuple):
    line: int
    sort: Sort
    name: str
    level: int = 0


def page_blocks(text: bytes, *, has_entries: bool) -> Block:
    lines = Lines(text)
    starts = [start for start in _starts(lines) if has_entries or start.sort is Sort.SECTION]
    bounds = [*(start.line for start in starts), lines.numbers.stop]
    blocks = []
    for start, (first, stop) in zip(starts, pairwise(bounds), strict=True):
        own = lines.trimmed(range(first, stop))
        key = start.name if start.sort is Sort.SECTION else lines.text(own)
        blocks.append(Block(sort=start.sort, key=key, lines=own, name=start.name, level=start.level))
    inside = range(bounds[0], lines.numbers.stop)
    return Block(sort=Sort.FILE, key="", lines=lines.numbers, inside=inside, children=tuple(blocks))


def _starts(lines: Lines) -> Iterator[_Start]:
    rules: list[bytes] = []  # an underlined heading's level is the order in which its rule first appears
    earliest = 1
    for number in _outside_fences(lines):
        if number < earliest:
            continue
        line = lines[number]
        rule = _RULE.match(lines[number + 1]) if number + 1 in lines.numbers else None
        if heading := _MARKED_HEADING.match(line):
            yield _Start(_top(lines, number, earliest), Sort.SECTION, text_of(heading[2]).strip(), len(heading[1]))
            earliest = number + 1
        elif bullet := _BULLET.match(line):
            yield _Start(number, Sort.ENTRY, text_of(bullet[1]).strip())
            earliest = number + 1
        elif rule and line[:1].strip() and _starts_paragraph(lines, number):
            if rule[1] not in rules:
                rules.append(rule[1])
            yield _Start(_top(lines, number, earliest), Sort.SECTION, text_of(line).strip(), rules.index(rule[1]) + 1)
            earliest = number + 2


def _outside_fences(lines: Lines) -> Iterator[int]:
    fence = b""
    for number in lines.numbers:
        if fence:
            if lines[number].strip().startswith(fence):
                fence = b""
        elif opening := _FENCE.match(lines[number]):
            fence = opening[1]
        else:
            yield number


def _starts_paragraph(lines: Lines, number: int) -> bool:
    return number == 1 or lines.is_blank(number - 1) or bool(_RULE.match(lines[number - 1]))


def _top(lines: Lines, heading: int, earliest: int) -> int:
    """Its first line, counting a rule above it and its labels."""
    top = heading - 1 if heading > earliest and _RULE.match(lines[heading - 1]) else heading
    for number in range(top - 1, earliest - 1, -1):
        if _LABEL.match(lines[number]):
            top = number
        elif not lines.is_blank(number):
            break
    return top
