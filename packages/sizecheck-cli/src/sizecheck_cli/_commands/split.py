from argparse import Namespace
from typing import Any

from sizecheck_cli._commands.shared import FOUND_FAULT, opened, read_file, show
from sizecheck_cli._console import say
from sizecheck_core import InputError, OpenChange, SplitReport, apply_split, plan_split, repair_split, verify_split


def run(options: Namespace) -> int:
    if options.verify is None and (options.repair or options.link):
        flag = "--repair" if options.repair else "--link"
        raise InputError(f"{flag} needs a command to try each step with", "Add --verify COMMAND.")
    limits = {"max_lines": options.max_lines, "max_parts": options.max_parts, "count_all": options.count_all}
    plan = options.plan if options.plan in (None, "A", "a", "B", "b") else read_file(options.plan, "--plan")
    with opened(options) as change:
        report = plan_split(change, plan=plan, **limits)
        if options.verify is not None:
            report = _verified(change, report, options, limits)
        failed = not all(report.verification.steps_pass) if report.verification else bool(report.repairs)
        if options.apply is not None and not failed:
            report = apply_split(change, report, prefix=options.apply)
        if options.apply is not None and not report.branches:
            say(f"no branch was made, because {'a step failed' if failed else 'there is no plan'}")
        elif options.verify is not None and not (report.plans or failed):
            say("nothing was verified, because there is no plan")
        show(options, change, report, letters="B" if plan in ("B", "b") and not report.repairs else "AB")
    return FOUND_FAULT if failed else 0


def _verified(change: OpenChange, report: SplitReport, options: Namespace, limits: dict[str, Any]) -> SplitReport:
    trying = {"command": options.verify, "link": options.link or (), "starting": lambda step: say(f"verifying {step}")}
    if options.repair:
        return repair_split(change, report, **trying, **limits)
    return verify_split(change, report, **trying)
