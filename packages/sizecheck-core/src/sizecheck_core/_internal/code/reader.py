"""From a file's bytes to its facts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

from attrs import evolve

from sizecheck_core._internal.code.digests import digests_of, passages
from sizecheck_core._internal.code.model import (
    CALLABLES,
    EVERYTHING,
    Definition,
    Facts,
    Form,
    Import,
    Kind,
    Names,
    Outline,
    Reference,
    Signature,
    Visibility,
)
from sizecheck_core._internal.code.nesting import Draft, Nesting
from sizecheck_core._internal.code.parsing import Parsed, captured
from sizecheck_core._internal.code.references import read_references
from sizecheck_core._internal.code.syntax import Syntax

T = TypeVar("T")

_NAME_LIKE = re.compile(rb"[\w./:@-]{1,160}(?:(?<=\w)[?!=])?")
_EXPORTED = (Visibility.PUBLIC, Visibility.PROJECT)
_KINDS, _VISIBILITIES = list(Kind), list(Visibility)
_LONGEST_SIGNATURE = 2000
_SPACE_IN_SIGNATURE = re.compile(r"(?<=[(\[<]) |,? (?=[)\]])|,(?=\))|\s*(?:=>|[:;={])$")


class _Reading(NamedTuple):
    facts: Facts
    parsed: Parsed
    nesting: Nesting
    bound: list[Import]  # at the top level


def read_facts(source: bytes, syntax: Syntax) -> Facts:
    """The facts in UTF-8 source, which may be broken."""
    return _read(source, syntax).facts


def read_versions(old: tuple[bytes, Syntax], new: tuple[bytes, Syntax]) -> list[Facts]:
    """The same for two versions of a file, with digests that are fit to compare with each other's alone."""
    readings = _read(*old), _read(*new)
    untouched = set.intersection(*(passages(reading.parsed, reading.nesting) for reading in readings))
    versions = []
    for facts, parsed, nesting, bound in readings:
        versions.append(evolve(facts, digests=digests_of(parsed, nesting, facts.outline, bound, untouched)))
    return versions


def _read(source: bytes, syntax: Syntax) -> _Reading:
    parsed = Parsed(source, syntax)
    outline = syntax.outline(parsed)
    nesting = Nesting(parsed)
    read_references(parsed, nesting)
    _read_strings(parsed, nesting)

    by_names: defaultdict[Names, list[Draft]] = defaultdict(list)
    for draft in nesting.drafts:
        for names in draft.all_names:
            by_names[names].append(draft)
    definitions = {names: _definition(names, drafts, parsed) for names, drafts in by_names.items()}
    bound = list(_bound_at_top_level(outline, nesting, parsed))
    for imported in sorted(bound, key=lambda imported: not imported.reexported):
        definitions.setdefault((imported.alias,), _binding(imported, parsed))
    syntax.finish(definitions, outline, parsed)

    facts = Facts(outline=outline, definitions=definitions, unparsed=parsed.unparsed())
    return _Reading(facts, parsed, nesting, bound)


def _read_strings(parsed: Parsed, nesting: Nesting) -> None:
    for node in parsed.captures.nodes("string"):
        start, end = node.byte_range
        if _NAME_LIKE.fullmatch(parsed.source, start, end) and not nesting.imports.at(start):
            nesting.at(start).strings.append(parsed.syntax.string_of(node, parsed))


