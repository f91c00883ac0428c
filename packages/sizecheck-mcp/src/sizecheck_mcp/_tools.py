"""The tools. None writes, or runs the project's code."""

import sizecheck_core as core
from sizecheck_mcp import _advice, _arguments
from sizecheck_mcp._answering import HistoryTool, PagedTool, Tool, UsesTool

TOOLS = {
    "check_change": Tool(
        description=(
            "Call this after editing, and before you commit or open a pull request. It says whether the change is "
            "broken, and gives its size, risk, tests and split in brief. Do what `next` says."
        ),
        arguments=_arguments.Check,
        report=core.CheckReport,
        ask=core.check,
        advise=_advice.on_check,
        default="branch",
    ),
    "find_uses": UsesTool(
        description=(
            "Call this before you rename, remove or re-sign something, in place of a text search. It lists who uses a "
            "function, type, member or file, and which tests reach it."
        ),
        arguments=_arguments.Uses,
        report=core.UsesReport,
        ask=core.find_uses,
        advise=_advice.on_uses,
        default="uncommitted",
    ),
    "classify_change": Tool(
        description=(
            "Call this before you review a change, to learn whether it is small enough and how many lines need reading."
        ),
        arguments=_arguments.Classify,
        report=core.ReviewReport,
        ask=core.classify,
        advise=_advice.on_review,
        default="commits",
    ),
    "read_change": PagedTool(
        description=(
            "Call this to review a change, in place of `git diff`. It gives the lines that need reading, in reading "
            "order and in pages: moved, reformatted, repeated and generated lines are left out."
        ),
        arguments=_arguments.Read,
        report=core.DiffReport,
        ask=core.diff,
        advise=_advice.on_diff,
        default="commits",
    ),
    "assess_risk": Tool(
        description=(
            "Call this when check_change has cut its lists. It gives all that is broken, the files that may have to "
            "follow a changed export, the dependents, and a score."
        ),
        arguments=_arguments.Risk,
        report=core.RiskReport,
        ask=core.assess_risk,
        advise=_advice.on_risk,
        default="uncommitted",
    ),
    "select_tests": Tool(
        description=(
            "Call this before you run tests. It gives the tests that a change can break, likeliest first, with "
            "commands for you to run."
        ),
        arguments=_arguments.Tests,
        report=core.TestsReport,
        ask=core.select_tests,
        advise=_advice.on_tests,
        default="branch",
    ),
    "plan_split": Tool(
        description=(
            "Call this when a change is too large. It plans an ordered stack in which every step still works, and "
            "changes nothing."
        ),
        arguments=_arguments.Plan,
        report=core.SplitReport,
        ask=core.plan_split,
        advise=_advice.on_split,
        default="commits",
    ),
    "size_history": HistoryTool(
        description=(
            "Call this to learn how large this project's changes usually are, where the current one falls among them, "
            "and what thresholds would suit it."
        ),
        arguments=_arguments.History,
        report=core.HistoryReport,
        ask=core.history,
        advise=_advice.on_history,
        default="branch",
    ),
}
