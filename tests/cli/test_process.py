"""Exit codes, streams and signals."""

import os
import signal
import subprocess
import sys

import pytest

from sizecheck_cli import __version__
from support import SCRIPTS, lines, posix_only, run_program

COMMAND = [sys.executable, "-m", "sizecheck_cli"]


def test_version_and_help(cli):
    assert cli("--version").out == f"sizecheck {__version__}\n"
    assert "examples:" in cli("score", "--help").out


@pytest.mark.parametrize("arguments", ["score --nope", "score --staged --base main", "score --format xml"])
def test_wrong_usage_is_exit_2(cli, arguments):
    assert cli(*arguments.split())[:2] == (2, "")


def test_bad_input_is_one_line_and_exit_1(cli):
    status, out, err = cli("score", "--input", "absent.json")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "absent.json" in err


def test_a_bug_is_one_message_unless_its_traceback_is_wanted(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import heapq\nheapq.nsmallest = None\n")  # `score` calls it
    brief, whole = (
        run_program("score", "--input", "-", env={"PYTHONPATH": str(tmp_path), "SIZECHECK_TRACEBACK": wanted})
        for wanted in ("", "1")
    )
    assert (brief.returncode, brief.stdout, whole.returncode) == (1, b"", 1)
    message = brief.stderr.decode().splitlines()[-1]
    assert f"a bug in sizecheck {__version__}: TypeError" in message
    assert "SIZECHECK_TRACEBACK=1" in message
    assert (b"Traceback" in brief.stderr, b"Traceback" in whole.stderr) == (False, True)


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "tcsh"])
def test_each_shell_has_completions(cli, shell):
    status, out, _ = cli("completion", shell)
    assert (status, "classify" in out) == (0, True)


def test_an_empty_change_is_a_report(cli, new_repo):
    done = cli("score", cwd=new_repo({"a": ""}).path)
    assert done.json["score"] == 0
    assert "nothing to size" in done.err


@posix_only
@pytest.mark.parametrize("arguments", ["score --input - --format text", "--help"])
def test_a_closed_pipe_is_quiet(arguments, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *arguments.split()], input=b"1\t1\ta\n", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix_only
def test_ctrl_c_is_quiet(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    process = subprocess.Popen([*COMMAND, "score", "--input", tmp_path / "pipe"], stderr=subprocess.PIPE)
    with open(tmp_path / "pipe", "w"):  # returns once sizecheck is reading
        process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)


def in_a_shell(arguments, repo):
    return subprocess.run(f"'{SCRIPTS}/sizecheck' {arguments}", shell=True, cwd=repo.path, capture_output=True)


@pytest.fixture(scope="module")
def with_a_note(new_repo):
    return new_repo({"a.txt": "1\n"}, {"a.py": lines(30, "a"), "b.py": lines(30, "b")}).write({"new.txt": "1\n"})


@posix_only
@pytest.mark.parametrize("streams", ["2>&-", "2</dev/null", "<&- 2>&-"])
@pytest.mark.parametrize("command", ["score", "split --json --max-lines 40 --verify 'echo a && echo b >&2 || true'"])
def test_a_report_needs_no_stderr(with_a_note, command, streams):
    done = in_a_shell(f"{command} {streams}", with_a_note)
    assert (done.returncode, done.stdout) == (0, in_a_shell(command, with_a_note).stdout)


@posix_only
@pytest.mark.parametrize(("command", "status"), [("--fail-on size:small", 3), ("diff", 0), ("--help", 0)])
def test_a_closed_stdout_leaves_the_exit_code(with_a_note, command, status):
    done = in_a_shell(f"{command} >&-", with_a_note)
    assert (done.returncode, b"error" in done.stderr.lower()) == (status, False)


@posix_only
@pytest.mark.parametrize("command", ["score --input -", "classify --body -", "split --plan -"])
def test_a_closed_stdin_is_not_taken_for_empty_input(with_a_note, command):
    done = in_a_shell(f"{command} <&-", with_a_note)
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (1, b"", 1)
    assert b"stdin is closed" in done.stderr


@pytest.mark.parametrize("package", ["sizecheck_cli", "sizecheck_mcp"])
def test_python_dash_m_imports_nothing_from_the_current_folder(tmp_path, package):
    for module in ("argparse", "signal", "typing", "sizecheck_core", "anyio"):
        (tmp_path / f"{module}.py").write_text("open('imported', 'w')\n")
    arguments = ["score", "--input", "-"] if package == "sizecheck_cli" else []
    done = subprocess.run([sys.executable, "-m", package, *arguments], cwd=tmp_path, input=b"", capture_output=True)
    assert (done.returncode, (tmp_path / "imported").exists()) == (0, False)
