"""Commands, flags and help."""

import argparse
import re
from collections.abc import Callable, Sequence

from sizecheck_cli import __version__
from sizecheck_cli._render.escaping import plain

Parser = argparse.ArgumentParser

_PULL_REQUEST = re.compile(r"(?:^|#)\d+$|/pull/\d")
_EXAMPLES = {
    "": """\
  sizecheck score                  size this branch
  sizecheck COMMAND --help         a command's flags and examples""",
    "score": """\
  sizecheck score                          this branch's commits
  sizecheck score --since HEAD             what is not committed yet
  sizecheck score --base HEAD~1 --format text
  git diff | sizecheck score --input -""",
    "classify": """\
  sizecheck classify                       this branch's commits
  sizecheck classify --explain             with each rule and each file's bucket
  sizecheck classify pallets/flask#5127    a pull request, through gh""",
    "risk": """\
  sizecheck risk                           what is not committed yet
  sizecheck risk --since main              the whole branch
  sizecheck risk --depth 4 --json""",
    "tests": """\
  sizecheck tests                          the whole branch, with uncommitted files
  sizecheck tests --top 5 --run            run the five most likely to fail
  sizecheck tests --format paths | xargs pytest""",
    "split": """\
  sizecheck split --max-lines 400 --max-parts 5
  sizecheck split --verify 'python -m pytest -q'
  sizecheck split --apply feature-part     make feature-part/1, feature-part/2, ...""",
    "scan": """\
  sizecheck scan""",
    "mcp": """\
  sizecheck mcp""",
}


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = build_parser()
    options = parser.parse_args(argv)
    if "input" in options:
        _require_one_selector(parser, options)
    return options


def build_parser() -> Parser:
    parser = Parser(
        prog="sizecheck",
        description="How big is this change?",
        epilog=f"examples:\n{_EXAMPLES['']}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"sizecheck {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> Parser:
        return commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"examples:\n{_EXAMPLES[name]}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # or a new flag could break a script that abbreviates an old one
        )

    _add_change(command("score", "how big the change is: points and a band"), default_format="json")

    classify = command("classify", "whether it can be reviewed, and which lines need reading")
    _add_change(classify)
    _add_review(classify)
    classify.add_argument("--explain", action="store_true", help="show each rule that applied, and each file's bucket")

    risk = command("risk", "what it can break: a score, dependents, and who still uses changed exports")
    _add_change(risk)
    risk.add_argument(
        "--depth", metavar="N", type=_at_least(0), default=2, help="hops of dependents to list (default: 2)"
    )

    tests = command("tests", "which tests to run, most likely to fail first")
    _add_change(tests, extra_formats=["paths"])
    tests.add_argument("--top", metavar="N", type=_at_least(1), help="keep the first N")
    tests.add_argument("--always-run", metavar="GLOB", action="append", help="select these tests too; may repeat")
    tests.add_argument("--run", action="store_true", help="run the commands; exit 3 if one fails")

    split = command("split", "how to split it so that every step still works")
    _add_change(split)
    _add_review(split)
    _add_limits(split)
    split.add_argument("--apply", metavar="PREFIX", help="make the first plan as new branches PREFIX/1, PREFIX/2, ...")
    split.add_argument("--verify", metavar="COMMAND", help="run this on each step, in a temporary checkout")

    scan = command("scan", "fill the cache ahead of time; never required")
    scan.add_argument("--root", metavar="DIR", help="the repository (default: the one you are in)")
    command("mcp", "serve the answers to a coding agent, over MCP on stdio")
    return parser


def _add_change(parser: Parser, default_format: str = "text", extra_formats: Sequence[str] = ()) -> None:
    change = parser.add_argument_group("choosing the change")
    change.add_argument("pr", nargs="?", metavar="PR", help="a GitHub pull request: N, owner/repo#N or its URL")
    change.add_argument("--base", metavar="REF", help="the commits since the merge base with REF")
    change.add_argument("--head", metavar="REF", help="where those commits end (default: HEAD)")
    change.add_argument("--since", metavar="REF", help="from the merge base with REF to the working tree")
    change.add_argument("--staged", action="store_true", help="from HEAD to the index")
    change.add_argument("--input", metavar="FILE", help="a diff, numstat or JSON; - reads stdin")
    change.add_argument("--root", metavar="DIR", help="the repository (default: the one you are in)")
    settings = parser.add_argument_group("settings")
    settings.add_argument("--config", metavar="FILE", help="use these settings, not the base's")
    settings.add_argument("--exclude", metavar="GLOB", action="append", help="set these files aside; may repeat")
    output = parser.add_argument_group("output")
    formats = ("text", "json", "markdown", *extra_formats)
    output.add_argument("--format", choices=formats, default=default_format, help=f"default: {default_format}")
    output.add_argument("--json", dest="format", action="store_const", const="json", help="short for --format json")


def _add_review(parser: Parser) -> None:
    parser.add_argument("--body", metavar="FILE", help="the change's description")
    parser.add_argument("--count-all", action="store_true", help="judge by every line, not only those to read")


def _add_limits(parser: Parser) -> None:
    parser.add_argument("--max-lines", metavar="N", type=_at_least(1), help="lines to read in a part (default: Orange)")
    parser.add_argument("--max-parts", metavar="N", type=_at_least(2), default=3, help="parts in a plan (default: 3)")


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be {least} or more")
        return int(text)

    return number


def _require_one_selector(parser: Parser, options: argparse.Namespace) -> None:
    if options.pr is not None and not _PULL_REQUEST.search(options.pr):
        parser.error(
            f"{plain(options.pr)} is not a pull request; for a branch or commit, use --base {plain(options.pr)}"
        )
    if options.input == getattr(options, "body", None) == "-":
        parser.error("--input and --body cannot both read stdin")
    selectors = {
        "a pull request": options.pr,
        "--base or --head": options.base or options.head,
        "--since": options.since,
        "--staged": options.staged,
        "--input": options.input,
    }
    if len(given := [name for name, value in selectors.items() if value]) > 1:
        parser.error(f"{' and '.join(given)} each choose a change; give only one")
