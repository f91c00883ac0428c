"""The tests that get a fixture without a reference to it that we can follow."""

from collections.abc import Iterator

from sizecheck_core._internal.code.model import EVERYTHING, Definition, Role, Symbol
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.languages.idioms import FIXTURES_BUILT_ON


def asking_for(index: Index, fixture: Symbol, definition: Definition) -> Iterator[Symbol]:
    """By a string, by a parameter of a test with an unusual name, or through a plug-in's fixture."""
    names = {fixture.name, *definition.exported_as}
    for name in names:
        yield from (holder for holder in index.scopes[fixture.path].by_string.get(name, ()) if holder != fixture)
    for path in index.sources.tests.intersection(index.files_naming(fixture, definition)):
        for test in index.scopes[path].taking(names):
            if Role.TEST not in test.roles and index.sources.build(path).is_case(path, test):
                yield Symbol(path, test.names)
    for name in FIXTURES_BUILT_ON.get(fixture.name, ()):
        yield from _taking_from_outside(index, name, fixture.path)


def _taking_from_outside(index: Index, name: str, home: str) -> Iterator[Symbol]:
    if (name,) in index.scopes[home].definitions:
        return
    for path in index.tree.words.files_with(name).intersection([home, *index.imports.importers_of(home)]):
        if not index.meaning_of((name,), Symbol(path)):
            yield from (Symbol(path, function.names) for function in index.scopes[path].taking([name]))


def overrides_another(index: Index, fixture: Symbol) -> bool:
    """If so, the fixtures that ask for that one are given this one."""
    outer = (link.target for link in index.imports.links(fixture.path) if link.alias == EVERYTHING)
    return any(isinstance(path, str) and index.definition(Symbol(path, fixture.names)) for path in outer)
