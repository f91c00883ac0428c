from argparse import Namespace

from sizecheck_cli._commands.shared import opened, show
from sizecheck_core import assess_risk


def run(options: Namespace) -> int:
    with opened(options, default="uncommitted") as change:
        show(options, change, assess_risk(change, depth=options.depth))
    return 0
