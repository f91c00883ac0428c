"""The `go test` commands for chosen tests."""

from collections.abc import Sequence
from functools import cache, partial

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.code.model import Symbol
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import DEFAULT_SUITE, LONGEST_FILTER, Chosen, Runner
from sizecheck_core._internal.projects.conditions import ELSEWHERE
from sizecheck_core._internal.projects.go.constraints import WITHOUT_CGO, switches_for
from sizecheck_core._internal.projects.go.functions import functions_for

Switches = tuple[str, ...]
Variables = tuple[tuple[str, str], ...]

_TAGS_WITH_FLAGS = ("asan", "msan", "race")


class Commands:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._names_by_switches = cache(self._plan)

    def runners(self, test: Chosen, root: str, env: Variables) -> list[Runner]:
        runners = [self._runner(switches, root, env) for switches in self._names_by_switches(test)]
        return runners or [Runner(root, ("go", "test", "./..."), partial(_listing, root), suite=ELSEWHERE, env=env)]

    def _plan(self, test: Chosen) -> dict[Switches, list[str]]:
        """A function that starts a file's suite may lie in another file, behind tags of its own."""
        if test.cases:
            functions = [Symbol(test.path, case[:1]) for case in test.cases]
        else:
            functions = functions_for(self._tree, test.path) or [Symbol(test.path)]
        names: dict[Switches, list[str]] = {}
        for path in dict.fromkeys(function.path for function in functions):
            switches = switches_for(self._tree.texts([test.path, path]))
            if switches is not None:
                names.setdefault(switches, []).extend(one.name for one in functions if one.path == path)
        return names

    def _runner(self, switches: Switches, root: str, env: Variables) -> Runner:
        if WITHOUT_CGO in switches:
            env += (("CGO_ENABLED", "0"),)
        whole, some = (*_start(switches), "./..."), partial(self._command, switches, root)
        return Runner(root, whole, some, suite=",".join(switches) or DEFAULT_SUITE, env=env)

    def _command(self, switches: Switches, root: str, tests: Sequence[Chosen]) -> list[str]:
        names: list[str] = []
        for test in tests:
            names += self._names_by_switches(test).get(switches, ())
        pattern = "|".join(filter(None, dict.fromkeys(names)))
        argv = _start(switches)
        if pattern and (len(tests) > 1 or len(pattern) <= LONGEST_FILTER):
            argv += ["-run", f"^({pattern})$"]
        return argv + _packages_of(tests, root)


def _start(switches: Switches) -> list[str]:
    argv = ["go", "test", *(f"-{switch}" for switch in switches if switch in _TAGS_WITH_FLAGS)]
    if tags := [switch for switch in switches if switch not in (*_TAGS_WITH_FLAGS, WITHOUT_CGO)]:
        argv += ["-tags", ",".join(tags)]
    return argv


def _listing(root: str, tests: Sequence[Chosen]) -> list[str]:
    """`go test` would pass over files for another platform in silence, or fail if their package has no others."""
    return ["go", "list", "-e", "-f", "Not built on this machine: {{.IgnoredGoFiles}}", *_packages_of(tests, root)]


def _packages_of(tests: Sequence[Chosen], root: str) -> list[str]:
    return list(dict.fromkeys(f"./{folder_of(test.path).removeprefix(root)}".rstrip("/") for test in tests))
