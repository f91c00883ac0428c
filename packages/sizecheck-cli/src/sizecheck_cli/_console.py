"""Messages for the person, which go to stderr."""

import sys

from sizecheck_cli._render.escaping import plain


def say(message: str) -> None:
    print(f"sizecheck: {plain(message)}", file=sys.stderr)
