"""The whole report on one terminal screen."""

import shutil
import sys
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from sizecheck_cli._render.escaping import plain, shortened
from sizecheck_cli._render.layout import counted, some
from sizecheck_cli._render.overview import Overview
from sizecheck_cli._render.split import size
from sizecheck_cli._render.tests import count, unreached, unread

_MARGIN = 12
_NARROWEST, _PIPED, _WIDEST = 40, 80, 100
_GRADE = 9
_BAR = 30
_MOST = 3
_MOST_PARTS = 5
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
        self._most = sys.maxsize if overview.shows_all else _MOST
        self._breakage = overview.breakage()

    def lines(self) -> Iterator[Text]:
        verdict = Text(plain(self._report.verdict), "bold red" if self._report.broken else "bold")
        yield from verdict.wrap(self._console, self._console.width)
        yield from Text(plain(self._overview.summary), "dim").wrap(self._console, self._console.width)
        if not self._report.score.files_count:
            return
        yield Text()
        for scale in self._overview.scales():
            colour = _STYLES.get(scale.colour, scale.colour)
            grade = Text.assemble((scale.grade, f"bold {colour}"), " " * (_GRADE - len(scale.grade)))
            yield from _labelled(scale.label, self._wrapped(grade + scale.detail))
            if scale.label == "Review":
                yield from _labelled("", self._bar())
        sections = {
            "Broken": self._broken(),
            "Check": self._to_check(),
            "Public API": self._public(),
            "Where": self._areas(),
            "Owners": self._owners(),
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

    def _rest(self, items: Sequence[object], command: str) -> list[Text]:
        hidden = len(items) - self._most
        return [self._pointer(f"{hidden:,} more", command)] if hidden > 0 else []

    def _pointer(self, what: str, command: str) -> Text:
        return Text(plain(f"{what}: {self._overview.command(command)}"), "dim")

    def _path(self, path: str, beside: int = 0) -> str:
        return plain(path) if self._overview.shows_all else shortened(plain(path), self._room - beside, cell_len)

    def _columns(self, rows: Sequence[tuple[str, str]]) -> Iterator[Text]:
        """Paths, with a dim remark beside each, or below each if there is no room."""
        paths = [self._path(path) for path, _ in rows]
        width = max(map(cell_len, paths), default=0) + 2
        is_narrow = any(width + cell_len(remark) > self._room for _, remark in rows)
        for path, (_, remark) in zip(paths, rows, strict=True):
            if is_narrow:
                yield Text(path)
                yield from self._indented(remark, "dim")
            else:
                yield Text.assemble(path, " " * (width - cell_len(path)), (remark, "dim"))

    def _indented(self, text: str, style: str = "") -> list[Text]:
        return [Text("  ") + line for line in Text(plain(text), style).wrap(self._console, self._room - 2)]

    def _bar(self) -> list[Text]:
        total, to_read = self._report.review.lines.total, self._report.review.reading.lines
        if not total:
            return []
        filled = min(max(round(_BAR * to_read / total), bool(to_read)), _BAR - (to_read < total))
        solid, faint = "#." if self._console.options.ascii_only else "█░"
        legend = f" {to_read:,} to read, {total - to_read:,} set aside"
        bar = self._wrapped(Text.assemble((solid * filled, "cyan"), (faint * (_BAR - filled), "dim"), legend))
        return bar + (self._wrapped(f"set aside: {self._overview.set_aside()}", "dim") if to_read < total else [])

    def _broken(self) -> Iterator[Text]:
        for broken in self._breakage.broken[: self._most]:
            yield Text(plain(f"{broken.path}:{broken.line}"), "bold red")  # whole, so that it can be opened
            yield from self._indented(broken.message)
        yield from self._rest(self._breakage.broken, "risk --all")

    def _to_check(self) -> Iterator[Text]:
        symbols = self._breakage.to_check
        for symbol, places in symbols[: self._most]:
            yield from self._symbol(symbol.name, symbol.summary, "bold yellow")
            shown = places if self._overview.shows_all else places[:1]
            yield from (Text(plain(f"  used at {place.path}:{place.line}")) for place in shown)
            if others := len(places) - len(shown):
                yield self._pointer(f"  and in {counted(others, 'more file')}", "risk --all")
        yield from self._rest(symbols, "risk --all")

    def _public(self) -> Iterator[Text]:
        """Those to which the same thing happened share a line."""
        names_by_summary: dict[str, list[str]] = {}
        for symbol in self._breakage.public:
            names_by_summary.setdefault(symbol.summary, []).append(symbol.name)
        shown = list(names_by_summary.items())[: self._most]
        for summary, names in shown:
            subject = names[0] if len(names) == 1 else f"each of {some(names, self._most)}"
            yield from self._symbol(subject, summary, "bold")
        if sum(min(len(names), self._most) for _, names in shown) < len(self._breakage.public):
            yield self._pointer(f"all {len(self._breakage.public):,}", "risk --all")

    def _symbol(self, name: str, summary: str, style: str) -> list[Text]:
        return self._wrapped(Text.assemble((plain(name), style), " ", plain(summary)))

    def _areas(self) -> Iterator[Text]:
        areas = self._report.areas
        rows = [(area.folder, f"{area.to_read:,} to read in {counted(area.files, 'file')}") for area in areas]
        yield from self._columns(rows[: self._most])
        yield from self._rest(areas, "check --all")

    def _owners(self) -> Iterator[Text]:
        owners = self._overview.owners()
        yield from self._columns(owners[: self._most])
        yield from self._rest(owners, "check --all")
        if others := self._overview.without_owner():
            yield Text(others, "dim")

    def _read_first(self) -> Iterator[Text]:
        files = self._report.read_first
        yield from self._columns([(file.path, file.reason) for file in files[: self._most]])
        if files and self._report.change.base:
            more = f"{len(files) - self._most:,} more, and " if len(files) > self._most else ""
            yield self._pointer(f"{more}the lines", "diff")
        else:
            yield from self._rest(files, "check --all")

    def _tests(self) -> Iterator[Text]:
        tests, first = self._report.tests, self._overview.first_tests
        if not tests or not first:
            return
        if not tests.complete and not tests.tests:
            yield Text("it is unknown which can be affected")
        elif not tests.tests:
            yield Text(f"none of {counted(tests.total, 'test file')} is reached" if tests.total else "none were found")
        else:
            yield Text(f"{count(tests)} can be affected; the likeliest:")
            yield from (Text(self._path(test.path)) for test in first.tests)
            # Never wrapped, so that it can be copied.
            yield from (Text(plain(f"$ {line}"), "cyan") for line in self._overview.first_commands())
            if others := len(tests.tests) - len(first.tests):
                yield self._pointer(f"{others:,} more", "tests")
        if tests.unread:
            yield from self._wrapped(unread(tests), "yellow")
        if untested := [found.name for found in tests.untested]:
            where = f" ({self._overview.command('tests')})" if len(untested) > _MOST else ""
            yield from self._wrapped(f"{unreached(tests)} reaches {some(untested)}{where}", "yellow")

    def _split(self) -> Iterator[Text]:
        if not (split := self._report.split):
            return
        parts = split.plans[0].parts if split.plans else ()
        for number, part in enumerate(parts[:_MOST_PARTS], 1):
            yield Text(f"{number}. {plain(part.title)}"[: self._room])
            yield Text(f"   {size(part)}", "dim")
        if split.outcome != "split":
            yield from self._wrapped(split.recommendation)
        whole = "the plan" if parts else "the order"
        yield self._pointer(f"all {len(parts)} parts" if len(parts) > _MOST_PARTS else whole, "split")

    def _notes(self) -> Iterator[Text]:
        notes = self._report.notes
        is_cut = [len(note) > _LONGEST_NOTE and not self._overview.shows_all for note in notes[: self._most]]
        for note, is_long in zip(notes, is_cut, strict=False):
            yield from self._wrapped(f"{note[:_LONGEST_NOTE]}..." if is_long else note)
        if any(is_cut) or len(notes) > self._most:
            yield self._pointer("the rest", "check --all")


def _labelled(label: str, lines: Sequence[Text]) -> Iterator[Text]:
    for index, line in enumerate(lines):
        start = "" if index else label
        yield Text.assemble((start, "bold"), " " * (_MARGIN - len(start)), line)
