"""Ending in good order when asked to, so that commands are stopped and temporary files are removed."""

import signal
from typing import NoReturn

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def status_after(number: int) -> int:
    """As a shell reports it."""
    return 128 + number


def unwind_on_signals() -> None:
    for number in _ENDINGS:
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, _unwind)


def _unwind(number: int, frame: object) -> NoReturn:
    for ending in _ENDINGS:  # a closing terminal signals twice, and the second must not cut the cleaning up short
        signal.signal(ending, lambda number, frame: None)
    raise SystemExit(status_after(number))
