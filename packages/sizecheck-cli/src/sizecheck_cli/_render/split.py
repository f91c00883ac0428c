"""Split plans, with the headings that pr-sizer's callers look for."""

import shlex
from collections import Counter
from itertools import pairwise

from sizecheck_cli._render.layout import Style, blocks, counted, some
from sizecheck_core import Part, Plan, SplitReport, Verification

_MOST_FILES = 12
_MOST_DEFINITIONS = 3
_MOST_OWNERS = 6
_ON_THE_BASE = {True: "The base passes", False: "The base fails too", None: "There is no base"}
_WHAT_TO_TRY = "`sizecheck split --verify COMMAND` proves each step, and `--apply PREFIX` makes the branches."


def write(report: SplitReport, summary: str, style: Style, *, letters: str = "AB") -> str:
    return blocks(f"Change: {style.words(summary)}", plans(report, style, letters))


def plans(report: SplitReport, style: Style, letters: str = "AB") -> str:
    can_try = report.plans and not (report.branches or report.verification)
    return blocks(
        "## Plan A: Atomic — no split" if report.outcome == "atomic" else None,
        *(_plan(letter, plan, style) for letter, plan in zip(letters, report.plans, strict=False)),
        style.listing("Bound together because", [style.words(reason) for reason in report.bound_by]),
        style.listing("Read in this order", [style.name(path) for path in report.reading_order], 2 * _MOST_FILES),
        "## Recommendation",
        style.words(report.recommendation),
        _WHAT_TO_TRY if can_try else None,
        style.listing("Learnt from the plans that failed", [style.words(lesson) for lesson in report.repairs]),
        _verification(report.verification, style) if report.verification else None,
        _next_steps(report.branches, report.target, style) if report.branches else None,
    )


def _plan(letter: str, plan: Plan, style: Style) -> str:
    listings = Counter(path for part in plan.parts for path in part.files)
    cut = {path for path, parts in listings.items() if parts > 1}
    parts = (_part(number, part, cut, style) for number, part in enumerate(plan.parts, 1))
    return blocks(f"## Plan {letter}: {plan.boundary}", *parts, f"Risk: {style.words(plan.risk)}")


def _part(number: int, part: Part, cut: set[str], style: Style) -> str:
    facts = [style.words(part.summary)] if part.summary else []
    facts.append(f"{size(part)}{'' if part.after else '; independent'}")
    for other, why in zip(part.after, part.reasons, strict=False):
        facts.append(f"after part {other + 1}: {style.words(why)}")
    if part.owners:
        facts.append(f"owners: {_owners(part, style)}")
    if part.risk:
        facts.append(f"risk: {style.words(part.risk)}")
    files = [_share_of(path, part, style) if path in cut else style.name(path) for path in part.files]
    return style.listing(f"{number}. {style.words(part.title)}", facts + files, len(facts) + _MOST_FILES)


def _share_of(path: str, part: Part, style: Style) -> str:
    """What a part has of a file that is cut."""
    names = [one.removeprefix(f"{path}:") for one in part.definitions if one.startswith(f"{path}:")]
    shown = names if style.shows_all else names[:_MOST_DEFINITIONS]
    rest = f" and {counted(len(names) - len(shown), 'other')}" if len(shown) < len(names) else ""
    return f"{style.name(path)}: {', '.join(map(style.name, shown)) or 'its imports'}{rest}"


def _owners(part: Part, style: Style) -> str:
    """In Markdown they are code, where a mention notifies nobody."""
    return some([style.name(owner) for owner in part.owners], len(part.owners) if style.shows_all else _MOST_OWNERS)


def size(part: Part) -> str:
    verdict = "" if part.fits else ", too large"
    return f"{part.tier}, {counted(part.lines, 'line')} in {counted(len(part.files), 'file')}{verdict}"


def _verification(verification: Verification, style: Style) -> str:
    results = verification.steps_pass
    lines = [f"step {number} {'passes' if passes else 'FAILS'}" for number, passes in enumerate(results, 1)]
    if not all(results):
        base = _ON_THE_BASE[verification.base_passes]
        head = "passes" if results[-1] else "fails too"
        fault = " So the fault is in the plan." if results[-1] and verification.base_passes else ""
        lines.append(f"{base}, and the head {head}.{fault}")
    return style.listing(f"Verified with {style.name(verification.command)}", lines)


def _next_steps(branches: tuple[str, ...], target: str | None, style: Style) -> str:
    def listing(title: str, commands: list[tuple[str, ...]]) -> str | None:
        return style.listing(title, [style.name(shlex.join(words)) for words in commands], len(commands))

    first, last = branches[0], branches[-1]
    create, push = ("gh", "pr", "create", "--fill", "--head"), ("git", "push", "--force-with-lease", "origin")
    opening = [("git", "push", "origin", *branches), (*create, first, *(("--base", target) if target else ()))]
    opening += [(*create, head, "--base", base) for base, head in pairwise(branches)]
    restacking = [("git", "rebase", "--update-refs", first, last), (*push, *branches)]
    onto = f"origin/{target or 'HEAD'}"
    landing = [("git", "fetch", "origin"), ("git", "rebase", "--update-refs", "--onto", onto, first, last)]
    return blocks(
        listing("The branches are made. To open their pull requests", opening),
        listing(f"To restack after adding commits to {style.name(first)}", restacking),
        listing(f"To restack once {style.name(first)} has landed", [*landing, (*push, *branches[1:])]),
        listing("To delete them", [("git", "branch", "-D", *branches)]),
    )
