"""How a tool describes itself, reads its arguments, and fits its answer into an agent's context."""

import json
from collections.abc import Callable, Sequence
from typing import Annotated, Any, ClassVar, Literal

import attrs
from attrs import frozen

import sizecheck_core as core
from sizecheck_core import InputError, OpenChange
from sizecheck_mcp import _arguments
from sizecheck_mcp._advice import Advice, in_arguments
from sizecheck_mcp._pages import page_of

MOST_CHARACTERS = 7000  # about 2,000 tokens
_LIMITS = (25, 15, 10, 7, 5, 3, 2, 1)

Scope = Literal["commits", "branch", "uncommitted"]
_SCOPES = {
    "commits": "the current branch's commits",
    "branch": "the current branch with its uncommitted files",
    "uncommitted": "what is not committed yet",
}


@frozen
class _Envelope:
    """What every answer has before its report."""

    next: Annotated[str, "The one thing to do now. All else is evidence for it"]
    verdict: Annotated[str, "The answer in one sentence"]
    measured: Annotated[str, "Which change this is"]
    default_scope: Annotated[str, "What this tool takes when no change is named"]
    notes: tuple[str, ...]


@frozen(kw_only=True)
class Tool:
    """It answers with a report whose long lists are cut."""

    progress_counts: ClassVar[str] = "source files"

    description: str
    arguments: type
    report: type
    ask: Callable[..., Any]
    advise: Callable[[Any], Advice]
    default: Scope

    def described(self) -> str:
        return f"{self.description} By default: {self._default_scope()}."

    def _default_scope(self) -> str:
        return _SCOPES[self.default]

    def input_schema(self) -> dict[str, Any]:
        return core.json_schema(self.arguments) | {"additionalProperties": False}

    def output_schema(self) -> dict[str, Any]:
        envelope, report, extent = core.json_schema(_Envelope), core.json_schema(self.report), self._extent()
        fields = {name: _outline(schema) for name, schema in report["properties"].items()}
        return report | {
            "properties": envelope["properties"] | fields | extent,
            "required": list(dict.fromkeys([*envelope["required"], *report["required"], *extent])),
        }

    def _extent(self) -> dict[str, Any]:
        """The schemas of the fields that say how much of the report an answer holds."""
        description = "The full length of each list that was cut, by JSON pointer. Raise `limit` to get more"
        return {
            "truncated": {"type": "object", "additionalProperties": {"type": "integer"}, "description": description}
        }

    def read(self, arguments: dict[str, Any]) -> Any:
        known = attrs.fields_dict(self.arguments)
        if unknown := sorted(arguments.keys() - known.keys()):
            raise InputError(f"this tool has no argument {unknown[0]}", f"It takes {', '.join(known)}.")
        return core.from_data(arguments, self.arguments)

    def answer(self, arguments: Any, progress: Callable[[int, int], None]) -> dict[str, Any]:
        options = attrs.asdict(arguments)
        choice = {
            name: options.pop(name) for name in (*attrs.fields_dict(_arguments.Change), "body") if name in options
        }
        with core.open_change(**choice, default=self.default, progress=progress) as change:
            return self._answer(change, options)

    def _answer(self, change: OpenChange, options: dict[str, Any]) -> dict[str, Any]:
        limit = options.pop("limit")
        report = self.ask(change, **options)
        return self._within(limit, report, change.summary, change.notes)

    def _within(self, limit: int | None, report: object, measured: str, notes: Sequence[str]) -> dict[str, Any]:
        for size in _LIMITS if limit is None else [limit]:
            data = self._enveloped(self.advise(report), measured, notes, core.to_data(report, limit=size))
            if len(json.dumps(data)) <= MOST_CHARACTERS:
                break
        return data

    def _enveloped(self, advice: Advice, measured: str, notes: Sequence[str], data: dict[str, Any]) -> dict[str, Any]:
        envelope = core.to_data(_Envelope(*advice, measured, self._default_scope(), tuple(notes)))
        all_notes = map(in_arguments, [*envelope["notes"], *data.get("notes", ())])
        return envelope | data | {"notes": list(dict.fromkeys(all_notes))}


def _outline(schema: dict[str, Any]) -> dict[str, Any]:
    """A field's schema without the fields inside it. Every session pays for those, and answers explain themselves."""
    if "items" in schema:
        return schema | {"items": _outline(schema["items"])}
    if "anyOf" in schema:
        return schema | {"anyOf": list(map(_outline, schema["anyOf"]))}
    return {key: value for key, value in schema.items() if key not in ("properties", "required")}


class UsesTool(Tool):
    """It reads one state of the code, and no change."""

    def _default_scope(self) -> str:
        return "the working tree"

    def answer(self, arguments: _arguments.Uses, progress: Callable[[int, int], None]) -> dict[str, Any]:
        report = self.ask(arguments.name, root=arguments.root, head=arguments.head, progress=progress)
        return self._within(arguments.limit, report, arguments.head or self._default_scope(), ())


class HistoryTool(Tool):
    """It reads the base's past changes, and opens the current one by itself."""

    progress_counts = "changes"

    def answer(self, arguments: _arguments.History, progress: Callable[[int, int], None]) -> dict[str, Any]:
        options = attrs.asdict(arguments)
        limit = options.pop("limit")
        report = self.ask(**options, progress=progress)
        return self._within(limit, report, f"the last {len(report.changes):,} changes to {report.base}", ())


class PagedTool(Tool):
    """It answers with one page of a report, so that no list is cut short."""

    def _extent(self) -> dict[str, Any]:
        return {"page": {"type": "integer"}, "pages": {"type": "integer"}}

    def _answer(self, change: OpenChange, options: dict[str, Any]) -> dict[str, Any]:
        number = options.pop("page")
        report = self.ask(change, **options)
        page = page_of(core.to_data(report), number)
        advice = self.advise(report)
        if number < page["pages"]:
            onward = f"Call again with page {number + 1} of {page['pages']}."
            advice = Advice(onward, f"{advice.verdict} {onward}")
        return self._enveloped(advice, change.summary, change.notes, page)
