"""Every number that decides how far the search for tests goes, and how they are ranked."""

from typing import NamedTuple


class Budget(NamedTuple):
    files: int  # parsed; past this many, the rest of the search goes by imports alone
    common_word: int  # a member's name that more files hold says too little to be followed


# The larger a project, the less a search that spreads is likely to stop before it has reached nearly everything.
LARGEST_BUDGET = Budget(files=400, common_word=60)
SMALLEST_BUDGET = Budget(files=40, common_word=12)
_SMALL_PROJECT = 500  # source files; up to here, the budget is the largest


def budget_for(sources: int) -> Budget:
    smallness = min(1, _SMALL_PROJECT / (sources or 1))
    return Budget(
        files=max(round(LARGEST_BUDGET.files * smallness**2), SMALLEST_BUDGET.files),
        common_word=max(round(LARGEST_BUDGET.common_word * smallness), SMALLEST_BUDGET.common_word),
    )


# History alone selects a test that was edited in this many of the changed files' commits, and this share of them.
LEAST_COMMITS = 2
LEAST_SHARE = 0.2


class Doubts(NamedTuple):
    """That one link of a chain is ever run, as minus the logarithm of a rough chance."""

    user: float = 0.2
    part: float = 0.1  # from a constructor or a field to its type
    unseen_call: float = 1.2  # from a method to its type, where the callers are not known
    per_log_namesakes: float = 0.4
    per_import: float = 0.7


DOUBTS = Doubts()


class Signs(NamedTuple):
    """That a test is about the change. Each runs from 0 to about 1."""

    nearness: float  # how sure its best chain is, beside the best of any test
    users: float  # how much of the file is reached
    uses_names: float  # it spells the changed definitions' names
    uses_words: float  # it spells rare words from the changed lines, for its size
    has_words_around: float  # the sample project that it belongs to does
    same_name: float  # it is named after a changed file, and is reached
    like_name: float  # its path shares rare words with the changed paths and names
    like_lines: float  # its path shares rare words with the changed lines
    same_folder: float
    together: float  # it was edited with the changed files
    activity: float  # it was edited lately


WEIGHTS = Signs(
    nearness=2,
    users=1,
    uses_names=1.5,
    uses_words=4,
    has_words_around=1,
    same_name=2,
    like_name=1,
    like_lines=1,
    same_folder=0.5,
    together=5,
    activity=1.5,
)
