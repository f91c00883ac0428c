"""Faults of syntax that no later version of a language will allow."""

import re
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from sizecheck_core._internal.code.parsing import Parsed

_OPENERS = {b")": b"(", b"]": b"[", b"}": b"{"}


class Mistake(NamedTuple):
    line: int
    problem: str


def unbalanced(parsed: "Parsed", noise: bytes) -> Mistake | None:
    """A bracket with no partner, or a quote that is never closed. `noise` matches comments and strings."""
    code = parsed.syntax.code_in(parsed.source)
    opened: list[re.Match[bytes]] = []
    for token in re.finditer(rb"""%s|(?P<mark>[(\[{}\])"])""" % noise, code, re.DOTALL):
        mark = token["mark"]
        if mark == b'"':
            return Mistake(parsed.line_at(token.start()), "a string is never closed")
        if mark in _OPENERS.values():
            opened.append(token)
        elif mark and opened and opened[-1][0] == _OPENERS[mark]:
            opened.pop()
        elif mark and any(other[0] == _OPENERS[mark] for other in opened):
            break
        elif mark:
            return Mistake(parsed.line_at(token.start()), f"`{mark.decode()}` closes nothing")
    if not opened:
        return None
    return Mistake(parsed.line_at(opened[-1].start()), f"`{opened[-1][0].decode()}` is never closed")


def missing_semicolon(parsed: "Parsed") -> Mistake | None:
    """Only if the grammar finds no other fault, and a semicolon at the end of that line is the whole cure."""
    from tree_sitter import Parser

    errors = parsed.unparsed()
    if len(errors) != 1 or errors[0].start != errors[0].end:
        return None
    offset = errors[0].start
    if not re.compile(rb"[ \t]*(?://[^\n]*)?\n").match(parsed.source, offset):
        return None
    cured = parsed.source[:offset] + b";" + parsed.source[offset:]
    if Parser(parsed.syntax.grammar.language).parse(cured).root_node.has_error:
        return None
    return Mistake(parsed.line_at(offset), "a `;` is missing")
