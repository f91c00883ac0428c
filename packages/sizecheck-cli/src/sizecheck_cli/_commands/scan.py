from argparse import Namespace

from sizecheck_cli._console import say, show_progress
from sizecheck_cli._render.layout import counted
from sizecheck_core import scan


def run(options: Namespace) -> int:
    say(f"the cache holds the facts of {counted(scan(root=options.root, progress=show_progress), 'source file')}")
    return 0
