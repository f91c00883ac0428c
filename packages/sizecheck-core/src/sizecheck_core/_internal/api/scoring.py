"""`score`, for an open change or a list of counts."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from sizecheck_core._internal.api.opening import OpenChange, os_errors_explained
from sizecheck_core._internal.basics.errors import SizecheckError
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.plain.unstructuring import unstructure
from sizecheck_core._internal.size.score import ScoreReport, score_files
from sizecheck_core._internal.sources.arguments import ScoreArguments, read_arguments


def score(change: OpenChange | ScoreArguments | Mapping[str, Any]) -> ScoreReport:
    """How big the change is. Given counts, this is pure: no git, settings, cache or network."""
    if isinstance(change, OpenChange):
        return _score_open(change)
    counts = read_arguments(unstructure(change) if isinstance(change, ScoreArguments) else change)
    for note in counts.notes:
        warnings.warn(note, stacklevel=2)
    return _score_counts(counts.files)


def _score_counts(files: Sequence[FileChange]) -> ScoreReport:
    is_complete = True
    if uncounted := [file.path for file in files if file.exports_changed is None]:
        from sizecheck_core._internal.files import names

        is_complete = not any(names.is_program(path) and not names.is_test(path) for path in uncounted)
    return score_files(files, sum(file.exports_changed or 0 for file in files), is_complete=is_complete)


@os_errors_explained()
def _score_open(change: OpenChange) -> ScoreReport:
    files = change._source.change.files
    if isinstance(change._source.code(), SizecheckError) or change._analysis.why_no_code:
        return _score_counts(files)
    counts = change._analysis.code.export_counts.values()
    return score_files(files, sum(count or 0 for count in counts), is_complete=None not in counts)
