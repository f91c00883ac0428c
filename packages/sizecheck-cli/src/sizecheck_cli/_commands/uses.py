from argparse import Namespace

from sizecheck_cli._commands.shared import print_report
from sizecheck_cli._console import show_progress
from sizecheck_core import find_uses


def run(options: Namespace) -> int:
    report = find_uses(options.name, root=options.root, head=options.head, progress=show_progress)
    print_report(options, report, options.head or "the working tree")
    return 0
