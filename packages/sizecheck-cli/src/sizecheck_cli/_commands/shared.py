"""What the commands have in common: opening the chosen change, and printing a report."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Literal

from sizecheck_cli._console import say, show_progress
from sizecheck_cli._render.escaping import as_json
from sizecheck_core import InputError, OpenChange, open_change, to_data

FOUND_FAULT = 3  # a report was printed, and a limit, a test or a step failed
_MOST_READ = 2**28 + 1  # just past core's limit, so that an endless input is refused too


@contextmanager
def opened(
    options: Namespace, default: Literal["commits", "branch", "uncommitted"] = "commits"
) -> Iterator[OpenChange]:
    with open_change(
        root=options.root,
        base=options.base,
        head=options.head,
        since=options.since,
        staged=options.staged,
        input=None if options.input is None else read_file(options.input, "--input"),
        default=default,
        pr=options.pr,
        body=read_file(options.body, "--body") if getattr(options, "body", None) else None,
        config=options.config,
        exclude=options.exclude,
        progress=show_progress,
    ) as change:
        yield change


def read_file(name: str, flag: str) -> bytes:
    try:
        if name == "-":
            return sys.stdin.buffer.read(_MOST_READ)
        with open(name, "rb") as file:
            return file.read(_MOST_READ)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}", f"Give {flag} a file, or - for stdin.") from None


def show(options: Namespace, change: OpenChange, report: object, *, has_notes: bool = False, **details: object) -> None:
    """Print the report in the chosen format. Its text and Markdown forms are in the command's render module."""
    if options.format in ("json", "paths"):
        say(f"measured {change.summary}")
    if options.format == "json":
        output = as_json(to_data(report))
    else:
        render = getattr(import_module(f"sizecheck_cli._render.{options.command}"), options.format)
        output = render(report, change.summary, **details)
    if change.is_empty:
        say("nothing to size")
    for note in () if has_notes else change.notes:
        say(note)
    if options.format == "markdown" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # it is for a web page, whatever the console takes
    elif options.format == "text" and not sys.stdout.encoding.lower().startswith("utf"):
        output = output.replace("→", "->").replace("—", "-")
    if output:
        print(output)
