"""Each command's flags, and the checks on their values."""

import argparse
import re
from collections.abc import Callable, Sequence

from sizecheck_cli._render.escaping import plain

Parser = argparse.ArgumentParser


def _change(parser: Parser, default_format: str = "text", extra_formats: Sequence[str] = ()) -> None:
    group = parser.add_argument_group("choosing the change")
    choice = "a GitHub pull request (N, owner/repo#N or its URL), or commits as A..B"
    group.add_argument("pr", nargs="?", metavar="PR", help=choice)
    group.add_argument("--base", metavar="REF", help="the commits since the merge base with REF")
    group.add_argument("--head", metavar="REF", help="where those commits end (default: HEAD)")
    group.add_argument("--since", metavar="REF", help="from the merge base with REF to the working tree")
    group.add_argument("--staged", action="store_true", help="from HEAD to the index")
    group.add_argument("--pushed", action="store_true", help="in pre-commit's pre-push hook: the branch being pushed")
    group.add_argument("--input", metavar="FILE", help="a diff, numstat or JSON; - reads stdin")
    group.add_argument("--reviewed", metavar="REF", help="only what is new since REF was reviewed, even after a rebase")
    group.add_argument("--path", metavar="GLOB", action="append", help="report on these files only; may repeat")
    root(group)
    _settings(parser)
    _output(parser, default_format, extra_formats)


def _settings(parser: Parser) -> None:
    settings = parser.add_argument_group("settings")
    settings.add_argument("--config", metavar="FILE", help="use these settings, not the base's")
    settings.add_argument("--exclude", metavar="GLOB", action="append", help="set these files aside; may repeat")


def _output(parser: Parser, default_format: str = "text", extra_formats: Sequence[str] = ()) -> None:
    output = parser.add_argument_group("output")
    formats = ("text", "json", "markdown", *extra_formats)
    output.add_argument("--format", choices=formats, default=default_format, help=f"default: {default_format}")
    output.add_argument("--json", dest="format", action="store_const", const="json", help="short for --format json")
    output.add_argument("--all", action="store_true", help="leave nothing out or folded")


def root(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--root", metavar="DIR", help="the repository (default: the one you are in)")


def _review(parser: Parser) -> None:
    _change(parser)
    parser.add_argument("--body", metavar="FILE", help="the change's description")
    parser.add_argument("--count-all", action="store_true", help="judge by every line, not only those to read")


def _review_and_limits(parser: Parser) -> None:
    _review(parser)
    parser.add_argument("--max-lines", metavar="N", type=_at_least(1), help="lines to read in a part (default: Orange)")
    parser.add_argument("--max-parts", metavar="N", type=_at_least(1), default=3, help="parts in a plan (default: 3)")


def check(parser: Parser) -> None:
    _review_and_limits(parser)
    gate = "exit 3 on broken, sensitive, a tier (red), a band (size:huge) or a level (risk:high); may repeat"
    parser.add_argument("--fail-on", metavar="LIMIT", action="append", type=_limit, help=gate)


def classify(parser: Parser) -> None:
    _review(parser)
    parser.add_argument("--explain", action="store_true", help="show each rule that applied, and each file's bucket")


def diff(parser: Parser) -> None:
    _change(parser, extra_formats=["html"])
    parser.add_argument("--color", choices=("auto", "always", "never"), default="auto", help="default: in a terminal")
    parser.add_argument("--no-pager", action="store_true", help="print it all at once")
    parser.add_argument("--body", metavar="FILE", help="the change's description, for the page's verdict")


def risk(parser: Parser) -> None:
    _change(parser)
    parser.add_argument("--depth", metavar="N", type=_at_least(0), default=2, help="hops of dependents (default: 2)")


def tests(parser: Parser) -> None:
    _change(parser, extra_formats=["paths", "ids", "modules"])
    parser.add_argument("--top", metavar="N", type=_at_least(1), help="keep the first N")
    parser.add_argument("--always-run", metavar="GLOB", action="append", help="select these tests too; may repeat")
    parser.add_argument("--run", action="store_true", help="run the commands; exit 3 if one fails")
    parser.add_argument(
        "--on-incomplete",
        choices=("all", "fail", "ignore"),
        help="for what cannot be followed: add its modules' whole suites, exit 3, or warn "
        "(default: all with --run, else ignore)",
    )
    parser.add_argument("--skip-suite", metavar="NAME", action="append", help="leave this suite out; may repeat")
    parser.add_argument("--shard", metavar="I/N", type=_shard, help="keep the Ith of N parts, from 1")
    parser.add_argument("--timings", metavar="FILE", action="append", help="JUnit XML, or a folder of it; may repeat")
    parser.add_argument("--budget", metavar="TIME", type=_budget, help="keep the likeliest that fit in 90s, or 10m")
    parser.add_argument("--coverage", metavar="FILE", help="which tests ran which lines: coverage.py's data, or LCOV")
    parser.add_argument("--coverage-at", metavar="REF", help="where that was recorded (default: the base)")


def uses(parser: Parser) -> None:
    parser.add_argument("name", metavar="NAME", help="a definition, a file, or PATH:NAME")
    parser.add_argument("--head", metavar="REF", help="read this commit (default: the working tree)")
    root(parser)
    _output(parser)


def history(parser: Parser) -> None:
    parser.add_argument("--last", metavar="N", type=_at_least(1), default=200, help="changes to size (default: 200)")
    parser.add_argument("--suggest", action="store_true", help="print only a settings file whose thresholds fit them")
    parser.add_argument("--base", metavar="REF", help="the branch whose changes they are")
    parser.add_argument("--head", metavar="REF", help="the branch to place among them (default: this one)")
    root(parser)
    _settings(parser)
    _output(parser)


def split(parser: Parser) -> None:
    _review_and_limits(parser)
    parser.add_argument("--apply", metavar="PREFIX", help="make the first plan as new branches PREFIX/1, PREFIX/2, ...")
    parser.add_argument("--verify", metavar="COMMAND", help="run this on each step, in a temporary checkout")
    parser.add_argument("--repair", action="store_true", help="when a step fails --verify, find out why and plan again")
    parser.add_argument("--link", metavar="PATH", action="append", help="lend this ignored folder to each checkout")
    parser.add_argument("--plan", metavar="B|FILE", help="take the second plan, or one edited from --json")


def mcp(parser: Parser) -> None:
    parser.add_argument("--allow", metavar="DIR", action="append", default=[], help="read only below DIR; may repeat")


def score(parser: Parser) -> None:
    _change(parser, default_format="json")


def completion(parser: Parser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "tcsh"))


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be {least} or more")
        return int(text)

    return number


def _shard(text: str) -> str:
    number, _, parts = text.partition("/")
    if not (number.isdecimal() and parts.isdecimal() and 1 <= int(number) <= int(parts)):
        raise argparse.ArgumentTypeError("must be I/N with I from 1 to N, such as 2/3")
    return text


def _budget(text: str) -> str:
    if not re.fullmatch(r"(?=.*[1-9])\d+(?:\.\d+)?[smh]?", text):
        raise argparse.ArgumentTypeError("must be a time above zero, such as 90s, 10m or 1.5h")
    return text


def _limit(text: str) -> str:
    from sizecheck_core import InputError, Settings

    try:
        return Settings(fail_on=(text,)).fail_on[0]
    except InputError as error:
        raise argparse.ArgumentTypeError(plain(str(error))) from None
