"""The tools: their arguments, and how each is answered. Nothing here writes, or runs the project's code."""

import json
from collections.abc import Callable
from typing import Annotated, Any, Literal

import attrs
from attrs import frozen

import sizecheck_core as core
from sizecheck_core import InputError, OpenChange
from sizecheck_mcp._pages import page_of

MOST_CHARACTERS = 7000  # about 2,000 tokens
_LIMITS = (25, 15, 10, 7, 5, 3, 2, 1)


@frozen(kw_only=True)
class _Change:
    root: Annotated[str | None, "The repository's folder. Default: the server's own"] = None
    base: Annotated[str | None, "Take the commits since the merge base with this ref"] = None
    head: Annotated[str | None, "Where those commits end. Default: HEAD"] = None
    since: Annotated[str | None, "Take everything from the merge base with this ref to the working tree"] = None
    staged: Annotated[bool, "Take what is staged"] = False
    pr: Annotated[str | int | None, "Take a GitHub pull request: its number, owner/repo#N or its URL"] = None
    reviewed: Annotated[str | None, "Take only what is new since this commit was reviewed, even after a rebase"] = None
    path: Annotated[tuple[str, ...] | None, "Globs for the files to report on. Default: all"] = None
    exclude: Annotated[tuple[str, ...] | None, "Globs for files that need no reading"] = None


@frozen(kw_only=True)
class _Read(_Change):
    page: Annotated[int, "From 1"] = 1
    all: Annotated[bool, "Add the lines that are set aside"] = False


@frozen(kw_only=True)
class _Listing(_Change):
    limit: Annotated[int | None, "The most entries in a list. Default: what fits in about 2,000 tokens"] = None


@frozen(kw_only=True)
class _Classify(_Listing):
    body: Annotated[str | None, "The change's description"] = None
    explain: Annotated[bool, "Add each rule that applied, and each file's bucket"] = False


@frozen(kw_only=True)
class _Risk(_Listing):
    depth: Annotated[int, "Hops of dependents to list"] = 2


@frozen(kw_only=True)
class _Tests(_Listing):
    top: Annotated[int | None, "Keep the first so many, and make the commands for those"] = None
    always_run: Annotated[tuple[str, ...] | None, "Globs for tests to select whatever changed"] = None


@frozen(kw_only=True)
class _Split(_Listing):
    body: Annotated[str | None, "The change's description"] = None
    max_lines: Annotated[int | None, "Lines to read in a part. Default: what is rated Orange"] = None
    max_parts: Annotated[int, "Parts in a plan"] = 3
    count_all: Annotated[bool, "Judge by every line, not only those to read"] = False


@frozen(kw_only=True)
class _Check(_Split):
    fail_on: Annotated[tuple[str, ...] | None, "Limits to list in `gate`, such as red, size:huge or risk:high"] = None


@frozen
class _Envelope:
    """What every answer has beside its report."""

    verdict: Annotated[str, "The answer in one sentence"]
    measured: Annotated[str, "Which change this is"]
    notes: tuple[str, ...]


def _review_verdict(report: core.ReviewReport) -> str:
    reading = report.reading
    return f"{reading.tier}: {reading.lines:,} of {report.lines.total:,} lines need reading; action: {reading.action}."


def _risk_verdict(report: core.RiskReport) -> str:
    behind = sum(bool(symbol.used_by) and symbol.breaking for symbol in report.impacted.symbols)
    warning = f"; unchanged files still use {behind:,} of the removed or re-signed exports" if behind else ""
    return f"The risk is {report.risk.level}, {report.risk.score} of 100{warning}."


def _tests_verdict(report: core.TestsReport) -> str:
    caveat = "; the list is not complete, see `unseen`" if report.unseen else ""
    return f"{report.selected:,} of {report.total:,} test files can be affected{caveat}."


def _diff_verdict(report: core.DiffReport) -> str:
    return f"{report.lines:,} of {report.total:,} changed lines need reading: the rows marked `read`."


