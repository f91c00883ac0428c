"""Which of a project's suites runs a file."""

import re
from functools import cached_property

from sizecheck_core._internal.basics.paths import as_folder, folder_of, is_fixture, join
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import DEFAULT_SUITE, as_argument
from sizecheck_core._internal.projects.ruby.gems import Gems
from sizecheck_core._internal.projects.ruby.literals import matches_any
from sizecheck_core._internal.projects.ruby.markers import LOADS_MINITEST
from sizecheck_core._internal.projects.ruby.minitest import MinitestSuite, Rails, Ruby
from sizecheck_core._internal.projects.ruby.rspec import RSpecSuite
from sizecheck_core._internal.projects.ruby.settings import Task, read_options, read_tasks

Suite = RSpecSuite | MinitestSuite

RAKEFILES = ("Rakefile", "rakefile", "Rakefile.rb")
_TASK_FOLDERS = ("rakelib/", "tasks/", "lib/tasks/")
_TEST_FOLDER = re.compile(r"(?:(?!lib/|app/)[^/]+/)*?(?:tests?|specs?)/")
_USUAL_NAMES = ("*_test.rb", "*_spec.rb", "test_*.rb", "spec_*.rb", "tc_*.rb")
_OUTSIDE_TASKS = "other"  # the suite of what Rake would not run
_RSPEC = re.compile(r"rspec(?!-mocks|-expectations|-support).*")
_MINITEST = re.compile(r"(?:minitest|maxitest|test-unit).*|rails|railties|acti(?:ve|on)[a-z]+")  # or what brings it
_RAKE = re.compile(r"rake|rails|railties")


def folder_of_tests(path: str) -> str:
    """The outermost `test` or `spec` folder in a path, if it has one. One in `lib` or `app` holds ordinary code."""
    folder = _TEST_FOLDER.match(path)
    return folder[0] if folder else ""


