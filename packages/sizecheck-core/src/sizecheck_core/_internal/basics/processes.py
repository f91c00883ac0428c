"""Running a user's command so that nothing of it outlives an interruption.

A process group of its own would be simpler to end. But it would take the terminal from a debugger or a password
prompt, and would survive when a CI job kills ours. So the command stays in our group, and we look for its descendants.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

from sizecheck_core._internal.basics.programs import program_to_start
from sizecheck_core._internal.basics.walk import walk

_SECONDS_TO_CLEAN_UP = 3
_SECONDS_BETWEEN_LOOKS = 0.05


def exit_status(process: "subprocess.Popen[Any]") -> int:
    """Wait for it. Whatever interrupts the wait also ends the process."""
    try:
        return process.wait()
    except BaseException:
        end_process(process)
        raise


def end_process(process: "subprocess.Popen[Any]") -> None:
    """End a process and all that it has started. They are asked first, and killed after three seconds."""
    if process.poll() is not None:
        return
    try:
        with suppress(OSError):  # as when there is no `ps`
            _end_tree(process.pid)
    finally:
        process.kill()
        process.wait()


if sys.platform == "win32":

    def _end_tree(top: int) -> None:
        subprocess.run([program_to_start("taskkill"), "/T", "/F", "/PID", str(top)], capture_output=True, check=False)

else:

    def _end_tree(top: int) -> None:
        running = _with_descendants([top])
        deadline = time.monotonic() + _SECONDS_TO_CLEAN_UP
        try:
            _send(signal.SIGTERM, running)
            while running and time.monotonic() < deadline:
                time.sleep(_SECONDS_BETWEEN_LOOKS)
                running = _with_descendants(running)
        finally:  # a second Ctrl-C only cuts the wait short
            _send(signal.SIGKILL, running)


def _send(number: int, processes: Iterable[int]) -> None:
    for process in processes:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(process, number)


def _with_descendants(tops: Collection[int]) -> list[int]:
    """Those that still run. Parents come first, so that a shell is ended before it can start its next command."""
    parents = _parents_from_proc() if sys.platform == "linux" else _parents_from_ps()
    running = [process for process in tops if process in parents]
    return list(walk(running, lambda member: [child for child, parent in parents.items() if parent == member]))


def _parents_from_proc() -> dict[int, int]:
    """By the id of each running process. A container seldom has `ps`."""
    parents = {}
    for name in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(OSError, ValueError), open(f"/proc/{name}/stat", "rb") as file:
            state, parent, *_ = file.read().rpartition(b")")[2].split()
            if state != b"Z":
                parents[int(name)] = int(parent)
    return parents


def _parents_from_ps() -> dict[int, int]:
    command = ["ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "stat="]
    rows = subprocess.run(command, capture_output=True, check=False).stdout.splitlines()
    return {int(process): int(parent) for process, parent, state in map(bytes.split, rows) if state[:1] != b"Z"}
