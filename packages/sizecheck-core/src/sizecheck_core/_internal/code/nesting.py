"""Where a file's definitions lie, and how they nest. Each is a `Draft` until the whole file has been read."""

import bisect
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Generic, TypeVar

from attrs import Factory, define

from sizecheck_core._internal.code.model import MEMBERS, MODULE, Kind, Names, Reference, Role
from sizecheck_core._internal.code.parsing import Match, Parsed, captured
from sizecheck_core._internal.code.syntax import named_children, prefixes_of

if TYPE_CHECKING:
    from tree_sitter import Node

T = TypeVar("T")

_MOST_DEPTH = 50  # anything deeper is part of the definition around it
_HAVE_MEMBERS = frozenset([Kind.TYPE, Kind.INTERFACE, Kind.EXTENSION])
_AMENDED = re.compile(rb"([\w$]+)\s*[.\[]")


class Regions(Generic[T]):
    """Finds the innermost of some nested ranges at an offset."""

    def __init__(self, ranges: Iterable[tuple[int, int, T]], outside: T) -> None:
        self._starts = [0]
        self._values = [outside]
        self._open: list[tuple[int, T]] = []
        for start, end, value in sorted(ranges, key=lambda one: (one[0], -one[1])):
            self._close_until(start, outside)
            self._open.append((end, value))
            self._starts.append(start)
            self._values.append(value)
        self._close_until(float("inf"), outside)

    def _close_until(self, offset: float, outside: T) -> None:
        while self._open and self._open[-1][0] <= offset:
            end, _ = self._open.pop()
            self._starts.append(max(end, self._starts[-1]))
            self._values.append(self._open[-1][1] if self._open else outside)

    def at(self, offset: int) -> T:
        return self._values[bisect.bisect_right(self._starts, offset) - 1]


def covered_by(nodes: "Iterable[Node]") -> Regions[bool]:
    return Regions(((*node.byte_range, True) for node in nodes), outside=False)


@define(eq=False)
class Draft:
    """One stretch of source that defines something. It has several names in `a = b = 1`."""

    kind: Kind
    start: int
    end: int
    node: "Node"  # what the query captured
    statement: "Node"  # the same, with its wrappers
    match: Match = Factory(dict)
    name_nodes: "list[Node]" = Factory(list)
    parent: "Draft | None" = None
    all_names: list[Names] = Factory(list)
    roles: set[Role] = Factory(set)
    type: Names = ()
    bases: list[Names] = Factory(list)
    receivers: list[Names] = Factory(list)
    decorators: list[Names] = Factory(list)
    references: list[Reference] = Factory(list)
    strings: list[str] = Factory(list)

    @property
    def names(self) -> Names:
        return self.all_names[0]

    @property
    def inner_names(self) -> Names:
        """What the names of the definitions inside it start with."""
        return self.names[:-1] if self.kind is Kind.EXTENSION else self.names

    def around(self) -> "Iterator[Draft]":
        """Itself, then outwards."""
        draft: Draft | None = self
        while draft:
            yield draft
            draft = draft.parent

    def enclosing_type(self) -> "Draft | None":
        return next((draft for draft in self.around() if draft.kind in _HAVE_MEMBERS), None)


