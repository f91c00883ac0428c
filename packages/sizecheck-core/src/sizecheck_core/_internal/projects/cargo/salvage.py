"""Reading a Cargo.toml that is broken or is written in a newer TOML than Python's."""

import re
from typing import Any

from sizecheck_core._internal.projects.manifests import parse_toml

_BEFORE_TABLE = re.compile(r"^(?=\[)", re.MULTILINE)
_BEFORE_ENTRY = re.compile(r"^(?=[^\s\]}])", re.MULTILINE)


def salvage(text: str) -> dict[str, Any]:
    """All of it that parses, since a lost name or dependency would hide the package's users."""
    kept = ""
    for section in _BEFORE_TABLE.split(text):
        attempt = f"{kept}{_mended(section)}\n"
        if parse_toml(attempt):
            kept = attempt
    return parse_toml(kept)


def _mended(section: str) -> str:
    """An entry that does not parse keeps its key, and a table's name may have lost its bracket."""
    if parse_toml(section):
        return section
    header, _, entries = section.partition("\n")
    kept = ""
    for entry in (header, *_BEFORE_ENTRY.split(entries)):
        attempts = (entry, entry.partition("=")[0] + "= {}", entry.rstrip() + "]")
        kept += next((f"{attempt}\n" for attempt in attempts if parse_toml(f"{kept}{attempt}\n")), "")
    return kept
