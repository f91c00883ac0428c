"""One parsed file, arranged for looking things up."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, cached_property

from sizecheck_core._internal.code.model import NO_CODE, TYPES, Definition, Facts, Kind, Names, Reference, Symbol
from sizecheck_core._internal.index.sources import Sources


class Scope:
    def __init__(self, path: str, facts: Facts) -> None:
        self.path = path
        self.definitions = facts.definitions
        self.at_line = cache(self._at_line)

    @cached_property
    def _local_names(self) -> dict[str, str]:
        local_names = {}
        for definition in self.definitions.values():
            local_names.update(dict.fromkeys(definition.exported_as, definition.name))
        return local_names

    def local_name(self, exported: str) -> str:
        """What the file itself calls the thing that it exports under a name."""
        return self._local_names.get(exported, exported)

    @cached_property
    def _references(self) -> dict[str, list[tuple[Symbol, Reference]]]:
        by_word = defaultdict(list)
        for names, definition in self.definitions.items():
            user = Symbol(self.path, names)
            for reference in definition.references:
                for name in reference.names:
                    by_word[name].append((user, reference))
        return by_word

    def references_with(self, name: str) -> list[tuple[Symbol, Reference]]:
        """Each reference that holds the name, with the definition that makes it."""
        return self._references.get(name, [])

    @cached_property
    def by_string(self) -> dict[str, list[Symbol]]:
        """The definitions that hold each string."""
        holders = defaultdict(list)
        for names, definition in self.definitions.items():
            for text in definition.strings:
                holders[text].append(Symbol(self.path, names))
        return dict(holders)

    def taking(self, names: Iterable[str]) -> list[Definition]:
        """The functions that have a parameter with one of these names."""
        return [function for name in names for function in self._by_parameter.get(name, ())]

    @cached_property
    def _by_parameter(self) -> dict[str, list[Definition]]:
        functions = defaultdict(list)
        for definition in self.definitions.values():
            for signature in definition.signatures:
                for parameter in signature.parameters:
                    functions[parameter.name].append(definition)
        return functions

    def count_named(self, name: str) -> int:
        return self._counts[name]

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(definition.name for definition in self._with_code)

    def holder_of_local(self, names: Names) -> Names | None:
        """The outermost function or value around a definition, outside which it cannot be named."""
        for depth in range(1, len(names)):
            around = self.definitions.get(names[:depth])
            if around and around.kind not in (*TYPES, Kind.NAMESPACE, Kind.IMPORT):
                return names[:depth]
        return None

    def _at_line(self, line: int) -> Symbol:
        """The innermost definition there, or else the file."""
        around = [definition for definition in self._with_code if definition.holds_line(line)]
        around.sort(key=lambda definition: definition.kind is Kind.EXTENSION)  # its members are as deep as it is
        return Symbol(self.path, max((definition.names for definition in around), key=len, default=()))

    @cached_property
    def _with_code(self) -> list[Definition]:
        without = (Kind.IMPORT, Kind.ATTRIBUTE)
        return [definition for definition in self.definitions.values() if definition.kind not in without]


class Scopes:
    """The parsed files of one tree. A file that is no source has no definitions."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._scopes: dict[str, Scope] = {}

    def load(self, paths: Iterable[str]) -> None:
        """Parse these files in one batch."""
        self._sources.tree.load_facts(path for path in paths if path in self._sources)

    def __getitem__(self, path: str) -> Scope:
        if path not in self._scopes:
            self._scopes[path] = Scope(path, self._sources.tree.facts(path) if path in self._sources else NO_CODE)
        return self._scopes[path]

    def definition(self, symbol: Symbol) -> Definition | None:
        return self[symbol.path].definitions.get(symbol.names)
