"""Small pieces that several reports are built from."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from sizecheck_cli._render.escaping import code, plain, prose
from sizecheck_core import to_data

if TYPE_CHECKING:
    from sizecheck_core import SetAside


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def reasons(set_aside: "SetAside") -> dict[str, int]:
    return {reason: count for reason, count in to_data(set_aside).items() if count}


def set_aside_in_words(set_aside: "SetAside") -> str:
    largest_first = sorted(reasons(set_aside).items(), key=lambda item: -item[1])
    return ", ".join(f"{count:,} {reason}" for reason, count in largest_first)


def table(headings: Sequence[str], rows: Iterable[Sequence[str | int]]) -> str:
    """A Markdown table of cells that are already escaped. Columns of numbers align right."""
    body = list(rows)
    rule = ["--:" if body and isinstance(body[0][column], int) else "---" for column in range(len(headings))]
    cells = ([f"{cell:,}" if isinstance(cell, int) else cell.replace("|", "\\|") for cell in row] for row in body)
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *cells))


def blocks(*parts: str | None) -> str:
    """The parts that are not empty, with a blank line between them."""
    return "\n\n".join(part for part in parts if part)


class Style(NamedTuple):
    """What differs between a report's text and its Markdown."""

    title: str
    name: Callable[[str], str]  # for a path or a command
    words: Callable[[str], str]
    is_markdown: bool
    shows_all: bool = False

    def listing(self, heading: str, lines: Sequence[str], most: int | None = None, rest: str = "") -> str:
        """A list under a heading, or nothing. One that is cut says how to get the rest: by default, with `--all`."""
        if not lines:
            return ""
        shown = list(lines if self.shows_all else lines[:most])
        if len(shown) < len(lines):
            way = self.name(rest) if rest else f"add {self.name('--all')}"
            shown.append(f"and {len(lines) - len(shown):,} more: {way}")
        if self.is_markdown:
            return "\n- ".join([f"**{heading}**\n", *shown])
        return "\n  ".join([heading, *shown])


TEXT = Style("", plain, plain, is_markdown=False)
MARKDOWN = Style("## ", code, prose, is_markdown=True)


def some(names: Sequence[str], most: int = 3) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")
