"""What a file's name and words say about it, before any runner's settings are known."""

import re

from sizecheck_core._internal.basics.paths import file_name, in_test_folder, is_fixture, stem
from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker
from sizecheck_core._internal.code.tree import Tree

HAS_TESTS_IN_SOURCE = f"{PSEUDO}import.meta.vitest"
USES_BUN = f"{PSEUDO}bun:test"
USES_NODE = f"{PSEUDO}node:test"
USES_PLAYWRIGHT = f"{PSEUDO}playwright"
_EXPORTS = f"{PSEUDO}exports"

MARKERS = (
    Marker(HAS_TESTS, b"", rb"\n[ \t]*+(?:await |Deno\.)?(?:test|it|describe|suite)\b[\w.]*\s*[(`]"),
    Marker(HAS_TESTS, b"", rb"\A(?:test|it|describe|suite)\b"),
    Marker(HAS_TESTS_IN_SOURCE, b"import.meta.vitest"),
    Marker(USES_BUN, b"bun:test", rb"""(?:from\s*|require\()["']bun:test"""),
    Marker(USES_NODE, b"node:test", rb"""(?:from\s*|import\s*|require\()["']node:test["']"""),
    Marker(USES_PLAYWRIGHT, b"@playwright/test", rb"""\btest\b[^;"']{0,2000}+["']@playwright/test"""),
    Marker(_EXPORTS, b"export", rb"(?:\A|\n)(?:export\b|module\.exports\b|exports\.)"),
)

_SCRIPT = re.compile(r"\.(?:[cm]?[jt]s|[jt]sx)\Z")
_TEST_NAME = re.compile(r".*[._-](?:test|spec)\.[cm]?[jt]sx?")


def is_script(path: str) -> bool:
    return bool(_SCRIPT.search(path)) and ".d." not in path and "node_modules/" not in path


def has_test_name(path: str) -> bool:
    return bool(_TEST_NAME.fullmatch(file_name(path)))


def looks_like_test(tree: Tree, path: str) -> bool:
    if has_test_name(path):
        return not is_fixture(path)
    return (in_test_folder(path) or stem(path) == "test") and not is_fixture(path) and tree.words.has(path, HAS_TESTS)


def is_helper(tree: Tree, path: str) -> bool:
    """Of the files that a runner loads as tests, one that is only there for the others."""
    if has_test_name(path) or tree.words.has(path, HAS_TESTS) or tree.words.has(path, HAS_TESTS_IN_SOURCE):
        return False
    return is_fixture(path) or (tree.words.has(path, _EXPORTS) and not tree.words.has(path, "assert"))
