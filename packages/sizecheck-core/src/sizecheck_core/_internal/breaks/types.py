"""Whether a change to a written type can be felt. No type is inferred, so this never proves that code is broken."""

import re

from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.shifts import Shift
from sizecheck_core._internal.code.model import Kind

_NAME = re.compile(r"\w+(?:(?:\.|::)\w+)*")
_TYPE_PARAMETER = re.compile(r"\b[A-Z]\d?\b")


class Types:
    """Those that are written in one changed definition."""

    def __init__(self, context: Context, shift: Shift, *, is_strict: bool) -> None:
        self._context, self._shift = context, shift
        self._side, self._written_in = context.after, shift.now
        self._rules = context.after.rules(shift.now.path)
        self._is_strict = is_strict

    def takes(self, wanted: str, given: str) -> bool:
        """Whether a value of one type is likely to do for another."""
        if wanted == given:
            return True
        if self._is_strict and self._differ_by_a_renaming(wanted, given):
            return True
        if self._is_strict and self._is_open_to_any_type(wanted, given):
            return True
        wanted, given = self._spelt_out(wanted), self._spelt_out(given)
        if _TYPE_PARAMETER.sub("T", wanted) == _TYPE_PARAMETER.sub("T", given):
            return True
        if self._rules.takes(wanted, given):
            return True
        if not self._is_strict:
            return not self._rules.refuses(wanted, given)
        if _TYPE_PARAMETER.fullmatch(wanted.lstrip("&")):
            return True
        heirs = self._side.index.meaning_of((_outer_name(given),), self._written_in)
        return any(_outer_name(wanted) in self._side.names_of_bases(heir) for heir in heirs)

    def still_gives(self, old_result: str, new_result: str) -> bool:
        return bool(_TYPE_PARAMETER.fullmatch(new_result)) or self.takes(old_result, new_result)

    def _differ_by_a_renaming(self, one: str, other: str) -> bool:
        """Code that spells a type which is gone is found as its user. All other code has followed without an edit."""
        if _NAME.sub("", one).lstrip("*&") != _NAME.sub("", other).lstrip("*&"):
            return False
        pairs = zip(_NAME.findall(one), _NAME.findall(other), strict=False)
        return all(any(map(self._is_gone, pair)) for pair in pairs if pair[0] != pair[1])

    def _is_gone(self, name: str) -> bool:
        old_meaning = self._context.before.index.meaning_of(_names(name), self._shift.was)
        if self._side.index.meaning_of(_names(name), self._written_in):
            return False
        return bool(old_meaning) and not any(map(self._side.index.definition, old_meaning))

    def _is_open_to_any_type(self, one: str, other: str) -> bool:
        """Whether one is an interface that a type may have without saying so."""
        if not self._side.index.sources.language(self._written_in.path).implements_unawares():
            return False
        differing = set(_NAME.findall(one)) ^ set(_NAME.findall(other))
        for name in () if differing & self._rules.built_in else differing:
            symbols = self._side.index.meaning_of(_names(name), self._written_in)
            if any(self._side.definition(symbol).kind is Kind.INTERFACE for symbol in symbols):
                return True
        return False

    def _spelt_out(self, written: str) -> str:
        """With each alias replaced by what it stands for, and each name by its last part."""

        def last_name(match: re.Match[str]) -> str:
            for symbol in self._side.index.meaning_of(_names(match[0]), self._written_in):
                definition = self._side.definition(symbol)
                if definition.kind is Kind.ALIAS and definition.written_type:
                    return _NAME.sub(lambda inner: _names(inner[0])[-1], definition.written_type)
            return _names(match[0])[-1]

        return _NAME.sub(last_name, written)


def _names(dotted: str) -> tuple[str, ...]:
    return tuple(dotted.replace("::", ".").split("."))


def _outer_name(written: str) -> str:
    """`List`, of `&mut List<Item>`."""
    return written.lstrip("&*").partition("<")[0].rpartition(" ")[2]
