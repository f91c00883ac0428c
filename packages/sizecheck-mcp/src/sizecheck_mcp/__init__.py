"""sizecheck's MCP server. Its interface is the protocol; only `main` is for importing."""

from collections.abc import Sequence

__version__ = "0.1.0"
__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Serve on stdio until the client closes it, and return the exit code."""
    import argparse

    parser = argparse.ArgumentParser(
        prog="sizecheck-mcp", description="Serve sizecheck's answers over MCP, on stdio.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"sizecheck-mcp {__version__}")
    parser.parse_args(argv)
    try:
        from sizecheck_mcp._server import serve  # the SDK takes a second to import

        serve()
    except KeyboardInterrupt:
        return 130
    return 0
