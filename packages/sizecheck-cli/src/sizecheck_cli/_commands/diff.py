import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence

import sizecheck_core
from sizecheck_cli._commands.shared import fit_console, opened, print_for_the_web, say_notes, show
from sizecheck_core import DiffReport, OpenChange, diff


def run(options: Namespace) -> int:
    with opened(options) as change:
        if options.format == "json":
            show(options, change, diff(change, all=options.all))
        elif options.format == "html":
            _print_page(options, change)
        elif options.format == "markdown":
            _print_markdown(options, change)
        else:
            _print_text(options, change)
    return 0


def _print_page(options: Namespace, change: OpenChange) -> None:
    from sizecheck_cli._render.diff import page

    report, whole = diff(change, all=True), sizecheck_core.check(change, fail_on=())
    say_notes(change, change.notes)
    print_for_the_web(page.write(report, whole, change.summary, is_unfolded=options.all))


def _print_markdown(options: Namespace, change: OpenChange) -> None:
    from sizecheck_cli._render.diff import markdown

    report = diff(change, all=options.all, nearby=True)
    print_for_the_web(markdown.write(report, change.summary, change.notes, is_unfolded=options.all))


def _print_text(options: Namespace, change: OpenChange) -> None:
    from sizecheck_cli._pager import page, pager_for

    report = diff(change, all=options.all, nearby=True)
    pager = None if options.no_pager else pager_for(options.root)
    # A pager would cover what goes to stderr, so the notes then go in with the lines.
    if not (pager and page(_lines(options, change, report, change.notes), pager)):
        say_notes(change, change.notes)
        sys.stdout.writelines(f"{line}\n" for line in _lines(options, change, report, ()))


def _lines(options: Namespace, change: OpenChange, report: DiffReport, notes: Sequence[str]) -> Iterator[str]:
    from sizecheck_cli._render.diff.terminal import lines_of

    lines = lines_of(report, change.summary, notes, is_unfolded=options.all, in_colour=_wants_colour(options.color))
    return map(fit_console, lines)


def _wants_colour(choice: str) -> bool:
    if choice != "auto":
        return choice == "always"
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")
