"""The order of the selected tests: a weighted sum of a few signs that a test is about the change."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sizecheck_core._internal.files import names
from sizecheck_core._internal.impact.cochange import Together
from sizecheck_core._internal.impact.deltas import codebase_of, find_deltas
from sizecheck_core._internal.impact.reach import Hit, distance
from sizecheck_core._internal.subject import Subject

_MOST_WORDS = 40
_IDENTIFIER = re.compile(rb"[A-Za-z_]\w{4,}")


class Signs(NamedTuple):
    """Each runs from 0 to about 1."""

    nearness: float
    users: float  # how many of its definitions are reached
    uses_names: float  # it spells the changed definitions' names
    uses_words: float  # it spells rare words from the changed lines
    same_name: float  # it is named after a changed file
    like_name: float  # its path shares rare words with the changed paths and names
    same_folder: float
    history: float


WEIGHTS = Signs(nearness=3, users=1, uses_names=1, uses_words=1, same_name=1.5, like_name=1, same_folder=1, history=3)


def signs_of(
    subject: Subject, tests: Collection[str], hits: Mapping[str, Hit], history: Mapping[str, Together]
) -> dict[str, Signs]:
    graph = codebase_of(subject).after
    deltas = [delta for delta in subject.shared(find_deltas).values() if not delta.is_inert]
    paths = [delta.file.path for delta in deltas]
    defined = [found.definition for delta in deltas for found in delta.differences if found.definition.kind != "import"]
    changed_names = [name for found in defined for name in found.name.split(".") if name and not name.startswith("__")]

    def spelt(words: Iterable[str]) -> dict[str, float]:
        holders = (graph.files_mentioning(word) & graph.tests for word, _ in Counter(words).most_common(_MOST_WORDS))
        return _rarity_shares(holders, len(graph.tests))

    by_path_word: dict[str, set[str]] = {}
    for test in graph.tests:
        for word in _path_words(test):
            by_path_word.setdefault(word, set()).add(test)
    wanted = {
        word
        for text in (*map(names.stem, paths), *map(names.folder_of, paths), *changed_names)
        for word in _path_words(text)
    }
    like_name = _rarity_shares((by_path_word.get(word, set()) for word in sorted(wanted)), len(graph.tests))
    uses_names, uses_words = spelt(changed_names), spelt(_changed_words(subject, paths))
    subjects, folders = set(map(names.topic, paths)) - {()}, set(map(names.folder_of, paths))
    most_users = max((hit.users for hit in hits.values()), default=0)
    return {
        test: Signs(
            nearness=(0.5 if hit.imports is not None else 1) / max(1, distance(hit)) if (hit := hits.get(test)) else 0,
            users=math.log1p(hit.users) / math.log1p(most_users) if hit and hit.users else 0,
            uses_names=uses_names.get(test, 0),
            uses_words=uses_words.get(test, 0),
            same_name=names.topic(test) in subjects,
            like_name=like_name.get(test, 0),
            same_folder=names.folder_of(test).removesuffix("__tests__/").replace("src/test/", "src/main/") in folders,
            history=history[test].share if test in history else 0,
        )
        for test in tests
    }


def likelihood(signs: Signs) -> float:
    return round(sum(weight * sign for weight, sign in zip(WEIGHTS, signs, strict=True)), 6)


def _path_words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in names.words(text) if len(word) > 2}


def _changed_words(subject: Subject, paths: Iterable[str]) -> list[str]:
    patches = subject.source.patches()
    edits = [
        edit for path in paths if path in patches and not subject.roles[path].origin for edit in patches[path].edits
    ]
    lines = (line for edit in edits[:200] for line in (*edit.added[:200], *edit.removed[:200]))
    return [word.decode() for line in lines for word in _IDENTIFIER.findall(line[:500])]


def _rarity_shares(holders: Iterable[set[str]], total: int) -> dict[str, float]:
    """For each test, the words that it holds, each counting by how few tests do. The best gets up to 1."""
    sums: dict[str, float] = {}
    for tests in filter(None, holders):
        rarity = math.log((total + 1) / len(tests))
        for test in tests:
            sums[test] = sums.get(test, 0) + rarity
    best = max(math.log(total + 1), *sums.values(), 1)
    return {test: value / best for test, value in sums.items()}
