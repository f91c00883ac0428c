"""Running a repository tool in a process of its own, and passing its progress on."""

import json
import subprocess
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import anyio
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream

from sizecheck_core import SizecheckError
from sizecheck_mcp._bugs import bug

Report = Callable[[float, float | None, str | None], Awaitable[None]]

_LONGEST_LINE = 2**30
_SECONDS_TO_CLEAN_UP = 5


async def call(name: str, arguments: dict[str, Any], allowed: Sequence[Path], report: Report) -> dict[str, Any]:
    request = {"name": name, "arguments": arguments, "allowed": [str(folder) for folder in allowed]}
    # -P keeps the current folder, which may be the repository, off the import path.
    command = [sys.executable, "-P", "-m", "sizecheck_mcp._worker"]
    process = await anyio.open_process(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=None)
    try:
        assert process.stdin
        await process.stdin.send(f"{json.dumps(request)}\n".encode())
        return await _listen(process, report)
    finally:
        with anyio.move_on_after(_SECONDS_TO_CLEAN_UP, shield=True):
            with suppress(ProcessLookupError):
                process.terminate()
            await process.aclose()


async def _listen(process: Process, report: Report) -> dict[str, Any]:
    assert process.stdout
    lines, steps = BufferedByteReceiveStream(process.stdout), 0
    await report(steps, None, "Reading the change")
    while True:
        try:
            message = json.loads(await lines.receive_until(b"\n", _LONGEST_LINE))
        except anyio.IncompleteRead:
            raise bug(f"a call's process ended with status {await process.wait()} and no answer") from None
        if "error" in message:
            raise SizecheckError(*message["error"])
        if "answer" in message:
            return dict(message["answer"])
        steps += 1  # the work comes in several batches, but progress may only rise
        await report(steps, None, message["progress"])
