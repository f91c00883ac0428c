"""Who uses a definition."""

from sizecheck_cli._render.layout import Style, blocks, counted
from sizecheck_core import Usage, UsedDefinition, UsesReport

_MOST = 15


def write(report: UsesReport, summary: str, style: Style) -> str:
    tests = [style.name(test) for test in report.tests]
    return blocks(
        *(_definition(definition, style) for definition in report.definitions),
        style.listing(f"Reached by {counted(len(tests), 'test file')}", tests, _MOST) or "No test file reaches it.",
        style.listing("Notes", [style.words(note) for note in report.notes]),
    )


def _definition(definition: UsedDefinition, style: Style) -> str:
    place = style.name(f"{definition.path}:{definition.line}")
    subject = f"{style.name(definition.name)} at {place}" if definition.name else style.name(definition.path)
    if not definition.uses:
        return f"{subject}: no use was found"
    certain = sum(use.certain for use in definition.uses)
    possible = f", and {len(definition.uses) - certain:,} possible" if certain < len(definition.uses) else ""
    heading = f"{subject}: {counted(certain, 'use')}{possible}"
    return style.listing(heading, [_use(use, style) for use in definition.uses], _MOST)


def _use(use: Usage, style: Style) -> str:
    within = f" in {style.name(use.within)}" if use.within else ""
    return f"{style.name(f'{use.path}:{use.line}')}{within}{'' if use.certain else ' (possible)'}"
