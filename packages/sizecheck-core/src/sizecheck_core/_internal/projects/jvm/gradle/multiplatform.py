"""The tasks that run the tests of a Kotlin Multiplatform project."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.projects.jvm.gradle.android import Android, on_a_device
from sizecheck_core._internal.projects.jvm.gradle.filters import Naming, Task
from sizecheck_core._internal.projects.jvm.gradle.scripts import Statement
from sizecheck_core._internal.projects.jvm.gradle.tasks import capitalised
from sizecheck_core._internal.projects.jvm.source_sets import (
    Platform,
    is_for_tests,
    is_main,
    platform_of,
    platform_of_target,
)

COMMON_TEST = "commonTest"
PLUGINS = re.compile(r"(?:org\.jetbrains\.kotlin\.|kotlin-)?multiplatform")
SOURCE_SETS = ("commonMain", "jvmMain")  # that no other kind of project has

_ALL_TESTS = "allTests"  # of every target that the machine can run
_WITH_A_TASK = re.compile(r"(?:js|wasmJs|wasmWasi|(?:ios|linux|macos|mingw)X64|(?:iosSimulator|macos)Arm64)Test")


class Multiplatform:
    def __init__(self, statements: Sequence[Statement], source_sets: Collection[str], android: Android) -> None:
        self._statements = [statement for statement in statements if statement.has("kotlin")]
        self._source_sets = source_sets
        self._android = android

    def tasks_of(self, source_set: str, declared: Collection[str]) -> list[Task]:
        """`declared` are the test tasks that the scripts add."""
        for task in declared:
            if source_set in (task, *(target + capitalised(task) for target in self._jvm_targets)):
                return [Task(task)]
        if not is_for_tests(source_set):
            return []
        if source_set.startswith("androidUnitTest"):
            return self._android.unit_tests(source_set.removeprefix("androidUnitTest"))
        if source_set.startswith(("androidAndroidTest", "androidInstrumentedTest")):
            return [on_a_device()]
        if source_set == "androidHostTest":
            return [Task("testAndroidHostTest")]
        if source_set == "androidDeviceTest":
            return [on_a_device("connectedAndroidDeviceTest")]
        if _WITH_A_TASK.fullmatch(source_set):
            return [Task(source_set, naming=Naming.NONE)]
        if source_set in self._jvm_tests:
            return [Task(source_set, is_usual=True)]
        return self._sharing(source_set)

    def _sharing(self, source_set: str) -> list[Task]:
        """Tests are named for the JVM alone. The other targets run all of theirs."""
        if source_set == COMMON_TEST:
            users = self._jvm_tests
        else:
            _, *users = walk([source_set], self._depending_on)
        is_for_others = platform_of(source_set) in (Platform.WEB, Platform.NATIVE) or source_set.startswith("nonJvm")
        if not self._jvm_tests or not (users or is_for_others):
            return [all_tests()]
        tasks = [Task(name, is_usual=True) for name in self._jvm_tests if name in users or COMMON_TEST in users]
        if not tasks or self._has_other_targets:
            tasks.append(Task(_ALL_TESTS, naming=Naming.NONE, without=self._jvm_tests))
        return tasks

    def _depending_on(self, source_set: str) -> Iterator[str]:
        for statement in self._statements:
            if not statement.code.has("dependsOn"):
                continue
            tokens = [token for part in statement.parts for token in part.tokens]
            cut = len(tokens) - tokens[::-1].index("dependsOn")
            if source_set in tokens[cut:]:
                yield from [token for token in tokens[:cut] if is_for_tests(token)][-1:]

    @cached_property
    def _jvm_targets(self) -> list[str]:
        """A plug-in may add one unseen, and then its folders tell."""
        names = []
        for statement in self._statements:
            code = statement.code
            is_in_block = code.words == ("jvm",) and bool(statement.within) and not statement.has("sourceSets")
            if is_in_block or code.words == ("kotlin", "jvm"):
                names.append(code.strings[0] if code.strings else "jvm")
        if not names and any(platform_of(name) is Platform.JVM for name in self._source_sets):
            return ["jvm"]
        return [name for name in dict.fromkeys(names) if re.fullmatch(r"\w+", name)]

    @cached_property
    def _jvm_tests(self) -> list[str]:
        """Each is the name of a source set, and of its task."""
        return [f"{target}Test" for target in self._jvm_targets]

    @cached_property
    def _has_other_targets(self) -> bool:
        for name in self._source_sets:
            if (is_main(name) or is_for_tests(name)) and not name.startswith(("common", *self._jvm_targets)):
                return True
        words = {word for code, _ in self._statements for word in code.words}
        platforms = {platform_of_target(word) or platform_of(word) for word in words}
        return bool(platforms - {None, Platform.JVM} or words & {"androidLibrary", "androidTarget"})


def all_tests() -> Task:
    return Task(_ALL_TESTS, naming=Naming.NONE, is_usual=True)
