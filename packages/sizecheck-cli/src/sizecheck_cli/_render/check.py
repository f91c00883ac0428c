"""The whole report. Each form is loaded only when asked for, since rich is slow to import."""

from sizecheck_cli._render.layout import Style
from sizecheck_cli._render.overview import Overview
from sizecheck_core import CheckReport, TestsReport


def write(report: CheckReport, summary: str, style: Style, *, first_tests: TestsReport | None, count_all: bool) -> str:
    overview = Overview(report, summary, first_tests, count_all, style.shows_all)
    if style.is_markdown:
        from sizecheck_cli._render import comment

        return comment.write(overview)
    from sizecheck_cli._render import screen

    return screen.draw(overview)
