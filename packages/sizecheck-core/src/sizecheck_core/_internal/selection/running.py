"""Running test commands, which happens only when asked for by name."""

import os
import subprocess
from collections.abc import Callable, Sequence

from sizecheck_core._internal.basics.errors import InputError, SizecheckError
from sizecheck_core._internal.basics.processes import exit_status
from sizecheck_core._internal.basics.programs import ON_WINDOWS, find_program
from sizecheck_core._internal.git.comparison import Comparison
from sizecheck_core._internal.git.process import environment_outside_hooks
from sizecheck_core._internal.projects.catalog import OTHER_PROGRAM_NAMES
from sizecheck_core._internal.selection.commands import TestCommand

STDERR = 2
_WINDOWS_ENDINGS = (".com", ".exe", ".bat", ".cmd")


def run_commands(
    comparison: Comparison, commands: Sequence[TestCommand], starting: Callable[[TestCommand], None] | None
) -> tuple[int, ...]:
    repository = comparison.repository
    if not repository.has_working_tree or comparison.head not in (None, repository.head):
        raise InputError("the tests would run on other code than the change's", "Check out the change's head first.")
    folders = [os.path.join(repository.top, command.cwd) for command in commands]
    programs = [_program(command.argv[0], folder) for command, folder in zip(commands, folders, strict=True)]
    statuses = []
    for command, folder, program in zip(commands, folders, programs, strict=True):
        if starting:
            starting(command)
        # A hook's variables would tie any git that the tests run to this repository.
        env = environment_outside_hooks() | dict(command.env)
        status = exit_status(subprocess.Popen([program, *command.argv[1:]], cwd=folder, env=env, stdout=STDERR))
        statuses.append(0 if status == command.skipped_status else status)
    return tuple(statuses)


def _program(name: str, folder: str) -> str:
    attempts = [os.path.join(folder, name)] if "/" in name else [name, *OTHER_PROGRAM_NAMES.get(name, ())]
    for attempt in attempts:
        for file in _with_endings(attempt):
            if program := find_program(file):
                return os.path.abspath(program)
    raise SizecheckError(
        f"{name} was not found, so no tests were run", "Install it, or activate the project's environment."
    )


def _with_endings(name: str) -> list[str]:
    """Windows cannot start the shell script `gradlew`, which `which` would prefer to the `gradlew.bat` beside it."""
    if not ON_WINDOWS or name.lower().endswith(_WINDOWS_ENDINGS):
        return [name]
    return [name + ending for ending in _WINDOWS_ENDINGS]
