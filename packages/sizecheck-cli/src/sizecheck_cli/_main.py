"""The entry point, and the one place where errors become messages and exit codes."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from sizecheck_cli import __version__
from sizecheck_cli._console import discard, prepare_streams, say
from sizecheck_cli._parser import parse
from sizecheck_cli._signals import status_after, unwind_on_signals

FAILED = 1
INTERRUPTED = status_after(signal.SIGINT)
PIPE_CLOSED = 141
_AFTER_A_BUG = "Please report it, with the traceback that SIZECHECK_TRACEBACK=1 prints."


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(2_000_000)  # a report builds many objects and few cycles, so most collections are wasted
    prepare_streams()
    if argv is None:
        unwind_on_signals()
    try:
        status = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        discard(sys.stdout)
        return PIPE_CLOSED
    except OSError as error:
        discard(sys.stdout)
        say(f"error: {error}. Check the file's permissions and the disk's free space.")
        return FAILED
    except Exception as error:
        if os.environ.get("SIZECHECK_TRACEBACK"):
            raise
        say(f"error: this is a bug in sizecheck {__version__}: {error!r:.300}. {_AFTER_A_BUG}")
        return FAILED
    if argv is None:
        gc.freeze()  # spares the exit a walk over everything that the report built
    return status


def _run(argv: Sequence[str]) -> int:
    try:
        options = parse(argv)
    finally:
        sys.stdout.flush()  # the help, after which argparse exits
    from sizecheck_core import SizecheckError

    try:
        status: int = import_module(f"sizecheck_cli._commands.{options.command}").run(options)
    except SizecheckError as error:
        say(f"error: {error}")
        return FAILED
    return status
