"""Where the search for tests starts, for each kind of changed file."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.analysis import Subject
from sizecheck_core._internal.basics.paths import folders_above, in_test_folder, is_fixture, stem
from sizecheck_core._internal.change import SUBMODULE_MODE
from sizecheck_core._internal.files import names
from sizecheck_core._internal.graph.usage import origin_of, uses_of
from sizecheck_core._internal.impact.deltas import Delta, codebase_of, find_deltas
from sizecheck_core._internal.impact.steps import Node, naming_file
from sizecheck_core._internal.languages.facts import MAIN, MODULE, Definition

_NEVER_RUN = re.compile(
    r"\.(?:github|gitlab|circleci|vscode|idea)/.*|(?:.*/)?(?:\.git\w+|\.editorconfig|\.mailmap|CODEOWNERS)"
)


class Seeds:
    def __init__(self, subject: Subject) -> None:
        self._code = codebase_of(subject)
        self._graph = graph = self._code.after
        self.nodes: dict[Node, str] = {}  # each with the changed file that it stands for
        self.removed: dict[Node, Definition] = {}
        self.unseen: list[str] = []
        self.above_other_modules: list[str] = []  # build files whose nested modules are not selected
        deltas = [delta for delta in subject.shared(find_deltas).values() if not delta.is_inert]
        self._changed = {delta.file.path for delta in deltas}
        graph.search(path for path in self._changed if path in graph.tree.files)
        # Tests that need no search, each with its reason.
        self.direct = {path: "changed" for path in sorted(self._changed) if path in graph.tests}
        for delta in deltas:
            path = delta.file.path
            nodes = list(self._nodes(delta))
            self.nodes |= {node: path for node in nodes if node not in self.nodes}
            is_followed = delta.state in ("compared", "broken") or (delta.state == "data" and bool(nodes))
            is_prose = subject.roles[path].bucket == "Docs" and not in_test_folder(path)
            if not (self._add_build(path) or is_followed or is_prose or _NEVER_RUN.fullmatch(path)):
                self.unseen.append(path)
            if not nodes and delta.state != "compared":
                self._add_neighbours(path)

    def _nodes(self, delta: Delta) -> Iterator[Node]:
        graph, file = self._graph, delta.file
        if file.old_mode and file.path_before not in graph.tree.files and file.old_mode != SUBMODULE_MODE:
            # Whatever imported the old path may now fail as it loads.
            importers = self._code.before.dependents(file.path_before)
            yield from (
                Node(path, MODULE)
                for path in importers
                if path in graph.sources and not (file.old_path and path in self._changed)
            )
            yield from naming_file(graph, file.path_before)
        if file.path not in graph.tree.files:
            return
        if delta.state != "compared" or file.path not in graph.sources:
            if file.path in graph.sources or graph.dependents(file.path):
                yield Node(file.path, MODULE)
            yield from naming_file(graph, file.path, bare_too=not names.is_prose(file.path))
            return
        if file.old_path or not delta.differences:
            yield Node(file.path, MODULE)
        for difference in delta.differences:
            old, new = difference.old, difference.new
            yield (node := Node(file.path, difference.definition.name))
            if old and not new:
                self.removed[node] = old
            if old and old.kind not in ("member", "module"):
                lost = {old.name, *old.public_names}.difference((new.name, *new.public_names) if new else ())
                yield from (found for name in sorted(lost) for found in self._left_importing(file.path, name))
            if new and new.kind == "function" and difference.breaks_callers:
                yield from self._failing_to_load(node)

    def _failing_to_load(self, function: Node) -> Iterator[Node]:
        """A call that no longer fits stops its whole file, if that is compiled or makes the call as it loads."""
        for path, name, _, how in uses_of(self._graph, *function):
            user = self._graph.scope(path).definitions.get(name)
            runs_on_load = user is not None and user.kind in ("value", "class") and name != MAIN
            if how == "name" and path not in self._changed and (runs_on_load or self._graph.language(path).is_compiled):
                yield Node(path, MODULE)

    def _left_importing(self, path: str, name: str) -> Iterator[Node]:
        if origin_of(self._graph, path, name) is None:
            for use in uses_of(self._graph, path, name):
                yield Node(use.path, MODULE if use.how == "import" else use.user)

    def _add_build(self, path: str) -> bool:
        tests = self._graph.tests_built_by(path)
        for test in tests:
            self.direct.setdefault(test, f"{path} changed, and sets up its module")
        if tests and len(self._graph.tests_built_by(path, nested_too=True)) > len(tests):
            self.above_other_modules.append(path)
        return bool(tests)

    def _add_neighbours(self, path: str) -> None:
        """A fixture or a snapshot that no code names is most likely read by the tests around it."""
        for folder in folders_above(path):
            if not (in_test_folder(folder) or is_fixture(path) or names.is_generated(path)):
                return
            if tests := [other for other in self._graph.tree.below(folder) if other in self._graph.tests]:
                named = [test for test in tests if stem(test) == stem(path)]
                for test in named or (tests if folder else []):
                    self.direct.setdefault(test, f"{path} changed, which lies near it")
                return
