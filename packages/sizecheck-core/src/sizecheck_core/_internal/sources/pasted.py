"""A change handed over as text or data, recognised by its content."""

import json
import re
from collections.abc import Mapping
from typing import Any

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.basics.text import as_utf8, decode
from sizecheck_core._internal.change import Change, Patch
from sizecheck_core._internal.sources.arguments import read_arguments
from sizecheck_core._internal.sources.limits import MOST_BYTES, MOST_NESTING, is_nested_too_deep, refuse_too_many_names
from sizecheck_core._internal.sources.source import Source

_FORMS = 'Pass a unified diff, `git diff --numstat` output, GitHub\'s JSON for a pull request, or {"files": [...]}.'
_JSON_START = re.compile(rb"\s*(?:\{|\[\s*(?:[\[\]{\"]|$))")
_FENCE = re.compile(rb"\s*(```+)\w*\r?\n(?=\s*[^\s`])")
_NOT_SPACE = re.compile(r"\S")

_Read = tuple[str, Change, Mapping[str, Patch]]


def read_pasted(content: bytes | str | Mapping[str, Any]) -> Source:
    kind, change, patches = _read(content)
    return Source(change, "--input", kind, patches)


def _read(content: bytes | str | Mapping[str, Any]) -> _Read:
    if isinstance(content, Mapping):
        return "a list of files", read_arguments(content), {}
    if not isinstance(content, bytes | str):
        raise InputError(f"the input is a {type(content).__name__}, not text or an object", _FORMS)
    if len(content) > MOST_BYTES:
        raise InputError(f"the input is over {MOST_BYTES >> 20} MiB", "Pass `git diff --numstat` output instead.")
    data = as_utf8(content if isinstance(content, bytes) else content.encode(errors="backslashreplace"))
    if b"\n" not in data and b"\0" not in data:
        data = data.replace(b"\r", b"\n")
    if fence := _FENCE.match(data):  # copied from a chat or an issue
        data = data[fence.end() :].rstrip().removesuffix(fence[1]) or data
    if not data.strip():
        return "empty input", Change((), notes=("The input is empty. Check that the command that made it worked.",)), {}
    return _read_json(data) if _JSON_START.match(data) else _read_text(data)


def _read_text(data: bytes) -> _Read:
    from sizecheck_core._internal.sources import numstat, unified

    if unified.looks_like_diff(data):
        return "a diff", *unified.read_diff(data)
    if numstat.looks_like_numstat(data):
        return "numstat output", numstat.read_numstat(data), {}
    raise InputError("the input names no changed file in a form that sizecheck knows", _FORMS)


def _read_json(data: bytes) -> _Read:
    refuse_too_many_names(data, b'"filename"' if b'"filename"' in data[:4096] else b'"path"', rb'\s*:\s*"([^"]+)')
    if is_nested_too_deep(data):
        raise InputError(f"the JSON is nested more than {MOST_NESTING} levels deep", _FORMS)
    documents = _documents(decode(data))
    first = documents[0]
    if isinstance(first, dict) and len(documents) == 1:
        if not _is_pull_request(first):
            return "a list of files", read_arguments(first), {}
        from sizecheck_core._internal.sources.github_json import read_view

        return "a saved pull request", read_view(first), {}
    from sizecheck_core._internal.sources.github_json import read_saved_list

    # `gh api --paginate` prints its pages back to back, `--slurp` nests them and `--jq '.[]'` unwraps them.
    entries = _flatten(_flatten(documents))
    if entries and not (isinstance(entries[0], dict) and "filename" in entries[0]):
        raise InputError("the JSON is neither one object nor GitHub's list of files", _FORMS)
    return "GitHub's list of files", *read_saved_list(entries)


def _is_pull_request(data: dict[str, Any]) -> bool:
    files = data.get("files")
    first = files[0] if isinstance(files, list) and files else None
    return isinstance(first, dict) and "additions" in first and "added" not in first


def _flatten(items: list[Any]) -> list[Any]:
    return [entry for item in items for entry in (item if isinstance(item, list) else [item])]


def _documents(text: str) -> list[Any]:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    documents, end = [], 0
    try:
        while start := _NOT_SPACE.search(text, end):
            document, end = decoder.raw_decode(text, start.start())
            documents.append(document)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"the JSON breaks at {place}: {error.msg}", "Correct it there, or save it again.") from None
    except ValueError:
        raise InputError("the JSON holds a number with thousands of digits", "Correct the counts.") from None
    return documents


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise InputError(f"an object in the JSON has the key {key!r} twice", "Keep one of them.")
            seen.add(key)
    return data
