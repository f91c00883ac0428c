"""Maven's answers to what the index asks."""

from collections.abc import Iterable, Sequence

from sizecheck_core._internal.basics.paths import file_name
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import Runner
from sizecheck_core._internal.projects.jvm.classes import Classes
from sizecheck_core._internal.projects.jvm.maven.modules import Module, Run
from sizecheck_core._internal.projects.jvm.maven.poms import Poms
from sizecheck_core._internal.projects.jvm.source_sets import source_set_in


class Maven:
    def __init__(self, tree: Tree, classes: Classes) -> None:
        self._classes = classes
        self._poms = Poms(tree)
        self._modules: dict[str, Module] = {}

    def _module(self, root: str) -> Module:
        if root not in self._modules:
            self._modules[root] = Module(root, self._poms, self._classes)
        return self._modules[root]

    def names_of(self, root: str) -> Iterable[str]:
        return [self._poms.by_root[root].artifact or file_name(root[:-1])]

    def names_needed_by(self, root: str) -> Iterable[str]:
        return self._module(root).needs

    def source_set(self, path: str, root: str) -> str | None:
        return source_set_in(path.removeprefix(root))

    def runs(self, path: str, root: str) -> bool:
        return any(module.runs_of(path) for module in self._compiling(path, root))

    def runners(self, path: str, root: str) -> Sequence[Runner]:
        runners = [module.runner(run) for module in self._compiling(path, root) for run in module.runs_of(path)]
        return runners or [self._module(root).runner(Run())]

    def loaded_for(self, root: str) -> Sequence[str]:
        return self._module(root).settings

    def _compiling(self, path: str, root: str) -> list[Module]:
        """The modules that have the file among their tests' sources, which may lie outside their own folders."""
        if path.startswith(self._module(root).test_folders):
            return [self._module(root)]
        others = (self._module(other) for other in self._poms.by_root if not path.startswith(other))
        return [module for module in others if path.startswith(module.test_folders)]
