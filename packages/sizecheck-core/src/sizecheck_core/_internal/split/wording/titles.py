"""A title for each part: a commit's subject, else an entry of the changelog, else what it does to its definitions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from sizecheck_core._internal.files import names
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.pieces.history import Commit
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.wording.authors import LONGEST_TITLE, title_from_entry, title_from_subject
from sizecheck_core._internal.split.wording.deeds import title_from_deeds
from sizecheck_core._internal.split.wording.phrases import lines_of

_SPEAKS_FOR_A_PART = 0.4  # the share of its lines that a commit, or an entry's concern, must account for
_MAY_BE_HOME = 0.2  # the share of a commit's lines that a part must have, to take its subject


def titles_for(groups: Sequence[Sequence[Piece]], groundwork: Groundwork) -> list[str]:
    """No two are the same."""
    by_deeds = [title_from_deeds(group, groundwork.constraints) for group in groups]
    subjects: defaultdict[int, Counter[str]] = defaultdict(Counter)
    as_sets = list(map(set, groups))
    for commit in groundwork.commits:
        if commit.wrote and (subject := title_from_subject(commit.subject)):
            written = [commit.wrote.keys() & group for group in as_sets]
            home = _home_of(commit, written, by_deeds)
            subjects[home][subject] += sum(commit.wrote[piece] for piece in written[home])
    titles: list[str] = []
    for number, group in enumerate(groups):
        choices = [*_by_commits(subjects[number], group), *_by_entries(group, groundwork), by_deeds[number]]
        titles.append(next((title for title in choices if title not in titles), f"{choices[-1]}, part {number + 1}"))
    return titles


def _home_of(commit: Commit, groups: Sequence[set[Piece]], by_deeds: Sequence[str]) -> int:
    """Of the parts that have much of it: the one that does what its subject says, or else the one that completes it."""
    total = commit.wrote.total()
    shares = [sum(commit.wrote[piece] for piece in group) / total for group in groups]
    large = min(_MAY_BE_HOME, max(shares))
    said = _telling_words(commit.subject)

    def aptness(number: int) -> tuple[bool, int, int]:
        has_code = any(piece.is_code for piece in groups[number])
        return has_code, len(said & _telling_words(by_deeds[number])), number

    return max((number for number, share in enumerate(shares) if share >= large), key=aptness)


def _telling_words(title: str) -> set[str]:
    """Their starts, which stand for their other forms too. The first word is only a verb."""
    return {word[:5] for word in names.words(title)[1:] if len(word) > 3}


def _by_commits(subjects: Counter[str], group: Sequence[Piece]) -> Iterator[str]:
    """Two subjects where both matter and there is room."""
    largest = subjects.most_common(2)
    both = "; ".join(subject for subject, _ in largest)
    do_both_matter = len(largest) == 2 and 2 * largest[1][1] > largest[0][1] >= _SPEAKS_FOR_A_PART * lines_of(group) / 2
    if do_both_matter and len(both) <= LONGEST_TITLE:
        yield both
    if largest and largest[0][1] >= _SPEAKS_FOR_A_PART * lines_of(group):
        yield largest[0][0]


def _by_entries(group: Sequence[Piece], groundwork: Groundwork) -> Iterator[str]:
    """The entry that is closest to the part's code, if it is about enough of the part."""
    concerns = groundwork.concerns
    others = [piece for piece in group if not names.is_changelog(piece.path)]

    def closeness(entry: Piece) -> float:
        return round(sum(concerns.closeness(entry, piece) * (1 + piece.churn) for piece in others), 6)

    if any(piece.is_test for piece in group) and not any(piece.changes_code for piece in group):
        return  # an earlier part did what the entry says
    entries = [piece for piece in group if piece.is_entry]
    for entry in sorted(entries, key=closeness, reverse=True)[:2]:
        company = [piece for piece in others if len(entries) == 1 or concerns.are_together(entry, piece)]
        if lines_of(company) >= _SPEAKS_FOR_A_PART * lines_of(others) and (title := title_from_entry(entry)):
            yield title