def _definition(names: Names, drafts: Sequence[Draft], parsed: Parsed) -> Definition:
    kind = min((draft.kind for draft in drafts), key=_KINDS.index)
    # An amendment has no name of its own, and a field says little of the method that shares its name.
    declared = [draft for draft in drafts if draft.name_nodes and draft.kind is kind]
    visibilities = [parsed.syntax.visibility(draft.node, names[-1], parsed) for draft in declared]
    visibility = min(visibilities, key=_VISIBILITIES.index, default=Visibility.PRIVATE)
    for draft in declared:
        draft.roles.update(parsed.syntax.roles(draft.node, parsed))
    types = {draft.type for draft in drafts if draft in declared or draft.kind is Kind.FIELD}
    signatures = []
    for draft, its_visibility in zip(declared, visibilities, strict=True):
        if draft.kind in CALLABLES or "function" in draft.match:
            signatures.append(_signature(draft, its_visibility, parsed))
    entries = parsed.syntax.entries(drafts[0].node, parsed) if kind is Kind.VARIABLE and len(drafts) == 1 else None
    is_exported = len(names) == 1 and visibility in _EXPORTED and kind is not Kind.TEST
    return Definition(
        names=names,
        kind=kind,
        spans=tuple(parsed.span(draft.start, draft.end) for draft in drafts),
        visibility=visibility,
        exported_as=names if is_exported else (),
        roles=frozenset(chain.from_iterable(draft.roles for draft in drafts)),
        signatures=tuple(signatures),
        type=types.pop() if len(types) == 1 else (),
        written_type=parsed.syntax.type_text(captured(declared[0].match, "type"), parsed)
        if declared and kind not in (*CALLABLES, Kind.INTERFACE)
        else "",
        bases=_distinct(map(_bases, drafts)),
        receivers=_distinct(draft.receivers for draft in drafts),
        entries=None if entries is None else frozenset(entries),
        derives=_distinct(parsed.syntax.derives(draft.node, parsed) for draft in declared if kind is Kind.TYPE),
        decorators=_distinct(draft.decorators for draft in drafts),
        references=_first_of_each(chain.from_iterable(draft.references for draft in drafts)),
        strings=_distinct(draft.strings for draft in drafts),
    )


def _bases(draft: Draft) -> list[Names]:
    if draft.parent and draft.parent.kind is Kind.EXTENSION and draft.kind is not Kind.TYPE:
        return draft.parent.bases
    return draft.bases


def _distinct(groups: Iterable[Iterable[T]]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(groups)))


def _first_of_each(references: Iterable[Reference]) -> tuple[Reference, ...]:
    first: dict[object, Reference] = {}
    for reference in references:
        first.setdefault((reference.names, reference.receiver, reference.call, reference.is_annotation), reference)
    return tuple(first.values())


def _signature(draft: Draft, visibility: Visibility, parsed: Parsed) -> Signature:
    syntax = parsed.syntax
    function = captured(draft.match, "function") or draft.node
    body = syntax.body(function)
    end = min(body.start_byte if body else function.end_byte, function.start_byte + _LONGEST_SIGNATURE)
    header = parsed.code_between(function.start_byte, end)
    return Signature(
        text=_SPACE_IN_SIGNATURE.sub("", " ".join(header.split())),
        line=parsed.line_of(function),
        parameters=tuple(syntax.parameters(function, parsed)),
        result=syntax.result(function, parsed),
        duties=frozenset(syntax.duties(function, parsed)),
        raises=frozenset(syntax.raises(function, parsed)),
        roles=frozenset(draft.roles),
        visibility=visibility,
        is_strict=syntax.has_strict_types(),
    )


def _bound_at_top_level(outline: Outline, nesting: Nesting, parsed: Parsed) -> Iterator[Import]:
    """Each of these is a definition, so that importing the name from elsewhere is a change to it."""
    lines: set[int] = set()
    for node in parsed.captures.nodes("import"):
        if nesting.at(node.start_byte) is nesting.module:
            span = parsed.span(*node.byte_range)
            lines.update(range(span.line, span.end_line + 1))
    for imported in outline.imports:
        if imported.alias not in ("", EVERYTHING) and imported.form is not Form.INLINE and imported.line in lines:
            yield imported


def _binding(imported: Import, parsed: Parsed) -> Definition:
    return Definition(
        names=(imported.alias,),
        kind=Kind.IMPORT,
        spans=(parsed.span_of_line(imported.line),),
        visibility=Visibility.PUBLIC if imported.reexported else Visibility.PRIVATE,
        exported_as=(imported.alias,) if imported.reexported else (),
    )
