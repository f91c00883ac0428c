"""What pytest collects by a project's settings, and the commands for it."""

import pytest

from python_projects import TEST, TEST_CASE, open_samples

EXAMPLE = '"""\n>>> 1\n1\n"""\n'


def holding_tests(paths):
    return dict.fromkeys(paths.split(), TEST)


def ini(*lines):
    return {"pytest.ini": "\n".join(["[pytest]", *lines])}


def python_files(name, header, value):
    return {name: f"{header}\npython_files = {value}\n"}


NOT_CHOSEN = python_files("setup.cfg", "[tool:pytest]", "no*.py") | holding_tests("yes1.py no1.py test_no.py")

# Exactly the files with `yes` in their names are collected.
COLLECTED = {
    "defaults": holding_tests("test_yes.py a/yes_test.py tests.py build/test_no.py .a/test_no.py") | ini(),
    "pytest.toml": python_files("pytest.toml", "[pytest]", '["yes*.py"]') | ini() | NOT_CHOSEN,
    "an empty pytest.ini": {"pytest.ini": ""} | NOT_CHOSEN | {"yes1.py": "", "test_no.py": "", "test_yes.py": TEST},
    "pyproject.toml": python_files("pyproject.toml", "[tool.pytest]", '["yes*.py"]') | NOT_CHOSEN,
    "ini_options": python_files("pyproject.toml", "[tool.pytest.ini_options]", '"a.py yes*.py"') | NOT_CHOSEN,
    "tox.ini": python_files("tox.ini", "[pytest]", "\n a.py\n yes*.py") | {"pyproject.toml": "# pytest"} | NOT_CHOSEN,
    "setup.cfg": python_files("setup.cfg", "[tool:pytest]", "t/*.py") | holding_tests("t/yes.py no.py"),
    "testpaths": ini("testpaths = a/*/t gone build yes.py")
    | holding_tests("a/b/t/test_yes.py a/test_no.py build/test_yes2.py yes.py test_no.py"),
    "testpaths that are gone": ini("testpaths = gone") | holding_tests("test_yes.py"),
    "exclusions": ini("norecursedirs = old* a/b", "addopts = --ignore c --ignore=./test_no.py --ignore-glob=*_gpu.py")
    | holding_tests("older/x/test_1.py a/b/test_2.py c/test_3.py test_no.py d/test_gpu.py build/test_yes.py"),
    "collect_ignore": {
        "conftest.py": "collect_ignore = ['a', 'b/test_yes.py']\ncollect_ignore += ['test_1.py']\n"
        "collect_ignore_glob: list = []\ncollect_ignore_glob.append('*_old.py')\n",
        "b/conftest.py": "import os\ncollect_ignore = [os.path.join('c', 'test_2.py')]\n",
    }
    | holding_tests("a/test_3.py b/test_yes.py test_1.py b/c/test_2.py b/test_old.py"),
    "names of its own": ini("python_functions = it_*", "addopts = -o python_classes=*Spec")
    | {"test_yes1.py": "def it_is(): pass", "test_yes2.py": "class ASpec:\n def it_is(s): pass", "test_no.py": "a = 1"},
    "a folder called fixtures": ini() | holding_tests("tests/fixtures/test_yes.py"),
    "no usual names": ini() | holding_tests("yes_tests.py"),
    "settings among the tests": {"tests/pytest.ini": "[pytest]\npython_files = y*.py"} | holding_tests("tests/yes.py"),
    "doctests": ini("addopts = --doctest-modules --doctest-glob=*.md --ignore=old")
    | dict.fromkeys(["yes.py", "docs/yes.md", "test_no.txt", "old/no.py", "a/__main__.py"], EXAMPLE)
    | {"no.md": "Prose", "no.py": "# >>> 1"},
    "doctests by default": ini() | dict.fromkeys(["test_yes.txt", "no.py", "no.md"], EXAMPLE),
}
AS_WRITTEN = {
    "a BOM and CRLF": {"pytest.ini": "\ufeff[pytest]\r\ntestpaths =\r\n  a\r\n"}
    | holding_tests("a/test_yes.py test_no.py"),
    "broken": {"pytest.ini": "a\n b", "pyproject.toml": "[tool.pytest", "tox.ini": "[testenv]\na\n b"}
    | {"conftest.py": "collect_ignore = [", "setup.cfg": "[[", "test_yes.py": TEST},
    "a sample project": ini() | holding_tests("test_yes.py fixtures/a/setup.py fixtures/a/test_no.py"),
    "an excluded project": ini("norecursedirs = a") | holding_tests("test_yes.py a/b/setup.py a/b/test_no.py"),
}

