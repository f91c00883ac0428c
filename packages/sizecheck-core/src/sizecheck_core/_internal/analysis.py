"""One open change, with the work that its answers share. What a list of counts does not need is imported late."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.errors import SizecheckError
from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.files.roles import ATTRIBUTES, BY_HEADER, Evidence, Role, role_of
from sizecheck_core._internal.reading.review import Review, context_of
from sizecheck_core._internal.reading.sifting import Sifted
from sizecheck_core._internal.reading.texts import Texts
from sizecheck_core._internal.settings.values import Settings
from sizecheck_core._internal.size.rubric import Context
from sizecheck_core._internal.sources.source import Source

if TYPE_CHECKING:
    from sizecheck_core._internal.deltas.changed_code import ChangedCode
    from sizecheck_core._internal.git.comparison import Comparison
    from sizecheck_core._internal.history import PastCommits
    from sizecheck_core._internal.risk.edits import Edited
    from sizecheck_core._internal.risk.impact import Impact
    from sizecheck_core._internal.selection.selection import Selection
    from sizecheck_core._internal.split.groundwork import Groundwork


class Analysis:
    def __init__(self, source: Source, settings: Settings, progress: Callable[[int, int], None] | None) -> None:
        self.source = source
        self.settings = settings
        self.files = source.change.files
        self._progress = progress
        self.texts = Texts(source.contents)

    @cached_property
    def roles(self) -> dict[str, Role]:
        """Of every changed file, chosen or not."""
        source = self.source
        evidence = Evidence(source.attributes(ATTRIBUTES), source.tops(), source.folders_with_vendors())
        return {file.path: role_of(file, self.settings, evidence) for file in source.files_as_text()}

    @cached_property
    def counted_files(self) -> list[FileChange]:
        """The chosen files, with the lines of text that git takes for binary."""
        chosen = {file.path for file in self.files}
        return [file for file in self.source.files_as_text() if file.path in chosen]

    @cached_property
    def review(self) -> Review:
        chosen = {file.path for file in self.files}

        def turn(file: FileChange) -> tuple[bool, bool]:
            """A repeated edit is read in the first file that has it."""
            return file.path not in chosen, self.roles[file.path].is_test

        sifted = Sifted(sorted(self.source.files_as_text(), key=turn), self.roles, self.source.patches(), self.texts)
        self.source.notes += self._notes_on_reading([path for path in sifted.unsifted if path in chosen])
        context = self.context_of(self.counted_files, self.source.change.description)
        return Review(self.counted_files, self.roles, sifted, context)

    def _notes_on_reading(self, unsifted: Sequence[str]) -> Iterator[str]:
        new = [file.path for file in self.files if file.status == "A" and self.roles[file.path].set_aside_as]
        if self_declared := [path for path in new if self.roles[path].reason == BY_HEADER]:
            yield f"New files that were set aside because they call themselves generated: {', '.join(self_declared)}."
        if unsifted:
            yield (
                f"Moved, repeated and whitespace lines were not looked for in {some(unsifted)}, "
                "whose lines were not given or are too many."
            )

    def context_of(self, files: Sequence[FileChange], description: str | None = None) -> Context:
        return context_of(files, self.roles, self.source.patches(), self.settings.thresholds, description)

    @cached_property
    def owners(self) -> dict[str, dict[str, bool]] | None:
        """By path: the owners, and whether each has to approve. None if the base is not at hand."""
        from sizecheck_core._internal.owners.finding import PLACES, ownership_among

        files = self.source.base_files(PLACES)
        if not files:
            return None if files is None else {}
        ownership = ownership_among(files, is_set_up_for_gitlab=self.source.is_set_up_for_gitlab)
        self.source.notes += ownership.notes
        return {file.path: ownership.owners_of(file) for file in self.files}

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

        sides = Sides(self.comparison, self._progress)
        self.source.notes += sides.store.cache.notes
        return ChangedCode(sides, self.files, self.settings)

    def start_on_code(self) -> None:
        """Set git on the history and the workers on the changed files, and meanwhile do what needs neither."""
        _ = self.code, self.past, self.review

    @cached_property
    def blind_spots(self) -> list[str]:
        from sizecheck_core._internal.deltas.blind_spots import blind_spots

        return blind_spots(self.code, self.unreadable_manifests)

    @cached_property
    def unreadable_manifests(self) -> list[str]:
        from sizecheck_core._internal.deltas.blind_spots import unreadable_manifests

        return unreadable_manifests(self.code)

    @cached_property
    def unread_neighbours(self) -> list[str]:
        """The files that may use the changed ones, and that we cannot read."""
        from sizecheck_core._internal.deltas.blind_spots import unread_neighbours

        return unread_neighbours(self.code, [delta.path for delta in self.code.live])

    @cached_property
    def past(self) -> "PastCommits":
        from sizecheck_core._internal.history import PastCommits

        return PastCommits(self.comparison)

    @cached_property
    def edits(self) -> dict[str, "Edited"]:
        from sizecheck_core._internal.risk.edits import edits_of

        return edits_of(self.code, self.review, self.past)

    @cached_property
    def impact(self) -> "Impact":
        from sizecheck_core._internal.breaks.breakage import Breakage
        from sizecheck_core._internal.risk.impact import Impact

        return Impact(self.code, self.edits, Breakage(self.code, self.source.patches()))

    @cached_property
    def selection(self) -> "Selection":
        from sizecheck_core._internal.selection.selection import Selection

        return Selection(self.code, self.roles, self.source.patches(), self.past)

    @cached_property
    def groundwork(self) -> "Groundwork":
        from sizecheck_core._internal.split.groundwork import Groundwork

        return Groundwork(self)

    def between(self, start: str, end: str) -> "Analysis":
        """Of the change from one of this change's commits to another."""
        from sizecheck_core._internal.git.comparison import Comparison
        from sizecheck_core._internal.sources.local import GitSource

        whole = self.comparison
        step = Comparison(whole.repository, whole.cleanup, tip=whole.tip, base=start, kind="commit", head=end)
        return Analysis(GitSource(step, "", "", ()), self.settings, None)
