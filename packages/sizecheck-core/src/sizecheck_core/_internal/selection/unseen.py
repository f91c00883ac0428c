"""The changed files whose effect on the tests could not be followed."""

import re
from collections import defaultdict
from collections.abc import Mapping

from sizecheck_core._internal.basics.paths import in_test_folder
from sizecheck_core._internal.code.model import Symbol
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
    guessed = _with_unreadable_manifests(code)
    for delta in code.live:
        path = delta.path
        is_in_manual = path.removeprefix(code.after.sources.root_of(path)).startswith(("doc/", "docs/"))
        is_documentation = (roles[path].bucket == "Docs" or is_in_manual) and not in_test_folder(path)
        if is_documentation or _NEVER_RUN.fullmatch(path) or path in code.after.sources.with_examples:
            continue
        is_misread = delta.state in _NOT_READ or path in guessed
        if is_misread or not _has_known_loader(code, delta, seeds, reach):
            unseen.append(path)
    return unseen


def _with_unreadable_manifests(code: ChangedCode) -> set[str]:
    """The changed source files whose project's name and tests are only guessed."""
    sources = code.after.sources
    paths_by_project = defaultdict(list)
    for delta in code.live:
        if delta.path in sources:
            build = sources.build(delta.path)
            paths_by_project[build, build.root_of(delta.path)].append(delta.path)
    guessed = set()
    for (build, root), paths in paths_by_project.items():
        if build.unreadable_manifests(root):
            guessed.update(paths)
    return guessed


def _has_known_loader(code: ChangedCode, delta: Delta, seeds: Seeds, reach: Reach) -> bool:
    symbols = seeds.by_file[delta.path]
    if any(_may_not_compile_unnoticed(code, symbol, delta, reach) for symbol in symbols):
        return False
    if union(reach.masks, symbols):
        return True
    if delta.state is State.DATA and not symbols:
        return False
    index = code.after if delta.path in code.after.tree.files else code.before
    holders = sorted({delta.path, *(symbol.path for symbol in symbols)})
    return index.far_imports.is_loaded_by_a_test(holders) or not _may_have_tests(code, delta.path)


def _may_not_compile_unnoticed(code: ChangedCode, symbol: Symbol, delta: Delta, reach: Reach) -> bool:
    """A whole suite also builds the programs and packages that no test loads."""
    sources = code.after.sources
    is_left_behind = delta.state is State.COMPARED and symbol.path != delta.path and symbol.path in sources
    if not is_left_behind or reach.masks[symbol] or not sources.language(symbol.path).checks_calls_on_loading():
        return False
    return not code.after.far_imports.is_loaded_by_a_test([symbol.path]) and _may_have_tests(code, symbol.path)


def _may_have_tests(code: ChangedCode, path: str) -> bool:
    """Where a project has none, none can be missed. They may be of a kind that no runner of ours collects."""
    index = code.after
    beside = (other for other in index.tree.below(index.sources.root_of(path)) if other in index.sources)
    return bool(tests_around(index, path)) or any(map(code.is_test, beside))
