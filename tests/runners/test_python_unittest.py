"""Which runner a project gets, and the commands for unittest and Django."""

import re
from typing import NamedTuple

import pytest

from python_projects import TEST, TEST_CASE, open_samples

MANAGE = """
import os, sys
from django.core.management import execute_from_command_line
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "conf")
execute_from_command_line(sys.argv)
"""
SITE = {"manage.py": MANAGE, "conf.py": "SECRET_KEY = 'x'"}
APP = {"shop/__init__.py": "", "shop/tests.py": TEST_CASE}
TOX = "[testenv]\nsetenv = DJANGO_SETTINGS_MODULE=conf\ncommands = django-admin test --exclude-tag slow"
HATCH = """[tool.hatch.envs.test.scripts]\ntest = 'python -m unittest discover -s lib -p "*checks.py"'"""


class Case(NamedTuple):
    files: dict
    chosen: str
    some: str
    whole: str
    counts: tuple = ()  # of the tests that each command runs, if it is to be run


def with_tests(paths, text=TEST_CASE):
    return dict.fromkeys(paths.split(), text)


CASES = {
    "packages": Case(
        with_tests("t/test_a.py testb.py") | {"t/__init__.py": "", "testing.py": "class TestBase: pass"},
        "t/test_a.py::T::test_a testb.py",
        "python -m unittest t.test_a.T.test_a testb.py",
        "python -m unittest",
        (3, 4),
    ),
    "a folder that is no package": Case(
        with_tests("t/test_a.py t/test_b.py t/test_c.py", f"import helper\n{TEST_CASE}") | {"t/helper.py": ""},
        "t/test_a.py::T::test_a t/test_b.py",
        "python -m unittest discover -s t -k '*test_a.T.test_a' -k '*test_b.*'",
        "python -m unittest discover -s t",
        (3, 6),
    ),
    "one file there": Case(
        with_tests("t/a_test.py t/b_test.py"),
        "t/a_test.py::T",
        "python -m unittest discover -s t -p a_test.py -k '*a_test.T.*'",
        "python -m unittest discover -s t -p '*_test.py'",
        (2, 4),
    ),
    "borrowed tests": Case(
        with_tests("t/shared.py t/test_a.py") | {"t/test_b.py": f"from shared import T as U\n{TEST_CASE}"},
        "t/test_a.py t/test_b.py",
        "python -m unittest discover -s t",
        "python -m unittest discover -s t",
    ),
    "a base in another file": Case(
        {"base.py": TEST_CASE, "test_a.py": "import base\nclass ATest(base.T): pass"},
        "test_a.py::ATest",
        "python -m unittest test_a.ATest",
        "python -m unittest",
    ),
    "hatch": Case(
        with_tests("lib/a_checks.py lib/test_no.py no_checks.py") | {"lib/__init__.py": "", "pyproject.toml": HATCH},
        "lib/a_checks.py::T::test_b",
        "python -m unittest lib.a_checks.T.test_b",
        "python -m unittest discover -s lib -p '*checks.py'",
        (1, 2),
    ),
    "make": Case(
        with_tests("t/it_a.py") | {"t/__init__.py": "", "Makefile": "test:\n\t@$(PY) -m unittest discover t it_*.py ."},
        "t/it_a.py",
        "python -m unittest t/it_a.py",
        "python -m unittest discover -s t -p 'it_*.py' -t .",
    ),
    "a command for other tests": Case(
        with_tests("test_a.py slow/test_b.py") | {"Makefile": "slow:\n\tpython -m unittest discover -s slow"},
        "test_a.py",
        "python -m unittest test_a.py",
        "python -m unittest",
    ),
    "a package called fixtures": Case(
        with_tests("fixtures/tests.py") | {"fixtures/__init__.py": ""},
        "fixtures/tests.py::T",
        "python -m unittest fixtures.tests.T",
        "python -m unittest",
    ),
    "a comment about pytest": Case(
        with_tests("test_a.py", f"# not pytest\n{TEST_CASE}") | {"tox.ini": "# pytest\n[flake8-pytest-style]"},
        "test_a.py",
        "python -m unittest test_a.py",
        "python -m unittest",
    ),
    "pytest as a requirement": Case(
        with_tests("test_a.py") | {"requirements/dev.txt": "pytest-cov>=5"},
        "test_a.py::T",
        "python -m pytest test_a.py::T",
        "python -m pytest",
    ),
    "plain classes": Case(
        {"test_a.py": "from unittest import mock\nclass TestA:\n    def test_it(self): pass"},
        "test_a.py",
        "python -m pytest test_a.py",
        "python -m pytest",
    ),
    "django": Case(
        SITE | APP | {"requirements.txt": "pytest", "pytest.ini": ""},
        "shop/tests.py::T::test_a",
        "python manage.py test shop.tests.T.test_a",
        "python manage.py test",
        (1, 2),
    ),
    "django, with apps on the path": Case(
        {f"apps/{path}": text for path, text in APP.items()}
        | {"manage.py": MANAGE.replace("conf", "a.settings")}
        | {"a/settings.py": "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/../apps')"},
        "apps/shop/tests.py::T::test_a",
        "python manage.py test shop.tests.T.test_a",
        "python manage.py test shop.tests",
        (1, 2),
    ),
    "django, with a folder that is no package": Case(
        SITE | with_tests("t/test_a.py", f"import helper\n{TEST_CASE}") | {"t/helper.py": ""},
        "t/test_a.py::T",
        "python manage.py test t",
        "python manage.py test t",
    ),
    "django, by tox": Case(
        APP | {"conf.py": SITE["conf.py"], "tox.ini": TOX},
        "shop/tests.py::T::test_a",
        "DJANGO_SETTINGS_MODULE=conf python -m django test --exclude-tag=slow shop.tests.T.test_a",
        "DJANGO_SETTINGS_MODULE=conf python -m django test --exclude-tag=slow",
        (1, 2),
    ),
    "runtests.py": Case(
        {f"t/{path}": text for path, text in (APP | {"runtests.py": "import django"}).items()},
        "t/shop/tests.py::T",
        "cd t/ && python runtests.py shop.tests.T",
        "cd t/ && python runtests.py",
    ),
    "pytest-django": Case(
        SITE | with_tests("test_a.py") | {"requirements.txt": "pytest-django"},
        "test_a.py",
        "python -m pytest test_a.py",
        "python -m pytest",
    ),
    "pytest with Django's settings": Case(
        SITE | APP | {"pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = conf\npython_files = tests.py"},
        "shop/tests.py::T",
        "python -m pytest shop/tests.py::T",
        "python -m pytest",
    ),
    "a file for pytest beside Django's": Case(
        SITE | APP | {"test_a.py": TEST}, "test_a.py", "python -m pytest test_a.py", "python -m pytest"
    ),
}


