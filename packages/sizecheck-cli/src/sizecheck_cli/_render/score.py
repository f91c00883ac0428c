"""The size score."""

from sizecheck_cli._render.escaping import code, plain, prose
from sizecheck_cli._render.layout import Style, blocks, counted, table
from sizecheck_core import ScoreReport

_DIRECTORIES = 20
_LOWER_BOUND = "Changed exports could not all be counted, so the score is a lower bound."


def write(report: ScoreReport, summary: str, style: Style) -> str:
    return _markdown(report, summary, style) if style.is_markdown else _text(report, summary, style)


def _text(report: ScoreReport, summary: str, style: Style) -> str:
    directories = [
        f"{group.churn:>7,}  {plain(group.directory)} ({counted(group.files, 'file')})" for group in report.by_directory
    ]
    return blocks(
        f"Size: {report.risk}, {points(report)}\nChange: {plain(summary)}\n{_totals(report)}",
        style.listing("Lines by directory", directories, _DIRECTORIES),
        style.listing("Hottest files", [f"{file.churn:>7,}  {plain(file.path)}" for file in report.hottest_files]),
        style.listing(
            "Could be split off", [plain(group.directory) for group in report.split_suggestions], _DIRECTORIES
        ),
        _LOWER_BOUND if report.not_evaluated else None,
    )


def _markdown(report: ScoreReport, summary: str, style: Style) -> str:
    directories = [(code(group.directory), group.files, group.churn) for group in report.by_directory]
    shown = directories if style.shows_all else directories[:_DIRECTORIES]
    rest = len(directories) - len(shown)
    hottest = [(code(file.path), file.churn) for file in report.hottest_files]
    return blocks(
        f"## Size: {report.risk}, {points(report)}",
        f"{prose(summary)}: {_totals(report)}.",
        table(("Directory", "Files", "Lines"), shown) if directories else None,
        f"And {rest:,} more: add `--all`" if rest > 0 else None,
        table(("Hottest files", "Lines"), hottest) if hottest else None,
        _LOWER_BOUND if report.not_evaluated else None,
    )


def points(report: ScoreReport) -> str:
    return f"{'at least ' if report.not_evaluated else ''}{counted(report.score, 'point')}"


def _totals(report: ScoreReport) -> str:
    lines = f"+{report.added:,} -{report.deleted:,} in {counted(report.files_count, 'file')}"
    if report.not_evaluated and not report.exports_changed:
        return lines
    return f"{lines}, {counted(report.exports_changed, 'export')} changed"
