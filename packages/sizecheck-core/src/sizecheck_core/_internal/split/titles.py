"""A title for a part, as its author might write it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from sizecheck_core._internal.basics.paths import file_name, folder_of
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.files import names
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.projects.catalog import LAYOUT_FOLDERS
from sizecheck_core._internal.split.profiles import Content, content_of

_VERBS = {"A": "Add", "D": "Remove", "R": "Move"}
_MOSTLY = 0.7  # of the lines
_MOST_NAMED = 3
_BY_IMPORTANCE = (Content.CODE, Content.TESTS, Content.DOCS, Content.CONFIG)


def title_for(
    files: Sequence[FileChange], roles: Mapping[str, Role], to_read: Mapping[str, int], wiring: Collection[str]
) -> str:
    contents = {file.path: content_of(roles[file.path]) for file in files}
    lead, *extras = (content for content in _BY_IMPORTANCE if content in contents.values())
    main = [file for file in files if contents[file.path] is lead]
    verb = "Wire up" if all(file.path in wiring for file in main) else _verb(main)
    subject = _about(main, to_read)
    if lead is Content.TESTS:
        subject = f"tests for {subject}"
    elif lead is Content.DOCS:
        subject = f"the docs on {subject}" if len(main) < _MOST_NAMED else "the docs"
    if extras:
        subject += f", with {_joined([extra.name.lower() for extra in extras])}"
    return f"{verb} {subject}"


def _verb(files: Sequence[FileChange]) -> str:
    lines: Counter[str] = Counter()
    for file in files:
        lines[_VERBS.get(file.status or "M", "Update")] += 1 + file.churn
    ((verb, most),) = lines.most_common(1)
    return verb if most > _MOSTLY * lines.total() else "Update"


def _about(files: Sequence[FileChange], to_read: Mapping[str, int]) -> str:
    """The largest files, or the largest folders where the files are all new or lie in many."""
    folders = Counter(folder_of(file.path) for file in files)
    is_spread = 3 * max(folders.values()) < 2 * len(files)
    by_folder = len(files) > 2 and (is_spread or all(file.status == "A" for file in files))
    sizes: Counter[str] = Counter()
    for file in files:
        folder = _telling_folder(file.path) if by_folder else ""
        sizes[folder or _short_name(file.path)] += 1 + to_read[file.path]
    largest = [name for name, _ in sizes.most_common(_MOST_NAMED)]
    if len(sizes) > len(largest):
        largest.append(f"{len(sizes) - len(largest)} more")
    return _joined(largest)


def _telling_folder(path: str) -> str:
    return next((name for name in reversed(path.split("/")[:-1]) if name not in LAYOUT_FOLDERS), "")


def _short_name(path: str) -> str:
    if not (names.is_program(path) or names.is_prose(path)):
        return file_name(path)
    title = names.title(path)
    return title.removeprefix("test_").removesuffix("_test").removesuffix("Test") or title


def _joined(items: Sequence[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
