"""One web page that loads nothing. Every line is in the markup; the script only switches views and keeps ticks."""

import base64
import hashlib
import html
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import resources
from string import Template

from sizecheck_cli._render.breakage import Breakage
from sizecheck_cli._render.diff import wording
from sizecheck_cli._render.diff.arranging import Arrangement, MoveEnd
from sizecheck_cli._render.diff.painting import paint
from sizecheck_cli._render.diff.tables import table
from sizecheck_cli._render.escaping import plain
from sizecheck_cli._render.layout import counted, set_aside_in_words, some
from sizecheck_core import CheckReport, DiffFile, DiffHunk, DiffReport

MOST_FOLDED = 2000  # lines of a lockfile or the like that the page holds without --all


def write(report: DiffReport, whole: CheckReport, summary: str, *, is_unfolded: bool) -> str:
    """`report` has all rows."""
    style, script = _asset("page.css"), _asset("page.js")
    files = _Files(report, is_unfolded=is_unfolded)
    risk = f"{whole.risk.risk.level} risk" if whole.risk else "risk unknown"
    set_aside = set_aside_in_words(report.set_aside)
    return Template(_asset("page.html")).substitute(
        script_digest=_digest(script),
        style=style,
        script=script,
        summary=_text(summary),
        verdict=_text(whole.verdict),
        headline=wording.headline(report),
        tier=report.tier,
        risk=risk,
        lines=report.lines,
        total=report.total or 1,
        set_aside=f"Set aside: {set_aside}." if set_aside else "",
        notes="".join(f"<li>{_text(note)}</li>" for note in (*_faults(whole), *whole.notes)),
        index="\n".join(files.index()),
        files="\n".join(files.sections()),
    )


def _faults(whole: CheckReport) -> Iterator[str]:
    """What the verdict may be about, and no hunk can show."""
    breakage = Breakage.of(whole.risk)
    for broken in breakage.broken:
        yield f"{broken.path}:{broken.line}: {broken.message}."
    for symbol, places in breakage.to_check:
        yield f"{symbol.name} {symbol.summary}; used at {some(list(map(wording.place, places)))}."


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


def _text(text: str) -> str:
    return html.escape(plain(text))


class _Files:
    def __init__(self, report: DiffReport, *, is_unfolded: bool) -> None:
        self._arrangement = Arrangement(report)
        self._open = " open" if is_unfolded else ""
        self._to_read = [file for file in report.files if file.lines]
        self._files = self._to_read + [file for file in report.files if not file.lines]

    def index(self) -> Iterator[str]:
        for number, file in enumerate(self._files):
            if number == len(self._to_read):
                yield "<h2>No lines to read</h2>"
            folder, _, name = file.path.rpartition("/")
            label = f"<span><b>{_text(name)}</b> <small>{_text(folder)}</small></span>"
            count = f"<em>{file.lines:,}</em>" if file.lines else ""
            yield f'<a href="#file-{number}" class="status-{file.status}" title="{_text(file.path)}">{label}{count}</a>'

    def sections(self) -> Iterator[str]:
        for number, file in enumerate(self._files):
            if number == len(self._to_read):
                yield f"<h2>No lines to read in {counted(len(self._files) - number, 'file')}</h2>"
            body = "\n".join(self._body(file))
            # A tick lasts for as long as the file's lines are the same, in a later page too.
            content = repr((file.path, file.remarks, [[row.text for row in hunk.rows] for hunk in file.hunks]))
            key = hashlib.sha256(content.encode(errors="replace")).hexdigest()[:20]
            attributes = f'id="file-{number}" data-key="{key}" data-lines="{file.lines}"'
            yield (
                f'<details class="file" {attributes}{" open" if file.lines else self._open}><summary>'
                f"<h3>{_text(file.path)}</h3><span>{_text(wording.about(file))}</span>"
                f'<label><input type="checkbox"> Seen</label></summary>\n{body}</details>'
            )

    def _body(self, file: DiffFile) -> Iterator[str]:
        if _is_set_aside_whole(file) and file.added + file.deleted > MOST_FOLDED and not self._open:
            yield '<p class="left-out">These lines are not in this page. <code>--all</code> puts them in.</p>'
            return
        folded: list[DiffHunk] = []
        for item in self._arrangement.in_full(file):
            if isinstance(item, DiffHunk) and not item.has_lines_to_read:
                folded.append(item)
                continue
            yield from self._fold(folded, file)
            folded = []
            yield self._move(item, file) if isinstance(item, MoveEnd) else self._hunk(item, file)
        yield from self._fold(folded, file)

    def _fold(self, hunks: Sequence[DiffHunk], file: DiffFile) -> Iterator[str]:
        marks: Counter[str] = Counter()
        for hunk in hunks:
            marks.update(row.mark for row in hunk.rows if row.mark != "context")
        if not marks:
            return
        tables = "<hr>".join(self._table(hunk, file) for hunk in hunks)
        reasons = ", ".join(f"{count:,} {mark}" for mark, count in marks.most_common())
        is_open = " open" if not file.lines else self._open
        yield f'<details class="fold"{is_open}><summary>Set aside: {reasons}</summary>{tables}</details>'

    def _hunk(self, hunk: DiffHunk, file: DiffFile, remark: str = "") -> str:
        heading = f"<h4>{_text(hunk.definition or '')}<span>{remark}</span></h4>" if hunk.definition or remark else ""
        return f'<section class="hunk" tabindex="-1">{heading}{self._table(hunk, file)}</section>'

    def _move(self, end: MoveEnd, file: DiffFile) -> str:
        move = end.move
        here, there = ("to", "from") if end.is_target else ("from", "to")
        other_end = _text(wording.place(move.from_ if end.is_target else move.to))
        if self._arrangement.has_both_ends(move):
            other_end = f'<a href="#move-{end.number}-{there}">{other_end}</a>'
        words = f"{counted(move.lines, 'line')} moved {'here from' if end.is_target else 'to'} {other_end}"
        start = f"<span>{_text(move.definition)}</span>" if move.definition else ""
        rows = self._table(DiffHunk(None, tuple(end.rows)), file)
        fold = f'<details class="fold move" id="move-{end.number}-{here}"{self._open}><summary>{words}{start}</summary>'
        edits = (self._hunk(hunk, file, "edited as it moved") for hunk in move.hunks if end.is_target)
        return f"{fold}{rows}</details>{''.join(edits)}"

    def _table(self, hunk: DiffHunk, file: DiffFile) -> str:
        return table(
            paint(hunk, None if _is_set_aside_whole(file) else file.path),
            lambda row: [plain(wording.repeated(one)) for one in self._arrangement.replacements_at(file.path, row)],
        )


def _is_set_aside_whole(file: DiffFile) -> bool:
    counts = file.set_aside
    return bool(counts.lockfile or counts.generated or counts.vendored or counts.excluded)
