"""The changed files whose effect on the tests could not be followed."""

import re
from collections.abc import Mapping

from sizecheck_core._internal.basics.paths import in_test_folder
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta, State
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.selection.reach import Reach, union
from sizecheck_core._internal.selection.seeds import Seeds
from sizecheck_core._internal.selection.surroundings import tests_around

_NEVER_RUN = re.compile(
    r"\.(?:github|gitlab|circleci|vscode|idea)/.*"
    r"|(?:.*/)?(?:\.git\w+|\.editorconfig|\.mailmap|CODEOWNERS|\.?sizecheck\.toml)"
)
_NOT_READ = (State.OTHER_LANGUAGE, State.UNREADABLE)


def unseen_files(code: ChangedCode, roles: Mapping[str, Role], seeds: Seeds, reach: Reach) -> list[str]:
    """Those that cannot be read, and those to which no chain of loaders leads from any test.

    A migration, a plug-in or a template is found by convention, and a program is started from outside. One rule covers
    them all: where we cannot say how a test would load a file, we cannot say that none does.
    """
    unseen = []
    for delta in code.live:
        path = delta.path
        is_in_manual = path.removeprefix(code.after.sources.root_of(path)).startswith(("doc/", "docs/"))
        is_documentation = (roles[path].bucket == "Docs" or is_in_manual) and not in_test_folder(path)
        if is_documentation or _NEVER_RUN.fullmatch(path) or path in code.after.sources.with_examples:
            continue
        if delta.state in _NOT_READ or not _has_known_loader(code, delta, seeds, reach):
            unseen.append(path)
    return unseen


def _has_known_loader(code: ChangedCode, delta: Delta, seeds: Seeds, reach: Reach) -> bool:
    symbols = seeds.by_file[delta.path]
    if union(reach.masks, symbols):
        return True
    if delta.state is State.DATA and not symbols:
        return False
    index = code.after if delta.path in code.after.tree.files else code.before
    holders = sorted({delta.path, *(symbol.path for symbol in symbols)})
    if not index.sources.tests.isdisjoint(index.far_imports.loaders_of(holders)):
        return True
    return not _may_have_tests(code, delta.path)


def _may_have_tests(code: ChangedCode, path: str) -> bool:
    """Where a project has none, none can be missed. They may be of a kind that no runner of ours collects."""
    index = code.after
    beside = (other for other in index.tree.below(index.sources.root_of(path)) if other in index.sources)
    return bool(tests_around(index, path)) or any(map(code.is_test, beside))
