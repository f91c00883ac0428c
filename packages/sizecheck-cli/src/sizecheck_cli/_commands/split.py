from argparse import Namespace

from sizecheck_cli._commands.shared import FOUND_FAULT, opened, show
from sizecheck_cli._console import say
from sizecheck_core import apply_split, plan_split, verify_split


def run(options: Namespace) -> int:
    with opened(options) as change:
        report = plan_split(
            change, max_lines=options.max_lines, max_parts=options.max_parts, count_all=options.count_all
        )
        if options.verify is not None:
            report = verify_split(
                change, report, command=options.verify, starting=lambda step: say(f"verifying {step}")
            )
        failed = report.verification is not None and not all(report.verification.steps_pass)
        if options.apply is not None and not failed:
            report = apply_split(change, report, prefix=options.apply)
        if options.apply is not None and not report.branches:
            say(f"no branch was made, because {'a step failed' if failed else 'there is no plan'}")
        elif options.verify is not None and not report.plans:
            say("nothing was verified, because there is no plan")
        show(options, change, report)
    return FOUND_FAULT if failed else 0
