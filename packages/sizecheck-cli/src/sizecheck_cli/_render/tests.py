"""The tests to run."""

import shlex

from sizecheck_cli._render.escaping import plain
from sizecheck_cli._render.layout import Style, blocks, counted, some
from sizecheck_core import SelectedTest, TestCommand, TestsReport

_MOST = 20
_MOST_CASES = 3
_LONGEST_COMMAND = 400
_EXAMPLES = "(doctests)"  # the case for a file's documentation


def paths(report: TestsReport) -> str:
    return "\n".join(plain(test.path) for test in report.tests)


def ids(report: TestsReport) -> str:
    lines = []
    for test in report.tests:
        lines += [f"{test.path}::{case}" for case in test.cases] if test.cases else [test.path]
    return "\n".join(map(plain, lines))


def modules(report: TestsReport) -> str:
    return "\n".join(map(plain, report.modules))


def write(report: TestsReport, summary: str, style: Style) -> str:
    untested = [f"{style.name(found.name)} at {style.name(f'{found.path}:{found.line}')}" for found in report.untested]
    return blocks(
        f"{style.title}Tests: {count(report)}{_duration(report)}\nChange: {style.words(summary)}",
        style.listing("Most likely to fail first", [selected_line(test, style) for test in report.tests], _MOST),
        style.listing("Run", _commands(report, style), _MOST),
        style.listing(f"Changed, and reached by {unreached(report)}", untested, _MOST),
        style.listing("Notes", [style.words(caveat) for caveat in caveats(report)]),
    )


def selected_line(test: SelectedTest, style: Style) -> str:
    cases = ["doctests" if case == _EXAMPLES else style.name(case) for case in test.cases or ()]
    which = f" ({some(cases, len(cases) if style.shows_all else _MOST_CASES)})" if cases else ""
    return f"{style.name(test.path)}{which}: {style.words(test.reason)}"


def _commands(report: TestsReport, style: Style) -> list[str]:
    lines: dict[str, None] = {}
    has_long = False
    for command in report.commands:
        is_long = not (style.shows_all or is_short(command))
        lines[command_line(command, whole_module=is_long)] = None
        has_long |= is_long
    remark = "Where the list is long, this runs its whole module. `--run` runs just the list, and `--all` shows it."
    return [*map(style.name, lines), *([style.words(remark)] if has_long else [])]


def count(report: TestsReport) -> str:
    if report.unseen and not report.selected:
        return f"unknown, of {counted(report.total + report.unread, 'test file')}" if report.unread else "unknown"
    bound = "at least " if report.unseen and not report.widened and report.selected < report.total else ""
    selected = f"{bound}{report.selected:,} of {counted(report.total, 'test file')}"
    if report.shard:
        return f"shard {report.shard} has {len(report.tests):,} of {selected}"
    return f"the likeliest {len(report.tests):,} of {selected}" if len(report.tests) < report.selected else selected


def _duration(report: TestsReport) -> str:
    if not report.seconds:
        return ""
    if report.seconds < 120:
        return f", in about {counted(max(1, round(report.seconds)), 'second')}"
    return f", in about {counted(round(report.seconds / 60), 'minute')}"


def caveats(report: TestsReport) -> list[str]:
    widened = f"Whole suites were added for these modules: {some(report.widened, 10)}" if report.widened else ""
    return [*filter(None, [incompleteness(report), unread(report), widened]), *report.notes]


def incompleteness(report: TestsReport) -> str:
    if report.complete:
        return ""
    why = f" These changes could not be followed: {some(report.unseen, 10)}." if report.unseen else ""
    return f"The selection is not complete.{why}"


def unread(report: TestsReport) -> str:
    if not report.unread:
        return ""
    return f"{counted(report.unread, 'other test file')} cannot be read, and may be affected."


def unreached(report: TestsReport) -> str:
    """What there is no sign of, for a definition that is listed as untested."""
    return "no test that can be read" if report.unread else "no test"


def is_short(command: TestCommand) -> bool:
    return len(command_line(command)) <= _LONGEST_COMMAND


def command_line(command: TestCommand, *, whole_module: bool = False) -> str:
    """For a POSIX shell."""
    folder = f"./{command.cwd}" if command.cwd.startswith("-") else command.cwd
    move = "" if folder == "." else f"cd {shlex.quote(folder)} && "
    variables = "".join(f"{shlex.quote(name)}={shlex.quote(value)} " for name, value in command.env.items())
    suite = "" if command.suite == "default" else f"  # suite: {command.suite}"
    return move + variables + shlex.join(command.module_argv if whole_module else command.argv) + suite
