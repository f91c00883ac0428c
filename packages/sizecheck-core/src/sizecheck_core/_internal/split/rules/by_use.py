"""The constraints between changed definitions: which uses which, on each side of the change."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name
from sizecheck_core._internal.code.comparing import Difference
from sizecheck_core._internal.code.model import CALLABLES, MEMBERS, TYPES, Definition, Kind, Role, Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta
from sizecheck_core._internal.index.scope import Scope
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.rules.edited_words import EditedWords
from sizecheck_core._internal.split.rules.members import MemberUses

_MOST_NAMESAKES = 20


class UseRules:
    def __init__(self, constraints: Constraints, code: ChangedCode, words: EditedWords) -> None:
        self._constraints, self._code, self._words = constraints, code, words
        self._now_at = {delta.file.path_before: path for path, delta in code.deltas.items()}
        # What a user of each definition feels.
        self._felt: defaultdict[Symbol, list[Difference]] = defaultdict(list)
        for delta in code.live:
            for symbol, difference in _felt_by_users(delta):
                self._felt[symbol].append(difference)

    def apply(self) -> None:
        new_members = MemberUses(self._code.after, self._changed(is_old=False))
        old_members = MemberUses(self._code.before, self._changed(is_old=True))
        for delta in self._code.live:
            for difference in delta.differences:
                if difference.new:
                    self._follow_new(Symbol(delta.path, difference.names), difference, new_members)
                    self._follow_new_strings(delta.path, difference.new)
                if difference.old:
                    self._follow_old(delta.path, Symbol(delta.file.path_before, difference.names), old_members)
                    self._follow_old_strings(delta.path, difference.old)
        self._follow_moves()

    def _changed(self, *, is_old: bool) -> dict[Symbol, Difference]:
        """The changed definitions that one side has."""
        changed = {}
        for delta in self._code.live:
            path = delta.file.path_before if is_old else delta.path
            for difference in delta.differences:
                if difference.old if is_old else difference.new:
                    changed[Symbol(path, difference.names)] = difference
        return changed

    def _follow_new(self, user: Symbol, its_difference: Difference, members: MemberUses) -> None:
        """What a definition uses lands no later than it does."""
        for used in sorted({use.used for use in self._code.after.uses_in(user)}):
            if used.path not in self._code.deltas or used.path == user.path:
                continue
            for difference in self._felt.get(used, ()):
                self._follow_use(user.path, its_difference, used, difference)
            if self._code.deltas[used.path].file.status != "M":
                self._constraints.need(user.path, used.path, Cause.USES, used.dotted or "names")
        for member, difference in members.used_by(user):
            if self._words.may_hold(user.path, member.name):
                self._follow_use(user.path, its_difference, member, difference)

    def _follow_use(self, path: str, user: Difference, used: Symbol, difference: Difference) -> None:
        if difference.is_types_only or (user.is_types_only and difference.old and not difference.breaks_callers):
            return
        name = used.dotted or "names"
        self._constraints.need(path, used.path, Cause.USES, name)
        if _changed_in_place(user) and _changed_in_place(difference) and self._was_edited_for(path, used, difference):
            self._constraints.tie(path, used.path, Cause.EDITED_FOR_USE, name)

    def _was_edited_for(self, path: str, used: Symbol, difference: Difference) -> bool:
        """A new option needs no edit of its old callers. A new behaviour may, if their lines name it."""
        if difference.breaks_callers:
            return True
        if difference.how == "signature" or difference.definition.kind in (*TYPES, Kind.MODULE):
            return False
        return self._words.may_hold(path, used.name)

    def _follow_old(self, path: str, old_user: Symbol, members: MemberUses) -> None:
        """What a definition used goes no earlier than that use does."""
        for used in sorted({use.used for use in self._code.before.uses_in(old_user)}):
            other = self._now_at.get(used.path)
            if other is None or other == path:
                continue
            differences = self._felt.get(Symbol(other, used.names), ())
            if used.path not in self._code.sides.listing or any(self._was_left(path, one) for one in differences):
                self._constraints.need(other, path, Cause.USED, used.dotted or "names")
        for member, difference in members.used_by(old_user):
            if self._was_left(path, difference) and self._words.may_hold(path, member.name):
                self._constraints.need(self._now_at[member.path], path, Cause.USED, member.dotted)

    def _was_left(self, path: str, difference: Difference) -> bool:
        """Whether an old use could not stay: the thing is gone, hidden or re-signed, or was dropped for its change."""
        old, new = difference.old, difference.new
        if difference.breaks_callers or difference.definition.kind is Kind.MODULE:
            return True
        if old and new and set(old.exported_as) - set(new.exported_as):
            return True
        name = difference.definition.name
        is_dropped = name in self._words.removed(path) and name not in self._words.added(path)
        return is_dropped and difference.definition.kind in CALLABLES and not difference.is_types_only

    def _follow_new_strings(self, path: str, definition: Definition) -> None:
        for other in self._files_named_by(definition):
            if self._code.deltas[other].file.status != "D":
                self._constraints.need(path, other, Cause.NAMES)

    def _follow_old_strings(self, path: str, definition: Definition) -> None:
        for other in self._files_named_by(definition):
            if self._code.deltas[other].file.status != "A":
                self._constraints.need(other, path, Cause.NAMED)

    def _files_named_by(self, definition: Definition) -> Iterator[str]:
        for text in definition.strings:
            if "." in text:
                namesakes = self._by_file_name.get(file_name(text), [])
                named = [path for path in namesakes if f"/{path}".endswith("/" + text.lstrip("./"))]
                yield from named[:_MOST_NAMESAKES]

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._code.deltas:
            by_name[file_name(path)].append(path)
        return by_name

    def _follow_moves(self) -> None:
        """A definition that leaves exactly one file and arrives in another has moved."""
        origins = defaultdict(list)
        for symbol, difference in self._changed(is_old=True).items():
            if difference.how == "removed" and difference.definition.kind in (Kind.FUNCTION, *TYPES):
                origins[language_of(symbol.path), symbol.names].append(self._now_at[symbol.path])
        for symbol, difference in self._changed(is_old=False).items():
            left = origins.get((language_of(symbol.path), symbol.names), [])
            if difference.how == "added" and difference.definition.kind is not Kind.IMPORT and len(left) == 1:
                self._constraints.tie(symbol.path, left[0], Cause.DEFINITION_MOVES, symbol.dotted)


def _changed_in_place(difference: Difference) -> bool:
    """It is on both sides, as more than an import."""
    old, new = difference.old, difference.new
    return old is not None and new is not None and not (old.kind is new.kind is Kind.IMPORT)


def _felt_by_users(delta: Delta) -> Iterator[tuple[Symbol, Difference]]:
    """To use a type is to use its constructor and its fields, and to use a function is to use what is inside it."""
    for difference in delta.differences:
        names, definition = difference.names, difference.definition
        holder = Scope(delta.path, delta.new if difference.new else delta.old).holder_of_local(names)
        if holder is None and Role.CONSTRUCTOR in definition.roles:
            yield Symbol(delta.path, names[:-1]), difference
        elif holder is None and definition.kind not in MEMBERS:
            yield Symbol(delta.path, names), difference
        elif holder or definition.kind is not Kind.METHOD or Role.ABSTRACT in definition.roles:
            whole = holder or names[:-1]
            old, new = delta.old.definitions.get(whole), delta.new.definitions.get(whole)
            if old and new:
                yield Symbol(delta.path, whole), Difference("body", old, new, difference.is_types_only)
