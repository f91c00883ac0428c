"""The questions that can be asked of an open change."""

from sizecheck_core._internal.opening import OpenChange, os_errors_explained
from sizecheck_core._internal.size.review import ReviewReport


@os_errors_explained()
def classify(change: OpenChange, *, explain: bool = False) -> ReviewReport:
    """Whether the change can be reviewed as it is. `explain` adds the working, which names files."""
    return change._subject.review.report(change._source.change.commits, explain=explain)
