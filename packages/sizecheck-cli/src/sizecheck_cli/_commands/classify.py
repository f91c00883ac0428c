from argparse import Namespace

import sizecheck_core
from sizecheck_cli._commands.shared import opened, show


def run(options: Namespace) -> int:
    with opened(options) as change:
        report = sizecheck_core.classify(change, explain=options.explain or options.format != "json")
        tier = report.tier if options.count_all else report.reading.tier
        is_due = tier in ("Red", "Black") and options.format != "json"
        # Named late, since loading the planner is much of a small change's time.
        split = sizecheck_core.plan_split(change, count_all=options.count_all) if is_due else None
        show(options, change, report, explain=options.explain, split=split)
    return 0
