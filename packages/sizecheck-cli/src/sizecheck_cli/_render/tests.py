"""The tests to run."""

import shlex

from sizecheck_cli._render.escaping import plain
from sizecheck_cli._render.layout import MARKDOWN, TEXT, Style, blocks, counted, some
from sizecheck_core import TestCommand, TestsReport

_MOST = 20
_LONGEST_COMMAND = 400


def text(report: TestsReport, summary: str) -> str:
    return _form(report, summary, TEXT)


def markdown(report: TestsReport, summary: str) -> str:
    return _form(report, summary, MARKDOWN)


def paths(report: TestsReport, summary: str) -> str:
    return "\n".join(plain(test.path) for test in report.tests)


def _form(report: TestsReport, summary: str, style: Style) -> str:
    tests = [f"{style.name(test.path)}: {style.words(test.reason)}" for test in report.tests]
    untested = [f"{style.name(found.name)} at {style.name(f'{found.path}:{found.line}')}" for found in report.untested]
    commands = [style.name(command_line(command)) for command in report.commands if is_short(command)]
    if len(commands) < len(report.commands):
        commands.append(style.words("Too long to show: `--run` runs every command, and `--json` has them."))
    return blocks(
        f"{style.title}Tests: {count(report)}\nChange: {style.words(summary)}",
        style.listing("Most likely to fail first", tests, _MOST, "--format paths"),
        style.listing("Run", commands, _MOST),
        style.listing("Changed, and reached by no test", untested, _MOST),
        style.listing("Notes", [style.words(caveat) for caveat in caveats(report)]),
    )


def count(report: TestsReport) -> str:
    kept = f"the first {len(report.tests):,} of " if len(report.tests) < report.selected else ""
    return f"{kept}{report.selected:,} of {counted(report.total, 'test file')}"


def caveats(report: TestsReport) -> list[str]:
    unseen = f"This list is not complete. These changes could not be followed: {some(report.unseen, 10)}."
    return [*([unseen] if report.unseen else []), *report.notes]


def is_short(command: TestCommand) -> bool:
    return len(command_line(command)) <= _LONGEST_COMMAND


def command_line(command: TestCommand) -> str:
    move = "" if command.cwd == "." else f"cd {shlex.quote('./' * command.cwd.startswith('-') + command.cwd)} && "
    return move + shlex.join(command.argv)
