"""Whether a project is for Android or for several platforms. Their plug-ins make test tasks that no script shows."""

import re
from collections.abc import Sequence
from functools import cache, cached_property

from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.jvm.gradle import android, multiplatform
from sizecheck_core._internal.projects.jvm.gradle.builds import Build
from sizecheck_core._internal.projects.jvm.gradle.filters import Naming, Task
from sizecheck_core._internal.projects.jvm.gradle.scripts import Statement
from sizecheck_core._internal.projects.jvm.gradle.tasks import TEST, Tasks


class Kind:
    def __init__(self, root: str, build: Build, tree: Tree, statements: Sequence[Statement], tasks: Tasks) -> None:
        self._root = root
        self._build = build
        self._tree = tree
        self._statements = statements
        self._tasks = tasks
        self.tasks_of = cache(self._find_tasks)

    def _find_tasks(self, source_set: str) -> list[Task] | None:
        """None for a plain project, where the scripts tell."""
        if self._multiplatform:
            tasks = self._multiplatform.tasks_of(source_set, [task for task in self._tasks.declared if task != TEST])
        elif self._is_android:
            tasks = self._android.tasks_of(source_set)
        else:
            return None
        return [self._tasks.with_filters(task) if task.naming is Naming.OPTION else task for task in tasks]

    @cached_property
    def usual_task(self) -> Task:
        """For a test whose source set is not known."""
        return multiplatform.all_tests() if self._multiplatform else Task(TEST, is_usual=True)

    def _applies(self, plugins: re.Pattern[str]) -> bool:
        return any(map(plugins.fullmatch, self._plugins))

    @cached_property
    def _plugins(self) -> list[str]:
        return list(self._build.plugins.surely_applied(self._statements))

    @cached_property
    def _is_android(self) -> bool:
        has_block = any(code.words == ("android",) and not within for code, within in self._statements)
        has_manifest = f"{self._root}src/main/AndroidManifest.xml" in self._tree.files
        return has_block or has_manifest or self._applies(android.PLUGINS)

    @cached_property
    def _android(self) -> android.Android:
        return android.Android(self._statements, may_hide_variants=self._build.may_hide_variants)

    @cached_property
    def _multiplatform(self) -> multiplatform.Multiplatform | None:
        has_folder = any(self._tree.below(f"{self._root}src/{name}/") for name in multiplatform.SOURCE_SETS)
        if not has_folder and not self._applies(multiplatform.PLUGINS):
            return None
        source_sets = set(filter(None, map(self._tasks.source_set, self._tree.below(f"{self._root}src/"))))
        return multiplatform.Multiplatform(self._statements, source_sets, self._android)
