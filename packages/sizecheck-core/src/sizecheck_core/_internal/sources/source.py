"""What every source of a change offers."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.errors import InputError, SizecheckError
from sizecheck_core._internal.change import Change, Patch, Tops

if TYPE_CHECKING:
    from sizecheck_core._internal.git.comparison import Comparison


class Source:
    """A change with nothing behind it but a diff at most. Sources that know more extend this."""

    def __init__(self, change: Change, selector: str, summary: str, patches: Mapping[str, Patch] | None = None) -> None:
        self.change = change
        self.selector = selector
        self.summary = summary
        self.base: str | None = None
        self.head: str | None = None
        self.notes = list(change.notes)
        self._patches = patches or {}

    @property
    def since(self) -> str:
        """The name of what the change is compared with."""
        words = self.selector.split()
        return words[1] if words[1:] else "HEAD" if self.selector == "--staged" else self.base or ""

    def patches(self) -> Mapping[str, Patch]:
        """The changed lines, for the files whose lines are known."""
        return self._patches

    def tops(self) -> Mapping[str, Tops]:
        return {path: patch.tops for path, patch in self._patches.items()}

    def base_files(self, paths: Sequence[str]) -> Mapping[str, bytes]:
        """Those of `paths` that exist at the base's tip."""
        return {}

    def attributes(self, names: Sequence[str]) -> Mapping[str, Mapping[str, str]]:
        """The changed files' git attributes, as the base's tip sets them."""
        return {}

    def code(self) -> "Comparison | SizecheckError":
        """Both sides' code, or the error that says how to get it."""
        return InputError(
            "a pasted change does not hold the code around it",
            "Run this in the repository, with --base or --since in place of --input.",
        )
