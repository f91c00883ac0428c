"""`tests` as a CI job meets it: exit statuses, lists and printed commands."""

import os

import pytest

from sizecheck_cli._render.tests import command_line
from sizecheck_core import TestCommand
from sizecheck_core._internal.selection import running
from support import SCRIPTS, posix_only

PROJECT = {
    "app/lib.py": "def f():\n    return 1\n",
    "app/pyproject.toml": "",
    "app/t/test_lib.py": "from lib import f\ndef test():\n    assert f() < 3\ndef test_other():\n    assert False\n",
    "app/t/test_broken.py": "def test():\n    assert False\n",
}
EDIT = {"app/lib.py": "def f():\n    return 2\n"}


@pytest.fixture(scope="module")
def edited(new_repo):
    return new_repo(PROJECT, EDIT).path


def test_the_commands_run(cli, new_repo, monkeypatch):
    """Two tests always fail, and run only once the change holds a file that cannot be followed."""
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    repo = new_repo(PROJECT, EDIT)
    done = cli("tests", "--run", cwd=repo.path)
    assert (done.status, "1 passed" in done.err) == (0, True), done.err
    done = cli("tests", "--run", cwd=repo.write({"app/page.html": "x"}).path)
    assert (done.status, "2 failed, 1 passed" in done.err) == (3, True), done.err


def test_what_has_no_command_never_passes_unasked(cli, new_repo):
    repo = new_repo({"lib/a.ex": "1\n", "test/a_test.exs": "1\n"}, {"lib/a.ex": "2\n"})
    statuses = {
        "--run": 3,
        "--run --shard 2/2": 3,
        "--run --top 1": 3,
        "--run --on-incomplete ignore": 0,
        "--on-incomplete all": 3,
        "--on-incomplete fail --format ids": 3,
        "--json": 0,
        "": 0,
    }
    for flags, status in statuses.items():
        done = cli("tests", *flags.split(), cwd=repo.path)
        assert (done.status, "not complete" in done.out + done.err) == (status, True), flags


def test_an_empty_shard_passes(cli, edited):
    done = cli("tests", "--run", "--shard", "2/2", cwd=edited)
    assert (done.status, done.out.splitlines()[0]) == (0, "Tests: shard 2/2 has 0 of 1 of 2 test files")


@pytest.mark.parametrize(
    ("form", "line"), [("paths", "app/t/test_lib.py"), ("ids", "app/t/test_lib.py::test"), ("modules", "app")]
)
def test_lists(cli, edited, form, line):
    assert cli("tests", "--format", form, cwd=edited).out == f"{line}\n"


def test_coverage_chooses_the_tests(cli, edited, tmp_path):
    """The search would not find the test that the record shows to have run the changed line."""
    record = "TN:{}\nSF:app/lib.py\nDA:2,1\nend_of_record\n".format
    (tmp_path / "lcov.info").write_text(record("t/test_lib.py::test") + record("t/test_lib.py::test_other"))
    report = cli("tests", "--coverage", tmp_path / "lcov.info", "--coverage-at", "main", "--json", cwd=edited).json
    assert report["tests"][0]["cases"] == ["test", "test_other"], report["notes"]


@pytest.mark.parametrize(
    "flags",
    [
        *("--shard 0/2", "--shard 3/2", "--shard 2", "--on-incomplete some", "--coverage-at main"),
        *("--budget 90s", "--budget 0s --timings t.xml", "--budget soon --timings t.xml"),
    ],
)
def test_wrong_usage(cli, flags):
    assert cli("tests", *flags.split())[:2] == (2, "")


def test_tests_are_not_run_on_the_wrong_code(cli, edited):
    assert cli("tests", "--base", "main", "--head", "main", "--run", cwd=edited)[:2] == (1, "")


def test_a_printed_command_has_its_variables_and_suite():
    command = TestCommand("a b", ("go", "test"), 1, (), suite="slow", env={"FLAGS": "-x $y"})
    assert command_line(command) == "cd 'a b' && FLAGS='-x $y' go test  # suite: slow"


def test_check_leaves_a_long_command_to_tests(cli, new_repo):
    cases = "".join(f"def test_case_{number}(): f()\n" for number in range(20))
    repo = new_repo(PROJECT | {"app/t/test_lib.py": f"from lib import f\ndef test(): pass\n{cases}"}, EDIT)
    assert "$ sizecheck tests --top 1 --run --base main\n" in cli("--base", "main", cwd=repo.path).out


@posix_only
@pytest.mark.parametrize(("name", "file"), [("./gradlew", "gradlew.bat"), ("./mvnw", "mvnw.cmd"), ("mvn", "mvn.cmd")])
def test_windows_does_not_get_the_shell_script(tmp_path, monkeypatch, name, file):
    for one in name, file:
        (tmp_path / one).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(running, "ON_WINDOWS", True)
    assert running._program(name, str(tmp_path)) == str(tmp_path / file)
