"""JavaScript and TypeScript, with the scripts of Vue and Svelte components."""

import re
from collections.abc import Iterable
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name, folder_of, in_test_folder, is_fixture, stem
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.languages.facts import Facts, Link
from sizecheck_core._internal.languages.javascript.resolve import Resolver
from sizecheck_core._internal.languages.javascript.runners import USES_NODE_TEST, USES_PLAYWRIGHT, find_runner
from sizecheck_core._internal.languages.language import HAS_PATTERN, HAS_TESTS, Language, Marker, Runner

_TEST_NAME = re.compile(r"(?:.*[._-])(?:test|spec)\.[cm]?[jt]sx?")
_RUNNER_CONFIG = r"(?:vitest|vite|jest|playwright|babel)\.(?:config|workspace)\b.*"


class JavaScript(Language):
    name = "javascript"
    manifests = ("package.json",)
    build_files = re.compile(
        r"package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?"
        rf"|[tj]sconfig.*\.json|\.(?:mocharc|babelrc|swcrc).*|{_RUNNER_CONFIG}"
    )
    markers = (
        Marker(HAS_TESTS, b"", rb"\n[ \t]*+(?:await |Deno\.)?(?:test|it|describe|suite)\b[\w.]*\s*[(`]"),
        Marker(HAS_TESTS, b"", rb"\A(?:test|it|describe|suite)\b"),
        Marker(HAS_PATTERN, b"import.meta.glob"),
        Marker(HAS_PATTERN, b"`.", rb"`\.[^`\n]*\$\{"),
        Marker(HAS_PATTERN, b"*", rb"""\(\s*["'`]\.[^"'`\n]*\*"""),
        Marker(USES_NODE_TEST, b"node:test"),
        Marker(USES_PLAYWRIGHT, b"@playwright/test"),
    )
    unread_neighbours = ("astro",)

    @staticmethod
    def extract(source: bytes, extension: str) -> Facts:
        from sizecheck_core._internal.languages.javascript.extract import extract

        return extract(source, extension)

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self.tree)

    def links(self, path: str) -> list[Link]:
        return list(self._resolver.links(path))

    def candidates(self, target: str) -> Iterable[str]:
        if language_of(target) not in ("", self.name):
            return ()
        words, folder = self.tree.words, folder_of(target)
        other_names = self._resolver.other_names.get(target, ())
        found = set(words.files_with(HAS_PATTERN))
        # A wildcard in a map may stand for any one part of a script's name. Other files go by their whole names.
        is_script = language_of(target) or target.endswith(".json")
        for name in (*(stem(target).split("-") if is_script else [file_name(target)]), *other_names):
            found |= words.files_with(name)
        if stem(target) == "index" or other_names:  # `..` and `../folder` name neither the file nor its package
            top = folder_of(self.tree.nearest(target, "package.json") or "") if other_names else folder
            for place in {top, folder}:
                found.update(words.files_with(file_name(place[:-1])), self.tree.below(place))
        return found

    def is_test(self, path: str) -> bool:
        if is_fixture(path) or ".d." in path:
            return False
        if _TEST_NAME.fullmatch(file_name(path)):
            return True
        return (in_test_folder(path) or stem(path) == "test") and self.tree.words.has(path, HAS_TESTS)

    def runner(self, path: str) -> Runner | None:
        return find_runner(self.tree, self._resolver.packages, path)


LANGUAGE = JavaScript