# Exactly the definitions with `yes` in their own names are cases.
CASES = """
import abc, unittest, pytest
from unittest import mock, TestCase as Renamed
import lib.bases
from lib import Built, Hidden, Plain, wraps

def test_yes_function():
    def test_nested(): pass
async def test_yes_async(): pass
def helper(): pass
@pytest.mark.parametrize(
    "a", [1, 2]
)
@mock.patch("os.sep", "/")
@wraps
def test_yes_decorated(a): pass
@pytest.fixture
def test_fixture(): pass
if not pytest:
    def test_conditional(): pass
def test_deleted(): pass
del test_deleted
def test_switched_off(): pass
test_switched_off.__test__ = False

class TestYes:
    def test_yes(self): pass
    @staticmethod
    def test_yes_static(): pass
    @pytest.fixture
    def test_fixture(self): pass
    def helper(self): pass
    if not pytest:
        def test_conditional(self): pass
    class TestYesInner:
        def test_yes(self): pass
class TestYesHeir(Plain): pass
class TestEmpty: pass
class Mixin:
    def test_shared(self): pass
class TestBuilt(Built):
    def test_it(self): pass
class TestOutside(Exception):
    def test_it(self): pass
class TestHidden(Hidden):
    def test_it(self): pass
class TestYesShown(Hidden):
    __test__ = True
    def test_yes(self): pass
class TestAbstract(abc.ABC):
    @abc.abstractmethod
    def make(self): pass
    def test_it(self): pass

class YesMixed(Mixin, unittest.TestCase): pass
class YesRenamed(Renamed):
    def __init__(self, *names): super().__init__(*names)
    def test_yes(self): pass
class YesFar(lib.bases.Base):
    def test_yes(self): pass
class OnlyByName(lib.bases.PlainTestCase):
    def test_it(self): pass
"""
BASES = """
import unittest
class Base(unittest.TestCase): pass
class PlainTestCase: pass
class Built:
    def __init__(self): pass
class Hidden:
    __test__ = False
class Plain:
    def test_inherited(self): pass
def wraps(function): return function
"""
SKIPS_ITSELF = f"import pytest\npytest.importorskip('not_installed')\n{TEST}"
TOX = """
[testenv]
deps = pytest
setenv = DJANGO_SETTINGS_MODULE = site_.ci
commands =
    pip install pytest
    coverage run -m pytest -v -W error --basetemp={envtmpdir} \\
        -m 'not slow' {posargs:unit}
[testenv:slow]
commands = pytest {toxinidir}/slow
[testenv:docs]
commands = pytest --doctest-modules src
"""
OTHERS = {
    "cases": ini()
    | {
        "test_a.py": CASES,
        "lib/__init__.py": "from .bases import Built, Hidden, Plain, wraps",
        "lib/bases.py": BASES,
        "test_renamed.py": "from ddt import data\n" + TEST_CASE.replace("def test_b", "@data(1)\n    def test_b"),
        "test_off.py": f"__test__ = False\n{TEST}",
        "test_skips.py": SKIPS_ITSELF,
    },
    "odd": ini("addopts = --doctest-modules")
    | holding_tests("-a/test_a.py t/[id]/test_b.py w/test_win.py w/test_c.py")
    | {
        "conftest.py": "import sys\ncollect_ignore = []\nif sys:\n    collect_ignore.append('w/test_win.py')\n",
        "lib/plain.py": EXAMPLE,
        "lib/db.py": f"{EXAMPLE}def test_connection(host): pass\n",
        "test_both.py": EXAMPLE + TEST,
    },
    "deselects": ini("addopts = -m 'not slow'", "markers = slow")
    | holding_tests("test_quick.py")
    | {"test_slow.py": f"import pytest\n@pytest.mark.slow\n{TEST}", "test_none.py": "class Tests(object): slow = 1"},
    "coverage": ini("addopts = --cov=. --cov-fail-under=100") | holding_tests("test_a.py"),
    "tox": ini("testpaths = unit")
    | holding_tests("unit/test_a.py slow/test_b.py other/test_c.py")
    | {"tox.ini": TOX, "src/a.py": EXAMPLE, "b.py": EXAMPLE},
    "workspace": {"pyproject.toml": "[tool.pytest]\ntestpaths = ['in']", "in/a/setup.py": "", "out/setup.py": ""}
    | holding_tests("in/a/test_a.py out/test_b.py"),
    "plug-ins": ini("addopts = -p one -p no:cacheprovider -pxdist", "DJANGO_SETTINGS_MODULE = site_.ci")
    | dict.fromkeys(["one.py", "src/two/__init__.py", "three.py", "four.py", "site_/ci.py", "other.py"], "")
    | {
        "pyproject.toml": "[project.entry-points.pytest11]\nname = 'two'",
        "setup.py": "setup(entry_points={'pytest11': ['name = three:plugin']})",
        "tests/conftest.py": "pytest_plugins = ['four']",
        "tests/test_a.py": TEST,
    },
}