@pytest.fixture(scope="module")
def samples(new_repo):
    yield from open_samples(new_repo, {name: case.files for name, case in CASES.items()})


@pytest.mark.parametrize("name", CASES)
def test_the_commands_for_some_tests_and_for_all(samples, name):
    sample, case = samples[name], CASES[name]
    (command,) = sample.commands(*case.chosen.split())
    assert (sample.line(command, command.argv), sample.line(command, command.module_argv)) == (case.some, case.whole)


@pytest.mark.tools
@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.counts])
def test_they_run_as_many_tests_as_they_name(samples, name):
    sample, case = samples[name], CASES[name]
    (command,) = sample.commands(*case.chosen.split())
    for argv, count in zip([command.argv, command.module_argv], case.counts, strict=True):
        done = sample.run(command, argv)
        assert (done.returncode, re.findall(r"Ran (\d+) test", done.stderr)) == (0, [str(count)]), done.stderr


def test_only_what_discovery_finds_is_a_test(samples):
    assert samples["packages"].tests == ["t/test_a.py", "testb.py"]
    assert samples["hatch"].tests == ["lib/a_checks.py"]
    assert samples["hatch"].cases("lib/a_checks.py") == ["T", "T::test_a", "T::test_b"]


def test_django_loads_its_script_and_its_settings(samples):
    assert samples["django"].loaded_for("shop/tests.py") == ["conf.py", "manage.py"]
    assert samples["django, by tox"].loaded_for("shop/tests.py") == ["conf.py"]
