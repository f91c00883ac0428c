"""The tasks that Android's plug-in makes for tests."""

import re
from collections.abc import Sequence
from functools import cached_property

from sizecheck_core._internal.projects.jvm.gradle.filters import Naming, Task
from sizecheck_core._internal.projects.jvm.gradle.scripts import Statement
from sizecheck_core._internal.projects.jvm.gradle.tasks import TEST, capitalised, name_in

PLUGINS = re.compile(r"com\.android\.(?:application|dynamic-feature|library)")
_PLAIN_FLAVOUR = re.compile(r"""(?:create|register)\(\s*["']\w+["']\s*\)|\w+""")
_NO_FLAVOURS = ("all", "configureEach", "each", "forEach", "whenObjectAdded")


def on_a_device(name: str = "connectedAndroidTest") -> Task:
    return Task(name, naming=Naming.INSTRUMENTATION)


class Android:
    def __init__(self, statements: Sequence[Statement], *, may_hide_variants: bool) -> None:
        self._statements = statements
        self._may_hide_variants = may_hide_variants

    def tasks_of(self, source_set: str) -> list[Task]:
        if source_set.startswith("androidTest"):
            return [on_a_device()]
        if source_set.startswith(TEST) and not source_set.startswith("testFixtures"):
            return self.unit_tests(source_set.removeprefix(TEST))
        return []

    def unit_tests(self, variant: str) -> list[Task]:
        """For a flavour, a build type, both or neither. `test` runs all variants, and takes no filter."""
        flavours = self._flavours or []
        chosen = [flavour for flavour in flavours if variant.startswith(flavour)]
        flavour = max(chosen, key=len, default="")
        build_type = variant.removeprefix(flavour) or self._tested_build_type
        if not flavours or build_type not in ("Debug", "Release", self._tested_build_type):
            return [Task(TEST, naming=Naming.NONE, is_usual=True)]
        names = [f"test{one}{build_type}UnitTest" for one in ([flavour] if flavour else flavours)]
        return [Task(name, is_usual=True) for name in names]

    @cached_property
    def _tested_build_type(self) -> str:
        """Empty if it is worked out."""
        for code, _ in self._statements:
            if code.has("testBuildType"):
                return capitalised(code.strings[0]) if code.words == ("testBuildType",) and code.strings else ""
        return "Debug"

    @cached_property
    def _flavours(self) -> list[str] | None:
        """As in the names of tasks, with one empty name for none. None if the scripts do not spell out the variants."""
        if self._may_hide_variants or not self._tested_build_type:
            return None
        flavours = []
        dimensions: set[str] = set()
        for statement in self._statements:
            code, within = statement
            if code.has("variantFilter", "beforeVariants"):
                return None
            if code.has("dimension", "flavorDimensions", "setDimension"):
                dimensions.update(code.strings)
            if within and within[-1].has("productFlavors"):
                if code.has(*_NO_FLAVOURS) or not _PLAIN_FLAVOUR.fullmatch(code.text):
                    return None
                flavours.append(capitalised(name_in([code]) or ""))
        if not any(code.has("productFlavors") for code, _ in self._statements):
            return [""]
        return list(dict.fromkeys(flavours)) if len(dimensions) == 1 else None
