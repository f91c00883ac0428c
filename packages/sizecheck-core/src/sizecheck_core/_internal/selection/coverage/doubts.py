"""Why a recording cannot vouch for a changed definition."""

from enum import Enum


class Doubt(Enum):
    """Each value completes "Followed statically, as ..."."""

    NEW = "new code that more than the change may call"
    NO_BODY = "a change outside a function's body"
    DATA = "the user of a changed or removed file or name"
    NOT_MEASURED = "code in a file that was not measured"
    MISFIT = "code in a file that the recorded lines do not fit"
    CHANGED_SINCE = "code that has changed since the recording"
    NEVER_RAN = "code that no test was seen to run"
    OUTSIDE_TESTS = "code that ran on loading or outside any test"
    UNKNOWN_NAME = "code that ran under a name that matches no test here"
    SHARED_SET_UP = "code that a set-up may run once for several tests"
    CACHED = "code whose result may be cached from one test to the next"
    OTHER_PROCESS = "code that may run in another process"
