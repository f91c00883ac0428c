"""Real repositories to test on, and ways to run sizecheck in them."""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest

import sizecheck_core

PROJECT = Path(__file__).resolve().parent.parent
SCRIPTS = Path(sysconfig.get_path("scripts"))

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX file system or signals")


def require(program):
    """A missing program skips the test on a user's machine, and fails it in CI."""
    if found := shutil.which(program):
        return found
    if os.environ.get("CI"):
        pytest.fail(f"{program} is not installed")
    return pytest.skip(f"{program} is not installed")


def lines(count, tag):
    """Lines unlike each other and any other call's, so that none looks moved or repeated."""
    digests = (hashlib.sha256(f"{tag}/{number}".encode()).hexdigest() for number in range(count))
    return "".join(f"_n{digest[:9]} = 0x{digest[9:20]}\n" for digest in digests)


def run_program(*arguments, cwd=None, stdin=b"", env=None):
    """The real command, in its own process."""
    command = [sys.executable, "-P", "-m", "sizecheck_cli", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, input=stdin, env=os.environ | (env or {}), capture_output=True)


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, files=None, *init_options):
        """`files` are committed on main, and the branch `work` is checked out."""
        repo = cls(path)
        repo.path.mkdir(parents=True, exist_ok=True)
        repo.git("init", "-q", "-b", "main", "--template=", *init_options)
        if files is not None:
            repo.commit(files, "Start").git("checkout", "-q", "-b", "work")
        return repo

    def raw(self, *arguments, stdin=b""):
        done = subprocess.run(["git", *map(str, arguments)], cwd=self.path, input=stdin, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    def git(self, *arguments):
        return self.raw(*arguments).decode().strip()

    def write(self, files):
        """None deletes a file."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def commit(self, files, message="Change"):
        self.write(files).git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self

    def clone(self, path, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), path)
        return Repo(path)

    def check_out(self, ref, path, *refspecs, depth=1):
        """As a CI job does: one commit, detached, with only the refs that are asked for."""
        checkout, commit = Repo.create(path), self.git("rev-parse", ref)
        checkout.git("remote", "add", "origin", self.path.as_uri())
        checkout.git("fetch", "-q", f"--depth={depth}", "origin", commit, *refspecs)
        checkout.git("checkout", "-q", commit)
        return checkout

    def open(self, **selector):
        return sizecheck_core.open_change(root=self.path, **selector)

    def ask(self, question, selector=None, **options):
        with self.open(**selector or {}) as change:
            return question(change, **options)

    def counts(self, *revisions):
        """Files, added and deleted, as git counts them."""
        rows = [row.split(b"\t") for row in self.raw("diff", "--numstat", *revisions).split(b"\n") if row]
        return len(rows), *(sum(int(row[side].replace(b"-", b"0")) for row in rows) for side in (0, 1))

    def fingerprint(self):
        """Every file's bytes, .git included."""
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file()}


def totals(report):
    return report.files_count, report.added, report.deleted


def assert_snapshot(name, text):
    """Run pytest with UPDATE_SNAPSHOTS=1 to rewrite the file, then read its diff."""
    path = PROJECT / "tests/snapshots" / name
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_bytes(text.encode())
    assert text == path.read_text(encoding="utf-8")


def wait_until(holds):
    """For something that another process does. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + 120
    while not (answer := holds()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return answer


class Lingerer:
    """A shell command whose grandchild stays, deaf to the signals named in `ignoring`, until it is ended."""

    def __init__(self, folder, ignoring=""):
        self._mark = folder / "lingerer"
        trap = f'trap "" {ignoring}; ' if ignoring else ""
        self.itself = f"{trap}echo $$ > {self._mark}; exec sleep 300"
        self.command = f"sh -c '{self.itself}' >/dev/null 2>&1; true"

    def started(self):
        return self._mark.exists() and self._mark.read_text().strip()

    def is_running(self):
        state = subprocess.run([require("ps"), "-o", "stat=", "-p", self.started()], capture_output=True).stdout
        return state.strip()[:1] not in (b"", b"Z")
