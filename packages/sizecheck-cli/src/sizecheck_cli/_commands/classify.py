from argparse import Namespace

from sizecheck_cli._commands.shared import opened, show
from sizecheck_core import classify, plan_split


def run(options: Namespace) -> int:
    with opened(options) as change:
        report = classify(change, explain=options.explain or options.format != "json")
        tier = report.tier if options.count_all else report.reading.tier
        is_due = tier in ("Red", "Black") and options.format != "json"
        split = plan_split(change, count_all=options.count_all) if is_due else None
        show(options, change, report, explain=options.explain, split=split)
    return 0
