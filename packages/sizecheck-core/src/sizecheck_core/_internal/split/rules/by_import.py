"""The constraints between whole files: those that import each other, and manifests with what they provide."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from sizecheck_core._internal.basics.paths import folders_above
from sizecheck_core._internal.code.model import Binding, Form, Namespace
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.languages import is_source
from sizecheck_core._internal.split.constraints import Cause, Constraints
from sizecheck_core._internal.split.rules.edited_words import EditedWords

_WORD = re.compile(r"\w+")

Requirements = Mapping[str, list[str]]  # imports that lead out of the repository, each with the names that it binds


class ImportRules:
    def __init__(
        self, constraints: Constraints, code: ChangedCode, roles: Mapping[str, Role], words: EditedWords
    ) -> None:
        self._constraints, self._code, self._roles, self._words = constraints, code, roles, words
        self._now_at = {delta.file.path_before: path for path, delta in code.deltas.items()}

    def apply(self) -> None:
        self._code.after.imports.link(self._code.deltas)
        self._code.before.imports.link(self._now_at)
        for delta in self._code.deltas.values():
            self._follow_imports(delta)
            if is_source(delta.path):
                self._follow_requirements(delta)

    def _follow_imports(self, delta: Delta) -> None:
        """A file lands no later than its first importer, and goes no earlier than its last."""
        deltas = self._code.deltas
        for other in _imported_files(self._code.after, delta.path):
            if other in deltas and (deltas[other].file.status != "M" or not is_source(other)):
                self._constraints.need(delta.path, other, Cause.IMPORTS)
        for old_path in _imported_files(self._code.before, delta.file.path_before):
            if old_path in self._now_at and old_path not in self._code.sides.listing:
                self._constraints.need(self._now_at[old_path], delta.path, Cause.USED_TO_IMPORT, old_path)

    def _follow_requirements(self, delta: Delta) -> None:
        """An import from outside goes with the edit to the manifest that provides it."""
        path = delta.path
        build = self._code.after.sources.build(path)
        for folder in folders_above(path):
            for name in (*build.manifests, *build.other_requirements):
                if folder + name in self._code.deltas:
                    old = _requirements(self._code.before, delta.file.path_before)
                    self._follow_manifest(path, folder + name, old, new=_requirements(self._code.after, path))

    def _follow_manifest(self, path: str, manifest: str, old: Requirements, new: Requirements) -> None:
        added = {word.lower() for word in self._words.added(manifest)}
        removed = {word.lower() for word in self._words.removed(manifest)}
        if added and (new.keys() - old.keys() or self._roles[path].is_test):
            self._constraints.need(path, manifest, Cause.MAY_USE_REQUIREMENT)
        dropped = _WORD.findall(" ".join(old.keys() - new.keys()).lower())
        if not (removed - added).isdisjoint(dropped):
            self._constraints.need(manifest, path, Cause.USED_REQUIREMENT)
        for spec in sorted(old.keys() & new.keys()):
            has_new_version = _package_word(spec) in added & removed
            if has_new_version and any(self._words.may_hold(path, alias) for alias in new[spec]):
                self._constraints.tie(path, manifest, Cause.EDITED_FOR_VERSION, spec)


def _package_word(spec: str) -> str:
    """The word that a manifest is likeliest to know an import by: a path's last, or a dotted name's first."""
    words: list[str] = _WORD.findall(spec.lower()) or [""]
    return words[-1] if "/" in spec else words[0]


def _imported_files(index: Index, path: str) -> Iterator[str]:
    """A namespace's names are followed one by one instead, unless it is imported only to be run."""
    for link in index.imports.links(path):
        is_by_name = isinstance(link.target, Namespace) and link.binding is not Binding.EFFECT
        if not is_by_name and link.binding is not Binding.IMPLIED:
            yield from index.imports.files_of(link, path)


def _requirements(index: Index, path: str) -> Requirements:
    if path not in index.sources:
        return {}
    written = (link for link in index.imports.links(path) if link.binding not in (Binding.PARENT, Binding.IMPLIED))
    inside = {(link.line, link.alias) for link in written}
    requirements = defaultdict(list)
    for imported in index.tree.outline(path).imports:
        if (imported.line, imported.alias) not in inside and imported.form is not Form.INLINE:
            requirements[imported.spec].append(imported.alias)
    return requirements
