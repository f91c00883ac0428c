"""Reading a Cargo.toml that is broken or is written in a newer TOML than Python's."""

import re
from typing import Any

from sizecheck_core._internal.projects.manifests import parse_toml

_BEFORE_TABLE = re.compile(r"^(?=\[)", re.MULTILINE)
_BEFORE_ENTRY = re.compile(r"^(?=[^\s\]}])", re.MULTILINE)


def salvage(text: str) -> dict[str, Any]:
    """All of it that parses, since a lost name or dependency would hide the package's users."""
    manifest: dict[str, Any] = {}
    for section in _BEFORE_TABLE.split(text):
        _merge(manifest, parse_toml(section) or _entry_by_entry(section))
    return manifest


def _entry_by_entry(section: str) -> dict[str, Any]:
    """An entry that does not parse keeps its key, and a table's name may have lost its bracket."""
    header, _, entries = section.partition("\n") if section.startswith("[") else ("", "", section)
    whole = table = parse_toml(header.rstrip()) or parse_toml(header.rstrip() + "]")
    while table:  # down to the one that the header opens
        (inner,) = table.values()
        table = inner[0] if isinstance(inner, list) else inner
    for entry in _BEFORE_ENTRY.split(entries):
        _merge(table, parse_toml(entry) or parse_toml(entry.partition("=")[0] + "= {}"))
    return whole


def _merge(kept: dict[str, Any], added: dict[str, Any]) -> None:
    """Tables and lists are joined. Of other values for one key, the first stays."""
    pending = [(kept, added)]
    while pending:
        into, entries = pending.pop()
        for key, value in entries.items():
            if isinstance(into.get(key), dict) and isinstance(value, dict):
                pending.append((into[key], value))
            elif isinstance(into.get(key), list) and isinstance(value, list):
                into[key] += value
            else:
                into.setdefault(key, value)