class Suites:
    """Paths in here are from the project's folder."""

    def __init__(self, tree: Tree, root: str) -> None:
        self._tree, self._root = tree, root
        self.gems = Gems(tree, root)
        self.options = read_options(tree.text(f"{root}.rspec"))
        self.spec_folder = as_folder(join("", self._last("--default-path") or "spec") or "")

    @cached_property
    def tasks(self) -> list[Task]:
        """The one called `test` comes first."""
        paths = [self._root + name for name in RAKEFILES]
        for folder in _TASK_FOLDERS:
            paths += [path for path in self._tree.directly_in(self._root + folder) if path.endswith(".rake")]
        tasks: list[Task] = []
        for text in self._tree.texts(paths).values():
            tasks += read_tasks(text)
        return sorted(tasks, key=lambda task: task.name != "test")

    def running(self, path: str) -> Suite | None:
        """By its name alone: the file may turn out to hold no tests."""
        task = next((task for task in self.tasks if matches_any(task.globs, path)), None)
        if self._is_for_rspec(path, task):
            return self._rspec(path, task)
        if matches_any(["test/**/*_test.rb"], path) and f"{self._root}bin/rails" in self._tree.files:
            return self._rails(path)
        return self._of_task(task) if task else self._by_convention(path)

    def _is_for_rspec(self, path: str, task: Task | None) -> bool:
        """Minitest has specs too."""
        if task:
            return task.is_rspec
        if not (path.endswith("_spec.rb") or self._is_rspec_default(path)):
            return False
        if self._tree.words.has(self._root + path, LOADS_MINITEST):
            return self._tree.words.has(self._root + path, "RSpec")
        return self._uses_rspec or self._tree.words.has(self._root + path, "RSpec")

    @cached_property
    def _uses_rspec(self) -> bool:
        helper = f"{self._root}{self.spec_folder}spec_helper.rb"
        if f"{self._root}.rspec" in self._tree.files or self._tree.words.has(helper, "RSpec"):
            return True
        return self.gems.has(_RSPEC) or any(task.is_rspec for task in self.tasks)

    def _rspec(self, path: str, task: Task | None) -> RSpecSuite | None:
        folder = folder_of_tests(path) or folder_of(path)
        if self._is_rspec_default(path):
            name, scope = DEFAULT_SUITE, []
        elif task:
            name, scope = task.name, [f"--pattern={','.join(task.globs)}", "--exclude-pattern="]
        elif self._rspec_finds(path, folder) and not path.startswith(self.spec_folder) and not is_fixture(path):
            name, scope = folder.rstrip("/") or path, [as_argument(folder.rstrip("/") or path, "")]
        else:
            return None
        return RSpecSuite(self._tree, self._root, name, self.gems.command("rspec", _RSPEC), tuple(scope))

    def _is_rspec_default(self, path: str) -> bool:
        return self._rspec_finds(path, self.spec_folder)

    def _rspec_finds(self, path: str, folder: str) -> bool:
        """A pattern counts from the folder that RSpec is given, and also from the project's."""
        patterns = ",".join(self.options.values("-P", "--pattern")) or "**/*_spec.rb"
        included, excluded = _as_globs(patterns), _as_globs(self._last("--exclude-pattern"))
        places = [path.removeprefix(folder)] if path.startswith(folder) else []
        if any(matches_any(excluded, place) for place in (*places, path)):
            return False
        if not patterns.startswith("**"):
            places.append(path)
        return any(matches_any(included, place) for place in places)

    def _last(self, option: str) -> str:
        return "".join(self.options.values(option)[-1:])

    def _rails(self, path: str) -> MinitestSuite | None:
        if path.startswith("test/dummy/"):
            return None
        if path.startswith("test/system/"):
            return MinitestSuite(self._tree, self._root, "system", Rails(), (*Rails.start, "test/system"))
        return MinitestSuite(self._tree, self._root, DEFAULT_SUITE, Rails(), Rails.start)

    def _of_task(self, task: Task) -> MinitestSuite:
        ruby = self._ruby(["lib", "test"], [task])
        whole = [*self.gems.command("rake", _RAKE), task.name]
        is_outside_bundle = whole[0] != ruby.start[0] and self.gems.gemfile is not None
        if not task.is_callable or is_outside_bundle:
            whole = ruby.with_globs(task.globs)
        name = DEFAULT_SUITE if task is self._minitest_tasks[0] else task.name
        return MinitestSuite(self._tree, self._root, name, ruby, whole)

    def _by_convention(self, path: str) -> MinitestSuite | None:
        """Outside a folder of tests, `ab_test.rb` may be anything, so it has to load the library."""
        tests = folder_of_tests(path)
        if is_fixture(path) or not (tests or self._tree.words.has(self._root + path, LOADS_MINITEST)):
            return None
        place = f"{tests}**/" if tests else folder_of(path)
        glob = next((place + name for name in _USUAL_NAMES if matches_any([place + name], path)), None)
        if glob is None:
            return None
        ruby = self._ruby([f"{folder_of(tests[:-1])}lib", tests[:-1]], self._minitest_tasks)
        name = (tests or folder_of(path)).rstrip("/")
        if name in ("", "test", "spec"):
            name = _OUTSIDE_TASKS if any(task.globs for task in self._minitest_tasks) else DEFAULT_SUITE
        return MinitestSuite(self._tree, self._root, name, ruby, ruby.with_globs([glob]))

    @cached_property
    def _minitest_tasks(self) -> list[Task]:
        return [task for task in self.tasks if not task.is_rspec]

    def _ruby(self, libs: list[str], tasks: list[Task]) -> Ruby:
        requires: list[str] = []
        for task in tasks:
            libs = [*libs, *task.libs]
            requires += task.requires
        flags = [f"-I{folder}" for folder in dict.fromkeys(libs) if folder]
        return Ruby((*self.gems.command("ruby", _MINITEST), *flags), tuple(dict.fromkeys(requires)))


def _as_globs(patterns: str) -> list[str]:
    """RSpec takes several with commas between them."""
    return ["{" + ",".join(map(str.strip, patterns.split(","))) + "}"]
