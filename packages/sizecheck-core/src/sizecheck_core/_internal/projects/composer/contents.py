"""What a PHP file holds, told without parsing it."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.composer.settings import USUAL_SUFFIX

BUILDS_SUITE = f"{PSEUDO}php:suite"  # its `suite` method runs other classes, up to PHPUnit 9
CALLS_PEST = f"{PSEUDO}php:pest"
RUNS_ON_LOADING = f"{PSEUDO}php:statement"
_CONCRETE_HEIR = f"{PSEUDO}php:heir"

_STATEMENT_START = rb"(?m)(?:^|<\?php|[;\]{}]|\*/)[ \t]*"
MARKERS = (
    Marker(HAS_TESTS, b"test", rb"\bfunction\s+test|@test\b"),
    Marker(HAS_TESTS, b"#[", rb"[\[,][\s\w\\]*\bTest\s*[\],(]"),
    Marker(_CONCRETE_HEIR, b"extends", _STATEMENT_START + rb"(?:(?:final|readonly)\s+)*class\s+\S+\s+extends\b"),
    Marker(BUILDS_SUITE, b"function suite(", rb"\bstatic (?:public )?function suite\("),
    Marker(CALLS_PEST, b"(", _STATEMENT_START + rb"\\?(?:arch\(|(?:it|test|describe|todo)\((?!\)))"),
    Marker(RUNS_ON_LOADING, b"(", rb"(?m)^(?:\$|(?!declare|if\b)[\w\\:]+\()"),
)

_PARENTS = re.compile(r"\bextends\s+([\w\\]+)|(?:^[ \t]|\{)[ \t]*use\s+([\w\\,\s]+)|\b(\w++)\s+as\s+\w", re.MULTILINE)


def holds_tests(tree: Tree, path: str, *, under_pest: bool) -> bool:
    """A class that is named like a test is trusted to inherit some."""
    if tree.words.has(path, BUILDS_SUITE) or (under_pest and tree.words.has(path, CALLS_PEST)):
        return True
    if not tree.words.has(path, _CONCRETE_HEIR):
        return False
    if path.endswith(USUAL_SUFFIX) or tree.words.has(path, HAS_TESTS):
        return True
    return any(tree.words.has(file, HAS_TESTS) for file in lineage(tree, path))


def is_script(path: str) -> bool:
    """One test in the format of PHP's own suite. No filter can select it."""
    return path.endswith(".phpt")


def lineage(tree: Tree, path: str) -> list[str]:
    """The file, and all that are named after one of its bases or traits, however far up."""

    def parents(heir: str) -> Iterator[str]:
        for clause in _PARENTS.findall(tree.text(heir)):
            for name in re.findall(r"\b(\w++)(?!\\)", " ".join(clause)):
                yield from tree.named(f"{name}.php")

    return list(walk([path], parents, prepare=tree.texts))