@pytest.fixture(scope="module")
def samples(new_repo):
    yield from open_samples(new_repo, COLLECTED | AS_WRITTEN | OTHERS)


def collected_by(sample, command, argv):
    done = sample.run(command, [*argv, "--collect-only", "-q", "--rootdir=."])
    assert done.returncode == 0, done.stdout + done.stderr
    return [line.partition("[")[0] for line in done.stdout.partition("\n\n")[0].splitlines()]


@pytest.mark.parametrize("name", COLLECTED | AS_WRITTEN)
def test_the_settings_say_which_files_hold_tests(samples, name):
    files = (COLLECTED | AS_WRITTEN)[name]
    wanted = sorted(path for path, text in files.items() if "yes" in path and text)
    assert sorted(samples[name].tests + samples[name].with_examples) == wanted


@pytest.mark.tools
@pytest.mark.parametrize("name", COLLECTED)
def test_pytest_collects_the_same_files(samples, name):
    sample = samples[name]
    files = sample.tests + sample.with_examples
    (command,) = sample.commands(*files)
    assert {one.partition("::")[0] for one in collected_by(sample, command, command.module_argv)} == set(files)


def test_only_what_pytest_collects_by_name_is_a_case(samples):
    sample = samples["cases"]
    cases = sample.cases("test_a.py")
    assert all("yes" in case.rpartition("::")[2].lower() for case in cases)
    assert len(cases) == CASES.lower().count("yes")
    (command,) = sample.commands(*(f"test_a.py::{case}" for case in cases))
    collected = collected_by(sample, command, command.argv)
    assert all(any(one.startswith(f"test_a.py::{case}") for one in collected) for case in cases)


@pytest.mark.parametrize(
    ("path", "cases"), [("test_renamed.py", ["T", "T::test_a"]), ("test_off.py", []), ("test_skips.py", [])]
)
def test_what_is_decided_as_a_file_loads_is_no_case(samples, path, cases):
    assert samples["cases"].cases(path) == cases


@pytest.mark.parametrize(
    ("name", "chosen", "arguments"),
    [
        ("odd", "-a/test_a.py::test_it lib/plain.py::(doctests)", "./-a/test_a.py::test_it lib/plain.py"),
        ("odd", "test_both.py::(doctests)", "test_both.py"),
        ("odd", "t/[id]/test_b.py", "t"),
        ("odd", "lib/db.py::(doctests) lib/plain.py::(doctests)", "lib"),
        ("odd", "w/test_win.py::test_it", "w"),
        ("workspace", "in/a/test_a.py", "in/a/test_a.py"),
    ],
)
def test_a_file_that_pytest_would_take_amiss_is_run_by_its_folder(samples, name, chosen, arguments):
    (command,) = samples[name].commands(*chosen.split())
    assert samples[name].line(command, command.argv) == f"python -m pytest {arguments}"


def test_a_part_of_the_suite_is_not_held_to_the_coverage_of_all(samples):
    (command,) = samples["coverage"].commands("test_a.py")
    assert (command.argv[3:], command.module_argv[3:]) == (("--cov-fail-under=0", "test_a.py"), ())


def test_a_project_outside_the_testpaths_of_its_workspace_runs_by_itself(samples):
    (command,) = samples["workspace"].commands("out/test_b.py")
    assert samples["workspace"].line(command, command.argv) == "cd out/ && python -m pytest test_b.py"


def test_declared_commands_give_flags_and_further_suites(samples):
    sample = samples["tox"]
    assert (sample.tests, sample.with_examples) == (["slow/test_b.py", "unit/test_a.py"], ["src/a.py"])
    commands = sample.commands("unit/test_a.py", "slow/test_b.py", "src/a.py")
    assert {command.suite: sample.line(command, command.module_argv) for command in commands} == {
        "default": "DJANGO_SETTINGS_MODULE=site_.ci python -m pytest -m 'not slow' -W error",
        "slow": "python -m pytest ./slow",
        "docs": "python -m pytest --doctest-modules src",
    }


@pytest.mark.parametrize(
    ("name", "path", "is_excused"),
    [("deselects", "test_slow.py", True), ("cases", "test_skips.py", True), ("deselects", "test_none.py", False)],
)
def test_running_nothing_is_excused_only_where_the_project_skips(samples, name, path, is_excused):
    (command,) = samples[name].commands(path)
    assert command.skipped_status == (5 if is_excused else None)
    assert samples[name].run(command, command.argv).returncode == 5


def test_a_file_without_the_unwanted_mark_must_run_something(samples):
    assert [command.skipped_status for command in samples["deselects"].commands("test_quick.py")] == [None]


def test_plug_ins_and_settings_are_loaded_for_every_test(samples):
    wanted = ["four.py", "one.py", "pytest.ini", "site_/ci.py", "src/two/__init__.py", "three.py"]
    assert samples["plug-ins"].loaded_for("tests/test_a.py") == wanted
