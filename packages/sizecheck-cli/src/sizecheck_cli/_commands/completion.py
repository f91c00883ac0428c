from argparse import Namespace

import shtab

from sizecheck_cli._parser import build_parser


def run(options: Namespace) -> int:
    print(shtab.complete(build_parser(), options.shell))
    return 0
