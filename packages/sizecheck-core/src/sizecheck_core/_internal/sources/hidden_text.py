"""The lines of text files that git takes for binary: those in UTF-16, and source with a NUL in it."""

from typing import NamedTuple

from attrs import evolve

from sizecheck_core._internal.basics.text import as_utf8
from sizecheck_core._internal.change import FileChange, Patch
from sizecheck_core._internal.files import names
from sizecheck_core._internal.git import objects
from sizecheck_core._internal.git.comparison import Comparison
from sizecheck_core._internal.sources.text_diffs import patches_between

_MOST_BYTES = 32 * 2**20
_SAMPLE_BYTES = 8000
_MOST_CONTROLS = 0.05  # of the bytes; random ones have 0.11
_NO_CONTROLS = bytes(range(32, 256)) + b"\t\n\r\f"


class HiddenText(NamedTuple):
    file: FileChange  # with its lines counted
    patch: Patch


def find_hidden_text(comparison: Comparison) -> dict[str, HiddenText]:
    """By path. A file that the base marks `-diff` stays hidden."""
    binary = [file for file in comparison.files if file.binary and file.is_regular and _is_named_like_text(file.path)]
    paths = [file.path for file in binary]
    marks = objects.attributes_at(comparison.git, comparison.tip, paths, ["diff"]) if paths else {}
    files = [file for file in binary if marks.get(file.path, {}).get("diff") != "unset"]
    files += (file for file in comparison.files if file.path in comparison.recounted)
    found = {}
    for file in files:
        if patch := _patch_of(file, comparison):
            counted = evolve(file, added=len(patch.added), deleted=len(patch.removed), binary=False)
            found[file.path] = HiddenText(counted, patch)
    return found


def _is_named_like_text(path: str) -> bool:
    return names.is_program(path) or names.is_configuration(path) or names.is_prose(path)


def _patch_of(file: FileChange, comparison: Comparison) -> Patch | None:
    sides = comparison.read_sides(file, _MOST_BYTES)
    if sides is None:
        return None
    old, new = map(as_utf8, sides)
    return patches_between(comparison.repository, [(old, new)])[0] if _is_text(old) and _is_text(new) else None


def _is_text(content: bytes) -> bool:
    """A video may end in `.ts` too."""
    sample = content[:_SAMPLE_BYTES]
    return sample.isascii() or len(sample.translate(None, _NO_CONTROLS)) <= _MOST_CONTROLS * len(sample)
