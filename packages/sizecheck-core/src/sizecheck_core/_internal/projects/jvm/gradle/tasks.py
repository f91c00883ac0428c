"""The source sets and test tasks of a Gradle project, as far as its scripts spell them out."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import as_folder, join
from sizecheck_core._internal.projects.jvm.gradle.filters import FILTERS, Task
from sizecheck_core._internal.projects.jvm.gradle.scripts import CONDITIONS, Code, Statement, literal_path
from sizecheck_core._internal.projects.jvm.source_sets import is_for_tests, source_set_in

TEST = "test"  # the source set that every project has, and its task

_DECLARING = ("create", "creating", "register", "registering", "task")
_ABOUT_OTHER_THINGS = ("dependencies", "doLast", "jacoco", "retry", "sourceSets", "sources", "testRetry")
_WAYS_TO_A_FILTER = "all configureEach filter it options targets testTask useJUnit useJUnitPlatform useTestNG".split()
# What stands around a name where a script declares or looks up a task, a source set or a suite.
_NO_NAMES = frozenset(
    """JvmTestSuite SourceSet Test allprojects android by class configure create creating def existing get getByName
    getting java maybeCreate name named project register registering sourceSets subprojects suites task tasks testing
    type val var""".split()
)


class Tasks:
    def __init__(self, root: str, statements: Sequence[Statement]) -> None:
        self._root = root
        self._statements = statements
        self._by_set: dict[str, list[Task]] = {}

    def source_set(self, path: str) -> str | None:
        for folder, name in sorted(self._folders.items(), reverse=True):
            if path.startswith(folder):
                return name
        return source_set_in(path.removeprefix(self._root))

    @cached_property
    def _folders(self) -> dict[str, str]:
        """Those that the scripts give to a source set, with its name."""
        folders = {}
        for statement in self._statements:
            if not statement.code.has("srcDir", "srcDirs", "setSrcDirs") or statement.has("resources"):
                continue
            starts = [at for at, part in enumerate(statement.parts) if part.has("sourceSets", "suites")]
            name = name_in(statement.parts[starts[0] :]) if starts else None
            for written in filter(None, map(literal_path, statement.code.strings)):
                if name and written != name and (folder := join(self._root, written)):
                    folders[as_folder(folder)] = name
        return folders

    def of_set(self, name: str) -> list[Task]:
        """The usual one is first. A plug-in may declare it unseen, and then mostly calls it after the source set."""
        if name not in self._by_set:
            names = [task for task in self.declared if task != name and name in self._sets_run_by(task)]
            if name == TEST or name in self.declared or (is_for_tests(name) and not names):
                names.insert(0, name)
            self._by_set[name] = [self.with_filters(Task(task, is_usual=task == TEST)) for task in names]
        return self._by_set[name]

    @cached_property
    def declared(self) -> list[str]:
        names = []
        for code, _ in self._statements:
            is_computed = code.has("create", "register") and not code.strings
            declares = code.has("JvmTestSuite") or (code.has("Test") and code.has(*_DECLARING))
            if declares and not is_computed and not code.has("withType", "import"):
                names.append(name_in([code]))
        return [name for name in dict.fromkeys([TEST, *names]) if name and re.fullmatch(r"\w[\w-]*", name)]

    def _sets_run_by(self, task: str) -> set[str]:
        """Among other words."""
        tokens: set[str] = set()
        for statement in self._settings_of(task):
            if statement.code.has("testClassesDirs"):
                tokens.update(*(code.tokens for code in self._with_variables(statement.code)))
        is_suite = any(code.has("JvmTestSuite") and task in code.tokens for code, _ in self._statements)
        return tokens or {task if is_suite else TEST}

    def _with_variables(self, code: Code) -> Iterator[Code]:
        """The code, and whatever gave a value to a variable in it."""
        yield code
        for word in dict.fromkeys(code.words):
            yield from self._variables.get(word, ())

    @cached_property
    def _variables(self) -> dict[str, list[Code]]:
        declarations: dict[str, list[Code]] = {}
        for code, _ in self._statements:
            if code.starts_with("def", "val", "var") and len(code.words) > 1:
                declarations.setdefault(code.words[1], []).append(code)
        return declarations

    @cached_property
    def _settings(self) -> list[Statement]:
        """Those that may say which tests some task runs."""
        telling = (one for one in self._statements if one.code.has("testClassesDirs", *FILTERS))
        return [one for one in telling if not any(block.has(*_ABOUT_OTHER_THINGS) for block in one.within)]

    def _settings_of(self, task: str) -> Iterator[Statement]:
        for statement in self._settings:
            if any(name_in([part]) == task or _is_for_all(part) for part in statement.parts):
                yield statement

    def with_filters(self, task: Task) -> Task:
        for statement in self._settings_of(task.name):
            strings = [string for code in self._with_variables(statement.code) for string in code.strings]
            is_literal = bool(strings) and tuple(strings) == statement.code.strings and "${" not in statement.code.text
            task.add_filter(statement.code, strings, is_certain=is_literal and _always_holds(statement, task.name))
        return task


def _always_holds(statement: Statement, task: str) -> bool:
    """Whether it only leads to the task's filter, with no condition, loop or other object on the way."""
    known = _NO_NAMES | {task, *FILTERS, *_WAYS_TO_A_FILTER}
    start = next(at for at, part in enumerate(statement.parts) if name_in([part]) == task or _is_for_all(part))
    *blocks, last = statement.parts
    if any(block.has(*CONDITIONS) or block.picks_projects for block in blocks):
        return False
    return all(known.issuperset(part.words) for part in (*blocks[start + 1 :], last))


def _is_for_all(code: Code) -> bool:
    return code.has("withType") and code.has("Test", "AbstractTestTask", "KotlinJvmTest")


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def name_in(parts: Sequence[Code]) -> str | None:
    return next((token for part in parts for token in part.tokens if token not in _NO_NAMES), None)
