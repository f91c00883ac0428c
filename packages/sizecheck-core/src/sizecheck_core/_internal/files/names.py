"""What a file's name and folders say about it, in any letter case."""

import re
from collections.abc import Container

from sizecheck_core._internal.basics.paths import (
    extension,
    file_name,
    folder_name,
    folders_above,
    in_test_folder,
    is_below_any,
    stem,
)
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.languages.catalog import (
    GENERATED_NAMES,
    MINIFIED_NAMES,
    PROGRAM_EXTENSIONS,
    SHARED_CODE,
    TEST_WORDS,
    VAGUE_STEMS,
)
from sizecheck_core._internal.projects.catalog import (
    CONFIGURATION_EXTENSIONS,
    CONFIGURATION_NAMES,
    LOCKFILES,
    MANIFESTS,
    TOOL_OUTPUT,
    VENDORED_TREES,
)

_PROSE = frozenset(["adoc", "asciidoc", "markdown", "md", "mdx", "org", "pod", "rdoc", "rst", "tex", "textile", "txt"])
_PROSE_NAMES = re.compile(
    r"(?:authors|changelog|changes|contributing|contributors|copying|licen[cs]e|news|notice|readme)"
)
_PAGES = frozenset(["adoc", "asciidoc", "markdown", "md", "rst"])  # whose headings we can find
_CHANGELOGS = re.compile(r"change-?(?:log|s)|history|news|release[-_]?notes|releases")
_MIGRATION_FOLDERS = frozenset(["migrate", "migrations"])
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def words(name: str, *, digits: bool = False) -> list[str]:
    """`HTTPServerTest.java` is http, server, test and java."""
    return [word.lower() for word in _WORD.findall(name) if digits or not word.isdigit()]


def title(path: str) -> str:
    """The file's stem, or its folder's name where the stem says nothing."""
    if stem(path) in VAGUE_STEMS:
        return folder_name(path) or stem(path)
    return stem(path)


def topic(path: str) -> tuple[str, ...]:
    """What a file is about: `test_users_api.py` and `UserApi.java` are both user and api."""
    return tuple(word.removesuffix("s") for word in words(title(path), digits=True) if word not in TEST_WORDS)


def is_program(path: str) -> bool:
    return extension(path) in PROGRAM_EXTENSIONS


def is_lockfile(path: str) -> bool:
    return bool(LOCKFILES.fullmatch(file_name(path).lower()))


def is_manifest(path: str) -> bool:
    return bool(MANIFESTS.fullmatch(path.lower()))


def language(path: str) -> str:
    """The same for files whose lines mean the same in each."""
    if is_prose(path) and not is_configuration(path):
        return "prose"
    ending = extension(path)
    group = next((group for group in SHARED_CODE if ending in group.split()), None)
    return language_of(path) or group or ending


def is_vendored(path: str, projects: Container[str] = ()) -> bool:
    """`vendor` is also a word of business, so it counts only at the top, or in one of the `projects`' folders."""
    return bool(VENDORED_TREES.search(path)) or any(not folder or folder in projects for folder in above_vendor(path))


def above_vendor(path: str) -> list[str]:
    """The folders on its way that hold one called `vendor`."""
    if "vendor/" not in path.lower():
        return []
    return [folder for folder in folders_above(path) if path[len(folder) :].lower().startswith("vendor/")]


def is_generated(path: str) -> bool:
    return bool(GENERATED_NAMES.fullmatch(file_name(path).lower()) or TOOL_OUTPUT.fullmatch(path.lower()))


def may_be_minified(path: str) -> bool:
    return bool(MINIFIED_NAMES.fullmatch(path.lower()))


def is_migration(path: str) -> bool:
    return is_below_any(path, _MIGRATION_FOLDERS)


def is_test(path: str) -> bool:
    return in_test_folder(path) or not TEST_WORDS.isdisjoint(words(file_name(path)))


def is_configuration(path: str) -> bool:
    named = CONFIGURATION_NAMES.fullmatch(file_name(path).lower())
    return extension(path) in CONFIGURATION_EXTENSIONS or bool(named) or is_manifest(path)


def is_prose(path: str) -> bool:
    return extension(path) in _PROSE or bool(_PROSE_NAMES.fullmatch(file_name(path).lower().partition("-")[0]))


def is_changelog(path: str) -> bool:
    return is_prose(path) and bool(_CHANGELOGS.fullmatch(stem(path).lower()))


def is_page(path: str) -> bool:
    return extension(path) in _PAGES or is_changelog(path)
