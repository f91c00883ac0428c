"""The commands with their help, and the flags that cannot go together."""

import argparse
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sizecheck_cli import __version__, _flags
from sizecheck_cli._flags import Parser
from sizecheck_cli._render.escaping import plain

_PULL_REQUEST = re.compile(r"(?:^|#)\d+$|/pull/\d")
_RANGE = re.compile(r"(?!.*://)(?P<base>.*?)\.\.\.?(?P<head>(?![./]).*)")
_DESCRIPTION = """\
How big a change is, whether it can be reviewed, what it can break, which tests
to run, and how to split it. With no command, sizecheck answers all five."""
_EXAMPLES = """\
sizecheck                          this branch, with its uncommitted files
sizecheck --base HEAD~1            the last commit
sizecheck main..topic              another branch
sizecheck pallets/flask#5127       a pull request, through gh
sizecheck diff                     the lines that need reading
sizecheck COMMAND --help           a command's flags and examples"""


class _Command(NamedTuple):
    summary: str
    add_flags: Callable[[Parser], object]
    examples: str


_COMMANDS = {
    "check": _Command(
        "all five answers on one screen (the default)",
        _flags.check,
        """\
sizecheck                          this branch, with its uncommitted files
sizecheck --fail-on broken         exit 3 if something is certainly broken
sizecheck --staged --fail-on red   gate a commit
sizecheck --format markdown        for a pull request""",
    ),
    "score": _Command(
        "how big it is: points and a band",
        _flags.score,
        """\
sizecheck score                    this branch's commits
sizecheck score --since HEAD --format text
git diff | sizecheck score --input -""",
    ),
    "classify": _Command(
        "whether it can be reviewed, and which lines need reading",
        _flags.classify,
        """\
sizecheck classify                 this branch's commits
sizecheck classify --explain       with each rule and each file's bucket
sizecheck classify pallets/flask#5127""",
    ),
    "diff": _Command(
        "the lines that need reading, with the rest folded",
        _flags.diff,
        """\
sizecheck diff                     this branch's commits
sizecheck diff --reviewed 1a2b3c4  what is new since that commit was reviewed
sizecheck diff --format html > review.html""",
    ),
    "risk": _Command(
        "what it breaks, and what else it can",
        _flags.risk,
        """\
sizecheck risk                     what is not committed yet
sizecheck risk --since main        the whole branch
sizecheck risk --depth 4 --json""",
    ),
    "uses": _Command(
        "who uses a name or a file, and which tests reach it",
        _flags.uses,
        """\
sizecheck uses Cart.total          a function, type or member, by its name
sizecheck uses shop/cart.py        all that a file defines
sizecheck uses cart.py:total --head main""",
    ),
    "tests": _Command(
        "which tests to run, most likely to fail first",
        _flags.tests,
        """\
sizecheck tests                    this branch, with its uncommitted files
sizecheck tests --top 5 --run      run the five most likely to fail
sizecheck tests --run --shard 2/4 --timings junit.xml
sizecheck tests --format ids       one path::case a line""",
    ),
    "split": _Command(
        "how to split it so that every step still works",
        _flags.split,
        """\
sizecheck split --max-lines 400 --max-parts 5
sizecheck split --verify 'python -m pytest -q'
sizecheck split --verify 'npm test' --link node_modules --repair
sizecheck split --apply part       make the branches part/1, part/2, ...""",
    ),
    "history": _Command(
        "how large the base's own changes are, and what limits would suit them",
        _flags.history,
        """\
sizecheck history                  the last 200, and where this branch falls
sizecheck history --last 1000 --json
sizecheck history --suggest > sizecheck.toml""",
    ),
    "scan": _Command("fill the cache ahead of time; never required", _flags.root, "sizecheck scan"),
    "mcp": _Command("serve coding agents, over MCP on stdio", _flags.mcp, "sizecheck mcp --allow ~/projects"),
    "completion": _Command(
        "print a shell's completion script",
        _flags.completion,
        'eval "$(sizecheck completion bash)"',
    ),
}


def build_parser(only: str | None = None) -> Parser:
    """Building one command's flags, not all of them, saves a twentieth of `score`'s time."""
    parser = Parser(prog="sizecheck", description=_DESCRIPTION, epilog=_epilog(_EXAMPLES), allow_abbrev=False)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("--version", action="version", version=f"sizecheck {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND", prog="sizecheck")
    for name, (summary, add_flags, examples) in _COMMANDS.items():
        if only in (None, name):
            command = commands.add_parser(
                name,
                help=summary,
                description=f"{summary[0].upper()}{summary[1:]}.",
                epilog=_epilog(examples),
                formatter_class=argparse.RawDescriptionHelpFormatter,
                allow_abbrev=False,  # or a new flag could break a script that abbreviates an old one
            )
            add_flags(command)
    return parser


def _epilog(examples: str) -> str:
    return "examples:\n  " + examples.replace("\n", "\n  ")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    if not argv or argv[0] not in (*_COMMANDS, "-h", "--help", "--version"):
        argv = ["check", *argv]
    parser = build_parser(argv[0] if argv[0] in _COMMANDS else None)
    options = parser.parse_args(argv)
    if getattr(options, "suggest", False) and options.format != "text":
        parser.error("--suggest prints a settings file, in no other format; the JSON has it under `suggestion`")
    if "input" not in options:
        return options
    if commits := _RANGE.fullmatch(options.pr or ""):
        if options.base is not None or options.head is not None:
            parser.error("a range stands for --base and --head; give one or the other")
        options.pr, options.base, options.head = None, commits["base"] or "HEAD", commits["head"] or "HEAD"
    if mistake := _mistake_in(options):
        parser.error(plain(mistake))
    return options


def _mistake_in(options: argparse.Namespace) -> str | None:
    if options.pr in _COMMANDS:
        return f"the command goes first: sizecheck {options.pr} ... For a branch of that name, use --base {options.pr}"
    if options.pr is not None and not _PULL_REQUEST.search(options.pr):
        import difflib

        guess = "".join(
            f" Did you mean `sizecheck {name}`?" for name in difflib.get_close_matches(options.pr, _COMMANDS, 1)
        )
        return f"{options.pr} is no command or pull request.{guess} For a branch or a commit, use --base {options.pr}"
    if options.input == getattr(options, "body", None) == "-":
        return "--input and --body cannot both read stdin"
    if options.reviewed is not None and (options.staged or options.input):
        return "--reviewed needs a branch or a pull request, not --staged or --input"
    acts = getattr(options, "apply", None) is not None or getattr(options, "verify", None) is not None
    if acts and (options.reviewed is not None or options.path):
        return "--apply and --verify need the whole change; leave out --reviewed and --path"
    if getattr(options, "budget", None) and not options.timings:
        return "--budget needs --timings, to know how long the tests take"
    if getattr(options, "coverage_at", None) is not None and options.coverage is None:
        return "--coverage-at needs --coverage"
    selectors = {
        "a pull request": options.pr,
        "--pushed" if options.pushed else "--base or --head": options.base or options.head or options.pushed,
        "--since": options.since,
        "--staged": options.staged,
        "--input": options.input,
    }
    given = [name for name, value in selectors.items() if value]
    return f"{' and '.join(given)} each choose a change; give only one" if len(given) > 1 else None
