"""JavaScript and TypeScript, with the scripts of Vue and Svelte components."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar

from sizecheck_core._internal.files.names import file_name, folder_of, in_test_folder, is_fixture, stem
from sizecheck_core._internal.languages.facts import Facts, Link
from sizecheck_core._internal.languages.javascript.resolve import Resolver
from sizecheck_core._internal.languages.javascript.runners import USES_NODE_TEST, USES_PLAYWRIGHT, find_runner
from sizecheck_core._internal.languages.language import HAS_PATTERN, HAS_TESTS, Language, Runner

_TEST_NAME = re.compile(r"(?:.*[._-])(?:test|spec)\.[cm]?[jt]sx?")
_RUNNER_CONFIG = r"(?:vitest|vite|jest|playwright|babel)\.(?:config|workspace)\b.*"


class JavaScript(Language):
    name = "javascript"
    manifests = ("package.json",)
    build_files = re.compile(
        r"package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?"
        rf"|[tj]sconfig.*\.json|\.(?:mocharc|babelrc|swcrc).*|{_RUNNER_CONFIG}"
    )
    markers: ClassVar = {
        HAS_TESTS: re.compile(rb"^\s*(?:await |Deno\.)?(?:test|it|describe|suite)\b[\w.]*\s*[(`]", re.MULTILINE),
        HAS_PATTERN: re.compile(
            rb"""import\.meta\.glob|\(\s*(?:/\*[^*]*\*/\s*)?(?:`\.[^`\n]*\$\{|["'`]\.[^"'`\n]*\*)"""
        ),
        USES_NODE_TEST: re.compile(rb"""node:test["']"""),
        USES_PLAYWRIGHT: re.compile(rb"""@playwright/test["']"""),
    }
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
        words, folder = self.tree.words, folder_of(target)
        other_names = self._resolver.other_names.get(target, ())
        found = set(words.files_with(HAS_PATTERN))
        # A wildcard in a map may stand for any one part of the name.
        for name in (*re.split(r"[-.]", stem(target)), *other_names):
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
