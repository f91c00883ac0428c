"""The commands for Minitest and test-unit, alone or under Rails. They are told which tests to run by their names."""

import re
from collections.abc import Sequence

from attrs import frozen

from sizecheck_core._internal.code.model import CALLABLES, Definition, Kind, Role
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import LONGEST_FILTER, Chosen, Runner, as_argument

_SINGLE_TEST = re.compile(r"""\s*(?:it|specify|test)[ (]*["']""")  # not a group, nor one that a constant names
_WORD = re.compile(r"[A-Za-z0-9]+")


@frozen
class Ruby:
    """Starts tests with no tool but the interpreter."""

    start: tuple[str, ...]
    requires: tuple[str, ...]

    def with_files(self, files: Sequence[str]) -> list[str]:
        """`ruby a.rb b.rb` would run only the first."""
        if len(files) == 1 and not self.requires:
            return [*self.start, *files]
        return [*self._loading(f"ARGV.shift({len(files)})"), *files]

    def with_globs(self, globs: Sequence[str]) -> list[str]:
        return [*self._loading(f"Dir.glob(ARGV.shift({len(globs)}))"), *(as_argument(glob, "") for glob in globs)]

    def _loading(self, files: str) -> list[str]:
        """`-r` would load a library before Bundler has chosen its version."""
        statements = [f"require %q({name})" for name in self.requires]
        statements.append(f"{files}.each {{ |file| require File.expand_path(file) }}")
        return [*self.start, "-e", "; ".join(statements)]


class Rails:
    start = ("bin/rails", "test")

    def with_files(self, files: Sequence[str]) -> list[str]:
        return [*self.start, *files]


@frozen
class MinitestSuite:
    tree: Tree
    root: str
    name: str
    launcher: Ruby | Rails
    whole: Sequence[str]

    def runner(self) -> Runner:
        return Runner(self.root, tuple(self.whole), self._command, suite=self.name)

    def is_case(self, path: str, definition: Definition) -> bool:
        """Only single tests, since a group may inherit some, and test-unit's filter does not see its name."""
        if Role.TEST not in definition.roles or Role.NAMELESS in definition.roles or len(definition.names) < 2:
            return False
        definitions = self.tree.facts(path).definitions
        for depth in range(1, len(definition.names)):
            outer = definitions.get(definition.names[:depth])
            if outer is None or outer.kind in CALLABLES or Role.MIXIN in outer.roles:
                return False
        if definition.kind is not Kind.TEST:
            return definition.kind is Kind.METHOD
        rows = self.tree.text(path).split("\n")
        is_single = all(_SINGLE_TEST.match(rows[span.line - 1]) for span in definition.spans)
        return is_single and bool(_pattern(definition.name))

    def _command(self, tests: Sequence[Chosen]) -> list[str]:
        """A filter holds for every file, so there is none if one of them is to run whole."""
        argv = self.launcher.with_files([as_argument(test.path, self.root) for test in tests])
        names: list[str] = []
        for test in tests:
            if not test.cases:
                return argv
            names += [case[-1] for case in test.cases]
        pattern = "|".join(dict.fromkeys(map(_pattern, names)))
        if len(tests) == 1 and len(pattern) > LONGEST_FILTER:
            return argv
        return [*argv, "-n", f"/{pattern}/"]


def _pattern(name: str) -> str:
    """Each library makes a method's name from a title in its own way, but all keep the words in their order."""
    if not name.startswith('"'):
        return f"{re.escape(name)}$"
    words = _WORD.findall(name)
    return f"(?i:{'.*'.join(words)})" if words else ""
