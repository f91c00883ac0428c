"""The whole report on one terminal screen."""

import shutil
import sys
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from sizecheck_cli._render.escaping import plain
from sizecheck_cli._render.layout import counted, some
from sizecheck_cli._render.overview import Overview
from sizecheck_cli._render.risk import what_happened
from sizecheck_cli._render.split import size
from sizecheck_cli._render.tests import command_line, count

_MARGIN = 12
_NARROWEST, _PIPED, _WIDEST = 40, 80, 100
_BAR = 30
_MOST = 3
_LONGEST_NOTE = 200
_STYLES = {"orange": "dark_orange", "black": "reverse", "grey": "dim"}


def draw(overview: Overview) -> str:
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPED
    console = Console(width=max(_NARROWEST, min(columns, _WIDEST)), highlight=False)
    with console.capture() as capture:
        for line in _Screen(overview, console).lines():
            line.rstrip()
            console.print(line, soft_wrap=True)
    return capture.get().rstrip("\n")


class _Screen:
    def __init__(self, overview: Overview, console: Console) -> None:
        self._overview, self._report, self._console = overview, overview.report, console
        self._room = console.width - _MARGIN

    def lines(self) -> Iterator[Text]:
        yield from Text(self._report.verdict, "bold").wrap(self._console, self._console.width)
        yield from Text(plain(self._overview.summary), "dim").wrap(self._console, self._console.width)
        if not self._report.score.files_count:
            return
        yield Text()
        for scale in self._overview.scales():
            grade = Text.assemble(
                (scale.grade, f"bold {_STYLES.get(scale.colour, scale.colour)}"), " " * (9 - len(scale.grade))
            )
            yield from _labelled(scale.label, self._wrapped(grade + scale.detail))
            if scale.label == "Review":
                yield from _labelled("", self._bar())
        sections = {
            "Not updated": self._left_behind(),
            "Where": self._areas(),
            "Read first": self._read_first(),
            "Tests": self._tests(),
            "Split": self._split(),
            "Notes": self._notes(),
        }
        for label, section in sections.items():
            if lines := list(section):
                yield Text()
                yield from _labelled(label, lines)

    def _wrapped(self, text: Text | str, style: str = "") -> list[Text]:
        return list((text if isinstance(text, Text) else Text(plain(text), style)).wrap(self._console, self._room))

    def _rest(self, total: int, shown: int, command: str) -> list[Text]:
        return [Text(plain(f"{total - shown:,} more: {command}"), "dim")] if total > shown else []

    def _columns(self, rows: Sequence[tuple[str, str]]) -> Iterator[Text]:
        """Paths, with a dim remark beside each."""
        remarks = max((cell_len(remark) for _, remark in rows), default=0)
        paths = [_clipped(plain(path), max(20, self._room - remarks - 2)) for path, _ in rows]
        width = max(map(cell_len, paths), default=0)
        for path, (_, remark) in zip(paths, rows, strict=True):
            yield Text.assemble(path, " " * (width - cell_len(path) + 2), (remark, "dim"))

    def _bar(self) -> list[Text]:
        total, to_read = self._report.review.lines.total, self._report.review.reading.lines
        if not total:
            return []
        filled = min(max(round(_BAR * to_read / total), bool(to_read)), _BAR - (to_read < total))
        solid, faint = "#." if self._console.options.ascii_only else "█░"
        legend = f" {to_read:,} to read, {total - to_read:,} set aside"
        bar = self._wrapped(Text.assemble((solid * filled, "cyan"), (faint * (_BAR - filled), "dim"), legend))
        return bar + (self._wrapped(f"set aside: {self._overview.set_aside()}", "dim") if to_read < total else [])

    def _left_behind(self) -> Iterator[Text]:
        symbols = self._overview.left_behind()
        for symbol in symbols[:2]:
            name = (_clipped(plain(symbol.name), 40), "bold red")
            yield from self._wrapped(Text.assemble(name, f" {what_happened(symbol)}"))
            first, others = symbol.used_at[0], len(symbol.used_at) - 1
            more = f" and {counted(others, 'more file')}" if others else ""
            yield Text(f"  used at {_clipped(plain(first.path), self._room - 16 - len(more))}:{first.line}{more}")
        if len(symbols) > 2 or any(len(symbol.used_at) > 1 for symbol in symbols):
            yield Text(plain(f"all of them: {self._overview.command('risk')}"), "dim")

    def _areas(self) -> Iterator[Text]:
        areas = self._report.areas
        yield from self._columns(
            [(area.folder, f"{area.to_read:,} to read in {counted(area.files, 'file')}") for area in areas[:_MOST]]
        )
        yield from self._rest(len(areas), _MOST, "--json")

    def _read_first(self) -> Iterator[Text]:
        files = self._report.read_first
        yield from self._columns([(file.path, file.reason) for file in files[:_MOST]])
        if files and self._report.change.base:
            more = f"{len(files) - _MOST:,} more, and " if len(files) > _MOST else ""
            yield Text(plain(f"{more}the lines: {self._overview.command('diff')}"), "dim")
        else:
            yield from self._rest(len(files), _MOST, "--json")

    def _tests(self) -> Iterator[Text]:
        tests, first = self._report.tests, self._overview.first_tests
        if not tests or not first:
            return
        if not tests.tests:
            yield Text(f"none of {counted(tests.total, 'test file')} is reached" if tests.total else "none were found")
        else:
            yield Text(f"{count(tests)} can be affected; the likeliest:")
            yield from (Text(_clipped(plain(test.path), self._room)) for test in first.tests)
            # Never wrapped, so that it can be copied.
            yield from (Text(plain(f"$ {command_line(command)}"), "cyan") for command in first.commands)
            yield from self._rest(len(tests.tests), len(first.tests), self._overview.command("tests"))
        if untested := [found.name for found in tests.untested]:
            where = f" ({self._overview.command('tests')})" if len(untested) > _MOST else ""
            yield from self._wrapped(f"no test reaches {some(untested)}{where}", "yellow")

    def _split(self) -> Iterator[Text]:
        if not (split := self._report.split):
            return
        parts = split.plans[0].parts if split.plans else ()
        for number, part in enumerate(parts[:5], 1):
            yield Text(f"{number}. {plain(part.title)}"[: self._room])
            yield Text(f"   {size(part)}", "dim")
        if split.outcome != "split":
            yield from self._wrapped(split.recommendation)
        whole = f"all {len(parts)} parts" if len(parts) > 5 else "the plan" if parts else "the order"
        yield Text(plain(f"{whole}: {self._overview.command('split')}"), "dim")

    def _notes(self) -> Iterator[Text]:
        notes = self._report.notes
        for note in notes[:_MOST]:
            yield from self._wrapped(
                note if len(note) <= _LONGEST_NOTE else f"{note[:_LONGEST_NOTE]}... (--json has it all)"
            )
        yield from self._rest(len(notes), _MOST, "--json")


def _labelled(label: str, lines: Sequence[Text]) -> Iterator[Text]:
    for index, line in enumerate(lines):
        start = "" if index else label
        yield Text.assemble((start, "bold"), " " * (_MARGIN - len(start)), line)


def _clipped(text: str, room: int) -> str:
    """A path's end says the most."""
    if cell_len(text) <= room:
        return text
    text = text[-max(room, 4) :]
    while len(text) > 1 and cell_len(text) > room - 3:
        text = text[1:]
    return f"...{text}"
