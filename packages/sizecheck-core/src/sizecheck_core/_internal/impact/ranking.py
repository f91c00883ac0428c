"""The order of the selected tests: a weighted sum of signs that a test is about the change."""

import math
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sizecheck_core._internal.analysis import Subject
from sizecheck_core._internal.basics.paths import folder_of, stem
from sizecheck_core._internal.files import names
from sizecheck_core._internal.graph.graph import Graph
from sizecheck_core._internal.impact.cochange import History
from sizecheck_core._internal.impact.deltas import codebase_of, find_deltas
from sizecheck_core._internal.impact.reach import Hit

_MOST_WORDS = 40
_MOST_LINES = 200  # of each side of each of as many edits
_USUAL_VOCABULARY = 6000  # bytes of distinct words in a test file
_COMMON_WORD = 60  # files
_SMALL_MODULE = 12  # test files
_IDENTIFIER = re.compile(rb"[A-Za-z_]\w{4,}")


class Signs(NamedTuple):
    """Each runs from 0 to about 1."""

    nearness: float  # how sure its best chain is, beside the best of any test
    users: float  # how much of the file is reached
    uses_names: float  # it spells the changed definitions' names
    uses_words: float  # it spells rare words from the changed lines, for its size
    has_words_around: float  # the sample project that it belongs to does
    same_name: float  # it is named after a changed file, and is reached
    like_name: float  # its path shares rare words with the changed paths and names
    like_lines: float  # its path shares rare words with the changed lines
    same_folder: float
    together: float  # it was edited with the changed files
    activity: float  # it was edited lately


WEIGHTS = Signs(
    nearness=2,
    users=1,
    uses_names=1.5,
    uses_words=4,
    has_words_around=1,
    same_name=0.5,
    like_name=1,
    like_lines=1,
    same_folder=0.5,
    together=3,
    activity=1.5,
)


def likelihoods(
    subject: Subject, tests: Collection[str], hits: Mapping[str, Hit], history: History
) -> dict[str, float]:
    graph = codebase_of(subject).after
    deltas = [delta for delta in subject.shared(find_deltas).values() if not delta.is_inert]
    paths = [delta.file.path for delta in deltas]
    defined = [found.definition for delta in deltas for found in delta.differences if found.definition.kind != "import"]
    changed_names = [name for found in defined for name in found.name.split(".") if name and not name.startswith("__")]
    changed_words = _changed_words(subject, paths)

    matcher = _Matcher(graph)
    uses_names, uses_words = matcher.by_text(changed_names), matcher.by_text(changed_words)
    around = matcher.by_module(changed_words)
    like_name = matcher.by_path([*map(stem, paths), *map(folder_of, paths), *changed_names])
    like_lines = matcher.by_path(changed_words)
    topics, folders = set(map(names.topic, paths)) - {()}, set(map(folder_of, paths))
    best_chance = max((hit.chance for hit in hits.values()), default=0) or 1
    most_chances = max((hit.chances for hit in hits.values()), default=0) or 1

    def signs(test: str) -> Signs:
        hit = hits.get(test)
        users = math.sqrt(hit.chances / most_chances) if hit else 0
        return Signs(
            nearness=hit.chance / best_chance if hit else 0,
            users=users,
            uses_names=uses_names.get(test, 0),
            uses_words=uses_words.get(test, 0) / (0.5 + graph.tree.words.size(test) / _USUAL_VOCABULARY),
            has_words_around=around.get(test, 0),
            same_name=users if names.topic(test) in topics else 0,
            like_name=like_name.get(test, 0),
            like_lines=like_lines.get(test, 0),
            same_folder=folder_of(test).removesuffix("__tests__/").replace("src/test/", "src/main/") in folders,
            together=history.shares.get(test, 0),
            activity=history.activity.get(test, 0),
        )

    # Rounded, so that a last bit of difference between machines cannot reorder equals.
    return {test: round(math.fsum(map(operator.mul, WEIGHTS, signs(test))), 6) for test in tests}


def _changed_words(subject: Subject, paths: Iterable[str]) -> list[str]:
    patches = subject.source.patches()
    written = [path for path in paths if path in patches and not subject.roles[path].origin]
    edits = [edit for path in written for edit in patches[path].edits][:_MOST_LINES]
    lines = (line for edit in edits for line in (*edit.added[:_MOST_LINES], *edit.removed[:_MOST_LINES]))
    return [word.decode() for line in lines for word in _IDENTIFIER.findall(line[:500])]


class _Matcher:
    """Scores each test by the words that it shares with the change, each counting by how few tests have it."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._by_path_word: defaultdict[str, set[str]] = defaultdict(set)
        self._by_module: defaultdict[str, list[str]] = defaultdict(list)
        for test in graph.tests:
            self._by_module[graph.language(test).module_of(test)].append(test)
            for word in _path_words(test):
                self._by_path_word[word].add(test)

    def by_text(self, words: Sequence[str]) -> dict[str, float]:
        return self._shares(self._graph.files_mentioning(word) & self._graph.tests for word in _commonest(words))

    def by_path(self, texts: Sequence[str]) -> dict[str, float]:
        words = {word for text in set(texts) for word in _path_words(text)}
        return self._shares(self._by_path_word.get(word, ()) for word in sorted(words))

    def by_module(self, words: Sequence[str]) -> dict[str, float]:
        holders = []
        for files in map(self._graph.files_mentioning, _commonest(words)):
            modules = (
                {self._graph.language(file).module_of(file) for file in files} if len(files) < _COMMON_WORD else ()
            )
            groups = (self._by_module.get(module, ()) for module in modules)
            holders.append([test for tests in groups if len(tests) < _SMALL_MODULE for test in tests])
        return self._shares(holders)

    def _shares(self, holders: Iterable[Collection[str]]) -> dict[str, float]:
        total = len(self._graph.tests) + 1
        sums: defaultdict[str, float] = defaultdict(float)
        for tests in filter(None, holders):
            rarity = math.log(total / len(tests))
            for test in tests:
                sums[test] += rarity
        best = max(math.log(total), 1, *sums.values())
        return {test: value / best for test, value in sums.items()}


def _commonest(words: Sequence[str]) -> list[str]:
    return [word for word, _ in Counter(words).most_common(_MOST_WORDS)]


def _path_words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in names.words(text) if len(word) > 2}
