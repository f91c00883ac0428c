"""sizecheck's MCP server. Its interface is the protocol; only `main` is for importing."""

from collections.abc import Sequence

__version__ = "0.1.0"
__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Serve on stdio until the client closes it, and return the exit code."""
    import argparse
    from pathlib import Path

    parser = argparse.ArgumentParser(
        prog="sizecheck-mcp", description="Serve sizecheck's answers over MCP, on stdio.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"sizecheck-mcp {__version__}")
    parser.add_argument("--allow", metavar="DIR", action="append", default=[], help="read only below DIR; may repeat")
    allowed = [Path(folder).expanduser().resolve() for folder in parser.parse_args(argv).allow]
    for folder in allowed:
        if not folder.is_dir():
            parser.error(f"--allow {folder} is not a folder")
    try:
        from sizecheck_mcp._server import serve  # the SDK takes a second to import

        serve(allowed)
    except KeyboardInterrupt:
        return 130
    return 0
