"""`score`, for an open change or a list of counts."""

import warnings
from collections.abc import Mapping
from typing import Any

from sizecheck_core._internal.data import unstructure
from sizecheck_core._internal.opening import OpenChange
from sizecheck_core._internal.size.score import ScoreReport, score_files
from sizecheck_core._internal.sources.arguments import ScoreArguments, read_arguments


def score(change: OpenChange | ScoreArguments | Mapping[str, Any]) -> ScoreReport:
    """How big the change is. Given counts, this is pure: no git, settings, cache or network."""
    if isinstance(change, OpenChange):
        return score_files(change._source.change.files)
    counts = read_arguments(unstructure(change) if isinstance(change, ScoreArguments) else change)
    for note in counts.notes:
        warnings.warn(note, stacklevel=2)
    return score_files(counts.files)
