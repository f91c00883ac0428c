"""The changes to a file that other files can see."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from attrs import frozen

from sizecheck_core._internal import languages
from sizecheck_core._internal.code.comparing import Difference, How
from sizecheck_core._internal.code.model import MEMBERS, TYPES, Definition, Facts, Kind, Names, Role, Visibility
from sizecheck_core._internal.deltas.files import Delta


@frozen
class Export:
    """A top-level name that changed in any way, or a member that was removed or re-signed."""

    names: Names  # to importers
    how: How
    local_names: Names

    @property
    def is_top_level(self) -> bool:
        return len(self.names) == 1


def exports_of(delta: Delta) -> list[Export]:
    by_outermost = defaultdict(list)
    for difference in delta.differences:
        if difference.names:
            by_outermost[difference.names[0]].append(difference)
    before = _Exported(delta.old, delta.file.path_before)
    after = _Exported(delta.new, delta.path)
    exports: list[Export] = []
    for name, differences in by_outermost.items():
        exports += _Outermost(name, differences, before, after).exports()
    return exports


class _Exported:
    """The names that one side of a file exports."""

    def __init__(self, facts: Facts, path: str) -> None:
        self.by_local_name: defaultdict[str, set[str]] = defaultdict(set)
        self.names: set[str] = set()
        for definition in facts.definitions.values():
            names = languages.load(languages.language_of(path)).exported_names(definition, facts, path)
            self.by_local_name[definition.name].update(names)
            self.names.update(names)


class _Outermost:
    """The differences in one top-level definition, and in all that is inside it."""

    def __init__(self, name: str, differences: Sequence[Difference], before: _Exported, after: _Exported) -> None:
        self._name, self._before, self._after = name, before.names, after.names
        self._was, self._now = before.by_local_name[name], after.by_local_name[name]
        self._own = next((one for one in differences if one.definition.is_top_level), None)
        self._inner = [one for one in differences if one is not self._own and self._shows(one)]

    def _shows(self, inner: Difference) -> bool:
        """What is written inside a definition is part of it. A member apart shows only if it is public itself."""
        if Role.APART not in inner.definition.roles:
            return bool(self._was or self._now)
        return any(side.visibility is not Visibility.PRIVATE for side in (inner.old, inner.new) if side)

    def exports(self) -> Iterator[Export]:
        if not (self._own or self._inner):
            return
        local = (self._name,)
        for name in sorted(self._was - self._after):
            yield Export((name,), "removed", local)
        for name in sorted(self._now - self._before):
            yield Export((name,), "added", local)
        how: How = "signature" if self._is_resigned() else "body"
        for name in sorted(self._now & self._before):
            if self._inner or name not in self._was or not self._is_only_exported_anew():
                yield Export((name,), how, local)
        if not (self._was or self._now or self._own):  # members of a type that is declared in another file
            yield Export(local, "body", local)
        if self._was == self._now:
            yield from self._members()

    def _is_only_exported_anew(self) -> bool:
        return bool(self._own and self._own.is_exports_only)

    def _is_resigned(self) -> bool:
        """To re-sign a constructor is to re-sign its type."""
        for one in self._inner:
            if one.how == "signature" and Role.CONSTRUCTOR in one.definition.roles and len(one.names) == 2:
                return True
        return self._own is not None and self._own.how == "signature"

    def _members(self) -> Iterator[Export]:
        removed = {one.names for one in self._inner if one.how == "removed"}
        for one in self._inner:
            is_lost = one.how in ("removed", "signature") and one.names[:-1] not in removed
            if is_lost and one.old and _is_offered(one.old):
                yield Export(one.names, one.how, one.names)


def _is_offered(member: Definition) -> bool:
    if member.kind in (Kind.EXTENSION, Kind.ATTRIBUTE) or member.visibility is Visibility.PRIVATE:
        return False
    return member.kind in MEMBERS | TYPES and member.roles.isdisjoint({Role.CONSTRUCTOR, Role.TEST})
