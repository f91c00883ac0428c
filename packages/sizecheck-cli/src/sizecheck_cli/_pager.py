"""Showing long output in the pager that `git diff` would use."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from shutil import which
from typing import IO

from sizecheck_core import end_process

_NOT_FOUND = 127
_DEFAULTS = {"LESS": "FRX", "LV": "-c"}  # as git sets them: pass colours on, and leave at once if it all fits


def pager_for(root: str | None) -> str | None:
    """A shell command, or None for no pager."""
    if not sys.stdout.isatty():
        return None
    if os.name == "nt":  # or git and the pager would be looked for first in the current folder, which the change fills
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    own = _ask_git(root, "config", "--get", "pager.diff")
    if own.lower() in ("false", "no", "off", "0"):
        return None
    is_command = own.lower() not in ("", "true", "yes", "on", "1") and "GIT_PAGER" not in os.environ
    pager = own if is_command else _ask_git(root, "var", "GIT_PAGER")
    is_missing = pager in ("less", "pager", "more") and not which(pager)
    return None if pager in ("", "cat") or is_missing else pager


def _ask_git(root: str | None, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", *arguments], cwd=root, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return ""
    return os.fsdecode(done.stdout).strip()


def page(lines: Iterable[str], pager: str) -> bool:
    """False if the pager could not be started. Ctrl-C is the pager's own while it runs."""
    process = subprocess.Popen(
        pager,
        shell=True,
        stdin=subprocess.PIPE,
        env=_DEFAULTS | os.environ,
        encoding=sys.stdout.encoding,
        errors="backslashreplace",
    )
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    assert process.stdin
    try:
        with suppress(BrokenPipeError):
            process.stdin.writelines(f"{line}\n" for line in lines)
            process.stdin.flush()
        _close(process.stdin)
        return process.wait() != _NOT_FOUND
    finally:
        end_process(process)  # first, or closing would wait for it to read the rest
        _close(process.stdin)
        signal.signal(signal.SIGINT, handler)


def _close(pipe: IO[str]) -> None:
    with suppress(BrokenPipeError):
        pipe.close()
