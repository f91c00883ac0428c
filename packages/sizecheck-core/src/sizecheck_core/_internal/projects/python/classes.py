"""What a class inherits, as far as the repository shows."""

import re
from typing import NamedTuple

from attrs import Factory, define

from sizecheck_core._internal.basics.paths import as_folder
from sizecheck_core._internal.code.model import Definition, Import, Kind, Names, Symbol
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.python.modules import Modules

_MOST_IMPORTS = 8  # that are followed for one name, since imports can form a ring
_MOST_ANCESTORS = 100  # in a line
# Facts leave these out of a class's bases, but they bring a constructor.
_BUILT_IN_BASE = re.compile(r"dict|int|list|set|str|tuple|NamedTuple|TypedDict|Protocol|Exception|\w+Error")


class Member(NamedTuple):
    path: str
    definition: Definition


@define
class Lineage:
    members: dict[str, Member] = Factory(dict)  # its own, and those that it inherits
    is_test_case: bool = False  # an heir of unittest's
    is_known: bool = True  # all of its ancestors are classes in the repository


class Classes:
    def __init__(self, tree: Tree, modules: Modules) -> None:
        self._tree = tree
        self._modules = modules
        self._lineages: dict[Symbol, Lineage] = {}

    def lineage(self, symbol: Symbol, depth: int = 0) -> Lineage:
        if symbol in self._lineages:
            return self._lineages[symbol]
        lineage = self._lineages[symbol] = Lineage()
        definitions = self._tree.facts(symbol.path).definitions
        for names, definition in definitions.items():
            if names[:-1] == symbol.names and definition.kind is not Kind.ATTRIBUTE:
                lineage.members[definition.name] = Member(symbol.path, definition)
        own = definitions[symbol.names]
        used = (reference.names for reference in own.references if reference.line == own.line)
        lineage.is_known = not any(_BUILT_IN_BASE.fullmatch(names[-1]) for names in used if names)
        for written in own.bases:
            self._inherit(lineage, self.origin_of(written, symbol.path), symbol, depth)
        return lineage

    def _inherit(self, lineage: Lineage, base: Symbol, heir: Symbol, depth: int) -> None:
        if base != heir and depth < _MOST_ANCESTORS and self.is_class(base):
            inherited = self.lineage(base, depth + 1)
            lineage.members = inherited.members | lineage.members
            lineage.is_test_case |= inherited.is_test_case
            lineage.is_known &= inherited.is_known
        else:
            lineage.is_test_case |= not base.path and base.name.endswith("TestCase")
            lineage.is_known = False

    def is_class(self, symbol: Symbol) -> bool:
        definition = self._tree.facts(symbol.path).definitions.get(symbol.names) if symbol.path else None
        return definition is not None and definition.kind is Kind.TYPE

    def origin_of(self, names: Names, path: str) -> Symbol:
        """Where a dotted name in a file is defined. What is from outside has no path, and its full name."""
        symbol = Symbol(path, names)
        for _ in range(_MOST_IMPORTS):
            imported = self._import_of(symbol)
            if imported is None:
                break
            symbol = self._imported(imported, symbol)
        return symbol

    def _import_of(self, symbol: Symbol) -> Import | None:
        if not (symbol.path and symbol.names):
            return None
        facts = self._tree.facts(symbol.path)
        own = facts.definitions.get(symbol.names[:1])
        if own and own.kind is not Kind.IMPORT:
            return None
        return next((one for one in facts.outline.imports if one.alias.partition(".")[0] == symbol.names[0]), None)

    def _imported(self, imported: Import, symbol: Symbol) -> Symbol:
        spec = symbol.names[0] if imported.alias == imported.spec else imported.spec
        names = (imported.name, *symbol.names[1:]) if imported.name else symbol.names[1:]
        location = self._modules.locate(spec, symbol.path)
        if location is None:
            return Symbol("", (*spec.split("."), *names))
        while len(names) > 1 and self._modules.exists(as_folder(location) + names[0]):
            location, names = as_folder(location) + names[0], names[1:]
        return Symbol(self._modules.file_at(location) or "", names)
