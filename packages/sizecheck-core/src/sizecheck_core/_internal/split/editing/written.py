"""A plan as someone wrote or edited it. Only what they decide is read: all else is worked out again."""

import json

from attrs import frozen

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.basics.text import decode

_HINT = "Start from the output of `sizecheck split --json`, and move `files` or `definitions` between its parts."


@frozen(kw_only=True)
class WrittenPart:
    files: tuple[str, ...]
    definitions: tuple[str, ...] = ()
    title: str = ""
    summary: str = ""
    commit: str | None = None


@frozen(kw_only=True)
class WrittenPlan:
    parts: tuple[WrittenPart, ...]
    fingerprint: str = ""


@frozen
class _WrittenReport:
    plans: tuple[WrittenPlan, ...]


def read_plan(text: str | bytes) -> WrittenPlan:
    """From the JSON of one plan, or of a report, whose first plan is taken."""
    from sizecheck_core._internal.plain.structuring import structure  # cattrs is slow to import

    try:
        data = json.loads(decode(text) if isinstance(text, bytes) else text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the plan is not JSON: {error}", _HINT) from None
    if isinstance(data, dict) and "plans" in data:
        plans = structure(data, _WrittenReport, _HINT).plans
    else:
        plans = (structure(data, WrittenPlan, _HINT),)
    if not plans or len(plans[0].parts) < 2:
        raise InputError("the plan has fewer than two parts", _HINT)
    return plans[0]
