"""The text form, plain or in colour."""

import os
import shutil
from collections.abc import Iterator, Sequence

from sizecheck_cli._render.diff import wording
from sizecheck_cli._render.diff.arranging import Arrangement, MoveEnd
from sizecheck_cli._render.diff.painting import paint, texts_of
from sizecheck_cli._render.diff.words import Painted
from sizecheck_cli._render.escaping import plain
from sizecheck_cli._render.layout import counted, set_aside_in_words
from sizecheck_core import DiffFile, DiffHunk, DiffReport, DiffRow

_BOLD, _DIM, _CYAN, _MAGENTA = "1", "2", "36", "35"
_FILL_LINE = "\x1b[K"
# Unchanged lines take the terminal's own colours. Changed ones set both text and ground, so they suit any theme.
_ON_OWN_GROUND = {"": "", "comment": "2", "string": "32", "number": "33", "keyword": "35", "name": "34"}
_ON_OUR_GROUND = {"": 254, "comment": 248, "string": 186, "number": 215, "keyword": 219, "name": 117}
# Of a line, and of the words that changed in it.
_GROUNDS = {"-": ("48;5;52", "48;5;124"), "+": ("48;5;22", "48;5;28")}
_TRUE_GROUNDS = {"-": ("48;2;66;24;28", "48;2;140;36;42"), "+": ("48;2;18;52;30", "48;2;24;108;50")}


def lines_of(
    report: DiffReport, summary: str, notes: Sequence[str], *, is_unfolded: bool, in_colour: bool
) -> Iterator[str]:
    return _Writer(report, is_unfolded=is_unfolded, in_colour=in_colour).lines(summary, notes)


def sign_of(row: DiffRow, *, is_unfolded: bool) -> str | None:
    """None for a row that is left out. Folded, a line that only changed in place shows once, as `~`."""
    if row.mark == "context":
        return " "
    if row.mark == "read" or is_unfolded:
        return "+" if row.new else "-"
    return "~" if row.new else None


def _runs_on(above: DiffHunk, below: DiffHunk) -> bool:
    """Whether there is neither a gap nor a new definition between them."""
    last, first = above.rows[-1], below.rows[0]
    is_next = (last.old and first.old == last.old + 1) or (last.new and first.new == last.new + 1)
    return bool(is_next) and above.definition == below.definition


class _Writer:
    def __init__(self, report: DiffReport, *, is_unfolded: bool, in_colour: bool) -> None:
        self._report, self._is_unfolded, self._in_colour = report, is_unfolded, in_colour
        self._arrangement = Arrangement(report)
        self._grounds = _TRUE_GROUNDS if os.environ.get("COLORTERM") in ("truecolor", "24bit") else _GROUNDS

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._in_colour and style and text else text

    def lines(self, summary: str, notes: Sequence[str]) -> Iterator[str]:
        report = self._report
        yield self._styled(wording.headline(report), _BOLD)
        yield self._styled(plain(summary), _DIM)
        if set_aside := set_aside_in_words(report.set_aside):
            yield self._styled(f"Set aside: {set_aside}.{'' if self._is_unfolded else ' --all shows them.'}", _DIM)
        yield from (f"Note: {plain(note)}" for note in notes)
        for file in report.files:
            if file.lines or file.hunks:
                yield ""
                yield self._file_heading(file)
                yield from self._file(file)
        if rest := [file for file in report.files if not (file.lines or file.hunks)]:
            yield ""
            yield self._styled(f"No lines to read in {counted(len(rest), 'file')}:", _BOLD)
            for file in rest:
                yield f"- {plain(file.path)}  {self._styled(plain(wording.about(file)), _DIM)}".rstrip()
                yield from (f"  {line}" for line in self._file(file))

    def _file_heading(self, file: DiffFile) -> str:
        path, about = plain(file.path), plain(wording.about(file))
        if not self._in_colour:
            return f"== {path}  {about}"
        rule = "━" * (min(shutil.get_terminal_size().columns, 120) - len(path) - len(about) - 6)
        return f"{self._styled('━━', _DIM)} {self._styled(path, _BOLD)}  {self._styled(f'{about} {rule}', _DIM)}"

    def _file(self, file: DiffFile) -> Iterator[str]:
        above: DiffHunk | None = None
        for item in self._arrangement.in_brief(file, is_unfolded=self._is_unfolded):
            if not isinstance(item, MoveEnd):
                heading, *rows = self._hunk(item, file.path)
                yield from rows if above and _runs_on(above, item) else [heading, *rows]
                above = item
                continue
            above = None
            yield self._styled(f">> {plain(wording.moved(item.move))}", _MAGENTA)
            for hunk in item.move.hunks if item.is_target and not self._is_unfolded else ():
                yield from self._hunk(hunk, file.path, remark="edited as it moved")
        if not self._is_unfolded and (elsewhere := self._arrangement.shown_elsewhere(file)):
            yield self._styled(f">> {wording.shown_elsewhere(elsewhere)}", _MAGENTA)

    def _hunk(self, hunk: DiffHunk, path: str, remark: str = "") -> Iterator[str]:
        heading = self._styled(f"@@ {plain(hunk.definition or '')}".rstrip(), _CYAN)
        yield f"{heading}  {self._styled(remark, _DIM)}" if remark else heading
        texts = map(self._coloured, paint(hunk, path)) if self._in_colour else texts_of(hunk.rows)
        for row, text in zip(hunk.rows, texts, strict=True):
            sign = sign_of(row, is_unfolded=self._is_unfolded)
            if sign is None:
                continue
            gutter = f"{row.old or '':>5} {row.new or '':>5} "
            if self._is_unfolded:
                gutter += f"{'' if row.mark in ('context', 'read') else row.mark:<10} "
            yield self._styled(gutter, _DIM) + (text if self._in_colour else f"{sign} {text}".rstrip())
            for replacement in self._arrangement.replacements_at(path, row):
                yield self._styled(f"{'':>12}^ {plain(wording.repeated(replacement))}", _MAGENTA)

    def _coloured(self, painted: Painted) -> str:
        sign = sign_of(painted.row, is_unfolded=self._is_unfolded) or ""
        if painted.row.mark != "read":
            pieces = (self._styled(piece.text, _ON_OWN_GROUND[piece.syntax]) for piece in painted.pieces())
            return f"{sign} {''.join(pieces)}"
        ground, word_ground = self._grounds[sign]
        line = f"\x1b[{ground};38;5;{_ON_OUR_GROUND['']}m{sign} "
        for text, syntax, is_changed in painted.pieces():
            line += f"\x1b[{word_ground if is_changed else ground};38;5;{_ON_OUR_GROUND[syntax]}m{text}"
        return f"{line}\x1b[{ground}m{_FILL_LINE}\x1b[0m"
