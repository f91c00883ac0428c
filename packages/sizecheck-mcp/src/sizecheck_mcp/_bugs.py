"""What an agent is told of an error that is sizecheck's own."""

import os
import sys
import traceback

import sizecheck_core
from sizecheck_core import SizecheckError
from sizecheck_mcp import __version__


def explained(error: Exception) -> SizecheckError:
    """A mistake is explained already. A bug gets one message, and its traceback goes to the log if that is wanted."""
    if isinstance(error, SizecheckError):
        return error
    if os.environ.get("SIZECHECK_TRACEBACK") and sys.stderr:
        traceback.print_exception(error)
    return bug(f"{error!r:.300}")


def bug(what: str) -> SizecheckError:
    return SizecheckError(
        f"this is a bug in sizecheck-mcp {__version__} (core {sizecheck_core.__version__}): {what}",
        "Please report it. A server started with SIZECHECK_TRACEBACK=1 logs the traceback.",
    )
