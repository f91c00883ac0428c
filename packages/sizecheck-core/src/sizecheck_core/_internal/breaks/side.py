"""One side's index, with the further questions that a proof of breakage needs."""

from collections.abc import Iterator

from sizecheck_core._internal.basics.paths import extension
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.breaks.kinds import CLASSES, is_constructor, is_used_as_member
from sizecheck_core._internal.code.guards import Guards, Setting
from sizecheck_core._internal.code.model import MEMBERS, Definition, Kind, Reference, Symbol
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.index.digesting import normalised
from sizecheck_core._internal.index.index import Index, Use
from sizecheck_core._internal.languages.rules import Rules

_COMMON_WORD = 60  # files; past this, only those that also spell a member's type are parsed


class Side:
    def __init__(self, index: Index, touched: frozenset[str]) -> None:
        self.touched = touched  # the changed files
        self.index = index
        self.tree = index.tree
        self._guards: dict[str, Guards] = {}

    def rules(self, path: str) -> Rules:
        return self.index.sources.language(path).rules

    def parse(self, path: str) -> Parsed:
        syntax = self.index.sources.language(path).syntax(extension(path))
        return Parsed(normalised(self.tree.text(path).encode()), syntax)

    def guards(self, path: str) -> Guards:
        if path not in self._guards:
            self._guards[path] = Guards(self.parse(path))
        return self._guards[path]

    def was_read_whole(self, path: str) -> bool:
        if path not in self.index.sources:
            return False
        facts = self.tree.facts(path)
        return facts.was_read and not facts.unparsed

    def is_plain_use(self, path: str, line: int, name: str) -> bool:
        """Whether a name stands in code that was understood, and that does not expect it to fail."""
        return self.was_read_whole(path) and not self.guards(path).is_guarded(line, name)

    def stands_in(self, setting: Setting, use: Use) -> bool:
        return self.guards(use.user.path).is_in(setting, use.line, use.used.name)

    def may_start_elsewhere(self, path: str, reference: Reference) -> bool:
        """Whether its first name may be another import, a local variable that the reader misses, or a dependency."""
        first = reference.names[0]
        if reference.receiver is not None:
            return False
        if not first[0].isupper() and self.guards(path).is_in(Setting.REBOUND, reference.line, first):
            return True
        imports = {(one.spec, one.name) for one in self.tree.outline(path).imports if one.alias == first}
        return len(imports) > 1 or self.guards(path).may_bind(first) or self.rules(path).may_be_foreign(first, path)

    def must_exist(self, path: str, reference: Reference) -> bool:
        """Whether it is an error if a member that it names is not there."""
        is_checked = reference.call or self.rules(path).checks_calls(path)
        return bool(is_checked) and not self.may_start_elsewhere(path, reference)

    def definition(self, symbol: Symbol) -> Definition:
        """Of a symbol that the index gave."""
        definition = self.index.definition(symbol)
        assert definition
        return definition

    def users_of(
        self, symbol: Symbol, *, leaving_out: frozenset[str] = frozenset(), as_it_was: Definition | None = None
    ) -> list[Use]:
        """Give what it was to find those that can no longer see it."""
        files = set(self.index.files_naming(symbol, as_it_was)) - leaving_out
        definition = self.definition(symbol)
        if len(files) > _COMMON_WORD and definition.kind in MEMBERS and not definition.receivers:
            files &= self.tree.words.files_with(self.index.owner_of(symbol).name)
        return self.index.users_of(symbol, as_it_was, among=files)

    def definitions_named(self, name: str, like: str) -> list[Symbol] | None:
        """Any in the language of the file `like`. None if the word is too common to look."""
        sources = self.index.sources
        family = sources.language(like).family
        files = [path for path in self.tree.words.files_with(name) if sources.language(path).family == family]
        if len(files) > _COMMON_WORD:
            return None
        self.index.scopes.load(files)
        symbols = []
        for path in sorted(files):
            symbols += [Symbol(path, names) for names in self.index.scopes[path].definitions if names[-1:] == (name,)]
        return symbols

    def members_named(self, name: str, like: str) -> list[Symbol] | None:
        """The same, of those that are used after a dot."""
        symbols = self.definitions_named(name, like)
        return symbols and [symbol for symbol in symbols if is_used_as_member(self.definition(symbol))]

    def constructors_of(self, owner: Symbol) -> list[Symbol]:
        name = self.rules(owner.path).constructor_name
        if name:
            return list(filter(self.index.definition, self.index.overloads_of(owner.child(name))))
        return [owner.child(member.name) for member in self.members_of(owner) if is_constructor(member)]

    def an_heir_may_have(self, owner: Symbol, name: str) -> bool:
        own = self.index.member(owner, name)
        for heir in self.heirs_of(owner):
            if self.index.member(heir, name) != own or (not own and self.index.ancestors(heir).goes_outside):
                return True
        return False

    def heirs_of(self, base: Symbol) -> list[Symbol]:
        """However indirect. A block that implements it stands for its type."""
        return list(walk([base], self._direct_heirs))[1:]

    def _direct_heirs(self, base: Symbol) -> Iterator[Symbol]:
        if self.definition(base).kind not in CLASSES:
            return
        for user in dict.fromkeys(use.user for use in self.users_of(base)):
            definition = self.index.definition(user)
            bases = definition.bases if definition and definition.kind in (*CLASSES, Kind.EXTENSION) else ()
            if any(base in self.index.meaning_of(names, user.parent) for names in bases):
                yield user

    def members_of(self, owner: Symbol) -> list[Definition]:
        """Those that are written inside it, in their order."""
        definitions = self.index.scopes[owner.path].definitions.values()
        return [one for one in definitions if one.names[:-1] == owner.names and one.kind in MEMBERS]

    def answers_to(self, holder: Symbol, alias: str) -> bool:
        """Whether a file, a type or a value has something that other languages call by this name."""
        for owner in self.holders_behind(holder):
            definitions = self.index.scopes[owner.path].definitions.values()
            if any(alias in one.aliases and one.names[:-1] == owner.names for one in definitions):
                return True
        return False

    def holders_behind(self, value: Symbol) -> list[Symbol]:
        """Its types and their ancestors. A file stands for itself."""
        if not value.names:
            return [value]
        return [ancestor for its_type in self.types_of(value) for ancestor in self.index.ancestors(its_type).types]

    def names_of_bases(self, heir: Symbol) -> set[str]:
        """At any height, those from outside the repository too."""
        types = self.index.ancestors(heir).types
        written = {names[-1] for its_type in types for names in self.definition(its_type).bases}
        return written.union(self.definition(heir).derives)

    def implements(self, owner: Symbol, interface: str, path: str) -> bool:
        """Whether a type derives the interface, or the file has a block that implements it for the type."""
        blocks = (one for one in self.index.scopes[path].definitions.values() if one.kind is Kind.EXTENSION)
        written = [names[-1] for block in blocks if block.names[-2] == owner.name for names in block.bases]
        return interface in (*self.definition(owner).derives, *written)

    def has_unknown_bases(self, heir: Symbol) -> bool:
        """Whether it may inherit, from outside the repository, members that not every type has."""
        bare = self.rules(heir.path).bare_interfaces
        return any(names[-1] not in bare for names in self.index.ancestors(heir).outside)

    def types_of(self, value: Symbol) -> list[Symbol]:
        """Through aliases, variables and results. There are none if it is unknown, or from outside."""

        def written_type(symbol: Symbol) -> list[Symbol]:
            return [] if self.is_class(symbol) else self.index.meaning_of(self.definition(symbol).type, symbol)

        return list(filter(self.is_class, walk([value], written_type)))

    def is_class(self, symbol: Symbol) -> bool:
        definition = self.index.definition(symbol)
        return definition is not None and definition.kind in CLASSES

    def is_all_written(self, owner: Symbol) -> bool:
        """Whether a type has no members but its bases', and those that its source shows."""
        definition = self.definition(owner)
        if not self.was_read_whole(owner.path) or self.guards(owner.path).has_unwritten_members(definition):
            return False
        if definition.decorators and self.rules(owner.path).is_dynamic:
            return False
        for path in self.index.sources.language(owner.path).files_extending(owner.path):
            if self.tree.words.has(path, owner.name) and not self._extends_plainly(path, owner.name):
                return False
        return True

    def _extends_plainly(self, path: str, name: str) -> bool:
        if not self.was_read_whole(path):
            return False
        definitions = self.index.scopes[path].definitions.values()
        blocks = [one for one in definitions if one.kind is Kind.EXTENSION and one.names[-2] == name]
        if any(self.has_unknown_bases(Symbol(path, block.names)) for block in blocks):
            return False
        return not any(self.guards(path).has_unwritten_members(block) for block in blocks)
