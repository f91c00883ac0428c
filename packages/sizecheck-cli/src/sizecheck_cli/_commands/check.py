from argparse import Namespace

from sizecheck_cli._commands.shared import FOUND_FAULT, opened, show
from sizecheck_cli._console import say
from sizecheck_core import check, select_tests

_FIRST_TESTS = 3


def run(options: Namespace) -> int:
    with opened(options, default="branch") as change:
        limits = {"max_lines": options.max_lines, "max_parts": options.max_parts, "count_all": options.count_all}
        report = check(change, fail_on=options.fail_on, **limits)
        if options.format == "json" or change.is_empty:
            show(options, change, report, first_tests=None, count_all=False)
        else:
            first_tests = select_tests(change, top=_FIRST_TESTS) if report.tests else None
            show(options, change, report, has_notes=True, first_tests=first_tests, count_all=options.count_all)
    if report.gate:
        say(f"the change reaches the fail-on limit {', '.join(report.gate)}")
    return FOUND_FAULT if report.gate else 0
