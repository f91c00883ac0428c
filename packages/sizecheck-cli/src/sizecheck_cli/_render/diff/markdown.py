"""The Markdown form, for a comment or a job summary."""

from collections.abc import Iterator, Sequence

from sizecheck_cli._render.diff import wording
from sizecheck_cli._render.diff.arranging import Arrangement, MoveEnd
from sizecheck_cli._render.diff.painting import texts_of
from sizecheck_cli._render.diff.terminal import sign_of
from sizecheck_cli._render.escaping import code, fence_for, plain, prose
from sizecheck_cli._render.layout import blocks, counted, set_aside_in_words
from sizecheck_core import DiffFile, DiffHunk, DiffReport


def write(report: DiffReport, summary: str, notes: Sequence[str], *, is_unfolded: bool) -> str:
    return blocks(*_Writer(report, is_unfolded=is_unfolded).blocks(summary, notes))


class _Writer:
    def __init__(self, report: DiffReport, *, is_unfolded: bool) -> None:
        self._report, self._is_unfolded = report, is_unfolded
        self._arrangement = Arrangement(report)

    def blocks(self, summary: str, notes: Sequence[str]) -> Iterator[str]:
        report = self._report
        yield f"## {wording.headline(report)}"
        yield prose(summary)
        if set_aside := set_aside_in_words(report.set_aside):
            yield f"Set aside: {set_aside}."
        yield from map(prose, notes)
        for file in report.files:
            if file.lines or file.hunks:
                yield f"### {code(file.path)}"
                yield prose(wording.about(file))
                yield from self._file(file)
        if rest := [file for file in report.files if not (file.lines or file.hunks)]:
            yield f"### No lines to read in {counted(len(rest), 'file')}"
            entries = []
            for file in rest:
                entries.append(f"- {code(file.path)} {prose(wording.about(file))}".rstrip())
                entries += (f"  - {line}" for line in self._file(file))
            yield "\n".join(entries)

    def _file(self, file: DiffFile) -> Iterator[str]:
        for item in self._arrangement.in_brief(file, is_unfolded=self._is_unfolded):
            if not isinstance(item, MoveEnd):
                yield self._hunk(item, file.path)
                continue
            yield prose(wording.moved(item.move))
            for hunk in item.move.hunks if item.is_target and not self._is_unfolded else ():
                yield self._hunk(hunk, file.path)
        if not self._is_unfolded and (elsewhere := self._arrangement.shown_elsewhere(file)):
            yield wording.shown_elsewhere(elsewhere)

    def _hunk(self, hunk: DiffHunk, path: str) -> str:
        first = hunk.rows[0]
        number = f"line {first.new}" if first.new else f"old line {first.old}"
        lines = [f"@@ {number} @@ {plain(hunk.definition or '')}".rstrip()]
        for row, text in zip(hunk.rows, texts_of(hunk.rows), strict=True):
            if sign := sign_of(row, is_unfolded=self._is_unfolded):
                # With only a space before it, `::` would start a command in a CI log.
                lines.append(sign + (plain(text) if sign == " " and text.lstrip().startswith("::") else text))
            lines += (f"# {plain(wording.repeated(one))}" for one in self._arrangement.replacements_at(path, row))
        body = "\n".join(lines)
        fence = fence_for(body, least=3)
        return f"{fence}diff\n{body}\n{fence}"