class Nesting:
    def __init__(self, parsed: Parsed) -> None:
        self._parsed = parsed
        captures = parsed.captures
        self.module = Draft(Kind.MODULE, 0, len(parsed.source), parsed.root, parsed.root, all_names=[MODULE])
        self.drafts = [self.module]
        self.imports = covered_by(captures.nodes("import"))
        # The span of the innermost scope for local variables.
        self.scopes = Regions(((*node.byte_range, node.byte_range) for node in captures.nodes("scope")), (-1, -1))
        self._roles = {role: captures.starts(f"role.{role}") for role in Role}
        self._place(self._candidates())
        # The innermost draft at an offset.
        self.at = Regions(((draft.start, draft.end, draft) for draft in self.with_tokens()), self.module).at

    def holder_of(self, node: "Node") -> Draft:
        """A block belongs to the definition around it, even if one other definition fills it."""
        draft = self.at(node.start_byte)
        while draft.parent and node.start_byte <= draft.start and node.end_byte >= draft.end:
            if node.descendant_count <= draft.statement.descendant_count:
                break
            draft = draft.parent
        return draft

    def with_tokens(self) -> list[Draft]:
        """An attribute's code stays with the method that assigns it."""
        return [draft for draft in self.drafts[1:] if draft.kind is not Kind.ATTRIBUTE]

    def _candidates(self) -> list[Draft]:
        """Outer ones first. Patterns that find the same stretch give one draft, of the earliest kind."""
        by_span: dict[tuple[int, int], Draft] = {}
        for kind in Kind:
            for match in self._parsed.captures.matches(f"definition.{kind}"):
                node = match[f"definition.{kind}"][0]
                statement = node if kind is Kind.ATTRIBUTE else self._with_wrappers(node)
                span = (self._start_of_prefixes(statement), statement.end_byte)
                draft = by_span.setdefault(span, Draft(kind, *span, node, statement))
                name = match["name"][0]
                if name not in draft.name_nodes:
                    draft.name_nodes.append(name)
                draft.match = match | draft.match
        for node in self._parsed.captures.nodes("amendment"):
            by_span.setdefault(node.byte_range, Draft(Kind.MODULE, *node.byte_range, node, node))
        return sorted(by_span.values(), key=lambda draft: (draft.start, -draft.end))

    def _with_wrappers(self, node: "Node") -> "Node":
        """A statement that declares several things is part of none of them."""
        while (parent := node.parent) and parent.type in self._parsed.syntax.wrappers:
            if len(named_children(parent, node.type)) > 1:
                break
            node = parent
        return node

    def _start_of_prefixes(self, node: "Node") -> int:
        return min(one.start_byte for one in (node, *prefixes_of(node, self._parsed.syntax.prefixes)))

    def _place(self, candidates: list[Draft]) -> None:
        top_level: dict[str, Draft] = {}
        around = [self.module]
        for draft in candidates:
            while len(around) > 1 and around[-1].end <= draft.start:
                around.pop()
            draft.parent = around[-1]
            if draft.kind is Kind.MODULE:
                is_kept = self._amend(draft, top_level)
            else:
                is_kept = len(around) < _MOST_DEPTH and self._name(draft, around[-1])
            if not is_kept:
                continue
            self.drafts.append(draft)
            if draft.kind is not Kind.ATTRIBUTE:
                around.append(draft)
            if len(draft.names) == 1:
                top_level[draft.names[0]] = draft

    def _amend(self, draft: Draft, top_level: dict[str, Draft]) -> bool:
        """Make a statement such as `table[key] = ...` or `app.add(...)` part of what it changes, if that is ours."""
        subject = _AMENDED.match(self._parsed.source, draft.start)
        amended = top_level.get(subject[1].decode()) if subject else None
        if amended is None or draft.parent is not self.module:
            return False
        draft.kind = amended.kind
        draft.all_names = [amended.names]
        return True

    def _name(self, draft: Draft, parent: Draft) -> bool:
        """Settle its kind and names by where it lies. False if it is no definition there."""
        prefix = self._prefix(draft, parent)
        if prefix is None:
            return False
        for node in sorted(draft.name_nodes, key=lambda node: node.start_byte):
            if node.is_missing:
                continue
            names = (*prefix, self._parsed.syntax.name_of(node, self._parsed))
            draft.all_names.append((*names, "<extension>") if draft.kind is Kind.EXTENSION else names)
            draft.roles.update(role for role, starts in self._roles.items() if node.start_byte in starts)
        if Kind.EXTENSION in (draft.kind, parent.kind) or "owner" in draft.match:
            draft.roles.add(Role.APART)
        return bool(draft.all_names)

    def _prefix(self, draft: Draft, parent: Draft) -> Names | None:
        scope_start, _ = self.scopes.at(draft.start)
        is_in_type = parent.kind in _HAVE_MEMBERS
        is_in_scope = scope_start >= parent.start
        is_local = is_in_scope and scope_start != draft.start  # a function is a scope itself
        if "global" in draft.match:
            return ()
        if owner := captured(draft.match, "owner"):
            return (*parent.inner_names, self._parsed.text(owner))
        if draft.kind is Kind.ATTRIBUTE:
            enclosing = parent.enclosing_type()
            return enclosing.inner_names if enclosing else None
        if draft.kind in (Kind.VARIABLE, Kind.CONSTANT):
            if is_in_scope or self.imports.at(draft.node.start_byte):
                return None
            draft.kind = Kind.FIELD if is_in_type else draft.kind
        elif draft.kind is Kind.FUNCTION and is_in_type and not is_local:
            draft.kind = Kind.METHOD
        elif draft.kind in MEMBERS and draft.kind is not Kind.EXTENSION and not is_in_type:
            return None  # of a type with no name
        return parent.inner_names
