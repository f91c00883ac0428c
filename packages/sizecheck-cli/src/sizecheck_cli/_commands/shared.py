"""What the commands have in common: opening the chosen change, and printing a report."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Literal

from sizecheck_cli._console import say, show_progress, takes_unicode
from sizecheck_cli._render.escaping import as_json
from sizecheck_core import InputError, OpenChange, open_change, to_data

FOUND_FAULT = 3  # a report was printed, and a limit, a test or a step failed
LISTS = ("paths", "ids", "modules")  # formats with one item a line, each written by the function of its name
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
        pushed=options.pushed,
        input=None if options.input is None else read_file(options.input, "--input"),
        reviewed=options.reviewed,
        path=options.path,
        default=default,
        pr=options.pr,
        body=read_file(options.body, "--body") if getattr(options, "body", None) else None,
        config=options.config,
        exclude=options.exclude,
        progress=show_progress,
    ) as change:
        yield change


def read_file(name: str, flag: str) -> bytes:
    if name == "-" and not sys.stdin:
        raise InputError("stdin is closed", f"Pipe something in, or give {flag} a file.")
    try:
        if name == "-":
            return sys.stdin.buffer.read(_MOST_READ)
        with open(name, "rb") as file:
            return file.read(_MOST_READ)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}", f"Give {flag} a file, or - for stdin.") from None


def show(options: Namespace, change: OpenChange, report: object, *, has_notes: bool = False, **details: object) -> None:
    if options.format in ("json", *LISTS):
        say(f"measured {change.summary}")
    say_notes(change, () if has_notes else change.notes)
    print_report(options, report, change.summary, **details)


def print_report(options: Namespace, report: object, summary: str, **details: object) -> None:
    """In the chosen format. The command's render module writes all but JSON."""
    if options.format == "json":
        print(as_json(to_data(report)))
        return
    from sizecheck_cli._render.layout import MARKDOWN, TEXT

    render = import_module(f"sizecheck_cli._render.{options.command}")
    style = (MARKDOWN if options.format == "markdown" else TEXT)._replace(shows_all=options.all)
    if options.format in LISTS:
        output = getattr(render, options.format)(report)
    else:
        output = render.write(report, summary, style, **details)
    if options.format == "markdown":
        print_for_the_web(output)
    elif output:
        print(fit_console(output) if options.format == "text" else output)


def say_notes(change: OpenChange, notes: Sequence[str]) -> None:
    if change.is_empty:
        say("nothing to size")
    for note in notes:
        say(note)


def print_for_the_web(output: str) -> None:
    """In UTF-8, whatever the console takes."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    print(output)


def fit_console(text: str) -> str:
    return text if takes_unicode() else text.replace("→", "->").replace("—", "-").replace("━", "=")
