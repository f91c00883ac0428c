"""Whether a file that the repository lacks may be there all the same when the code runs."""

import re
from collections.abc import Sequence
from functools import cached_property

from sizecheck_core._internal.basics.globs import matches
from sizecheck_core._internal.basics.paths import (
    extension,
    file_name,
    folder_of,
    folders_above,
    in_test_folder,
    is_below_any,
    is_fixture,
    stem,
)
from sizecheck_core._internal.basics.text import split_words
from sizecheck_core._internal.change import SUBMODULE_MODE, SYMLINK_MODE
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.files import names
from sizecheck_core._internal.git.objects import list_links
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.projects.catalog import PROJECT_MANIFESTS

_BUILT_FOLDERS = frozenset(["build", "dist", "gen", "generated", "node_modules", "out", "target"])
_SAMPLE_FOLDERS = frozenset(["cases", "data", "files", "input", "inputs", "resources", "samples"])
_TEMPLATE = re.compile(r"\{\{|(?:^|/)(?:templates|template-[^/]*|[^/]*[-_]templates?)/")
_USUAL_ENDINGS = ("", "/", ".py", ".so", ".js", ".ts", ".tsx", ".d.ts", ".json", ".rs", "/any.go")


class Supply:
    def __init__(self, code: ChangedCode) -> None:
        self._code = code
        self._tree = code.after.tree

    def build_may_make(self, name: str) -> bool:
        """Whether the change edits a manifest, or anything else that could make code of this name."""
        others = [path for path in self._code.touched if not language_of(path) and not names.is_prose(path)]
        for path, text in self._tree.texts(others).items():
            if names.is_manifest(path) or self._code.after.sources.builds_with(path) or name in text or name in path:
                return True
        return False

    def may_provide(self, location: str) -> bool:
        """For a path with or without its extension, that an import has failed to find."""
        name = stem(location)
        if not name or file_name(location)[0] in "_$+." or not _BUILT_FOLDERS.isdisjoint(location.split("/")):
            return True
        if any(stem(path) == name for path in self._tree.directly_in(folder_of(location))):
            return True  # in another language, or for one platform
        if any(f"{location}/".startswith((f"{link}/", f"{link.rpartition('.')[0]}/")) for link in self._links):
            return True
        attempts = [location + ending for ending in _USUAL_ENDINGS]
        return any(map(self.is_made_by_a_tool, attempts)) or self._is_named_by_a_manifest(location)

    def may_add_to(self, package: Sequence[str]) -> bool:
        """Whether files that are not committed may stand beside these."""
        ignored = "".join(self._tree.text(f"{folder}.gitignore") for folder in folders_above(package[0]))
        is_generating = any(self._tree.words.has(path, "generate") for path in package)
        return is_generating or f".{extension(package[0])}" in ignored

    def is_a_dependency(self, spec: str, importer: str) -> bool:
        """Whether the importer's manifest names a package that could take the place of a deleted copy."""
        build = self._code.after.sources.build(importer)
        package = re.split(r"[./]", spec)[0]
        return package in build.names_needed_by(build.root_of(importer)) and not self._tree.below(f"{package}/")

    def may_replace(self, path: str) -> bool:
        """Whether something may stand in for a file that the change takes away."""
        return self.is_made_by_a_tool(path) or self.build_may_make(stem(path))

    def is_made_by_a_tool(self, path: str) -> bool:
        return names.is_generated(path) or any(self._ignores(folder, path) for folder in folders_above(path))

    def _ignores(self, folder: str, path: str) -> bool:
        lines = map(str.strip, self._tree.text(f"{folder}.gitignore").splitlines())
        return matches(tuple(line for line in lines if line and line[0] != "#"), path.removeprefix(folder))

    def _is_named_by_a_manifest(self, location: str) -> bool:
        """As a compiled extension is, or a file that holds the version."""
        root = folder_of(self._tree.nearest(location, *PROJECT_MANIFESTS) or "")
        last_two = b" ".join(split_words(location.removeprefix(root).encode(errors="replace"))[-2:])
        texts = self._tree.texts(root + name for name in (*PROJECT_MANIFESTS, "Makefile"))
        return any(b" %s " % last_two in b" %s " % b" ".join(split_words(text.encode())) for text in texts.values())

    @cached_property
    def _links(self) -> list[str]:
        """Symlinks and submodules, which are not followed."""
        comparison = self._code.sides.comparison
        new = [file.path for file in comparison.files if file.new_mode in (SUBMODULE_MODE, SYMLINK_MODE)]
        return list_links(comparison.git, comparison.base) + new


def may_be_meant_to_fail(path: str) -> bool:
    """Sample input for tests, and templates that are not code until they are filled in."""
    is_sample = is_fixture(path) or (in_test_folder(path) and is_below_any(path, _SAMPLE_FOLDERS))
    return is_sample or bool(_TEMPLATE.search(path))
