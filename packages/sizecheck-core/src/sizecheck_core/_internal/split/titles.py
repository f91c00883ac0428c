"""A title for a part, as its author might write it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from sizecheck_core._internal.basics.paths import file_name, folder_of
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.files import names
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.split.orders import kind_of

_VERBS = {"A": "Add", "D": "Remove", "R": "Move"}
_MOST_NAMED = 3
_CONTAINERS = frozenset(["src", "lib", "pkg", "internal", "main", "java", "packages", "crates", "cmd"])


def title_for(
    files: Sequence[FileChange], roles: Mapping[str, Role], to_read: Mapping[str, int], wiring: Collection[str]
) -> str:
    kinds = {file.path: kind_of(roles[file.path]) for file in files}
    kind = min(kinds.values(), key=("code", "tests", "docs", "config").index)
    main = [file for file in files if kinds[file.path] == kind]
    statuses: Counter[str] = Counter()
    for file in main:
        statuses[file.status or "M"] += 1 + file.churn
    ((status, weight),) = statuses.most_common(1)
    verb = _VERBS.get(status, "Update") if weight > 0.7 * statuses.total() else "Update"
    verb = "Wire up" if all(file.path in wiring for file in main) else verb
    about = _about(main, to_read)
    subject = {"tests": f"tests for {about}", "docs": f"the docs on {about}" if len(main) < _MOST_NAMED else "the docs"}
    extras = [other for other in ("tests", "docs", "config") if other != kind and other in kinds.values()]
    return f"{verb} {subject.get(kind, about)}" + (f", with {_joined(extras)}" if extras else "")


def _about(files: Sequence[FileChange], to_read: Mapping[str, int]) -> str:
    """The largest files, or the largest folders where the files are all new or lie in many."""
    folders = Counter(folder_of(file.path) for file in files)
    is_spread = 3 * max(folders.values()) < 2 * len(files)
    by_folder = len(files) > 2 and (is_spread or all(file.status == "A" for file in files))
    sizes: Counter[str] = Counter()
    for file in files:
        sizes[(by_folder and _folder_name(file.path)) or _file_name(file.path)] += 1 + to_read[file.path]
    largest = [name for name, _ in sizes.most_common(_MOST_NAMED)]
    return _joined([*largest, f"{len(sizes) - len(largest)} more"] if len(sizes) > len(largest) else largest)


def _folder_name(path: str) -> str:
    return next((name for name in reversed(path.split("/")[:-1]) if name not in _CONTAINERS), "")


def _file_name(path: str) -> str:
    if not (names.is_program(path) or names.is_prose(path)):
        return file_name(path)
    title = names.title(path)
    return title.removeprefix("test_").removesuffix("_test").removesuffix("Test") or title


def _joined(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"
