"""One call, in a process of its own, so that it can be cancelled and cannot hold up other calls.

It reads a line of JSON with the tool's `name`, its `arguments` and the `allowed` folders. It writes lines of JSON: any
`progress`, then an `answer` or an `error`.
"""

import gc
import json
import os
import signal
import sys
import threading
from typing import Any, NoReturn

from sizecheck_mcp._bugs import explained
from sizecheck_mcp._confinement import Confinement
from sizecheck_mcp._tools import TOOLS

_ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def _send(**message: object) -> None:
    try:
        print(json.dumps(message), flush=True)
    except BrokenPipeError:  # the server is gone, and the flush on exiting would complain of it
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _work(request: dict[str, Any]) -> None:
    tool = TOOLS[request["name"]]

    def progress(done: int, total: int) -> None:
        _send(progress=f"Read {done:,} of {total:,} {tool.progress_counts}")

    try:
        arguments = Confinement(request["allowed"]).enter(tool.read(request["arguments"]))
        _send(answer=tool.answer(arguments, progress))
    except Exception as error:
        failure = explained(error)
        _send(error=[failure.problem, failure.hint])


def _unwind(number: int, frame: object) -> NoReturn:
    """So that git is stopped and temporary files are removed. A second signal must not cut that short."""
    _disregard_signals()
    sys.exit(1)


def _disregard_signals() -> None:
    for ending in _ENDINGS:
        signal.signal(ending, lambda number, frame: None)


def _end_with_server() -> None:
    """The server holds stdin open, so this notices even its being killed. On Windows the read would block imports."""
    if sys.platform != "win32":

        def watch() -> None:
            os.read(0, 1)
            signal.pthread_kill(working, signal.SIGTERM)

        working = threading.get_ident()
        threading.Thread(target=watch, daemon=True).start()


def _main() -> None:
    gc.set_threshold(2_000_000)  # a report builds many objects and few cycles
    for ending in _ENDINGS:
        if ending == signal.SIGTERM or signal.getsignal(ending) is not signal.SIG_IGN:  # as under nohup
            signal.signal(ending, _unwind)
    if line := sys.stdin.readline():
        _end_with_server()
        _work(json.loads(line))
    _disregard_signals()


if __name__ == "__main__":
    _main()
