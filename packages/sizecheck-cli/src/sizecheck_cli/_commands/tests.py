from argparse import Namespace

from sizecheck_cli._commands.shared import FOUND_FAULT, LISTS, opened, show
from sizecheck_cli._console import say
from sizecheck_cli._render.tests import caveats, command_line, incompleteness
from sizecheck_core import run_tests, select_tests


def run(options: Namespace) -> int:
    with opened(options, default="branch") as change:
        report = select_tests(
            change,
            top=options.top,
            always_run=options.always_run,
            on_incomplete=options.on_incomplete or ("all" if options.run else "ignore"),
            skip_suite=options.skip_suite,
            shard=options.shard,
            timings=options.timings,
            budget=options.budget,
            coverage=options.coverage,
            coverage_at=options.coverage_at,
        )
        statuses = run_tests(change, report, starting=lambda command: say(command_line(command))) if options.run else ()
        show(options, change, report)
    if options.format in LISTS:
        for caveat in caveats(report):
            say(caveat)
    elif options.format == "json" and not report.complete:
        say(incompleteness(report))
    if options.run:
        say(f"{statuses.count(0)} of {len(statuses)} commands passed" if statuses else "no tests were run")
    for reason in report.gate:
        say(f"this cannot pass: {reason}")
    if report.gate:
        say("to go by the tests that are known, add --on-incomplete ignore")
    return FOUND_FAULT if report.gate or any(statuses) else 0
