"""The questions about a change's lines, which need no index of the code around them."""

from sizecheck_core._internal.api.opening import OpenChange, os_errors_explained
from sizecheck_core._internal.diff.hunks import Detail
from sizecheck_core._internal.diff.report import DiffReport, diff_report
from sizecheck_core._internal.reading.review import ReviewReport


@os_errors_explained()
def classify(change: OpenChange, *, explain: bool = False) -> ReviewReport:
    """Whether the change can be reviewed as it is. `explain` adds the working, which names files."""
    return change._analysis.review.report(change._source.change.commits, explain=explain)


@os_errors_explained()
def diff(change: OpenChange, *, all: bool = False, nearby: bool = False) -> DiffReport:
    """The lines that need reading. `all` adds those that are set aside, and `nearby` only those in the margins."""
    detail = Detail.NEARBY if nearby else Detail.NONE
    return diff_report(change._analysis.review, Detail.ALL if all else detail)
