from argparse import Namespace

from sizecheck_cli._commands.shared import opened, show
from sizecheck_core import classify


def run(options: Namespace) -> int:
    with opened(options) as change:
        report = classify(change, explain=options.explain or options.format != "json")
        show(options, change, report, explain=options.explain)
    return 0
