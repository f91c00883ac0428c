"""What a file's name and folders say about it. Letter case never matters."""

import re
from collections.abc import Collection

from sizecheck_core._internal.text import shared_length

_PROGRAMMING = frozenset(
    """ada adb asm astro bash bat c cc cjs clj cljs cmd coffee cpp cr cs cts cu cxx d dart elm erl ex exs f f90
    fish fs gleam go groovy h hh hpp hs hx java jl js jsonnet jsx kt kts lisp lua m mjs ml mm mts nim nu pas php
    pl pm proto ps1 pxd py pyi pyx r rb rkt rs sc scala scm sh sol sql svelte swift tcl thrift ts tsx v vb vue
    zig zsh""".split()
)
_CONFIGURATION = frozenset(
    """bazel bicep bzl cfg cmake conf csproj dockerfile env fsproj gradle hcl ini json json5 jsonc mk nix plist
    properties props sln targets tf tfvars toml xml yaml yml""".split()
)
_CONFIGURATION_NAMES = re.compile(
    r"(?:dockerfile|containerfile|\.env)(?:\..*)?|\.[\w-]*(?:rc|ignore|config|version)|\.git\w+|\.mailmap|\.tool-versions"
    r"|(?:gnu)?makefile(?:\.am|\.in)?|(?:just|proc|jenkins|vagrant|brew)file|codeowners|cmakelists\.txt|manifest\.in"
    r"|meson\.build|runtime\.txt|robots\.txt|py\.typed"
)
_PROSE = frozenset(["adoc", "asciidoc", "markdown", "md", "mdx", "org", "pod", "rdoc", "rst", "tex", "textile", "txt"])
_PROSE_NAMES = re.compile(
    r"(?:authors|changelog|changes|contributing|contributors|copying|licen[cs]e|news|notice|readme)"
)
_MANIFESTS = re.compile(
    r"(?:.*/)?(?:pyproject\.toml|setup\.(?:py|cfg)|pipfile|environment\.ya?ml|package\.json|pnpm-workspace\.yaml"
    r"|deno\.jsonc?|go\.(?:mod|work)|cargo\.toml|pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|libs\.versions\.toml"
    r"|build\.sbt|gemfile|podfile|cartfile|composer\.json|mix\.exs|pubspec\.yaml|package\.swift|flake\.nix|chart\.yaml"
    r"|packages\.config|directory\.packages\.props|[^/]*\.(?:gemspec|csproj|fsproj|cabal)|conanfile\.(?:txt|py)"
    r"|(?:[^/]*[-_.])?(?:requirements|constraints)(?:[-_.][^/]*)?\.(?:txt|in)|requirements/[^/]*\.(?:txt|in))",
    re.DOTALL,
)
_LOCKFILES = re.compile(
    r".*\.lock(?:b|file|\.hcl|\.json)?|package-lock\.json|(?:npm-)?shrinkwrap\.(?:json|yaml)|pnpm-lock\.yaml"
    r"|go(?:\.work)?\.sum|(?:package|cartfile)\.resolved|conda-lock\.ya?ml|pylock(?:\..+)?\.toml|cabal\.project\.freeze"
    r"|gems\.locked"
)
_GENERATED = re.compile(
    r".*(?:_pb2(?:_grpc)?\.pyi?|\.pb(?:\.gw)?\.(?:go|cc|h|swift|dart)|_pb\.(?:js|d\.ts|rb)|[.-]min\.(?:m?js|css)"
    r"|\.(?:m?js|css)\.map|\.snap|\.ambr|\.(?:g|freezed)\.dart|\.(?:g|designer)\.cs|\.generated\.\w+)|zz_generated.*"
)
_VENDORED_FOLDERS = frozenset(["vendor", "_vendor", "third_party", "third-party", "node_modules", "bower_components"])
_TEST_FOLDERS = frozenset(["test", "tests", "__tests__", "spec"])
_FIXTURE_FOLDERS = frozenset(["fixtures", "__fixtures__", "testdata", "test_data", "node_modules"])
_TEST_WORDS = frozenset(["test", "tests", "spec", "conftest"])
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def folder_of(path: str) -> str:
    """With its trailing slash, so the top of the repository is the empty string."""
    return path[: path.rfind("/") + 1]


def folders_above(path: str) -> list[str]:
    """From the file's own folder up to the top."""
    folders = [folder_of(path)]
    while folders[-1]:
        folders.append(folder_of(folders[-1][:-1]))
    return folders


def shared_folder(paths: Collection[str]) -> str:
    first, last = min(paths), max(paths)
    return folder_of(first[: shared_length(first, last)])


def extension(path: str) -> str:
    _, dot, ending = file_name(path).rpartition(".")
    return ending.lower() if dot else ""


def stem(path: str) -> str:
    """The name up to its first dot, not counting a leading one."""
    return file_name(path).lstrip(".").partition(".")[0]


def words(name: str, *, digits: bool = False) -> list[str]:
    """`HTTPServerTest.java` is http, server, test and java."""
    return [word.lower() for word in _WORD.findall(name) if digits or not word.isdigit()]


def title(path: str) -> str:
    """The file's stem, or its folder's name where the stem says nothing."""
    says_nothing = stem(path) in ("__init__", "__main__", "index", "mod", "main", "lib", "tests")
    return (says_nothing and file_name(folder_of(path)[:-1])) or stem(path)


def topic(path: str) -> tuple[str, ...]:
    """What a file is about: `test_users_api.py` and `UserApi.java` are both user and api."""
    return tuple(word.removesuffix("s") for word in words(title(path), digits=True) if word not in _TEST_WORDS)


def _folders(path: str) -> list[str]:
    return path.lower().split("/")[:-1]


def is_program(path: str) -> bool:
    return extension(path) in _PROGRAMMING


def is_lockfile(path: str) -> bool:
    return bool(_LOCKFILES.fullmatch(file_name(path).lower()))


def is_manifest(path: str) -> bool:
    return bool(_MANIFESTS.fullmatch(path.lower()))


def is_vendored(path: str) -> bool:
    return not _VENDORED_FOLDERS.isdisjoint(_folders(path))


def is_generated(path: str) -> bool:
    return bool(_GENERATED.fullmatch(file_name(path).lower())) or "__snapshots__" in _folders(path)


def in_test_folder(path: str) -> bool:
    return not _TEST_FOLDERS.isdisjoint(_folders(path))


def is_fixture(path: str) -> bool:
    """Sample projects and data that tests read, whose own tests are not the repository's."""
    return not _FIXTURE_FOLDERS.isdisjoint(_folders(path))


def is_test(path: str) -> bool:
    return in_test_folder(path) or not _TEST_WORDS.isdisjoint(words(file_name(path)))


def is_configuration(path: str) -> bool:
    named = _CONFIGURATION_NAMES.fullmatch(file_name(path).lower())
    return extension(path) in _CONFIGURATION or bool(named) or is_manifest(path)


def is_prose(path: str) -> bool:
    return extension(path) in _PROSE or bool(_PROSE_NAMES.fullmatch(file_name(path).lower().partition("-")[0]))
