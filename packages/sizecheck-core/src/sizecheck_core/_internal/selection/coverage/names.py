"""Finding the tests that recorded names stand for.

Every runner spells a test in its own way, and LCOV allows only letters, digits and underscores. So names are compared
as runs of words: `tests/test_a.py::B::test_c`, `test_a.B.test_c` and `tests_test_a_py__B__test_c` are all the same.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from sizecheck_core._internal.code.model import Kind, Names, Role, Symbol
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.projects.build_system import EXAMPLES

Words = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+")
# pytest's parameters and xdist's group, JUnit's parameters, and Go's subtests.
_VARIANT = re.compile(r"(?:::\w+|#\w+|\.\w+(?=\(|\[\d)|^Test\w*(?=/[^.]*$))(?P<variant>[\[(@/].*)", re.DOTALL)


class TestNames:
    __test__ = False

    def __init__(self, index: Index, recorded: Iterable[str]) -> None:
        self._index = index
        self._tests: dict[str, list[Symbol]] = {}
        self._by_words: dict[str, dict[Words, list[Symbol]]] = {}
        self._files = _by_spelling({*index.sources.tests, *index.sources.with_examples})
        self._longest_spelling = max(map(len, self._files), default=0)
        plain = {name: _without_variant(name) for name in recorded}
        places = {name: self._place_of(_words(name)) for name in set(plain.values())}
        index.scopes.load(sorted({path for paths, _ in places.values() for path in paths}))
        meanings = {name: self._find(name, *place) for name, place in places.items()}
        self._meanings = {name: meanings[plain[name]] for name in plain}
        self.match_any = any(meanings.values())

    def meaning(self, name: str) -> list[Symbol]:
        """The test, group or file that a recorded name stands for. There may be none, or several that fit."""
        return self._meanings.get(name, [])

    def tests_in(self, case: Symbol) -> list[Symbol]:
        """The single tests of a file or a group. One that a class inherits goes by that class's name.

        A command need not be able to name them.
        """
        if case.path not in self._tests:
            self._tests[case.path] = list(self._single_tests(case.path))
        return [test for test in self._tests[case.path] if test.names[: len(case.names)] == case.names]

    def _single_tests(self, path: str) -> Iterator[Symbol]:
        if path not in self._index.sources.tests:
            return
        scope, build = self._index.scopes[path], self._index.sources.build(path)
        groups = {names[:-1] for names, definition in scope.definitions.items() if definition.kind is Kind.TEST}
        for names, definition in scope.definitions.items():
            symbol = Symbol(path, names)
            if not names or (scope.holder_of_local(names) and definition.kind is not Kind.TEST):
                continue
            if definition.kind is Kind.TYPE:
                yield from map(symbol.child, sorted(self._inherited_by(symbol)))
            elif names not in groups and (Role.TEST in definition.roles or build.is_case(path, definition)):
                yield symbol

    def _inherited_by(self, group: Symbol) -> set[str]:
        inherited = set()
        for base in self._index.ancestors(group).types[1:]:
            for names, member in self._index.scopes[base.path].definitions.items():
                if names[:-1] == base.names and Role.TEST in member.roles:
                    inherited.add(member.name)
        return {name for name in inherited if not self._index.definition(group.child(name))}

    def _place_of(self, words: Words) -> tuple[list[str], Words]:
        """The files that a name may start with, and the rest of it. Another machine's folders may come first."""
        for start in range(len(words)):
            for end in range(min(len(words), start + self._longest_spelling), start, -1):
                paths = self._files.get(words[start:end], [])
                if start:
                    paths = [path for path in paths if _words(path) == words[start:end]]
                if paths:
                    return paths, words[end:]
        return [], words

    def _find(self, name: str, paths: list[str], rest: Words) -> list[Symbol]:
        if not rest:
            files = [Symbol(path) for path in paths]
            return self._anywhere(name, besides=paths) + files
        tests = [test for path in paths for test in self._named_in(path).get(rest, ())]
        examples = [Symbol(path, EXAMPLES) for path in paths if path in self._index.sources.with_examples]
        return tests or self._anywhere(name) or examples

    def _anywhere(self, name: str, besides: Iterable[str] = ()) -> list[Symbol]:
        """The tests that a name with no file may mean."""
        if "/" in name and " " not in name:
            return []
        return [test for test in self._in_any_file.get(_words(name), ()) if test.names[1:] or test.path not in besides]

    @cached_property
    def _in_any_file(self) -> dict[Words, list[Symbol]]:
        paths = sorted(self._index.sources.tests)
        self._index.scopes.load(paths)
        by_words: defaultdict[Words, list[Symbol]] = defaultdict(list)
        for path in paths:
            for words, tests in self._named_in(path).items():
                by_words[words] += tests
        return by_words

    def _named_in(self, path: str) -> dict[Words, list[Symbol]]:
        """A file's tests and groups by their full names, or else by the last ones of those."""
        if path not in self._by_words:
            full, partial = defaultdict(list), defaultdict(list)
            tests = self.tests_in(Symbol(path))
            for names in sorted({names for test in tests for names in _with_groups(test.names)}):
                full[_words(*names)].append(Symbol(path, names))
                for start in range(1, len(names)):
                    partial[_words(*names[start:])].append(Symbol(path, names))
            self._by_words[path] = {**partial, **full}
        return self._by_words[path]


def _with_groups(names: Names) -> Iterator[Names]:
    return (names[:depth] for depth in range(1, len(names) + 1))


def _words(*texts: str) -> Words:
    return tuple(_WORD.findall(" ".join(texts)))


def _without_variant(name: str) -> str:
    if match := _VARIANT.search(name):
        name = name[: match.start("variant")]
    return name.rpartition("|")[2] if " " not in name else name  # coverage.py puts a label for the whole run first


def _by_spelling(paths: Iterable[str]) -> dict[Words, list[str]]:
    """Files by each ending of their paths, with the extension or without."""
    by_spelling = defaultdict(list)
    for path in sorted(paths):
        for parts in (path.split("/"), path.rpartition(".")[0].split("/")):
            for words in {_words(*parts[start:]) for start in range(len(parts))}:
                by_spelling[words].append(path)
    return by_spelling
