"""What every plan of a change stands on, whatever its limits."""

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.errors import SizecheckError
from sizecheck_core._internal.split import weights
from sizecheck_core._internal.split.constraints import Constraints
from sizecheck_core._internal.split.followers import Followers
from sizecheck_core._internal.split.grouping.closeness import find_closeness
from sizecheck_core._internal.split.grouping.concerns import Concerns
from sizecheck_core._internal.split.grouping.likeness import Likeness
from sizecheck_core._internal.split.pieces.dividing import Pieces
from sizecheck_core._internal.split.pieces.history import Commit, attribute, own_commits
from sizecheck_core._internal.split.pieces.piece import Piece
from sizecheck_core._internal.split.rules import find_constraints
from sizecheck_core._internal.split.rules.by_concern import announce_last, tie_cooperating_edits
from sizecheck_core._internal.split.rules.modules import TestedModules

if TYPE_CHECKING:
    from sizecheck_core._internal.analysis import Analysis
    from sizecheck_core._internal.split.rules.by_test import TestRules

_MOST_OLD_TEXTS = 100  # files that show which words are common


class Groundwork:
    def __init__(self, analysis: "Analysis") -> None:
        self.analysis = analysis
        self.pieces = Pieces(analysis)
        self.commits = self._commits()
        self.constraints = find_constraints(analysis, self.pieces)
        likeness = Likeness(self.pieces.all, self._old_texts())
        closeness = find_closeness(self.pieces.all, likeness, self.constraints, self._writers())
        self.concerns = Concerns(self.pieces.all, closeness)
        announce_last(self.constraints, self.pieces.all, self.concerns)
        self._modules = TestedModules(self.pieces.all, self._imported_by)
        if self._test_rules:
            self._test_rules.apply(self.constraints, weights.BETWEEN_CONCERNS)

    @cached_property
    def _test_rules(self) -> "TestRules | None":
        if not any(piece.is_test and piece.differences for piece in self.pieces.all):
            return None
        from sizecheck_core._internal.split.rules.by_test import TestRules

        return TestRules(self.pieces.all, self.concerns, self.analysis.selection.reach, self._modules)

    def with_caution(self, constraints: Constraints) -> Constraints:
        """For a cut inside one concern, whose edits may rely on each other in ways that no name shows."""
        cautious = constraints.copy()
        tie_cooperating_edits(cautious, self.pieces.all, self.concerns, self._modules)
        if self._test_rules:
            self._test_rules.apply(cautious, weights.INSIDE_A_CONCERN)
        return cautious

    def _imported_by(self, path: str) -> list[str]:
        return list(self.analysis.code.after.imports.imported_by(path))

    def _commits(self) -> list[Commit]:
        comparison = self.analysis.source.code()
        if isinstance(comparison, SizecheckError) or self.analysis.source.narrowed_by:
            return []
        commits = own_commits(comparison)
        attribute(commits, self.pieces, comparison)
        return commits

    def _old_texts(self) -> Iterator[bytes]:
        written = (file for file in self.analysis.files if file.churn and not self.analysis.roles[file.path].origin)
        for file in islice(written, _MOST_OLD_TEXTS):
            if sides := self.analysis.source.contents(file):
                yield sides[0]

    def _writers(self) -> dict[Piece, list[Hashable]]:
        """The commits that wrote each piece. One that wrote nearly everything tells nothing apart."""
        writers = defaultdict[Piece, list[Hashable]](list)
        for commit in self.commits:
            if len(commit.wrote) < len(self.pieces.all):
                for piece in commit.wrote:
                    writers[piece].append(commit.id)
        return writers

    @cached_property
    def followers(self) -> Followers:
        return Followers(self.pieces.all, self.constraints)

    @cached_property
    def fingerprint(self) -> str:
        """Stands for the contents of the changed files, before and after."""
        files = [(file.path, file.old_path, file.old_id, file.new_id, file.new_mode) for file in self.analysis.files]
        return hashlib.sha256(ascii(files).encode()).hexdigest()[:16]
