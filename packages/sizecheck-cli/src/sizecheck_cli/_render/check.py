"""The whole report. Each form is loaded only when asked for, since rich is slow to import."""

from sizecheck_cli._render.overview import Overview
from sizecheck_core import CheckReport, TestsReport


def text(report: CheckReport, summary: str, *, first_tests: TestsReport | None, count_all: bool) -> str:
    from sizecheck_cli._render.screen import draw

    return draw(Overview(report, summary, first_tests, count_all))


def markdown(report: CheckReport, summary: str, *, first_tests: TestsReport | None, count_all: bool) -> str:
    from sizecheck_cli._render.comment import write

    return write(Overview(report, summary, first_tests, count_all))
