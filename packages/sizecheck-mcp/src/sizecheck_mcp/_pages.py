"""Cutting the lines to read into pages, so that an agent gets each of them once, in answers of a bounded size."""

import json
from collections.abc import Iterator
from typing import Any

from sizecheck_core import InputError

PAGE_CHARACTERS = 24_000
_LONGEST_LINE = 2000

Data = dict[str, Any]


def page_of(report: Data, number: int) -> Data:
    """The report with one page of its files. Those with no lines to read come last, then moves and replacements."""
    pages = _pages(report)
    if not 1 <= number <= len(pages):
        raise InputError(f"there is no page {number}", f"Give a page from 1 to {len(pages)}.")
    return report | pages[number - 1] | {"page": number, "pages": len(pages)}


def _pages(report: Data) -> list[Data]:
    pages: list[Data] = []
    room = 0
    for key, entry in _entries(report):
        size = len(json.dumps(entry, separators=(",", ":")))
        if size > room:
            pages.append(_empty_page())
            room = PAGE_CHARACTERS
        room -= size
        entries = pages[-1][key]
        if key == "files" and entries and entries[-1]["path"] == entry["path"]:
            entries[-1]["hunks"] += entry["hunks"]
        else:
            entries.append(entry)
    return pages or [_empty_page()]


def _empty_page() -> Data:
    return {"files": [], "moves": [], "replacements": []}


def _entries(report: Data) -> Iterator[tuple[str, Data]]:
    """Each with the list that it belongs in. A file comes once for each piece of each hunk."""
    for file in sorted(report["files"], key=lambda file: not file["lines"]):
        if not file["hunks"]:
            yield "files", file
        for hunk in file["hunks"]:
            for rows in _pieces(hunk["rows"]):
                yield "files", file | {"hunks": [{"definition": hunk["definition"], "rows": rows}]}
    for move in report["moves"]:
        yield "moves", move | {"hunks": []}  # the files have these lines
    for replacement in report["replacements"]:
        yield "replacements", replacement


def _pieces(rows: list[Data]) -> Iterator[list[Data]]:
    piece: list[Data] = []
    size = 0
    for row in rows:
        if (rest := len(row["text"]) - _LONGEST_LINE) > 0:
            row["text"] = f"{row['text'][:_LONGEST_LINE]}[cut: {rest:,} more characters]"
        piece.append(row)
        size += len(json.dumps(row))
        if size >= PAGE_CHARACTERS // 4:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece
