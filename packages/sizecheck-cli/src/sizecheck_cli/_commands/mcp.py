from argparse import Namespace

from sizecheck_core import SizecheckError


def run(options: Namespace) -> int:
    try:
        from sizecheck_mcp import main
    except ModuleNotFoundError:
        hint = "From a clone of sizecheck, run `pip install packages/sizecheck-mcp`."
        raise SizecheckError("the MCP server is not installed", hint) from None
    return main([f"--allow={folder}" for folder in options.allow])
