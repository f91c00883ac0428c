"""One step outwards from a definition: what else changes when it does."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from sizecheck_core._internal.code.calls import may_take
from sizecheck_core._internal.code.model import (
    CALLABLES,
    MEMBERS,
    TYPES,
    Binding,
    Definition,
    Kind,
    Role,
    Signature,
    Symbol,
    Visibility,
)
from sizecheck_core._internal.index.exposure import module_name
from sizecheck_core._internal.index.imports import NO_NEWS
from sizecheck_core._internal.index.index import Index, Manner, Use
from sizecheck_core._internal.selection.applications import starting_the_application
from sizecheck_core._internal.selection.fixtures import asking_for, overrides_another
from sizecheck_core._internal.selection.strings import naming_definition, naming_file, naming_program
from sizecheck_core._internal.selection.weights import DOUBTS


class Step(NamedTuple):
    users: tuple[Symbol, ...] = ()
    callers: tuple[Symbol, ...] = ()  # may use a member, which matters only where `owner` is used as well
    owner: Symbol | None = None
    widens: bool = False  # its uses cannot be followed, so whatever loads its file counts
    user_doubt: float = DOUBTS.user
    caller_doubt: float = 0


class Stepper:
    """`removed` has the definitions that the change took away. `common_word` is a number of files."""

    def __init__(self, index: Index, removed: Mapping[Symbol, Definition], common_word: int) -> None:
        self._index = index
        self._tests = index.sources.tests
        self._removed = removed
        self._common_word = common_word
        self.uses_of = cache(self._find_uses)

    def _find_uses(self, symbol: Symbol) -> Sequence[Use]:
        return self._index.users_of(symbol, self._definition(symbol))

    def files_needed(self, symbol: Symbol) -> list[str]:
        """Those that `step_from` would have parsed."""
        definition = self._definition(symbol)
        if definition is None or self._without_search(symbol, definition):
            return []
        files = self._index.files_naming(symbol, definition)
        return [] if definition.kind in MEMBERS and len(files) > self._common_word else files

    def step_from(self, symbol: Symbol) -> Step:
        step = self._by_use(symbol)
        if starters := list(naming_program(self._index, symbol)):
            return step._replace(users=_sorted((*step.users, *starters)))
        return step

    def _by_use(self, symbol: Symbol) -> Step:
        definition = self._definition(symbol)
        if self._index.sources.sets_up_tests(symbol.path):
            return Step(widens=True)
        if definition is None:
            return Step() if symbol.names else self._from_file(symbol.path)
        if step := self._without_search(symbol, definition):
            return step
        if definition.kind in MEMBERS:
            return self._from_member(symbol, definition)
        return self._from_name(symbol, definition)

    def to_callers_of(self, overloads: Sequence[Signature], member: Symbol, step: Step) -> Step:
        """Without the callers whose every call is of another overload."""
        signatures = self._index.scopes[member.path].definitions[member.names].signatures
        kept = set()
        for use in self.uses_of(member) if step.callers else ():
            fitting = [one for one in signatures if use.call and may_take(one, use.call)]
            if not fitting or any(one in overloads for one in fitting):
                kept.add(use.user)
        return step if member in kept else step._replace(callers=_sorted(kept.intersection(step.callers)))

    def _definition(self, symbol: Symbol) -> Definition | None:
        return (self._index.definition(symbol) or self._removed.get(symbol)) if symbol.names else None

    def _without_search(self, symbol: Symbol, definition: Definition) -> Step | None:
        """For what takes effect as a part of something else."""
        if holder := self._holder_of(symbol, definition):
            return Step((holder,), user_doubt=0)
        if definition.kind is Kind.TEST:  # it also runs in every file that imports its own
            return Step(widens=symbol.path not in self._tests or self._is_run_by_importers(symbol.path))
        if Role.AMBIENT in definition.roles:
            return Step(widens=True)
        if Role.ON_SUBCLASSING in definition.roles:
            return None
        if Role.CONSTRUCTOR in definition.roles or _is_data(definition):
            return Step(self._wholes(symbol), user_doubt=DOUBTS.part)
        if Role.IMPLICIT in definition.roles:
            return Step(self._wholes(symbol), user_doubt=DOUBTS.unseen_call)
        return None

    def _is_run_by_importers(self, path: str) -> bool:
        return any(link.binding is Binding.EFFECT for _, link in self._index.imports.edges_to(path))

    def _holder_of(self, symbol: Symbol, definition: Definition) -> Symbol | None:
        """What a local definition is part of. A test is no part of its group, since it can be run alone."""
        scope = self._index.scopes[symbol.path]
        outermost = scope.holder_of_local(symbol.names)
        if outermost is None:
            return None
        for depth in range(len(outermost), len(symbol.names)):
            around = scope.definitions.get(symbol.names[:depth])
            if around is None or around.kind is not Kind.TEST:
                return Symbol(symbol.path, symbol.names[:depth])
        return None if definition.kind is Kind.TEST else symbol.parent

    def _wholes(self, member: Symbol) -> tuple[Symbol, ...]:
        """Its type. Where that is from outside the repository, the types of ours that it was extended for."""
        owner = self._index.owner_of(member)
        if self._index.may_be_foreign(owner):  # its values may be made anywhere
            return (owner, Symbol(member.path))
        if self._is_type(owner):
            return (owner,)
        used: set[Symbol] = set()
        for names, definition in self._index.scopes[member.path].definitions.items():
            if definition.kind is Kind.EXTENSION and names[:-1] == member.names[:-1]:
                used.update(use.used for use in self._index.uses_in(Symbol(member.path, names)))
        return tuple(sorted(filter(self._is_type, used))) or (Symbol(member.path),)

    def _is_type(self, symbol: Symbol) -> bool:
        definition = self._definition(symbol)
        return definition is not None and definition.kind in TYPES

    def _from_file(self, path: str) -> Step:
        if path in self._tests and not self._index.imports.importers_of(path):
            return Step(widens=bool(self._index.sources.language(path).compiled_with(path)))
        is_imported = self._is_imported(path)
        users = list(naming_file(self._index, path, by_bare_name=not is_imported))
        if not is_imported:
            users += starting_the_application(self._index, path)
        return Step(_sorted(users), widens=True)

    def _is_imported(self, path: str) -> bool:
        return not self._tests.issuperset(self._index.far_imports.importers_of(path, ignoring=NO_NEWS))

    def _from_name(self, symbol: Symbol, definition: Definition) -> Step:
        users = {use.user for use in self.uses_of(symbol) if self._runs(use)}
        users = {user for user in users if user.path != symbol.path or user.names[: len(symbol.names)] != symbol.names}
        if Role.FIXTURE in definition.roles:  # one that no test asks for is there for a plug-in
            users.update(asking_for(self._index, symbol, definition))
            return Step(_sorted(users), widens=not users or overrides_another(self._index, symbol))
        if symbol.path in self._tests and self.is_test_code(symbol):
            return Step(_sorted(users))
        is_named_by_code = any(not self.is_test_code(user) for user in users)
        users.update(self._naming_it_in_strings(symbol, definition, is_named_by_code=is_named_by_code))
        may_be_found = not is_named_by_code and (definition.kind is Kind.TYPE or definition.decorators)
        if may_be_found or Role.ENTRY_POINT in definition.roles:
            users.update(starting_the_application(self._index, symbol.path))
        if not definition.decorators:
            return Step(_sorted(users))
        # `@app.route(...)` hands the function to `app`. If no code names it, a framework finds it by loading its file.
        users.update(self._handed_to(symbol, definition))
        return Step(_sorted(users), widens=not is_named_by_code)

    def is_test_code(self, symbol: Symbol) -> bool:
        if symbol.path not in self._tests:
            return False
        outermost = self._definition(symbol.outermost)
        return outermost is None or self._index.sources.language(symbol.path).is_test_code(outermost, symbol.path)

    def _runs(self, use: Use) -> bool:
        """A function under `@app.route` does not run the other routes of `app`."""
        user = self._index.definition(use.user)
        if use.manner is Manner.IMPORT:  # a function imports only what it needs
            return user is not None and user.kind in CALLABLES
        if use.manner is Manner.ANNOTATION:
            return False
        if not user or not use.reference or user.kind is not Kind.FUNCTION or use.user.path in self._tests:
            return True
        return use.reference.names not in user.decorators or use.reference.names[-1] == use.used.name

    def _naming_it_in_strings(
        self, symbol: Symbol, definition: Definition, *, is_named_by_code: bool
    ) -> Iterator[Symbol]:
        """What no code outside the tests names may go by a looser string."""
        index, path = self._index, symbol.path
        yield from naming_definition(index, symbol)
        for holder in index.scopes[path].by_string.get(symbol.name, ()):
            if holder.names and Role.EXPORT_LIST not in index.scopes[path].definitions[holder.names].roles:
                yield holder
        if index.sources.language(path).compiled_with(path):  # such a file is never loaded by itself
            return
        if Role.ENTRY_POINT in definition.roles:
            yield from (holder for holder in naming_file(index, path) if holder.path in self._tests)
        elif not is_named_by_code:
            yield from naming_file(index, path, by_bare_name=not self._is_imported(path))
        elif symbol.name == module_name(path):  # a class that is loaded by reflection
            yield from naming_file(index, path, by_bare_name=False)

    def _handed_to(self, symbol: Symbol, definition: Definition) -> Iterator[Symbol]:
        for names in definition.decorators:
            if receivers := self._index.meaning_of(names[:-1], symbol.parent):
                yield from receivers
                continue
            for decorator in self._index.meaning_of(names, symbol.parent):
                yield from self._registries_of(decorator)

    def _registries_of(self, decorator: Symbol) -> Iterator[Symbol]:
        """The containers, empty where they are defined, that a decorator may put a function into."""
        for names in self._index.scopes[decorator.path].definitions:
            if names[:1] != decorator.names[:1]:
                continue
            for use in self._index.uses_in(Symbol(decorator.path, names)):
                used = self._index.definition(use.used)
                if used and Role.REGISTRY in used.roles:
                    yield use.used

    def _from_member(self, member: Symbol, definition: Definition) -> Step:
        owner = self._index.owner_of(member)
        if Role.ON_SUBCLASSING in definition.roles:
            return Step(_sorted(self._heirs_of(owner)))
        if Role.TEST in definition.roles and self._is_type(owner) and self.is_test_code(member):
            return self._from_test_method(member, definition, owner)
        files = self._index.files_naming(member, definition)
        if definition.receivers:
            return self._from_extension(member, is_common=len(files) > self._common_word)
        if len(files) > self._common_word:
            return Step(self._wholes(member), user_doubt=DOUBTS.unseen_call)
        uses = [use for use in self.uses_of(member) if use.user != member]
        callers = _sorted(use.user for use in uses if self._may_call(use, owner))
        is_named_by_code = any(use.manner is Manner.CODE for use in uses)
        is_unseen = not is_named_by_code or self._may_be_called_unseen(member, definition, owner)
        wholes = self._wholes(member) if is_unseen else ()
        namesakes = sum(self._index.scopes[path].count_named(member.name) for path in files)
        caller_doubt = DOUBTS.user + DOUBTS.per_log_namesakes * math.log(max(1, namesakes))
        if not self._is_type(owner) or self._index.may_be_foreign(owner):
            return Step(_sorted((*wholes, *callers)))
        return Step(wholes, callers, owner, user_doubt=DOUBTS.unseen_call, caller_doubt=caller_doubt)

    def _from_extension(self, member: Symbol, *, is_common: bool) -> Step:
        """Its callers need not name the type that holds it."""
        users = () if is_common else _sorted(use.user for use in self.uses_of(member))
        return Step(users, widens=not users)

    def _from_test_method(self, member: Symbol, definition: Definition, owner: Symbol) -> Step:
        """It is a test of each class that inherits it too."""
        callers = (use.user for use in self._index.users_of(member, definition, among=[member.path]) if use.certain)
        return Step(_sorted((*callers, *self._heirs_of(owner))))

    def _heirs_of(self, owner: Symbol) -> Iterator[Symbol]:
        for use in self.uses_of(owner):
            if owner in self._index.ancestors(use.user).types[1:]:
                yield use.user

    def _may_call(self, use: Use, owner: Symbol) -> bool:
        """A string among another class's data is just data."""
        user = self._index.definition(use.user)
        if use.manner is not Manner.STRING or user is None or user.kind is not Kind.FIELD:
            return True
        return use.user.parent in self._index.ancestors(owner).types

    def _may_be_called_unseen(self, member: Symbol, definition: Definition, owner: Symbol) -> bool:
        """By a test runner, by a base or a decorator from outside, or under a name that is put together.

        Whatever takes in a mixin may do any of these.
        """
        ancestry, holder = self._index.ancestors(owner), self._definition(owner)
        is_mixed_in = holder is not None and Role.MIXIN in holder.roles and Role.STATIC not in definition.roles
        goes_outside = is_mixed_in or ancestry.goes_outside or self._index.ancestors(member).goes_outside
        if (goes_outside or self.is_test_code(member)) and definition.visibility is not Visibility.PRIVATE:
            return True
        if not all(self._index.meaning_of(names, member.parent) for names in definition.decorators):
            return True
        prefixes = {member.name[: at + 1] for at, letter in enumerate(member.name) if letter == "_" and at}
        return any(prefixes & self._index.scopes[ancestor.path].by_string.keys() for ancestor in ancestry.types)


def _is_data(definition: Definition) -> bool:
    return definition.kind in (Kind.FIELD, Kind.VARIANT) and Role.STAND_IN not in definition.roles


def _sorted(symbols: Iterable[Symbol]) -> tuple[Symbol, ...]:
    return tuple(sorted(set(symbols)))
