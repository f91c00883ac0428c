"""What a change can break."""

from collections.abc import Callable

from sizecheck_cli._render.layout import MARKDOWN, TEXT, Style, blocks, counted, some
from sizecheck_core import ChangedSymbol, ImpactedFile, RiskReport

_MOST = 10
_CHANGES = {"removed": "was removed", "signature": "has a new signature", "body": "changed", "added": "is new"}


def text(report: RiskReport, summary: str) -> str:
    return _form(report, summary, TEXT)


def markdown(report: RiskReport, summary: str) -> str:
    return _form(report, summary, MARKDOWN)


def _form(report: RiskReport, summary: str, style: Style) -> str:
    title, name, words, listing = style
    symbols, modules = report.impacted.symbols, report.impacted.modules
    behind = [left_behind(symbol, name) for symbol in symbols if symbol.used_by]
    others = [
        f"{name(symbol.name)} in {name(symbol.file_path)} {_CHANGES[symbol.change]}"
        for symbol in symbols
        if not symbol.used_by
    ]
    dependents = [_dependent(file, name) for file in report.impacted.files if file.distance]
    return blocks(
        listing("Changed exports that unchanged files still use", behind, _MOST),
        f"{title}Risk: {report.risk.level}, {report.risk.score} of 100\nChange: {words(summary)}",
        listing("Why", [words(reason) for reason in report.risk.reasons]),
        listing("Other changed exports" if behind else "Changed exports", others, _MOST),
        listing(
            f"Impacted: {counted(len(dependents), 'file')} in {counted(len(modules), 'module')}", dependents, _MOST
        ),
        listing("Test commands", [name(command.command_line) for command in report.prioritized_test_commands], _MOST),
        listing("Notes", [words(note) for note in report.notes]),
    )


def what_happened(symbol: ChangedSymbol) -> str:
    return _CHANGES[symbol.change] if symbol.breaking else "has a new signature that takes the old arguments"


def left_behind(symbol: ChangedSymbol, name: Callable[[str], str]) -> str:
    users = some([name(f"{place.path}:{place.line}") for place in symbol.used_at])
    return f"{name(symbol.name)} in {name(symbol.file_path)} {what_happened(symbol)}; used at {users}"


def _dependent(file: ImpactedFile, name: Callable[[str], str]) -> str:
    via = file.via[0]
    hops = f" ({file.distance} hops)" if file.distance > 1 else ""
    return f"{name(f'{file.path}:{via.line}')} depends on {name(via.from_)}{hops}"
