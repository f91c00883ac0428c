"""The markers that a merge leaves in a file."""

import re

from sizecheck_core._internal.basics.paths import extension, in_test_folder
from sizecheck_core._internal.breaks.findings import Broken
from sizecheck_core._internal.breaks.supply import may_be_meant_to_fail
from sizecheck_core._internal.change import Patch
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.index.digesting import normalised
from sizecheck_core._internal.languages.catalog import PROGRAM_EXTENSIONS
from sizecheck_core._internal.reading.lexing import dialect_of

_MARKER = re.compile(rb"^(?:<{7}|>{7}) \S[^\n]*", re.MULTILINE)
_WHOLE = re.compile(rb"^<{7} .*?^={7}$.*?^>{7} ", re.MULTILINE | re.DOTALL)
_SHOW_OTHER_TEXT = frozenset(["adoc", "ambr", "asciidoc", "diff", "golden", "org", "patch", "rej", "snap", "tex"])


def conflict_in(path: str, patch: Patch, tree: Tree) -> Broken | None:
    """The first new marker that is not inside a string, a comment or a block of sample code."""
    added = {line.rstrip() for line in patch.added if _MARKER.match(line)}
    is_program = extension(path) in PROGRAM_EXTENSIONS
    if not added or extension(path) in _SHOW_OTHER_TEXT or may_be_meant_to_fail(path):
        return None
    if in_test_folder(path) and not is_program:
        return None
    text = normalised(tree.text(path).encode())
    bare = dialect_of("page.md" if extension(path) == "mdx" else path).without_asides(text)
    if not is_program and not _WHOLE.search(bare):  # in prose or data, half of one may mean something else
        return None
    lines = text.split(b"\n")
    for marker in _MARKER.finditer(bare):
        number = bare.count(b"\n", 0, marker.start()) + 1
        if lines[number - 1].rstrip() in added:
            return Broken(path, number, "conflict", "", "a merge conflict was left unresolved")
    return None
