"""Size, reviewability, risk, tests and split plans for a code change.

The names in `__all__` are the public API. Each is imported on first use, so a caller pays only for what it asks.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

if TYPE_CHECKING:
    from sizecheck_core._internal.api.history import history
    from sizecheck_core._internal.api.opening import OpenChange, open_change
    from sizecheck_core._internal.api.overview import Area, ChangeId, CheckReport, FileToRead, Owner
    from sizecheck_core._internal.api.questions import (
        assess_risk,
        check,
        scan,
    )
    from sizecheck_core._internal.api.reading import classify, diff
    from sizecheck_core._internal.api.scoring import score
    from sizecheck_core._internal.api.splitting import apply_split, plan_split, repair_split, verify_split
    from sizecheck_core._internal.api.testing import run_tests, select_tests
    from sizecheck_core._internal.api.uses import Usage, UsedDefinition, UsesReport, find_uses
    from sizecheck_core._internal.basics.errors import GitError, GitHubError, InputError, SizecheckError
    from sizecheck_core._internal.basics.processes import end_process
    from sizecheck_core._internal.breaks.findings import Broken
    from sizecheck_core._internal.breaks.symbols import ChangedSymbol
    from sizecheck_core._internal.change import Place
    from sizecheck_core._internal.diff.hunks import DiffHunk, DiffRow
    from sizecheck_core._internal.diff.report import DiffFile, DiffReport, Move, Replacement
    from sizecheck_core._internal.mainline.report import HistoryReport, PastChange, Suggestion
    from sizecheck_core._internal.plain.conversion import from_data, to_data
    from sizecheck_core._internal.plain.unstructuring import json_schema
    from sizecheck_core._internal.reading.review import (
        ExplainedFile,
        Explanation,
        LineCounts,
        Reading,
        ReviewReport,
        SetAside,
    )
    from sizecheck_core._internal.risk.dependents import ImpactedFile, Via
    from sizecheck_core._internal.risk.points import RiskPoints
    from sizecheck_core._internal.risk.report import Impacted, ImpactedModule, ModuleCommand, Risk, RiskFile, RiskReport
    from sizecheck_core._internal.selection.commands import TestCommand
    from sizecheck_core._internal.selection.report import SelectedTest, TestsReport, UntestedDefinition
    from sizecheck_core._internal.settings.values import Settings, Thresholds
    from sizecheck_core._internal.size.rubric import AppliedRule
    from sizecheck_core._internal.size.score import DirectoryChurn, FileChurn, ScoreReport
    from sizecheck_core._internal.sources.arguments import FileStat, ScoreArguments
    from sizecheck_core._internal.split.report import Part, Plan, SplitReport, Verification

__all__ = [
    "AppliedRule",
    "Area",
    "Broken",
    "ChangeId",
    "ChangedSymbol",
    "CheckReport",
    "DiffFile",
    "DiffHunk",
    "DiffReport",
    "DiffRow",
    "DirectoryChurn",
    "ExplainedFile",
    "Explanation",
    "FileChurn",
    "FileStat",
    "FileToRead",
    "GitError",
    "GitHubError",
    "HistoryReport",
    "Impacted",
    "ImpactedFile",
    "ImpactedModule",
    "InputError",
    "LineCounts",
    "ModuleCommand",
    "Move",
    "OpenChange",
    "Owner",
    "Part",
    "PastChange",
    "Place",
    "Plan",
    "Reading",
    "Replacement",
    "ReviewReport",
    "Risk",
    "RiskFile",
    "RiskPoints",
    "RiskReport",
    "ScoreArguments",
    "ScoreReport",
    "SelectedTest",
    "SetAside",
    "Settings",
    "SizecheckError",
    "SplitReport",
    "Suggestion",
    "TestCommand",
    "TestsReport",
    "Thresholds",
    "UntestedDefinition",
    "Usage",
    "UsedDefinition",
    "UsesReport",
    "Verification",
    "Via",
    "apply_split",
    "assess_risk",
    "check",
    "classify",
    "diff",
    "end_process",
    "find_uses",
    "from_data",
    "history",
    "json_schema",
    "open_change",
    "plan_split",
    "repair_split",
    "run_tests",
    "scan",
    "score",
    "select_tests",
    "to_data",
    "verify_split",
]

_HOMES = {
    "plain.conversion": "from_data to_data",
    "plain.unstructuring": "json_schema",
    "basics.errors": "GitError GitHubError InputError SizecheckError",
    "basics.processes": "end_process",
    "selection.commands": "TestCommand",
    "risk.dependents": "ImpactedFile Via",
    "risk.points": "RiskPoints",
    "risk.report": "Impacted ImpactedModule ModuleCommand Risk RiskFile RiskReport",
    "selection.report": "SelectedTest TestsReport UntestedDefinition",
    "breaks.findings": "Broken",
    "breaks.symbols": "ChangedSymbol",
    "change": "Place",
    "api.reading": "classify diff",
    "diff.hunks": "DiffHunk DiffRow",
    "diff.report": "DiffFile DiffReport Move Replacement",
    "api.opening": "OpenChange open_change",
    "api.overview": "Area ChangeId CheckReport FileToRead Owner",
    "api.questions": "assess_risk check scan",
    "api.splitting": "apply_split plan_split repair_split verify_split",
    "api.testing": "run_tests select_tests",
    "api.uses": "Usage UsedDefinition UsesReport find_uses",
    "api.history": "history",
    "mainline.report": "HistoryReport PastChange Suggestion",
    "api.scoring": "score",
    "settings.values": "Settings Thresholds",
    "reading.review": "ExplainedFile Explanation LineCounts Reading ReviewReport SetAside",
    "size.rubric": "AppliedRule",
    "size.score": "DirectoryChurn FileChurn ScoreReport",
    "sources.arguments": "FileStat ScoreArguments",
    "split.report": "Part Plan SplitReport Verification",
}

if not TYPE_CHECKING:  # a type checker would take any misspelt name for an attribute

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}._internal.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
