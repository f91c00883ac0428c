"""What is broken, what to check, and what the public will notice. Every form of a report sorts these alike."""

from typing import NamedTuple

from sizecheck_cli._render.layout import Style, some
from sizecheck_core import Broken, ChangedSymbol, Place, RiskReport


class ToCheck(NamedTuple):
    symbol: ChangedSymbol
    places: tuple[Place, ...]  # in the files that are not listed as broken


class Breakage(NamedTuple):
    broken: tuple[Broken, ...] = ()
    to_check: tuple[ToCheck, ...] = ()
    public: tuple[ChangedSymbol, ...] = ()
    others: tuple[ChangedSymbol, ...] = ()

    @classmethod
    def of(cls, risk: RiskReport | None) -> "Breakage":
        if risk is None:
            return cls()
        broken_files = {broken.path for broken in risk.broken}
        to_check, public, others = [], [], []
        for symbol in risk.impacted.symbols:
            places = tuple(place for place in symbol.used_at if place.path not in broken_files)
            if symbol.breaking and places:
                to_check.append(ToCheck(symbol, places))
            elif symbol.public_change:
                public.append(symbol)
            else:
                others.append(symbol)
        return cls(risk.broken, tuple(to_check), tuple(public), tuple(others))


def broken_line(broken: Broken, style: Style) -> str:
    return f"{style.name(f'{broken.path}:{broken.line}')}: {style.words(broken.message)}"


def symbol_line(symbol: ChangedSymbol, style: Style) -> str:
    return f"{style.name(symbol.name)} in {style.name(symbol.file_path)} {style.words(symbol.summary)}"


def to_check_line(to_check: ToCheck, style: Style) -> str:
    symbol, places = to_check
    users = [style.name(f"{place.path}:{place.line}") for place in places]
    return f"{symbol_line(symbol, style)}; used at {some(users, len(users) if style.shows_all else 3)}"
