"""Measuring a part exactly as it would be measured as a change of its own."""

from collections.abc import Collection, Mapping, Sequence

from attrs import evolve

from sizecheck_core._internal.change import FileChange, Hunk, Patch
from sizecheck_core._internal.reading.review import Review, context_of
from sizecheck_core._internal.reading.sifting import Sifted
from sizecheck_core._internal.reading.texts import Texts
from sizecheck_core._internal.reading.versions import Version
from sizecheck_core._internal.split.groundwork import Groundwork
from sizecheck_core._internal.split.pieces.dividing import by_path
from sizecheck_core._internal.split.pieces.piece import Piece

Sides = tuple[bytes, bytes]


def review_of(groundwork: Groundwork, group: Sequence[Piece], landed: Collection[Piece]) -> Review:
    """Of the step that adds `group` to the pieces that have `landed`."""
    analysis = groundwork.analysis
    files, drafts = [], {}
    for path, own in by_path(group).items():
        file = groundwork.pieces.files[path]
        if len(own) == len(file.pieces):
            files.append(own[0].file)
        else:
            before = [piece for piece in file.pieces if piece in landed]
            change = evolve(own[0].file, status="M") if before else own[0].file
            drafts[change] = (file.text(before), file.text([*before, *own]))
    patches: dict[str, Patch] = {}
    texts: dict[FileChange, Sides] = {}
    for (change, sides), patch in zip(drafts.items(), _patches(groundwork, drafts), strict=True):
        if patch:
            files.append(evolve(change, added=len(patch.added), deleted=len(patch.removed)))
            patches[change.path], texts[files[-1]] = patch, sides
    files.sort(key=lambda file: (analysis.roles[file.path].is_test, file.path))
    whole = analysis.source.patches()
    patches = {file.path: whole[file.path] for file in files if file.path in whole} | patches
    sifted = Sifted(files, analysis.roles, patches, _DraftTexts(texts, analysis.texts))
    context = context_of(files, analysis.roles, patches, analysis.settings.thresholds)
    return Review(files, analysis.roles, sifted, context)


def _patches(groundwork: Groundwork, drafts: Mapping[FileChange, Sides]) -> list[Patch | None]:
    if not drafts:
        return []
    from sizecheck_core._internal.sources.text_diffs import patches_between

    return patches_between(groundwork.analysis.comparison.repository, list(drafts.values()))


class _DraftTexts(Texts):
    """The change's own texts, except in the files that are cut."""

    def __init__(self, drafts: Mapping[FileChange, Sides], others: Texts) -> None:
        super().__init__(drafts.get)
        self._drafts, self._others = drafts, others

    def versions(self, file: FileChange, hunk: Hunk) -> tuple[Version, Version]:
        return super().versions(file, hunk) if file in self._drafts else self._others.versions(file, hunk)
