import sys
from argparse import Namespace
from threading import Thread

import sizecheck_core
from sizecheck_cli._commands.shared import FOUND_FAULT, opened, show
from sizecheck_cli._console import say

_FIRST_TESTS = 3


def run(options: Namespace) -> int:
    # Importing the analyses takes as long as git's look at the working tree, so the two are done side by side.
    sys.setswitchinterval(0.0005)
    importing = Thread(target=getattr, args=(sizecheck_core, "check"))
    importing.start()
    with opened(options, default="branch") as change:
        importing.join()
        limits = {"max_lines": options.max_lines, "max_parts": options.max_parts, "count_all": options.count_all}
        report = sizecheck_core.check(change, fail_on=options.fail_on, **limits)
        if options.format == "json" or change.is_empty:
            show(options, change, report, first_tests=None, count_all=False)
        else:
            first_tests = sizecheck_core.select_tests(change, top=_FIRST_TESTS) if report.tests else None
            show(options, change, report, has_notes=True, first_tests=first_tests, count_all=options.count_all)
    if report.gate:
        say(f"the change reaches the fail-on limit {', '.join(report.gate)}")
    return FOUND_FAULT if report.gate else 0
