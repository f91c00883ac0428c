"""A change together with its code, which is what risk, selection and splitting all start from."""

from collections.abc import Sequence
from functools import cached_property

from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.deltas.exports import Export, exports_of
from sizecheck_core._internal.deltas.files import Delta, find_deltas, versions_of
from sizecheck_core._internal.files.roles import is_test
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.index.sides import Sides
from sizecheck_core._internal.settings.values import Settings

_WORTH_PARSING_AHEAD = 300  # source files; with fewer, there is little to do while a worker starts


class ChangedCode:
    def __init__(self, sides: Sides, files: Sequence[FileChange], settings: Settings) -> None:
        """`files` are those of the change that are to be reported on."""
        self.sides = sides
        self._files = files
        self._settings = settings
        if len(sides.sources) >= _WORTH_PARSING_AHEAD:
            sides.store.start_on(list(map(versions_of, files)))

    @property
    def before(self) -> Index:
        return self.sides.before

    @property
    def after(self) -> Index:
        return self.sides.after

    @cached_property
    def deltas(self) -> dict[str, Delta]:
        return find_deltas(self._files, self.sides.store)

    @cached_property
    def live(self) -> list[Delta]:
        """The files that changed in more than comments and layout."""
        return [delta for delta in self.deltas.values() if not delta.is_inert]

    @cached_property
    def touched(self) -> frozenset[str]:
        """Each changed file's path, on either side, whether it is reported on or not."""
        files = self.sides.comparison.files
        return frozenset(file.path for file in files) | {file.path_before for file in files}

    @cached_property
    def exports(self) -> dict[str, list[Export]]:
        """For each changed file, tests included."""
        return {path: exports_of(delta) for path, delta in self.deltas.items()}

    def is_test(self, path: str) -> bool:
        return is_test(path, self._settings)

    @cached_property
    def export_counts(self) -> dict[str, int | None]:
        """What each changed file adds to the size. None where that is unknown."""
        counts: dict[str, int | None] = {}
        for path, delta in self.deltas.items():
            if self.is_test(path):
                counts[path] = 0
            elif delta.is_known:
                counts[path] = sum(export.is_top_level for export in self.exports[path])
            else:
                counts[path] = None
        return counts
