"""What every form says of a change, a file, a move and a repeated edit. Nothing here is escaped yet."""

from sizecheck_cli._render.layout import counted, set_aside_in_words
from sizecheck_core import DiffFile, DiffReport, Move, Place, Replacement

_STATUSES = {"A": "new", "D": "deleted"}


def headline(report: DiffReport) -> str:
    if not report.total:
        return "No line has changed."
    if not report.lines:
        return f"None of {counted(report.total, 'changed line')} needs reading."
    files = sum(bool(file.lines) for file in report.files)
    where = f"in {files:,} of {counted(len(report.files), 'file')}"
    return f"Read {report.lines:,} of {counted(report.total, 'changed line')}, {where}."


def about(file: DiffFile) -> str:
    status = f"renamed from {file.old_path}" if file.old_path else _STATUSES.get(file.status)
    to_read = f"{file.lines:,} to read" if file.lines else None
    return "; ".join(filter(None, (status, to_read, set_aside_in_words(file.set_aside), *file.remarks)))


def place(end: Place) -> str:
    return f"{end.path}:{end.line}"


def moved(move: Move) -> str:
    start = f", starting in {move.definition}" if move.definition else ""
    return f"{counted(move.lines, 'line')} moved: {place(move.from_)} → {place(move.to)}{start}"


def repeated(replacement: Replacement) -> str:
    if replacement.is_indentation:
        return f"the same change of indentation is in {replacement.places:,} places"
    return f"{replacement.old.strip()} → {replacement.new.strip() or 'nothing'} is in {replacement.places:,} places"


def shown_elsewhere(lines: int) -> str:
    return f"{counted(lines, 'removed line')} shown where the code moved to"
