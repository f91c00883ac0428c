"""Running a command on a commit, in a checkout that shares nothing writable with the repository unless it is lent."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.basics.processes import exit_status
from sizecheck_core._internal.basics.text import encode_path
from sizecheck_core._internal.git.process import Git, environment_for_new_repository
from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.git.snapshot import borrow_objects, scratch_git
from sizecheck_core._internal.selection.running import STDERR

Starting = Callable[[str], None]  # is told the name of what is about to be run


class Checkouts:
    def __init__(
        self, repository: Repository, scratch: str, command: str, links: Sequence[str], starting: Starting | None
    ) -> None:
        self._repository, self._scratch, self._starting = repository, scratch, starting
        self.command = command
        self.git = scratch_git(repository, scratch)  # for making the commits
        self._links = [_lendable(repository, link) for link in links]
        self._environment = environment_for_new_repository()
        self._results: dict[str, bool] = {}  # by tree

    def passes(self, name: str, commit: str) -> bool:
        tree = self.git.line("rev-parse", f"{commit}^{{tree}}")
        if tree not in self._results:
            if self._starting:
                self._starting(name)
            self._results[tree] = self._run_in(self._check_out(commit)) == 0
        return self._results[tree]

    def _run_in(self, folder: str) -> int:
        process = subprocess.Popen(
            self.command, shell=True, cwd=folder, env=self._environment, stdin=subprocess.DEVNULL, stdout=STDERR
        )
        return exit_status(process)

    def _check_out(self, commit: str) -> str:
        checkout = os.path.join(self._scratch, "checkout")
        if os.path.exists(checkout):  # a new name, so that nothing of the last step can linger
            os.rename(checkout, used := tempfile.mkdtemp(dir=self._scratch) + "/used")
            shutil.rmtree(used, ignore_errors=True)
        os.mkdir(checkout)
        git = Git(checkout, self._environment | {"GIT_LFS_SKIP_SMUDGE": "1"})
        git.run("init", "-q", "--template=", f"--object-format={self._repository.hash_name}")
        borrow_objects(os.path.join(checkout, ".git", "objects"), os.path.join(self._scratch, "objects"))
        if self._repository.shallow_commits:
            shutil.copy(self._repository.shallow_file, os.path.join(checkout, ".git", "shallow"))
        git.run("checkout", "-q", "--detach", commit)
        for link in self._links:
            self._lend(link, checkout)
        return checkout

    def _lend(self, link: str, checkout: str) -> None:
        place = os.path.join(os.path.realpath(checkout), os.path.normpath(link))
        if os.path.lexists(place) or os.path.realpath(place) != place:
            raise InputError(f"a step has its own {link}, or a link on the way to it", "Leave it out of --link.")
        os.makedirs(os.path.dirname(place), exist_ok=True)
        source = os.path.join(self._repository.top, link)
        os.symlink(source, place, target_is_directory=os.path.isdir(source))
        # A pattern that ends in a slash ignores a folder, but not a link to one.
        os.makedirs(os.path.join(checkout, ".git", "info"), exist_ok=True)
        with open(os.path.join(checkout, ".git", "info", "exclude"), "ab") as exclude:
            exclude.write(encode_path(f"/{link}\n"))


def _lendable(repository: Repository, link: str) -> str:
    """As a path from the top of the working tree."""
    hint = "Give --link an ignored folder, by its path from the top of the repository."
    path = os.path.relpath(os.path.join(repository.top, link), repository.top).replace(os.sep, "/")
    if "\0" in path or path.partition("/")[0] in (".", "..", ".git") or not repository.has_working_tree:
        raise InputError(f"{link} is not inside the working tree", hint)
    if not os.path.exists(os.path.join(repository.top, path)):
        raise InputError(f"{link} does not exist", hint)
    if repository.git.run("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", path):
        raise InputError(f"{link} is not ignored, so it is part of what is verified", hint)
    return path
