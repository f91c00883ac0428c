"""The files in which a definition that is no member may be named, found without parsing them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import folder_name, stem
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import DEFAULT, EVERYTHING, Binding, Definition, Kind, Link, Symbol
from sizecheck_core._internal.index.imports import Edge, ImportGraph
from sizecheck_core._internal.index.sources import Sources
from sizecheck_core._internal.languages.catalog import FOLDER_STEMS

_MANY_IMPORTERS = 30  # past this, one that never spells the name is not parsed to see if it passes the module around
_MOST_MODULES_AROUND = 8  # as in `a.b.name`. Modules that each import the last would otherwise be followed to the end
_MOST_SEARCHED = 200  # files whose text is read to look for one spelling


class _Offer(NamedTuple):
    """A file's top-level name that leads to the definition."""

    path: str
    name: str
    word: str  # what a user has to spell: the same, unless `name` is a module or a type that holds the definition


class Exposure:
    def __init__(self, symbol: Symbol, outermost: Definition | None, sources: Sources, imports: ImportGraph) -> None:
        self._symbol, self._sources, self._imports = symbol, sources, imports
        self.spellings: defaultdict[str, set[str]] = defaultdict(set)  # the names to look for, by file
        self.named_imports: list[Edge] = []
        self.opaque_imports: list[Edge] = []
        self.star_imports: list[tuple[str, str]] = []  # each importer, with the name that it gains
        self.modules: set[Symbol] = set()  # to hold one of these is to hold the definition
        self._modules_around: dict[_Offer, int] = {}

        self.spellings[symbol.path].add(symbol.name.rpartition(".")[2])
        if outermost and not self._can_leave_its_file(outermost):
            return
        public_names = dict.fromkeys((symbol.names[0], *(outermost.exported_as if outermost else ())))
        offers = [_Offer(symbol.path, name, symbol.name if symbol.names[1:] else name) for name in public_names]
        walk(offers, self._follow, prepare=self._search)
        if sources.language(symbol.path).namespace_of(symbol.path) is None:
            # A package's modules can be reached through it, with no import of their own.
            for path in files_spelling(sources, module_name(symbol.path), symbol.name, separators="."):
                self.spellings[path].add(symbol.name)

    def _can_leave_its_file(self, outermost: Definition) -> bool:
        path = self._symbol.path
        if outermost.kind is Kind.IMPORT and not outermost.exported_as:
            return any(link.passes_on and link.alias == outermost.name for link in self._imports.links(path))
        return outermost.kind is not Kind.TEST and self._sources.language(path).can_be_imported(outermost)

    def _search(self, offers: Sequence[_Offer]) -> None:
        self._imports.search([offer.path for offer in offers], {offer.name for offer in offers})

    def _may_bring(self, edge: Edge, offer: _Offer) -> bool:
        importer, link = edge
        if not link.names:
            return bool(link.alias) or link.binding is Binding.OPAQUE
        # A module with no default export is imported whole under that name.
        is_whole = link.names[0] == DEFAULT and self._sources.tree.words.has(importer, offer.name)
        return link.names[0] == offer.name or is_whole

    def _follow(self, offer: _Offer) -> Iterator[_Offer]:
        edges = [edge for edge in self._imports.edges_to(offer.path, [offer.name]) if self._may_bring(edge, offer)]
        is_direct = offer.name == offer.word
        if is_direct:
            self.modules.add(Symbol(offer.path))
        for edge in edges:
            importer, link = edge
            if link.binding is Binding.OPAQUE:
                self.opaque_imports.append(edge)
                continue
            onward = self._take(edge, offer)
            is_whole = link.alias != EVERYTHING and not link.names and isinstance(link.target, str)
            if is_direct and is_whole and (len(edges) <= _MANY_IMPORTERS or offer.word == DEFAULT):
                self.spellings[importer].add(link.alias.rpartition(".")[2])
            modules_around = self._modules_around.get(offer, 0) + is_whole
            if modules_around > _MOST_MODULES_AROUND:
                continue
            for passed_on in self._passed_on(link, offer, onward):
                self._modules_around.setdefault(passed_on, modules_around)
                yield passed_on

    def _passed_on(self, link: Link, offer: _Offer, onward: _Offer) -> Iterator[_Offer]:
        if link.passes_on and not (link.alias == EVERYTHING and offer.name == DEFAULT):
            yield onward
        for local, public in self._sources.tree.outline(onward.path).exports:
            if local == link.alias:
                yield _Offer(onward.path, public, public if onward.name == onward.word else onward.word)

    def _take(self, edge: Edge, offer: _Offer) -> _Offer:
        """Note how the importer may spell it, and return what it offers in turn."""
        importer, link = edge
        if link.alias != EVERYTHING and link.names[-1:] == (offer.word,):
            self.named_imports.append(edge)
            self.spellings[importer].add(link.alias.rpartition(".")[2])
            return _Offer(importer, link.alias, link.alias)
        if link.alias != EVERYTHING and link.names[1:] and link.names[0] == offer.word:  # one of its members
            self.spellings[importer].add(link.alias)
        if self._sources.tree.words.has(importer, offer.word):
            self.spellings[importer].add(offer.word)
            if link.alias == EVERYTHING and link.binding is not Binding.IMPLIED:
                self.star_imports.append((importer, offer.word))
        if link.alias == EVERYTHING and link.names == (offer.word,):  # all of its members
            self.opaque_imports.append(edge)
        return _Offer(importer, offer.name if link.alias == EVERYTHING else link.alias, offer.word)


def module_name(path: str) -> str:
    """The last part of the name that a file is imported by."""
    return (folder_name(path) or stem(path)) if stem(path) in FOLDER_STEMS else stem(path)


def files_spelling(sources: Sources, module: str, name: str, separators: str) -> list[str]:
    """The files whose text holds `module.name`, or the same with another of the separators."""
    files = sources.tree.words.files_with(f"{module} {name}")
    if not module or len(files) > _MOST_SEARCHED:
        return []
    spellings = [module + separator + name for separator in separators] if name else [module]
    texts = sources.tree.texts(sorted(files))
    return [path for path, text in texts.items() if any(spelling in text for spelling in spellings)]
