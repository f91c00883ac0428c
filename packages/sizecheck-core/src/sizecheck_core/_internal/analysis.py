"""One change under study: its source, its settings, and the work that several answers share."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.files.roles import ATTRIBUTES, Role, is_test, role_of
from sizecheck_core._internal.reading.review import Review
from sizecheck_core._internal.settings.values import Settings
from sizecheck_core._internal.sources.source import Source

T = TypeVar("T")


class Subject:
    def __init__(self, source: Source, settings: Settings, progress: Callable[[int, int], None] | None) -> None:
        self.source, self.settings, self.progress = source, settings, progress
        self.files = source.change.files
        self._shared: dict[object, Any] = {}

    def shared(self, compute: Callable[["Subject"], T]) -> T:
        """`compute(self)`, worked out once."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        result: T = self._shared[compute]
        return result

    def is_test(self, path: str) -> bool:
        return is_test(path, self.settings)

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
        return Review(files, self.roles, self.source.patches(), self.settings.thresholds, description)
