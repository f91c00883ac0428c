"""The links between one tree's files. A file is read only once its text shows that it may matter."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from sizecheck_core._internal import languages
from sizecheck_core._internal.basics.paths import file_name, folder_of
from sizecheck_core._internal.graph.scope import Scope
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.languages.facts import EVERY_NAME, Facts, Link, package_key
from sizecheck_core._internal.languages.language import Language
from sizecheck_core._internal.languages.tree import Tree

Edge = tuple[str, Link]  # the importer, and its link


Remember = Callable[[object, Callable[[], Any]], Any]  # given a question about links, and how to answer it


def _work_out(_: object, answer: Callable[[], Any]) -> Any:
    return answer()


class Graph:
    """`unindexed` files are not in the word index as this tree has them, so they are always candidates."""

    def __init__(
        self, tree: Tree, sources: Collection[str], unindexed: Collection[str] = (), remember: Remember = _work_out
    ) -> None:
        self.remember = remember
        self.tree, self.sources, self._unindexed = tree, sources, unindexed
        self._languages: dict[str, Language] = {}
        self._links: dict[str, list[Link]] = {}
        self._incoming: defaultdict[str, list[Edge]] = defaultdict(list)
        self._searched: set[str] = set()
        self._scopes: dict[str, Scope] = {}
        self._by_word: defaultdict[str, dict[str, list[Edge]]] = defaultdict(dict)
        self._packages: dict[str, dict[str, list[str]]] = {}
        self._indexed: Counter[str] = Counter()

    @cached_property
    def languages(self) -> list[Language]:
        """Those that the tree has files in."""
        return [self._language(name) for name in sorted({language_of(path) for path in self.sources})]

    def language(self, path: str) -> Language:
        return self._language(language_of(path))

    def _language(self, name: str) -> Language:
        if name not in self._languages:
            self._languages[name] = languages.load(name)(self.tree)
        return self._languages[name]

    def languages_for(self, path: str) -> list[Language]:
        """A source file's language, or those that take the file for part of their build."""
        return [self.language(path)] if language_of(path) else self.builders(path)

    def builders(self, path: str) -> list[Language]:
        endings = (file_name(path), "/".join(path.split("/")[-2:]))
        return [language for language in self.languages if any(map(language.build_files.fullmatch, endings))]

    def sets_up_tests(self, path: str) -> bool:
        """Whether it is code that a test runner loads by itself, such as `vitest.config.ts`."""
        if path not in self.sources:
            return False
        language, name = self.language(path), file_name(path)
        return name not in language.manifests and bool(language.build_files.fullmatch(name))

    def tests_built_by(self, path: str, *, nested_too: bool = False) -> list[str]:
        """The tests of a build file's own module. A workspace's top with none of its own has those of its members."""
        found = []
        for language in self.builders(path):
            module = language.module_of(path)
            below = [
                test for test in self.tree.below(module) if test in self.tests and language_of(test) == language.name
            ]
            found += below if nested_too else [test for test in below if language.module_of(test) == module] or below
        return found

    def a_test_of(self, language: Language, module: str) -> str | None:
        own = (path for path in self.tree.below(module) if path in self.tests and language_of(path) == language.name)
        return next((path for path in own if language.module_of(path) == module), None)

    @cached_property
    def tests(self) -> frozenset[str]:
        return frozenset(path for path in self.sources if self.language(path).is_test(path))

    def scope(self, path: str) -> Scope:
        if path not in self._scopes:
            self._scopes[path] = Scope(self.tree.facts(path) if path in self.sources else Facts())
        return self._scopes[path]

    def links(self, path: str) -> list[Link]:
        if path not in self._links:
            self.link([path])
        return self._links.get(path, [])

    def link(self, paths: Iterable[str]) -> None:
        new = sorted(path for path in set(paths) if path not in self._links and path in self.sources)
        self.tree.load_imports(new)
        for path in new:
            self._links[path] = self.language(path).links(path)
            for link in self._links[path]:
                self._incoming[link.target].append((path, link))

    def search(self, targets: Iterable[str]) -> None:
        """Link, in one batch, every file that could lead to these."""
        new = [target for target in targets if target not in self._searched]
        self._searched.update(new)
        if not new:
            return
        candidates = set(self._unindexed)
        for language in self.languages:
            found: set[str] = set()
            for target in new:
                if len(self._links) < len(self.sources):
                    found.update(language.candidates(target))
            candidates.update(path for path in found.difference(self._links) if language_of(path) == language.name)
        self.link(candidates)

    def mentions(self, path: str, word: str) -> bool:
        """False only if the file cannot hold the word."""
        return path in self._unindexed or "$" in word or self.tree.words.has(path, word)

    def files_mentioning(self, words: str) -> set[str]:
        found = self.tree.words.files_with(words)
        return {path for path in (*found, *self._unindexed) if path in self.sources} if self._unindexed else found

    def edges_to(self, target: str, word: str | None = None) -> list[Edge]:
        """The links that reach a file. From its own package, only users of `word`, or of any of its names."""
        self.search([target])
        edges = [edge for edge in self._incoming.get(target, ()) if edge[0] != target]
        if name := language_of(target):
            key, sees = package_key(folder_of(target), name), self._language(name).sees
            edges += [
                edge for edge in self._package_edges(key, target, word) if edge[0] != target and sees(edge[0], target)
            ]
        return sorted(edges)

    def _package_edges(self, key: str, target: str, only: str | None) -> Iterator[Edge]:
        """Through an index by word, since trying each pair of files in a package is quadratic."""
        if key not in self._incoming:
            return
        edges, by_word = self._incoming[key], self._by_word[key]
        for source, link in edges[self._indexed[key] :]:
            for word in self.scope(source).words if link.binding == "if used" else [EVERY_NAME]:
                by_word.setdefault(word, []).append((source, link))
        self._indexed[key] = len(edges)
        names = [only] if only else [definition.short_name for definition in self.scope(target).own_definitions]
        yield from {edge for word in (EVERY_NAME, *names) for edge in by_word.get(word, ())}

    def dependents(self, target: str, *, through_parents: bool = True) -> dict[str, int]:
        """The files that depend on `target`, each with the line where it does."""
        lines: dict[str, int] = {}
        for source, link in self.edges_to(target):
            if link.binding == "parent" and not through_parents:
                continue
            line = self._line_of_use(source, link, target) if link.binding == "if used" else link.line
            if line:
                lines[source] = min(line, lines.get(source, line))
        return lines

    def dependents_of(self, targets: Sequence[str], *, through_parents: bool = True) -> dict[str, dict[str, int]]:
        def answer() -> dict[str, dict[str, int]]:
            self.search(targets)
            return {target: self.dependents(target, through_parents=through_parents) for target in targets}

        return dict(self.remember(("dependents", targets, through_parents), answer)) if targets else {}

    def _line_of_use(self, source: str, link: Link, target: str) -> int | None:
        scope = self.scope(source)
        if link.name != EVERY_NAME:
            return link.line if link.reexported or scope.users(link.alias) else None
        lines: list[int] = []
        for definition in self.scope(target).own_definitions:
            if "apart" in definition.traits:
                lines += scope.member_users(definition.short_name).values()
            elif definition.kind != "member" and not self.is_shadowed(source, definition.name):
                lines += scope.users(definition.name).values()
        return min(lines, default=None)

    def is_shadowed(self, path: str, name: str) -> bool:
        """Whether the file's own definition or import hides a name that its package would supply."""
        return name in self.scope(path).definitions

    def files_of(self, link: Link, source: str, dotted: str | None = None) -> list[str]:
        """The files that a link leads to. Of a package's, only those that define the start of `dotted`, if given."""
        folder, is_package, language = link.target.partition("\0")
        if not is_package:
            return [link.target] if link.target else []
        if link.target not in self._packages:
            files = [path for path in self.tree.folders.get(folder, ()) if language_of(path) == language]
            self.tree.load_facts(files)
            index = self._packages[link.target] = {EVERY_NAME: files}
            for path in files:
                for definition in self.scope(path).own_definitions:
                    index.setdefault(definition.name, []).append(path)
        files = self._packages[link.target].get(dotted.partition(".")[0] if dotted else EVERY_NAME, [])
        return [path for path in files if self._language(language).sees(source, path)]
