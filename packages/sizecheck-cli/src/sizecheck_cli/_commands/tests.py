from argparse import Namespace

from sizecheck_cli._commands.shared import FOUND_FAULT, opened, show
from sizecheck_cli._console import say
from sizecheck_cli._render.tests import caveats, command_line
from sizecheck_core import run_tests, select_tests


def run(options: Namespace) -> int:
    with opened(options, default="branch") as change:
        report = select_tests(change, top=options.top, always_run=options.always_run)
        statuses = run_tests(change, report, starting=lambda command: say(command_line(command))) if options.run else ()
        show(options, change, report)
    if options.format == "paths":
        for caveat in caveats(report):
            say(caveat)
    if not options.run:
        return 0
    if left := len(report.tests) - sum(command.files for command in report.commands):
        say(f"not run, for lack of a known runner: {left:,} of the selected test files")
    say(
        f"{sum(not status for status in statuses)} of {len(statuses)} commands passed"
        if statuses
        else "no tests were run"
    )
    return FOUND_FAULT if any(statuses) or left else 0
