"""The tests to run."""

import shlex

from sizecheck_cli._render.escaping import plain
from sizecheck_cli._render.layout import Style, blocks, counted, some
from sizecheck_core import TestCommand, TestsReport

_MOST = 20
_LONGEST_COMMAND = 400


def paths(report: TestsReport) -> str:
    return "\n".join(plain(test.path) for test in report.tests)


def write(report: TestsReport, summary: str, style: Style) -> str:
    tests = [f"{style.name(test.path)}: {style.words(test.reason)}" for test in report.tests]
    untested = [f"{style.name(found.name)} at {style.name(f'{found.path}:{found.line}')}" for found in report.untested]
    commands = [style.name(line) for line in dict.fromkeys(map(_short_line, report.commands))]
    if not all(map(_is_short, report.commands)):
        commands.append(style.words("Where the list is long, this runs its whole module. `--run` runs just the list."))
    return blocks(
        f"{style.title}Tests: {count(report)}\nChange: {style.words(summary)}",
        style.listing("Most likely to fail first", tests, _MOST),
        style.listing("Run", commands, _MOST),
        style.listing(f"Changed, and reached by {unreached(report)}", untested, _MOST),
        style.listing("Notes", [style.words(caveat) for caveat in caveats(report)]),
    )


def count(report: TestsReport) -> str:
    if report.unseen and not report.selected:
        return f"unknown, of {counted(report.total + report.unread, 'test file')}" if report.unread else "unknown"
    bound = "at least " if report.unseen and report.selected < report.total else ""
    kept = f"the first {len(report.tests):,} of " if len(report.tests) < report.selected else ""
    return f"{kept}{bound}{report.selected:,} of {counted(report.total, 'test file')}"


def caveats(report: TestsReport) -> list[str]:
    unseen = f"This list is not complete. These changes could not be followed: {some(report.unseen, 10)}."
    return [*([unseen] if report.unseen else []), *filter(None, [unread(report)]), *report.notes]


def unread(report: TestsReport) -> str:
    if not report.unread:
        return ""
    return f"{counted(report.unread, 'other test file')} cannot be read, and may be affected."


def unreached(report: TestsReport) -> str:
    """What there is no sign of, for a definition that is listed as untested."""
    return "no test that can be read" if report.unread else "no test"


def _is_short(command: TestCommand) -> bool:
    return len(command_line(command)) <= _LONGEST_COMMAND


def _short_line(command: TestCommand) -> str:
    return command_line(command, whole_module=not _is_short(command))


def command_line(command: TestCommand, *, whole_module: bool = False) -> str:
    move = "" if command.cwd == "." else f"cd {shlex.quote('./' * command.cwd.startswith('-') + command.cwd)} && "
    return move + shlex.join(command.module_argv if whole_module else command.argv)
