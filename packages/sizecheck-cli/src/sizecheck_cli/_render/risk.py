"""What a change can break."""

from sizecheck_cli._render.breakage import Breakage, broken_line, symbol_line, to_check_line
from sizecheck_cli._render.layout import Style, blocks, counted
from sizecheck_core import ImpactedFile, RiskReport

_MOST = 10


def write(report: RiskReport, summary: str, style: Style) -> str:
    broken, to_check, public, others = Breakage.of(report)
    words, listing = style.words, style.listing
    dependents = [_dependent(file, style) for file in report.impacted.files if file.distance]
    modules = {module.module_id for module in report.impacted.modules}
    bound = "" if report.impacted.complete else "at least "
    commands = [style.name(command.command_line) for command in report.prioritized_test_commands]
    return blocks(
        listing("Broken", [broken_line(one, style) for one in broken], _MOST),
        listing("Unchanged files to check", [to_check_line(one, style) for one in to_check], _MOST),
        f"{style.title}Risk: {report.risk.level}, {report.risk.score} of 100\nChange: {words(summary)}",
        listing("Why", [words(reason) for reason in report.risk.reasons]),
        listing("Public changes", [symbol_line(symbol, style) for symbol in public], _MOST),
        listing(
            "Other changed exports" if to_check or public else "Changed exports",
            [symbol_line(symbol, style) for symbol in others],
            _MOST,
        ),
        listing(
            f"Impacted: {bound}{counted(len(dependents), 'file')} in {counted(len(modules), 'module')}",
            dependents,
            _MOST,
        ),
        listing("Test commands", commands, _MOST),
        listing("Notes", [words(note) for note in report.notes]),
    )


def _dependent(file: ImpactedFile, style: Style) -> str:
    via = file.via[0]
    hops = f" ({file.distance} hops)" if file.distance > 1 else ""
    return f"{style.name(f'{file.path}:{via.line}')} depends on {style.name(via.from_)}{hops}"
