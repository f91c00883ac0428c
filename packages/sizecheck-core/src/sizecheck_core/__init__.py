"""Size, reviewability, risk, tests and split plans for a code change.

The names in `__all__` are the public API. Each is imported on first use, so a caller pays only for what it asks.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from sizecheck_core._internal.conversion import from_data, to_data
    from sizecheck_core._internal.data import json_schema
    from sizecheck_core._internal.errors import GitError, GitHubError, InputError, SizecheckError
    from sizecheck_core._internal.opening import OpenChange, open_change
    from sizecheck_core._internal.report import classify
    from sizecheck_core._internal.scoring import score
    from sizecheck_core._internal.settings import Settings, Thresholds
    from sizecheck_core._internal.size.review import (
        ExplainedFile,
        Explanation,
        LineCounts,
        Reading,
        ReviewReport,
        SetAside,
    )
    from sizecheck_core._internal.size.rubric import AppliedRule
    from sizecheck_core._internal.size.score import DirectoryChurn, FileChurn, ScoreReport
    from sizecheck_core._internal.sources.arguments import FileStat, ScoreArguments

__all__ = [
    "AppliedRule",
    "DirectoryChurn",
    "ExplainedFile",
    "Explanation",
    "FileChurn",
    "FileStat",
    "GitError",
    "GitHubError",
    "InputError",
    "LineCounts",
    "OpenChange",
    "Reading",
    "ReviewReport",
    "ScoreArguments",
    "ScoreReport",
    "SetAside",
    "Settings",
    "SizecheckError",
    "Thresholds",
    "classify",
    "from_data",
    "json_schema",
    "open_change",
    "score",
    "to_data",
]

_HOMES = {
    "conversion": "from_data to_data",
    "data": "json_schema",
    "errors": "GitError GitHubError InputError SizecheckError",
    "opening": "OpenChange open_change",
    "report": "classify",
    "scoring": "score",
    "settings": "Settings Thresholds",
    "size.review": "ExplainedFile Explanation LineCounts Reading ReviewReport SetAside",
    "size.rubric": "AppliedRule",
    "size.score": "DirectoryChurn FileChurn ScoreReport",
    "sources.arguments": "FileStat ScoreArguments",
}

if not TYPE_CHECKING:  # a type checker would take any misspelt name for an attribute

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}._internal.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
