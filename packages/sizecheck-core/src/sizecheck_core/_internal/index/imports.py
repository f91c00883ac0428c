"""Which files import which. Words and outlines answer this, so nothing is parsed for it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sizecheck_core._internal.code.model import EVERYTHING, Binding, Link, Namespace
from sizecheck_core._internal.index.sources import Sources

Remember = Callable[[object, Callable[[], Any]], Any]  # given a question about links, and how to answer it

NO_DEPENDENCY = (Binding.DECLARES,)
# Everything in a package runs the package's own file, which is news only when that file itself has changed.
NO_NEWS = (Binding.DECLARES, Binding.PARENT)


class Edge(NamedTuple):
    importer: str
    link: Link


def work_out(_question: object, answer: Callable[[], Any]) -> Any:
    return answer()


class ImportGraph:
    """A file's imports are read only once its words show that they may matter."""

    def __init__(self, sources: Sources, remember: Remember = work_out) -> None:
        self._sources = sources
        self._tree = sources.tree
        self._remember = remember
        self._links: dict[str, list[Link]] = {}
        self._incoming: defaultdict[str | Namespace, list[Edge]] = defaultdict(list)
        self._implied: defaultdict[Namespace, dict[str, Link]] = defaultdict(dict)
        self._possible: dict[str, list[str]] = {}  # importers of each file, as far as they are not yet linked

    def links(self, path: str) -> list[Link]:
        if path not in self._links:
            self.link([path])
        return self._links.get(path, [])

    def link(self, paths: Iterable[str]) -> None:
        """Resolve these files' imports, in one batch."""
        new = sorted(path for path in set(paths) if path not in self._links and path in self._sources)
        for path, links in self._resolve(new):
            self._links[path] = links
            for link in links:
                if isinstance(link.target, Namespace) and link.binding is Binding.IMPLIED:
                    self._implied[link.target].setdefault(path, link)
                else:
                    self._incoming[link.target].append(Edge(path, link))

    def _resolve(self, paths: Sequence[str]) -> Iterator[tuple[str, list[Link]]]:
        self._tree.load_outlines(paths)
        for path in paths:
            yield path, self._sources.language(path).links(path)

    def search(self, targets: Iterable[str], names: Collection[str] | None = None) -> None:
        """Link, in one batch, every file that could lead to these; or every one that could take one of `names`."""
        if len(self._links) == len(self._sources.paths):
            return
        importers: set[str] = set()
        for target in targets:
            unlinked = self._unlinked_importers(target)
            if names is not None:
                unlinked = [path for path in unlinked if self._sources.language(path).may_take(path, target, names)]
            importers.update(unlinked)
        if importers:
            self.link(importers)

    def _unlinked_importers(self, target: str) -> list[str]:
        if target not in self._possible and target in self._tree.files:
            possible = self._possible[target] = []
            for language in self._sources.languages:
                paths = set(language.possible_importers(target)).difference(self._links)
                sources = (path for path in paths if path in self._sources)
                possible += [path for path in sources if self._sources.language(path) is language]
        self._possible[target] = [path for path in self._possible.get(target, ()) if path not in self._links]
        return self._possible[target]

    def edges_to(self, target: str, names: Collection[str] | None = None) -> list[Edge]:
        """The links that reach a file. Given `names`, those that could not bring one of them may be left out."""
        self.search([target], names)
        edges = list(self._incoming.get(target, ()))
        if target in self._sources:
            edges += self._edges_to_namespace(target, names)
        return sorted((edge for edge in edges if edge.importer != target), key=_place)

    def _edges_to_namespace(self, target: str, names: Collection[str] | None) -> Iterator[Edge]:
        language = self._sources.language(target)
        for namespace in language.namespaces_of(target):
            implied = self._implied[namespace]
            spellers: set[str] = set()
            for name in language.names_offered(target) if names is None else names:
                spellers.update(self._tree.words.among(implied.keys(), name))
            for edge in (*self._incoming.get(namespace, ()), *(Edge(path, implied[path]) for path in spellers)):
                if language.sees(edge.importer, target):
                    yield edge

    def importers_of(self, target: str, ignoring: Collection[Binding] = NO_DEPENDENCY) -> list[str]:
        """The files that may depend on `target`. With no import of it, a word in a comment is enough."""
        importers = []
        for importer, link in self.edges_to(target):
            if link.binding in ignoring:
                continue
            if link.binding is not Binding.IMPLIED or self._names_taken(importer, link, target):
                importers.append(importer)
        return list(dict.fromkeys(importers))

    def dependents_of(
        self, targets: Sequence[str], ignoring: Collection[Binding] = NO_DEPENDENCY
    ) -> dict[str, dict[str, int]]:
        """For each target, the files that do depend on it, each with the line where it first does."""

        def answer() -> dict[str, dict[str, int]]:
            self.search(targets)
            edges = {target: self.edges_to(target) for target in targets}
            for its_edges in edges.values():
                self._tree.texts(importer for importer, link in its_edges if link.binding is Binding.IMPLIED)
            return {target: self._lines(target, edges[target], ignoring) for target in targets}

        return dict(self._remember((type(self).__name__, targets, ignoring), answer)) if targets else {}

    def _lines(self, target: str, edges: Sequence[Edge], ignoring: Collection[Binding]) -> dict[str, int]:
        lines: dict[str, int] = {}
        for importer, link in edges:
            line: int | None = link.line
            if link.binding is Binding.IMPLIED:
                names = self._names_taken(importer, link, target)
                line = self._sources.language(importer).first_mention(importer, names) if names else None
            if line and link.binding not in ignoring:
                lines[importer] = min(line, lines.get(importer, line))
        return lines

    def _names_taken(self, importer: str, link: Link, target: str) -> list[str]:
        """The target's names that a file spells, and neither defines nor imports from elsewhere."""
        if link.alias != EVERYTHING:
            return list(link.names[:1])
        language = self._sources.language(importer)
        offered = self._sources.language(target).names_offered(target)
        spelt = [
            name for name in offered if self._tree.words.has(importer, name) and not language.hides(importer, name)
        ]
        bound = {imported.alias for imported in self._tree.outline(importer).imports} if spelt else set()
        return [name for name in spelt if name not in bound]

    def imported_by(self, path: str) -> Iterator[str]:
        """The files that all of its links lead to."""
        for link in self.links(path):
            yield from self.files_of(link, path)

    def files_of(self, link: Link, importer: str) -> Sequence[str]:
        """The files that a link leads to."""
        if isinstance(link.target, Namespace):
            return self._sources.language(importer).files_in(link.target, importer)
        return [link.target] if link.target else []


def _place(edge: Edge) -> tuple[str, int]:
    return edge.importer, edge.link.line
