"""How the definitions in two versions of a file differ."""

from collections.abc import Collection, Iterator
from typing import Literal

from attrs import frozen

from sizecheck_core._internal.code.calls import takes_every_old_call
from sizecheck_core._internal.code.model import MODULE, Definition, Digest, Facts, Kind, Names, Signature, Visibility

How = Literal["added", "removed", "signature", "body"]


@frozen
class Difference:
    how: How
    old: Definition | None
    new: Definition | None
    is_types_only: bool = False  # nothing changed but what a type checker reads
    is_exports_only: bool = False  # nothing changed but the names that it is exported under

    @property
    def definition(self) -> Definition:
        """The new one, unless it was removed."""
        definition = self.new or self.old
        assert definition
        return definition

    @property
    def names(self) -> Names:
        return self.definition.names

    @property
    def lost_signatures(self) -> list[Signature]:
        """The ways in which other files could call it, and may not now."""
        offered = _offered(self.new)
        return [was for was in _offered(self.old) if not any(takes_every_old_call(was, now) for now in offered)]

    @property
    def breaks_callers(self) -> bool:
        return self.how == "removed" or (self.how == "signature" and bool(self.lost_signatures))


def _offered(definition: Definition | None) -> list[Signature]:
    """Of several overloads, the private ones are nobody else's concern."""
    if definition is None:
        return []
    visible = [signature for signature in definition.signatures if signature.visibility is not Visibility.PRIVATE]
    return visible or list(definition.signatures)


def compare(old: Facts, new: Facts) -> list[Difference]:
    """Either side may have no code. Those that do must have their digests."""
    differences = list(_differences(old, new))
    if not differences and old.digests and new.digests and old.digests.file != new.digests.file:
        return [Difference("body", old.definitions[MODULE], new.definitions[MODULE])]
    return differences


def _differences(old: Facts, new: Facts) -> Iterator[Difference]:
    for names in sorted(old.definitions.keys() | new.definitions.keys()):
        was, now = old.definitions.get(names), new.definitions.get(names)
        if was and now:
            yield from _changed(was, now, _digest(old, names), _digest(new, names))
        elif names != MODULE:
            yield Difference("removed" if was else "added", was, now)


def _digest(facts: Facts, names: Names) -> Digest:
    assert facts.digests
    return facts.digests.definitions[names]


def _changed(was: Definition, now: Definition, before: Digest, after: Digest) -> Iterator[Difference]:
    if before.whole != after.whole:
        is_resigned = Kind.IMPORT not in (was.kind, now.kind) and _signatures(was) != _signatures(now)
        is_types_only = before.behaviour == after.behaviour
        yield Difference("signature" if is_resigned else "body", was, now, is_types_only)
    elif _was_rearranged(before, after):
        yield Difference("body", was, now)
    elif was.exported_as != now.exported_as:
        yield Difference("body", was, now, is_exports_only=True)


def _signatures(definition: Definition) -> list[str]:
    return sorted("".join(signature.text.replace("'", '"').split()) for signature in definition.signatures)


def _was_rearranged(before: Digest, after: Digest) -> bool:
    """Whether the definitions that are inside it on both sides changed places, with each other or with its code."""
    kept = dict(before.children).keys() & dict(after.children).keys()
    return _first_places(before, kept) != _first_places(after, kept)


def _first_places(digest: Digest, kept: Collection[Names]) -> list[tuple[Names, int]]:
    places: dict[Names, int] = {}
    for names, place in digest.children:
        if names in kept:
            places.setdefault(names, place)
    return list(places.items())
