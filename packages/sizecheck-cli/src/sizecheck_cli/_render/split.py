"""Split plans, with the headings that pr-sizer's callers look for."""

import shlex
from itertools import pairwise

from sizecheck_cli._render.layout import Style, blocks, counted
from sizecheck_core import Part, Plan, SplitReport, Verification

_MOST_FILES = 12


def write(report: SplitReport, summary: str, style: Style) -> str:
    return blocks(f"Change: {style.words(summary)}", plans(report, style))


def plans(report: SplitReport, style: Style) -> str:
    can_try = report.plans and not (report.branches or report.verification)
    return blocks(
        "## Plan A: Atomic — no split" if report.outcome == "atomic" else None,
        *(_plan(letter, plan, style) for letter, plan in zip("AB", report.plans, strict=False)),
        style.listing("Bound together because", [style.words(reason) for reason in report.bound_by]),
        style.listing("Read in this order", [style.name(path) for path in report.reading_order], 2 * _MOST_FILES),
        "## Recommendation",
        style.words(report.recommendation),
        "`sizecheck split --verify COMMAND` proves each step, and `--apply PREFIX` makes the branches."
        if can_try
        else None,
        _verification(report.verification, style) if report.verification else None,
        _next_steps(report.branches, style) if report.branches else None,
    )


def _plan(letter: str, plan: Plan, style: Style) -> str:
    parts = (_part(number, part, style) for number, part in enumerate(plan.parts, 1))
    return blocks(f"## Plan {letter}: {plan.boundary}", *parts, f"Risk: {style.words(plan.risk)}")


def _part(number: int, part: Part, style: Style) -> str:
    facts = [f"{size(part)}{'' if part.after else '; independent'}"]
    facts += [
        f"after part {other + 1}: {style.words(why)}" for other, why in zip(part.after, part.reasons, strict=False)
    ]
    facts += [f"risk: {style.words(part.risk)}"] if part.risk else []
    files = [style.name(path) for path in part.files]
    return style.listing(f"{number}. {style.words(part.title)}", facts + files, len(facts) + _MOST_FILES)


def size(part: Part) -> str:
    verdict = "" if part.fits else ", too large"
    return f"{part.tier}, {counted(part.lines, 'line')} in {counted(len(part.files), 'file')}{verdict}"


def _verification(verification: Verification, style: Style) -> str:
    results = verification.steps_pass
    lines = [f"step {number} {'passes' if passes else 'FAILS'}" for number, passes in enumerate(results, 1)]
    if not all(results):
        base = {True: "The base passes", False: "The base fails too", None: "There is no base"}[
            verification.base_passes
        ]
        head = "passes" if results[-1] else "fails too"
        fault = " So the fault is in the plan." if results[-1] and verification.base_passes else ""
        lines.append(f"{base}, and the head {head}.{fault}")
    return style.listing(f"Verified with {style.name(verification.command)}", lines)


def _next_steps(branches: tuple[str, ...], style: Style) -> str:
    opening = [("git", "push", "origin", *branches), ("gh", "pr", "create", "--fill", "--head", branches[0])]
    opening += [("gh", "pr", "create", "--fill", "--head", head, "--base", base) for base, head in pairwise(branches)]
    return blocks(
        style.listing(
            "The branches are made. To open their pull requests", [style.name(shlex.join(words)) for words in opening]
        ),
        style.listing("To delete them", [style.name(shlex.join(("git", "branch", "-D", *branches)))]),
    )
