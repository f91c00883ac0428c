"""Whether a change to a written type can be felt. No type is inferred, so this never proves that code is broken."""

import re

from sizecheck_core._internal.breaks.side import Side
from sizecheck_core._internal.code.model import Kind, Symbol

_NAME = re.compile(r"\w+(?:(?:\.|::)\w+)*")
_TYPE_PARAMETER = re.compile(r"\b[A-Z]\d?\b")


class Types:
    """Those that are written in one definition."""

    def __init__(self, side: Side, written_in: Symbol, *, is_strict: bool) -> None:
        self._side, self._written_in = side, written_in
        self._rules = side.rules(written_in.path)
        self._is_strict = is_strict

    def takes(self, wanted: str, given: str) -> bool:
        """Whether a value of one type is likely to do for another."""
        wanted, given = self._spelt_out(wanted), self._spelt_out(given)
        if _TYPE_PARAMETER.sub("T", wanted) == _TYPE_PARAMETER.sub("T", given):
            return True
        if self._rules.takes(wanted, given):
            return True
        if not self._is_strict:
            return not self._rules.refuses(wanted, given)
        if _TYPE_PARAMETER.fullmatch(wanted.lstrip("&")):
            return True
        return any(self._is_above(base, heir) for base in self._meaning(wanted) for heir in self._meaning(given))

    def _spelt_out(self, written: str) -> str:
        """With each alias replaced by what it stands for, and each name by its last part."""

        def last_name(match: re.Match[str]) -> str:
            for symbol in self._side.index.meaning_of(_names(match[0]), self._written_in):
                definition = self._side.definition(symbol)
                if definition.kind is Kind.ALIAS and definition.written_type:
                    return _NAME.sub(lambda inner: _names(inner[0])[-1], definition.written_type)
            return _names(match[0])[-1]

        return _NAME.sub(last_name, written)

    def _meaning(self, written: str) -> list[Symbol]:
        name = written.lstrip("&*").partition("<")[0].rpartition(" ")[2]
        return self._side.index.meaning_of((name,), self._written_in)

    def _is_above(self, base: Symbol, heir: Symbol) -> bool:
        return base in self._side.index.ancestors(heir).types[1:]


def _names(dotted: str) -> tuple[str, ...]:
    return tuple(dotted.replace("::", ".").split("."))
