"""sizecheck's MCP server. Its interface is the protocol; only `main` is for importing."""

TYPE_CHECKING = False  # nothing may be imported before `__main__` has taken the current folder off the path
if TYPE_CHECKING:
    from collections.abc import Sequence

__version__ = "0.2.0"
__all__ = ["main"]


def main(argv: "Sequence[str] | None" = None) -> int:
    """Serve on stdio until the client closes it, and return the exit code."""
    from sizecheck_mcp._main import run

    return run(argv)
