"""The entry point: flags, signals and exit codes."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from sizecheck_mcp import __version__
from sizecheck_mcp._bugs import explained

_FAILED = 1
_PIPE_CLOSED = 141
_ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def run(argv: Sequence[str] | None) -> int:
    allowed = _allowed_folders(argv)
    if not (sys.__stdin__ and sys.__stdout__):
        return _fail("stdin or stdout is closed. Have an MCP client start this server.")
    _exit_on_signals()
    status = 0
    try:
        from sizecheck_mcp._server import serve  # the SDK takes a second to import

        serve(allowed)
    except* BrokenPipeError:
        status = _PIPE_CLOSED
    except* Exception as errors:
        status = _fail(str(explained(errors.exceptions[0])))
    return status


def _allowed_folders(argv: Sequence[str] | None) -> list[Path]:
    parser = argparse.ArgumentParser(
        prog="sizecheck-mcp", description="Serve sizecheck's answers over MCP, on stdio.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"sizecheck-mcp {__version__}")
    parser.add_argument("--allow", metavar="DIR", action="append", default=[], help="read only below DIR; may repeat")
    allowed = [Path(folder).expanduser().resolve() for folder in parser.parse_args(argv).allow]
    for folder in allowed:
        if not folder.is_dir():
            parser.error(f"--allow {folder} is not a folder")
    return allowed


def _exit_on_signals() -> None:
    """At once, since an orderly exit waits for the thread that reads stdin. Workers notice, and clean up."""
    if threading.current_thread() is not threading.main_thread():
        return
    for number in _ENDINGS:
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda number, frame: os._exit(128 + number))


def _fail(message: str) -> int:
    if sys.stderr:
        print(f"sizecheck-mcp: error: {message}", file=sys.stderr)
    return _FAILED
