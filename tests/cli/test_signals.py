"""A signal ends all that sizecheck started, and leaves nothing behind."""

import os
import signal
import subprocess

import pytest

from sizecheck_core._internal.basics import processes
from support import SCRIPTS, Lingerer, lines, posix_only, require, wait_until

pytestmark = posix_only
each_signal = pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])


@pytest.fixture(scope="module")
def repo(new_repo):
    test = "import os\ndef test():\n    os.system(os.environ['COMMAND'])\n"
    return new_repo({"pytest.ini": ""}, {"one/a.py": lines(30, "a"), "two/b.py": lines(30, "b"), "test_a.py": test})


def start(repo, tmp_path, *arguments, env=None, hangup=None, stdout=subprocess.DEVNULL):
    (tmp_path / "temp").mkdir()
    own = {"TMPDIR": str(tmp_path / "temp"), "PATH": f"{SCRIPTS}:{os.environ['PATH']}", "PYTHONDONTWRITEBYTECODE": "1"}
    inherited = signal.signal(signal.SIGHUP, hangup or signal.SIG_DFL)
    try:
        command = [SCRIPTS / "sizecheck", *arguments]
        return subprocess.Popen(command, cwd=repo.path, env=os.environ | own | (env or {}), stdout=stdout)
    finally:
        signal.signal(signal.SIGHUP, inherited)


def assert_ends_cleanly(process, name, lingerer, tmp_path):
    wait_until(lingerer.started)
    process.send_signal(signal.Signals[name])
    assert process.wait() == 128 + signal.Signals[name]
    wait_until(lambda: not lingerer.is_running())
    assert not os.listdir(tmp_path / "temp")


@each_signal
@pytest.mark.parametrize("flags", [["--apply", "part"], ["--repair"]])
def test_verifying_ends_its_command(repo, tmp_path, name, flags):
    lingerer, before = Lingerer(tmp_path), repo.fingerprint()
    process = start(repo, tmp_path, "split", "--max-lines", "40", "--verify", lingerer.command, *flags)
    assert_ends_cleanly(process, name, lingerer, tmp_path)
    assert repo.fingerprint() == before


@each_signal
def test_running_tests_ends_what_they_started(repo, tmp_path, name):
    lingerer = Lingerer(tmp_path)
    env = {"COMMAND": lingerer.command, "PYTEST_ADDOPTS": "-p no:cacheprovider"}
    assert_ends_cleanly(start(repo, tmp_path, "tests", "--run", env=env), name, lingerer, tmp_path)


def test_a_command_that_will_not_end_is_killed(repo, tmp_path):
    lingerer = Lingerer(tmp_path, ignoring="TERM")
    process = start(repo, tmp_path, "split", "--max-lines", "40", "--verify", lingerer.command)
    assert_ends_cleanly(process, "SIGTERM", lingerer, tmp_path)


def test_a_hangup_is_ignored_under_nohup(repo, tmp_path):
    lingerer = Lingerer(tmp_path)
    process = start(repo, tmp_path, "split", "--max-lines", "40", "--verify", lingerer.command, hangup=signal.SIG_IGN)
    wait_until(lingerer.started)
    process.send_signal(signal.SIGHUP)
    assert_ends_cleanly(process, "SIGTERM", lingerer, tmp_path)


@pytest.mark.parametrize(("name", "length"), [("SIGTERM", 10), ("SIGHUP", 10_000)])
def test_the_pager_is_ended_even_with_its_pipe_full(new_repo, tmp_path, name, length):
    repo, lingerer = new_repo({"a.txt": ""}).write({"a.txt": lines(length, "a")}), Lingerer(tmp_path)
    ours, theirs = os.openpty()
    env = {"GIT_PAGER": f"read line; {lingerer.command}"}
    with open(ours), open(theirs):
        process = start(repo, tmp_path, "diff", "--since", "main", env=env, stdout=theirs)
        assert_ends_cleanly(process, name, lingerer, tmp_path)


def test_ps_finds_parents_where_there_is_no_proc():
    require("ps")
    assert processes._parents_from_ps()[os.getpid()] == os.getppid()
