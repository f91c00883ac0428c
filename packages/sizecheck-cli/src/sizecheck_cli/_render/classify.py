"""Reviewability, in the form that pr-sizer's callers parse."""

from collections import Counter
from collections.abc import Callable, Sequence

from sizecheck_cli._render.escaping import as_json
from sizecheck_cli._render.layout import Style, blocks, counted, reasons
from sizecheck_cli._render.split import plans
from sizecheck_core import AppliedRule, ExplainedFile, Explanation, ReviewReport, SetAside, SplitReport, to_data

_NAMED_FILES = 3


def write(report: ReviewReport, summary: str, style: Style, *, explain: bool, split: SplitReport | None) -> str:
    return blocks(_form(report, summary, style, explain=explain), plans(split, style) if split else None)


def _form(report: ReviewReport, summary: str, style: Style, *, explain: bool) -> str:
    assert report.explanation
    lines, reading = report.lines, report.reading
    commits = "unknown" if report.commits is None else report.commits
    facts = [
        f"Change: {style.words(summary)}",
        f"Lines: +{lines.additions} -{lines.deletions} ({lines.total})  Files: {report.files}  Commits: {commits}",
        f"Content type: {_content_type(report, report.explanation)}",
        f"Reviewability: [{report.tier}] {report.reviewability}",
    ]
    if reading.lines != lines.total or reading.tier != report.tier:
        facts.append(f"To read: [{reading.tier}] {reading.lines} of {lines.total} lines; action: {reading.action}")
    line_break = "  \n" if style.is_markdown else "\n"
    summary_object = to_data(report)
    del summary_object["explanation"]
    return blocks(
        "## Size classification",
        line_break.join(facts),
        _set_aside(report.reading.set_aside, report.explanation.files, style.name),
        _working(report, report.explanation, style.name) if explain else None,
        f"````pr-sizer\n{as_json(summary_object)}\n````",
    )


def _content_type(report: ReviewReport, explanation: Explanation) -> str:
    lines: Counter[str] = Counter()
    for file in explanation.files:
        lines[file.bucket] += file.lines
    shares = ", ".join(f"{bucket} {count / report.lines.total:.0%}" for bucket, count in lines.most_common() if count)
    kind = f"Mixed→strictest={report.rated_as}" if report.content_type == "Mixed" else report.content_type
    return f"{kind} ({shares})" if shares else kind


def _set_aside(set_aside: SetAside, files: Sequence[ExplainedFile], name: Callable[[str], str]) -> str:
    rows = []
    for reason, count in reasons(set_aside).items():
        holders = sorted((-lines, file.path) for file in files if (lines := getattr(file.set_aside, reason)))
        named = ", ".join(name(path) for _, path in holders[:_NAMED_FILES])
        rest = f" and {len(holders) - _NAMED_FILES:,} more (--explain)" if len(holders) > _NAMED_FILES else ""
        rows.append(f"- {reason}, {counted(count, 'line')}: {named}{rest}")
    return "\n".join(["Set aside:", *rows]) if rows else ""


def _working(report: ReviewReport, explanation: Explanation, name: Callable[[str], str]) -> str:
    everything = f"All {counted(report.lines.total, 'line')}, as {report.rated_as}: base tier {explanation.base_tier}"
    to_read = (
        f"The {report.reading.lines:,} to read, as {explanation.reading_rated_as}: "
        f"base tier {explanation.reading_base_tier}"
    )
    skipped = [f"- {rule}: not evaluated, for lack of facts" for rule in report.not_evaluated]
    return blocks(
        "\n".join([everything, *_rules(explanation.rules), *skipped]),
        "\n".join([to_read, *_rules(explanation.reading_rules)]) if reasons(report.reading.set_aside) else None,
        "\n".join(["Each file:", *(f"- {name(file.path)}: {_file_working(file)}" for file in explanation.files)]),
    )


def _rules(rules: Sequence[AppliedRule]) -> list[str]:
    return [f"- {rule.name} ({rule.shift:+g}): {rule.evidence}" for rule in rules]


def _file_working(file: ExplainedFile) -> str:
    set_aside = "".join(f", {count:,} {reason}" for reason, count in reasons(file.set_aside).items())
    return f"{file.bucket} ({file.reason}); {file.to_read:,} to read{set_aside}"
