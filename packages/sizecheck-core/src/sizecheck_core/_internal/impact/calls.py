"""Looking at the calls themselves, to tell a user that may break from one that only mentions a name."""

import re
from collections.abc import Iterator, Sequence

from sizecheck_core._internal.basics.text import shared_length
from sizecheck_core._internal.graph.graph import Graph
from sizecheck_core._internal.graph.usage import Use
from sizecheck_core._internal.impact.deltas import Export, is_constructor
from sizecheck_core._internal.languages.facts import MODULE

_PIECE = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|//[^\n]*|<[\w\s,.?]*>|\.\.\.|\S""")
_MANY = 1000
_LONGEST_CALL = 5000


def that_call_it(graph: Graph, export: Export, uses: list[Use]) -> list[Use]:
    """Naming a class is not calling its constructor, and a call may be to an overload that is still there."""
    difference, definition = export.difference, export.difference.definition
    by_count = bool(uses) and graph.language(uses[0].path).has_overloads and definition.kind == "member"
    may_be_a_field = "apart" in definition.traits
    if not (is_constructor(difference) or by_count or may_be_a_field):
        return uses
    counts = {len(shape) - 1 for shape in difference.lost_shapes}
    is_open = not by_count or any(shape[-1].endswith("=") for shape in difference.lost_shapes)
    calls = []
    for path in graph.tree.texts({use.path for use in uses}):
        bases = (base.rpartition(".")[2] for found in graph.scope(path).own_definitions for base in found.bases)
        is_heir = is_constructor(difference) and export.name in bases
        found = _calls_in(graph, path, export, ["super"] if is_heir else [])
        calls += [Use(path, MODULE, line, "name") for line, count in found if is_open or count in counts]
        if is_heir and not by_count:  # it inherits the constructor
            calls += [use for use in uses if use.path == path]
    return calls


def calls_still_fit(graph: Graph, export: Export, users: Sequence[str]) -> bool:
    """Whether every user passes only leading arguments that are as they were, and nothing after those is required."""
    _, old, new = export.difference
    if not (users and old and new and len(old.shapes) == len(new.shapes) == 1):
        return False
    (was,), (now,) = old.shapes, new.shapes
    same = shared_length(was, now)
    if not same or not all(name.endswith("=") for name in now[same:]):
        return False
    lost = [name.strip("*=") for name in was[same:] if name not in now]
    most = len([name for name in was[1:same] if name not in ("self", "cls")])
    for path, text in graph.tree.texts(users).items():
        counts = [count for _, count in _calls_in(graph, path, export)]
        if not counts or max(counts) > most or any(re.search(rf"\b{re.escape(keyword)}=", text) for keyword in lost):
            return False
    return True


def _calls_in(graph: Graph, path: str, export: Export, also: Sequence[str] = ()) -> list[tuple[int, int]]:
    name = export.name.rpartition(".")[2]
    spellings = {name, *also, *(link.alias for link in graph.links(path) if link.name == name)}
    return [call for spelling in spellings for call in _calls_of(graph.tree.text(path), spelling)]


def _calls_of(text: str, name: str) -> Iterator[tuple[int, int]]:
    """The line of each call, and its number of arguments. A spread counts as many."""
    line, counted_to = 1, 0
    for call in re.finditer(rf"(?<![\w$]){re.escape(name)}\s*(?:<[^()\n]*>)?\(", text):
        line, counted_to = line + text.count("\n", counted_to, call.start()), call.start()
        depth, commas, previous = 1, 0, "("
        for piece in _PIECE.findall(text, call.end(), call.end() + _LONGEST_CALL):
            depth += (piece in "([{") - (piece in ")]}")
            if not depth:
                break
            commas += (piece == ",") + _MANY * (piece in ("*", "...") and previous in "(,") if depth == 1 else 0
            previous = piece
        yield line, 0 if previous == "(" else commas + 1
