"""An order of files that reads well. It goes by the words in the hunks, so it needs no index and suits any language."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import PathsByFolder, is_fixture
from sizecheck_core._internal.basics.text import encode_path, split_words
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.files import names
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.languages.catalog import DEFINED_NAME, IMPORT_LINE

_IMPORT_WEIGHT = 3  # a name in common may be chance, but an import is not

Uses = Mapping[str, Counter[str]]  # for each file, how much it uses each other


class Entry(NamedTuple):
    file: FileChange
    role: Role
    lines: Sequence[bytes]  # of its hunks, after the change
    edited: Sequence[str]  # the definitions that its hunks are in


class _Shelf(IntEnum):
    SENSITIVE = auto()
    CODE = auto()
    TESTS = auto()  # those that follow no file in particular
    CONFIGURATION = auto()
    PROSE = auto()
    SET_ASIDE = auto()
    FIXTURES = auto()
    DELETIONS = auto()


def reading_order(entries: Sequence[Entry]) -> list[str]:
    shelves: dict[_Shelf, list[Entry]] = {shelf: [] for shelf in _Shelf}
    for entry in entries:
        shelves[_shelf_of(entry)].append(entry)
    paths = [entry.file.path for entry in shelves.pop(_Shelf.SENSITIVE)]
    code, tests = shelves.pop(_Shelf.CODE), shelves.pop(_Shelf.TESTS)
    uses = _uses(code, users=[*code, *tests])
    ordered = list(_used_first([entry.file.path for entry in code], uses))
    followers = _tests_by_code([entry.file.path for entry in tests], ordered, uses)
    for path in ordered:
        paths += [path, *followers[path]]
    paths += followers[None]
    for rest in shelves.values():
        paths += [entry.file.path for entry in rest]
    return paths


def _shelf_of(entry: Entry) -> _Shelf:
    path, role = entry.file.path, entry.role
    if role.is_sensitive:
        return _Shelf.SENSITIVE
    if entry.file.status == "D":
        return _Shelf.DELETIONS
    if role.set_aside_as or entry.file.binary:
        return _Shelf.SET_ASIDE
    if is_fixture(path) or (role.is_test and not names.is_program(path) and role.bucket != "Infra"):
        return _Shelf.FIXTURES
    if role.bucket == "Code":
        return _Shelf.TESTS if role.is_test else _Shelf.CODE
    return _Shelf.PROSE if role.bucket == "Docs" else _Shelf.CONFIGURATION


def _uses(code: Sequence[Entry], users: Sequence[Entry]) -> Uses:
    """A name counts only if just one of the files defines it."""
    homes, modules = defaultdict(set), defaultdict(set)
    for entry in code:
        modules[encode_path(names.title(entry.file.path).replace("-", "_"))].add(entry.file.path)
        for name in _defined_by(entry):
            homes[name].add(entry.file.path)
    uses: dict[str, Counter[str]] = {}
    for entry in users:
        used = uses[entry.file.path] = Counter()
        for word in set(split_words(b" ".join(entry.lines))):
            if len(homes.get(word, ())) == 1:
                used.update(homes[word])
        imports = b" ".join(filter(IMPORT_LINE.match, entry.lines)).replace(b"-", b"_")
        for word in set(split_words(imports)):
            if len(modules.get(word, ())) == 1:
                used.update(dict.fromkeys(modules[word], _IMPORT_WEIGHT))
        del used[entry.file.path]
    return uses


def _defined_by(entry: Entry) -> set[bytes]:
    defined = set(DEFINED_NAME.findall(b"\n".join(entry.lines)))
    for definition in entry.edited:
        defined.update(definition.encode().split(b"."))
    return defined


def _used_first(paths: Sequence[str], uses: Uses) -> Iterator[str]:
    """Next is a file that uses none still to come, or in a cycle the one that is used most and uses least."""
    waiting = {path: uses[path].total() for path in paths}
    users: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for path in paths:
        for used, weight in uses[path].items():
            users[used][path] = weight
    wanted = {path: users[path].total() for path in paths}

    def rank(path: str) -> tuple[bool, int, str]:
        return waiting[path] > 0, waiting[path] - wanted[path], path

    queue = sorted(map(rank, paths))
    while queue:
        *_, path = heapq.heappop(queue)
        if waiting.pop(path, None) is None:
            continue
        yield path
        for user, weight in users[path].items():
            if user in waiting:
                waiting[user] -= weight
                heapq.heappush(queue, rank(user))


def _tests_by_code(tests: Sequence[str], code: Sequence[str], uses: Uses) -> Mapping[str | None, list[str]]:
    """A test follows the file that it is named after, or else the last that it uses."""
    place = {path: index for index, path in enumerate(code)}
    by_topic: defaultdict[tuple[str, ...], PathsByFolder] = defaultdict(PathsByFolder)
    for path in code:
        by_topic[names.topic(path)].add(path)
    followers: defaultdict[str | None, list[str]] = defaultdict(list)
    for test in tests:
        subjects = by_topic[names.topic(test)].closest(test)[-1:] or list(uses[test])
        followers[max(subjects, key=place.__getitem__, default=None)].append(test)
    return followers
