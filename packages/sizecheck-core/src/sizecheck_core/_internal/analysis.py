"""One open change, with the work that its answers share. What a list of counts does not need is imported late."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.errors import SizecheckError
from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.files.roles import ATTRIBUTES, Role, role_of
from sizecheck_core._internal.reading.review import Review
from sizecheck_core._internal.settings.values import Settings
from sizecheck_core._internal.sources.source import Source

if TYPE_CHECKING:
    from sizecheck_core._internal.deltas.changed_code import ChangedCode
    from sizecheck_core._internal.git.comparison import Comparison
    from sizecheck_core._internal.risk.impact import Impact
    from sizecheck_core._internal.selection.selection import Selection
    from sizecheck_core._internal.split.constraints import Constraints


class Analysis:
    def __init__(self, source: Source, settings: Settings, progress: Callable[[int, int], None] | None) -> None:
        self.source = source
        self.settings = settings
        self.files = source.change.files
        self._progress = progress

    @cached_property
    def roles(self) -> dict[str, Role]:
        attributes, tops = self.source.attributes(ATTRIBUTES), self.source.tops()
        return {
            file.path: role_of(file, self.settings, attributes.get(file.path, {}), tops.get(file.path))
            for file in self.files
        }

    @cached_property
    def review(self) -> Review:
        review = self.review_of(self.files, self.source.change.description)
        if unsifted := review.sifted.unsifted:
            self.source.notes.append(
                f"Moved, repeated and whitespace lines were not looked for in {some(unsifted)}, "
                "whose lines were not given or are too many."
            )
        return review

    def review_of(self, files: Sequence[FileChange], description: str | None = None) -> Review:
        """Of some of the files, as if they were a change of their own."""
        return Review(files, self.roles, self.source.patches(), self.settings.thresholds, description)

    @property
    def comparison(self) -> "Comparison":
        comparison = self.source.code()
        if isinstance(comparison, SizecheckError):
            raise comparison
        return comparison

    @cached_property
    def why_no_code(self) -> SizecheckError | None:
        """What `code`, and all that needs it, would raise."""
        comparison = self.source.code()
        if isinstance(comparison, SizecheckError):
            return comparison
        from sizecheck_core._internal.index.store import missing_parsers

        return missing_parsers()

    @cached_property
    def code(self) -> "ChangedCode":
        if self.why_no_code:
            raise self.why_no_code
        from sizecheck_core._internal.deltas.changed_code import ChangedCode
        from sizecheck_core._internal.index.sides import Sides

        return ChangedCode(Sides(self.comparison, self._progress), self.settings)

    @cached_property
    def blind_spots(self) -> list[str]:
        from sizecheck_core._internal.deltas.blind_spots import blind_spots

        return blind_spots(self.code)

    @cached_property
    def impact(self) -> "Impact":
        from sizecheck_core._internal.risk.impact import Impact

        return Impact(self.code, self.roles)

    @cached_property
    def selection(self) -> "Selection":
        from sizecheck_core._internal.selection.selection import Selection

        return Selection(self.code, self.roles, self.source.patches())

    @cached_property
    def constraints(self) -> "Constraints":
        from sizecheck_core._internal.split.rules import find_constraints

        return find_constraints(self)

    def between(self, start: str, end: str) -> "Analysis":
        """Of the change from one of this change's commits to another."""
        from sizecheck_core._internal.git.comparison import Comparison
        from sizecheck_core._internal.sources.local import GitSource

        whole = self.comparison
        step = Comparison(whole.repository, whole.cleanup, tip=whole.tip, base=start, kind="commit", head=end)
        return Analysis(GitSource(step, "", "", ()), self.settings, None)
