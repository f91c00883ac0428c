"""The standard streams, and messages for the person, which go to stderr."""

import io
import os
import sys
from typing import TextIO

from sizecheck_cli._render.escaping import plain


def prepare_streams() -> None:
    """A closed one leads nowhere, as in git. Or the next file to be opened would take its number, and its output."""
    while (number := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(number, True)
    os.close(number)
    sys.stdout = sys.stdout or open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def discard(stream: TextIO) -> None:
    """Python flushes a stream as it exits, and would complain a second time of one that takes nothing."""
    if stream in (sys.__stdout__, sys.__stderr__):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say(message: str) -> None:
    _tell(f"sizecheck: {plain(message)}\n")


def takes_unicode() -> bool:
    return sys.stdout.encoding.lower().startswith("utf")


def show_progress(done: int, total: int, work: str = "reading source files for the cache") -> None:
    """One line that rewrites itself in a terminal. A log gets a line when the work starts and when it ends."""
    line = f"sizecheck: {work}, {done:,} of {total:,}"
    if sys.stderr.isatty():
        _tell(f"\r{line}" if done < total else f"\r{' ' * len(line)}\r")
    elif done in (0, total):
        _tell(f"{line}\n")


def _tell(text: str) -> None:
    """A message that nobody takes is no reason to lose the report."""
    try:
        print(text, end="", file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)
