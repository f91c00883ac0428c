"""The order of the selected tests: a weighted sum of signs that a test is about the change."""

import math
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

from sizecheck_core._internal.basics.paths import folder_of, stem
from sizecheck_core._internal.change import Patch
from sizecheck_core._internal.code.model import Kind, Role
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.files import names
from sizecheck_core._internal.history import History
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.languages.catalog import VAGUE_WORDS
from sizecheck_core._internal.projects.catalog import SOURCE_FOLDER_OF_TESTS
from sizecheck_core._internal.selection import weights
from sizecheck_core._internal.selection.chains import Hit

_MOST_WORDS = 40
_MOST_LINES = 200  # of each side of each of as many edits
_LONGEST_LINE = 500
_USUAL_VOCABULARY = 6000  # bytes of distinct words in a test file
_COMMON_WORD = 60  # files
_SMALL_PROJECT = 12  # test files
_IDENTIFIER = re.compile(rb"[A-Za-z_]\w{4,}")


class Ranking:
    """`patches` are those of the files that people wrote."""

    def __init__(self, code: ChangedCode, patches: Iterable[Patch], hits: Mapping[str, Hit], history: History) -> None:
        self._words, self._hits, self._history = code.sides.words, hits, history
        paths = [delta.path for delta in code.live]
        changed_names, changed_words = _changed_names(code), _changed_words(patches)
        matcher = _Matcher(code.after)
        self._uses_names = matcher.by_text(changed_names)
        self._uses_words = matcher.by_text(changed_words)
        self._words_around = matcher.by_project(changed_words)
        self._like_name = matcher.by_path([*map(stem, paths), *map(folder_of, paths), *changed_names])
        self._like_lines = matcher.by_path(changed_words)
        self._topics = set(map(names.topic, paths)) - {()}
        self._folders = set(map(folder_of, paths))
        self._best_chance = max((hit.chance for hit in hits.values()), default=0) or 1
        self._most_chances = max((hit.chances for hit in hits.values()), default=0) or 1

    def likelihood(self, test: str) -> float:
        """Rounded, so that a last bit of difference between machines cannot reorder equals."""
        return round(math.fsum(map(operator.mul, weights.WEIGHTS, self._signs(test))), 6)

    def _signs(self, test: str) -> weights.Signs:
        nearness = users = 0.0
        if hit := self._hits.get(test):
            nearness = hit.chance / self._best_chance
            users = math.sqrt(hit.chances / self._most_chances)
        return weights.Signs(
            nearness=nearness,
            users=users,
            uses_names=self._uses_names.get(test, 0),
            uses_words=self._uses_words.get(test, 0) / (0.5 + self._words.size(test) / _USUAL_VOCABULARY),
            has_words_around=self._words_around.get(test, 0),
            same_name=users > 0 and names.topic(test) in self._topics,
            like_name=self._like_name.get(test, 0),
            like_lines=self._like_lines.get(test, 0),
            same_folder=_source_folder(test) in self._folders,
            together=self._history.shares.get(test, 0),
            activity=self._history.activity.get(test, 0),
        )


def _source_folder(test: str) -> str:
    folder = folder_of(test)
    for of_tests, of_sources in SOURCE_FOLDER_OF_TESTS.items():
        folder = folder.replace(of_tests, of_sources)
    return folder


def _changed_names(code: ChangedCode) -> list[str]:
    changed: list[str] = []
    for difference in chain.from_iterable(delta.differences for delta in code.live):
        if difference.definition.kind not in (Kind.IMPORT, Kind.TEST):
            is_called_by_name = Role.IMPLICIT not in difference.definition.roles
            changed += difference.names if is_called_by_name else difference.names[:-1]
    return changed


def _changed_words(patches: Iterable[Patch]) -> list[str]:
    edits = list(chain.from_iterable(patch.edits for patch in patches))
    words = []
    for edit in edits[:_MOST_LINES]:
        for line in (*edit.added[:_MOST_LINES], *edit.removed[:_MOST_LINES]):
            words += _IDENTIFIER.findall(line[:_LONGEST_LINE])
    return [word for word in map(bytes.decode, words) if word not in VAGUE_WORDS]


class _Matcher:
    """Scores each test by the words that it shares with the change, each counting by how few tests have it."""

    def __init__(self, index: Index) -> None:
        self._sources, self._words = index.sources, index.tree.words
        self._by_path_word: defaultdict[str, set[str]] = defaultdict(set)
        self._by_project: defaultdict[str, list[str]] = defaultdict(list)
        for test in index.sources.tests:
            self._by_project[self._project_of(test)].append(test)
            for word in _path_words(test):
                self._by_path_word[word].add(test)

    def _project_of(self, path: str) -> str:
        return self._sources.build(path).root_of(path)

    def by_text(self, words: Sequence[str]) -> dict[str, float]:
        return self._shares(self._words.files_with(word) & self._sources.tests for word in _commonest(words))

    def by_path(self, texts: Sequence[str]) -> dict[str, float]:
        words = set(chain.from_iterable(map(_path_words, set(texts))))
        return self._shares(self._by_path_word.get(word, ()) for word in sorted(words))

    def by_project(self, words: Sequence[str]) -> dict[str, float]:
        return self._shares(map(self._tests_of_small_projects_with, _commonest(words)))

    def _tests_of_small_projects_with(self, word: str) -> list[str]:
        files = self._words.files_with(word)
        if len(files) >= _COMMON_WORD:
            return []
        groups = (self._by_project.get(project, ()) for project in set(map(self._project_of, files)))
        return list(chain.from_iterable(tests for tests in groups if len(tests) < _SMALL_PROJECT))

    def _shares(self, holders: Iterable[Collection[str]]) -> dict[str, float]:
        """Given, for each word, the tests that have it."""
        total = len(self._sources.tests) + 1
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
