"""What the screen and the pull request comment both say."""

import re
import shlex
from typing import NamedTuple

from sizecheck_cli._render.breakage import Breakage
from sizecheck_cli._render.layout import counted, set_aside_in_words
from sizecheck_cli._render.score import points
from sizecheck_cli._render.tests import command_line, is_short
from sizecheck_core import CheckReport, RiskReport, TestsReport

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


class Overview(NamedTuple):
    report: CheckReport
    summary: str
    first_tests: TestsReport | None
    count_all: bool
    shows_all: bool

    def scales(self) -> list[Scale]:
        score, review, risk = self.report.score, self.report.review, self.report.risk
        size = f"+{score.added:,} -{score.deleted:,} in {counted(score.files_count, 'file')}; {points(score)}"
        if self.count_all:
            rated = Scale("Review", review.tier, f"counting all {counted(review.lines.total, 'line')}")
        else:
            everything = "" if review.reading.tier == review.tier else f"; {review.tier} if every line counted"
            rated = Scale("Review", review.reading.tier, f"{counted(review.reading.lines, 'line')} to read{everything}")
        if risk is None:
            return [Scale("Size", score.risk, size), rated, Scale("Risk", "unknown", "the code is not at hand")]
        detail = f"{risk.risk.score} of 100; {_reach(risk)}"
        return [Scale("Size", score.risk, size), rated, Scale("Risk", risk.risk.level, detail)]

    def set_aside(self) -> str:
        return set_aside_in_words(self.report.review.reading.set_aside)

    def owners(self) -> list[tuple[str, str]]:
        """Each name, with what there is for that owner to do."""
        rows = []
        for owner in self.report.owners or ():
            share = f"{owner.to_read:,} to read in {counted(len(owner.files), 'file')}"
            rows.append((owner.name, f"{share}, optional" if owner.optional else share))
        return rows

    def without_owner(self) -> str:
        """Nothing, in a change that has no owners at all."""
        owned = set().union(*(owner.files for owner in self.report.owners or ()))
        others = self.report.score.files_count - len(owned)
        return f"{counted(others, 'file')} without an owner" if owned and others else ""

    def breakage(self) -> Breakage:
        return Breakage.of(self.report.risk)

    def first_commands(self) -> list[str]:
        """To run the likeliest tests. Where that would name many cases, it is left to `tests --run`."""
        first = self.first_tests
        if first and not all(map(is_short, first.commands)):
            return [self.command(f"tests --top {len(first.tests)} --run")]
        return [command_line(command) for command in first.commands] if first else []

    def command(self, words: str) -> str:
        """Another command on the same change."""
        selector, flag, globs = self.report.change.selector.partition(" --path ")  # which are quoted already
        # No shell minds the `~` or `#` inside `HEAD~1` or `owner/repo#7`.
        quoted = (word if re.fullmatch(r"[\w-][\w./~#-]*", word) else shlex.quote(word) for word in selector.split())
        chosen = "--input FILE" if selector == "--input" else " ".join(quoted)
        return f"sizecheck {words} {chosen}{flag}{globs}"


def _reach(risk: RiskReport) -> str:
    reached = sum(bool(file.distance) for file in risk.impacted.files)
    if risk.impacted.complete:
        return f"{counted(reached, 'other file')} within two imports"
    return f"at least {counted(reached, 'other file')} within two imports" if reached else "what it reaches is unknown"
