"""The uses of a definition that is gone, or is no longer where they look for it."""

from collections.abc import Iterator

from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Finding
from sizecheck_core._internal.breaks.kinds import is_used_as_member
from sizecheck_core._internal.breaks.namesakes import likely_uses
from sizecheck_core._internal.breaks.shifts import Shift
from sizecheck_core._internal.code.model import DEFAULT, MEMBERS, Kind, Reference, Role, Symbol
from sizecheck_core._internal.index.index import Manner, Use
from sizecheck_core._internal.index.resolver import Trail


class Losses:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._before, self._after = context.before, context.after

    def of(self, shift: Shift) -> Iterator[Finding]:
        old = shift.old
        if old is None or not _may_be_lost(shift) or self.may_be_inherited(shift):
            return
        if self._before.index.may_be_foreign(shift.was):
            return
        uses = self._before.users_of(shift.was, leaving_out=self._context.code.touched)
        for use in (*uses, *self._in_changed_files(shift.was)):
            if use.certain and self._is_lost(use, shift):
                problem = self._problem(shift) if self._is_certain(use, shift) else ""
                yield Finding(use.user.path, use.line, problem, use.manner is Manner.IMPORT)
            elif self._is_lost_under_an_alias(use, shift):
                yield Finding(use.user.path, use.line)
        if is_used_as_member(old) and shift.new is None:
            yield from (Finding(use.user.path, use.line) for use in likely_uses(self._context, uses, shift))

    def may_be_inherited(self, shift: Shift) -> bool:
        """Whether a removed member overrode something from outside the repository, or the language's own."""
        old = shift.old
        if old is None or shift.new or old.kind not in MEMBERS:
            return False
        if Role.IMPLICIT in old.roles or Role.CONSTRUCTOR in old.roles:
            return True
        index = self._after.index
        owner = index.owner_of(shift.now) if shift.now.path in index.sources else None
        if owner is None or not self._after.is_class(owner):
            return bool(old.bases)
        if old.bases:
            return self._after.implements(owner, old.bases[0][-1], shift.now.path)
        if any(base.name == old.name for base in index.ancestors(owner).types):  # an embedded type is a field too
            return True
        is_override = Role.OVERRIDE in old.roles or any(old.name in one.names for one in old.references)
        return is_override and (index.ancestors(owner).goes_outside or not self._after.is_all_written(owner))

    def _in_changed_files(self, was: Symbol) -> Iterator[Use]:
        """Those that would have led to it before the change. Their lines are from after it."""
        for path, old_path in self._context.changed_sources.items():
            for user, reference in self._after.index.scopes[path].references_with(was.name):
                if self._meant(was, user, old_path, reference):
                    yield Use(user, was, reference.line, certain=True, reference=reference)

    def _meant(self, was: Symbol, user: Symbol, old_path: str | None, reference: Reference) -> bool:
        before = self._before.index
        if old_path:
            trail = before.follow(self._old_user(Symbol(old_path, user.names)), reference)
            if was in trail.named or was in trail.via:
                return True
        trail = self._after.index.follow(user, reference)
        if trail.unknown[:1] != (was.name,):
            return False
        if not trail.end and reference.receiver is None and not old_path:  # a new file, beside the old definition
            namespace = self._after.index.sources.language(user.path).namespace_of(user.path)
            return namespace is not None and was in before.member(namespace, was.name, seen_from=was.path)
        return any(was in before.member(place, was.name, seen_from=was.path) for place in trail.end)

    def _old_user(self, user: Symbol) -> Symbol:
        """A new definition sees what the one around it saw."""
        while user.names and self._before.index.definition(user) is None:
            user = user.parent
        return user

    def _is_lost(self, use: Use, shift: Shift) -> bool:
        assert use.reference  # as every certain use has
        now = self._after.index.follow(use.user, use.reference)
        if not now.end:
            return use.reference.receiver is None and not self._leads_outside(use.user, use.reference, now)
        if now.unknown and self._goes_on_by_an_alias(use.user, now):
            return False
        if now.unknown:
            return shift.was.name in now.unknown or self._stops_sooner(use, now)
        calls_a_field = shift.new is None and bool(use.call) and shift.now in now.end  # of the lost method's name
        return calls_a_field or (DEFAULT in _old_exports(shift) and now.end == (Symbol(shift.now.path),))

    def _goes_on_by_an_alias(self, user: Symbol, now: Trail) -> bool:
        """As where Java calls the getter of one of Kotlin's properties."""
        language = self._after.index.sources.language
        holders = (one for one in now.end if isinstance(one, Symbol))
        for owner in (owner for holder in holders for owner in self._after.holders_behind(holder)):
            if language(owner.path) is not language(user.path) and self._after.answers_to(owner, now.unknown[0]):
                return True
        return False

    def _is_lost_under_an_alias(self, use: Use, shift: Shift) -> bool:
        if use.reference is None or not shift.definition.aliases:
            return False
        now = self._after.index.follow(use.user, use.reference)
        if not now.unknown or now.unknown[0] not in shift.definition.aliases:
            return False
        holders = (one for one in now.end if isinstance(one, Symbol))
        was_its_member = any(shift.now.parent in self._after.holders_behind(holder) for holder in holders)
        return was_its_member and not self._goes_on_by_an_alias(use.user, now)

    def _stops_sooner(self, use: Use, now: Trail) -> bool:
        """For a use under another name."""
        assert use.reference
        if use.used.name in use.reference.names or use.user.path in self._context.code.touched:
            return False
        return len(now.unknown) > len(self._before.index.follow(use.user, use.reference).unknown)

    def _leads_outside(self, user: Symbol, reference: Reference, now: Trail) -> bool:
        """Whether its name is now a built-in, or a changed file on its way now imports it from outside."""
        if not now.via:
            return self._after.rules(user.path).may_be_ambient(reference.names[0], user.path)
        last = now.via[-1]
        is_local = any(link.alias == last.name for link in self._after.index.imports.links(last.path))
        return not is_local and last.path in self._context.code.touched

    def _is_certain(self, use: Use, shift: Shift) -> bool:
        """An import is judged with all the others. What a broken import binds is not broken a second time."""
        reference, path = use.reference, use.user.path
        assert reference
        if use.manner is Manner.IMPORT or reference.is_annotation or not self._context.may_be_blamed(path):
            return False
        if shift.was.path not in self._after.tree.files and self._context.supply.is_made_by_a_tool(shift.was.path):
            return False
        now = self._after.index.follow(use.user, reference)
        name = now.unknown[0] if now.unknown else reference.names[-1]
        if name not in (shift.was.name, *_old_exports(shift)) or not self._after.is_plain_use(path, use.line, name):
            return False
        if not now.end:
            return self._was_its_own(shift) and self._context.absence.is_undefined(use.user, name)
        if not self._after.must_exist(path, reference) or not (now.unknown or shift.definition.kind in MEMBERS):
            return False
        holders = now.end if now.unknown else [self._after.index.owner_of(shift.now)]
        return all(self._context.absence.lacks(holder, name, path) for holder in holders)

    def _was_its_own(self, shift: Shift) -> bool:
        """An import of something from outside may have been dropped because it was never needed."""
        if shift.definition.kind is not Kind.IMPORT or not self._before.rules(shift.was.path).has_open_namespaces:
            return True
        return bool(self._before.index.meaning_of(shift.was.names, Symbol(shift.was.path)))

    def _problem(self, shift: Shift) -> str:
        if shift.is_withdrawn:
            return f"is no longer imported by {shift.path}"
        if shift.definition.kind is Kind.IMPORT:
            return "is no longer imported"
        if shift.has_moved:
            return f"has moved to {shift.now.path}"
        return f"{'is no longer exported' if shift.new else 'was removed'} from {shift.was.path}"


def _old_exports(shift: Shift) -> tuple[str, ...]:
    return shift.old.exported_as if shift.old else ()


def _may_be_lost(shift: Shift) -> bool:
    return shift.new is None or shift.has_moved or bool(shift.lost_exports)
