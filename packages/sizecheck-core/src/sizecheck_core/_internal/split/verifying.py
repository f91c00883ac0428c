"""Running a command on each step of a plan, in a checkout that shares nothing writable with the repository."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable

from sizecheck_core._internal.git.comparison import Comparison
from sizecheck_core._internal.git.process import Git, environment_outside_hooks
from sizecheck_core._internal.git.snapshot import borrow_objects, scratch_git
from sizecheck_core._internal.selection.running import STDERR
from sizecheck_core._internal.split.report import Plan, Verification
from sizecheck_core._internal.split.stack import make_steps


def verify(comparison: Comparison, plan: Plan, command: str, starting: Callable[[str], None] | None) -> Verification:
    repository, environment = comparison.repository, environment_outside_hooks()
    if repository.is_partial:
        comparison.download_all()
    with tempfile.TemporaryDirectory(prefix="sizecheck-", ignore_cleanup_errors=True) as scratch:
        steps = make_steps(scratch_git(repository, scratch), comparison, plan)
        checkout = os.path.join(scratch, "checkout")

        def passes(name: str, commit: str) -> bool:
            if starting:
                starting(name)
            if os.path.exists(checkout):  # a new name, so that nothing of the last step can linger
                os.rename(checkout, used := tempfile.mkdtemp(dir=scratch) + "/used")
                shutil.rmtree(used, ignore_errors=True)
            os.mkdir(checkout)
            git = Git(checkout, environment | {"GIT_LFS_SKIP_SMUDGE": "1"})
            git.run("init", "-q", "--template=", f"--object-format={repository.hash_name}")
            borrow_objects(os.path.join(checkout, ".git", "objects"), os.path.join(scratch, "objects"))
            if repository.shallow_commits:
                shutil.copy(repository.shallow_file, os.path.join(checkout, ".git", "shallow"))
            git.run("checkout", "-q", "--detach", commit)
            done = subprocess.run(
                command, shell=True, cwd=checkout, env=environment, stdin=subprocess.DEVNULL, stdout=STDERR, check=False
            )
            return done.returncode == 0

        results = tuple(passes(f"step {number}", step) for number, step in enumerate(steps, 1))
        base_passes = passes("the base", comparison.base) if repository.head and not all(results) else None
    return Verification(command, results, base_passes)