@frozen
class Tool:
    """It answers with a report whose long lists are cut."""

    description: str
    arguments: type[_Change]
    report: type
    ask: Callable[..., Any]
    verdict: Callable[[Any], str]
    default: Literal["commits", "branch", "uncommitted"]

    def input_schema(self) -> dict[str, Any]:
        return core.json_schema(self.arguments) | {"additionalProperties": False}

    def output_schema(self) -> dict[str, Any]:
        envelope, report, extent = core.json_schema(_Envelope), core.json_schema(self.report), self._extent()
        return report | {
            "properties": envelope["properties"] | report["properties"] | extent,
            "required": list(dict.fromkeys([*envelope["required"], *report["required"], *extent])),
        }

    def _extent(self) -> dict[str, Any]:
        """The schemas of the fields that say how much of the report an answer holds."""
        description = "The full length of each list that was cut, by JSON pointer. Raise `limit` to get more"
        return {
            "truncated": {"type": "object", "additionalProperties": {"type": "integer"}, "description": description}
        }

    def read(self, arguments: dict[str, Any]) -> _Change:
        known = attrs.fields_dict(self.arguments)
        if unknown := sorted(arguments.keys() - known.keys()):
            raise InputError(f"this tool has no argument {unknown[0]}", f"It takes {', '.join(known)}.")
        return core.from_data(arguments, self.arguments)

    def answer(self, arguments: _Change, progress: Callable[[int, int], None]) -> dict[str, Any]:
        options = attrs.asdict(arguments)
        choice = {name: options.pop(name) for name in (*attrs.fields_dict(_Change), "body") if name in options}
        with core.open_change(**choice, default=self.default, progress=progress) as change:
            return self._answer(change, options)

    def _answer(self, change: OpenChange, options: dict[str, Any]) -> dict[str, Any]:
        limit = options.pop("limit")
        report = self.ask(change, **options)
        for size in _LIMITS if limit is None else [limit]:
            data = self._enveloped(change, self.verdict(report), core.to_data(report, limit=size))
            if len(json.dumps(data)) <= MOST_CHARACTERS:
                break
        return data

    def _enveloped(self, change: OpenChange, verdict: str, data: dict[str, Any]) -> dict[str, Any]:
        envelope = core.to_data(_Envelope(verdict, change.summary, change.notes))
        return envelope | data | {"notes": list(dict.fromkeys([*envelope["notes"], *data.get("notes", ())]))}


class _PagedTool(Tool):
    """It answers with one page of a report, so that no list is cut short."""

    def _extent(self) -> dict[str, Any]:
        return {"page": {"type": "integer"}, "pages": {"type": "integer"}}

    def _answer(self, change: OpenChange, options: dict[str, Any]) -> dict[str, Any]:
        number = options.pop("page")
        report = self.ask(change, **options)
        page = page_of(core.to_data(report), number)
        rest = f" Call again with page {number + 1} of {page['pages']}." if number < page["pages"] else ""
        return self._enveloped(change, self.verdict(report) + rest, page)


TOOLS = {
    "check_change": Tool(
        "Start here. A verdict on a change, with its size, reviewability, risk, tests and split. "
        "By default: the current branch with its uncommitted files.",
        *(_Check, core.CheckReport, core.check, lambda report: report.verdict, "branch"),
    ),
    "classify_change": Tool(
        "Whether a change can be reviewed as it is, and how many of its lines need reading. "
        "By default: the current branch's commits.",
        *(_Classify, core.ReviewReport, core.classify, _review_verdict, "commits"),
    ),
    "read_change": _PagedTool(
        "The lines of a change that need reading, in reading order and in pages. Use it in place of `git diff` to "
        "review: moved, reformatted, repeated and generated lines are left out. "
        "By default: the current branch's commits.",
        *(_Read, core.DiffReport, core.diff, _diff_verdict, "commits"),
    ),
    "assess_risk": Tool(
        "What a change can break: a score, its dependents, and the files that still use removed or re-signed exports. "
        "By default: what is not committed yet.",
        *(_Risk, core.RiskReport, core.assess_risk, _risk_verdict, "uncommitted"),
    ),
    "select_tests": Tool(
        "The test files that a change can break, likeliest first, with commands for you to run. "
        "By default: the current branch with its uncommitted files.",
        *(_Tests, core.TestsReport, core.select_tests, _tests_verdict, "branch"),
    ),
    "plan_split": Tool(
        "How to split a large change into an ordered stack in which every step still works. It only plans. "
        "By default: the current branch's commits.",
        *(_Split, core.SplitReport, core.plan_split, lambda report: report.recommendation, "commits"),
    ),
}
