"""What the screen and the pull request comment both say."""

import re
import shlex
from typing import NamedTuple

from sizecheck_cli._render.layout import counted, set_aside_in_words
from sizecheck_core import ChangedSymbol, CheckReport, TestsReport

_COLOURS = {
    **dict.fromkeys(["small", "Green", "none", "low"], "green"),
    **dict.fromkeys(["medium", "Yellow"], "yellow"),
    **dict.fromkeys(["large", "Orange"], "orange"),
    **dict.fromkeys(["huge", "Red", "high"], "red"),
    "Black": "black",
    "unknown": "grey",
}


class Scale(NamedTuple):
    label: str
    grade: str
    detail: str

    @property
    def colour(self) -> str:
        return _COLOURS[self.grade]


def left_behind(report: CheckReport) -> list[ChangedSymbol]:
    symbols = report.risk.impacted.symbols if report.risk else ()
    return [symbol for symbol in symbols if symbol.used_by and symbol.breaking]


class Overview(NamedTuple):
    report: CheckReport
    summary: str
    first_tests: TestsReport | None
    count_all: bool

    def scales(self) -> list[Scale]:
        score, review, risk = self.report.score, self.report.review, self.report.risk
        points = f"{'at least ' if score.not_evaluated else ''}{counted(score.score, 'point')}"
        size = f"+{score.added:,} -{score.deleted:,} in {counted(score.files_count, 'file')}; {points}"
        if self.count_all:
            rated = Scale("Review", review.tier, f"counting all {counted(review.lines.total, 'line')}")
        else:
            everything = "" if review.reading.tier == review.tier else f"; {review.tier} if every line counted"
            rated = Scale("Review", review.reading.tier, f"{counted(review.reading.lines, 'line')} to read{everything}")
        if risk is None:
            return [Scale("Size", score.risk, size), rated, Scale("Risk", "unknown", "the code is not at hand")]
        reached = sum(bool(file.distance) for file in risk.impacted.files)
        detail = f"{risk.risk.score} of 100; {counted(reached, 'other file')} within two imports"
        return [Scale("Size", score.risk, size), rated, Scale("Risk", risk.risk.level, detail)]

    def set_aside(self) -> str:
        return set_aside_in_words(self.report.review.reading.set_aside)

    def left_behind(self) -> list[ChangedSymbol]:
        return left_behind(self.report)

    def command(self, words: str) -> str:
        """Another command on the same change."""
        selector, flag, globs = self.report.change.selector.partition(" --path ")  # which are quoted already
        # No shell minds the `~` or `#` inside `HEAD~1` or `owner/repo#7`.
        quoted = (word if re.fullmatch(r"[\w-][\w./~#-]*", word) else shlex.quote(word) for word in selector.split())
        chosen = "--input FILE" if selector == "--input" else " ".join(quoted)
        return f"sizecheck {words} {chosen}{flag}{globs}"
