"""The constraints between files that import each other, and between manifests and what they provide."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sizecheck_core._internal.basics.paths import folders_above
from sizecheck_core._internal.code.model import Binding, Form, Import, Link, Namespace
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.languages import is_source
from sizecheck_core._internal.reading.marks import Line
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.pieces.dividing import Pieces
from sizecheck_core._internal.split.pieces.piece import Piece

_WORD = re.compile(r"\w+")
_KEY = re.compile(rb"""\s*["']?([A-Za-z][\w-]+)""")

Requirements = Mapping[str, list[Import]]  # imports that lead out of the repository, by what they import


class ImportRules:
    def __init__(self, constraints: Constraints, code: ChangedCode, pieces: Pieces) -> None:
        self._constraints, self._code, self._pieces = constraints, code, pieces
        self._now_at = {delta.file.path_before: path for path, delta in code.deltas.items()}

    def apply(self) -> None:
        self._code.after.imports.link(self._code.deltas)
        self._code.before.imports.link(self._now_at)
        for delta in self._code.deltas.values():
            self._follow_new_imports(delta.path)
            self._follow_old_imports(delta)
            if is_source(delta.path):
                self._follow_requirements(delta)

    def _importers(self, path: str, imported: Link | Import, *, is_new: bool) -> Sequence[Piece]:
        """If the import itself did not change, any of the file's changes may be for what it leads to."""
        file = self._pieces.files[path]
        return file.importing(imported.line, imported.alias.strip("*"), is_new=is_new) or file.pieces

    def _follow_new_imports(self, path: str) -> None:
        """A file lands no later than its first importer. One that is only for its effects lands whole."""
        deltas = self._code.deltas
        for link, other in _imported_files(self._code.after, path):
            if other not in deltas or (deltas[other].file.status == "M" and is_source(other)):
                continue
            importers, targets = self._importers(path, link, is_new=True), self._pieces.of(other)
            is_used_whole = link.binding in (Binding.EFFECT, Binding.OPAQUE)
            self._constraints.need_all(importers, targets if is_used_whole else targets[:1], Cause.IMPORTS)
            if _declares(self._code.after, path, link):
                self._constraints.need_all(targets[:1], importers, Cause.DECLARES)

    def _follow_old_imports(self, delta: Delta) -> None:
        """A file goes no earlier than its last importer."""
        for link, old_path in _imported_files(self._code.before, delta.file.path_before):
            if old_path in self._now_at and old_path not in self._code.sides.listing:
                importers = self._importers(delta.path, link, is_new=False)
                gone = self._pieces.of(self._now_at[old_path])
                self._constraints.need_all(gone, importers, Cause.USED_TO_IMPORT, old_path)
                if _declares(self._code.before, delta.file.path_before, link):
                    self._constraints.need_all(importers, gone, Cause.DECLARES)

    def _follow_requirements(self, delta: Delta) -> None:
        """An import from outside goes with the edit to the manifest that provides it."""
        path = delta.path
        build = self._code.after.sources.build(path)
        for folder in folders_above(path):
            for name in (*build.manifests, *build.other_requirements):
                if folder + name in self._code.deltas:
                    old = _requirements(self._code.before, delta.file.path_before)
                    for manifest in self._pieces.of(folder + name):
                        self._follow_manifest(path, manifest, old, new=_requirements(self._code.after, path))

    def _follow_manifest(self, path: str, manifest: Piece, old: Requirements, new: Requirements) -> None:
        added = {word.lower() for word in manifest.added_words}
        removed = {word.lower() for word in manifest.removed_words}
        if added:
            tests = [piece for piece in self._pieces.of(path) if piece.is_test]
            self._constraints.need_all(tests, [manifest], Cause.MAY_USE_REQUIREMENT)
            for spec in sorted(new.keys() - old.keys()):
                importers = self._importers(path, new[spec][0], is_new=True)
                self._constraints.need_all(importers, [manifest], Cause.MAY_USE_REQUIREMENT)
        for spec in sorted(old.keys() - new.keys()):
            if not (removed - added).isdisjoint(_WORD.findall(spec.lower())):
                importers = self._importers(path, old[spec][0], is_new=False)
                self._constraints.need_all([manifest], importers, Cause.USED_REQUIREMENT)
        self._follow_keys(path, manifest)
        for spec in sorted(old.keys() & new.keys()):
            if _package_word(spec) in added & removed:
                self._follow_new_version(path, manifest, new[spec])

    def _follow_keys(self, path: str, manifest: Piece) -> None:
        """Code may name a requirement, or a feature, with no import of it."""
        old_text, new_text = (index.tree.text(manifest.path) for index in (self._code.before, self._code.after))
        gained, lost = _keys(manifest.added, unless_in=old_text), _keys(manifest.removed, unless_in=new_text)
        for piece in self._pieces.of(path):
            if not gained.isdisjoint(piece.added_words):
                self._constraints.need(piece, manifest, Cause.MAY_USE_REQUIREMENT)
            if not lost.isdisjoint(piece.removed_words):
                self._constraints.need(manifest, piece, Cause.USED_REQUIREMENT)
                if piece.is_import and not piece.is_gone:
                    self._constraints.tie(piece, manifest, Cause.GOES_WITH)

    def _follow_new_version(self, path: str, manifest: Piece, imports: Sequence[Import]) -> None:
        for piece in self._pieces.of(path):
            if any(piece.may_add(one.alias) or piece.may_remove(one.alias) for one in imports):
                self._constraints.tie(piece, manifest, Cause.EDITED_FOR_VERSION, imports[0].spec)


def _keys(lines: Iterable[Line], *, unless_in: str) -> set[str]:
    """The names that these lines of a manifest start with, as code would spell them."""
    keys = (key[1].decode() for line in lines if (key := _KEY.match(line.text)))
    return {key.replace("-", "_") for key in keys if key not in unless_in}


def _declares(index: Index, path: str, link: Link) -> bool:
    """Whether it is what makes its target part of the build."""
    imports = (one for one in index.tree.outline(path).imports if one.line == link.line)
    return link.binding is Binding.DECLARES or any(one.form is Form.SUBMODULE for one in imports)


def _package_word(spec: str) -> str:
    """The word that a manifest is likeliest to know an import by: a path's last, or a dotted name's first."""
    words: list[str] = _WORD.findall(spec.lower()) or [""]
    return words[-1] if "/" in spec else words[0]


def _imported_files(index: Index, path: str) -> Iterator[tuple[Link, str]]:
    """A namespace's names are followed one by one instead, unless it is imported only to be run."""
    for link in index.imports.links(path):
        is_by_name = isinstance(link.target, Namespace) and link.binding is not Binding.EFFECT
        if not is_by_name and link.binding is not Binding.IMPLIED:
            yield from ((link, other) for other in index.imports.files_of(link, path))


def _requirements(index: Index, path: str) -> Requirements:
    if path not in index.sources:
        return {}
    written = (link for link in index.imports.links(path) if link.binding not in (Binding.PARENT, Binding.IMPLIED))
    inside = {(link.line, link.alias) for link in written}
    requirements = defaultdict(list)
    for imported in index.tree.outline(path).imports:
        if (imported.line, imported.alias) not in inside and imported.form is not Form.INLINE:
            requirements[imported.spec].append(imported)
    return requirements
