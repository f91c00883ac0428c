from argparse import Namespace

from sizecheck_cli._commands.shared import opened, show
from sizecheck_core import score


def run(options: Namespace) -> int:
    with opened(options) as change:
        show(options, change, score(change))
    return 0
