"""Paths in a repository, which always use `/`. A folder ends in one, so the top is the empty string."""

from collections.abc import Collection, Iterable, Sequence

from sizecheck_core._internal.basics.text import shared_length

_TEST_FOLDERS = frozenset(["test", "tests", "__tests__", "spec"])
_FIXTURE_FOLDERS = frozenset(["fixtures", "__fixtures__", "testdata", "test_data", "node_modules"])


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def folder_of(path: str) -> str:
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


def folder_name(path: str) -> str:
    """The name of the folder that holds the file."""
    return file_name(folder_of(path)[:-1])


def as_folder(path: str) -> str:
    return f"{path}/" if path else ""


def join(folder: str, relative: str) -> str | None:
    """A normalised path in the repository, or None if it leads out of it."""
    parts: list[str] = []
    for part in (folder + relative).split("/"):
        if part == "..":
            if not parts:
                return None
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def closest(paths: Iterable[str], to: str) -> list[str]:
    """Those of `paths` that share the most folders with `to`."""
    candidates = list(paths)
    if len(candidates) < 2:
        return candidates
    for folder in folders_above(to):
        if inside := [path for path in candidates if path.startswith(folder)]:
            return inside
    return candidates


class PathsByFolder:
    """For asking `closest` of the same paths many times. Answers keep the order in which they were added."""

    def __init__(self) -> None:
        self._below: dict[str, list[str]] = {}

    def add(self, path: str) -> None:
        for folder in folders_above(path):
            self._below.setdefault(folder, []).append(path)

    def below(self, folder: str) -> Sequence[str]:
        return self._below.get(folder, ())

    def closest(self, to: str) -> Sequence[str]:
        return next(filter(None, map(self.below, folders_above(to))), ())


def is_below_any(path: str, folder_names: frozenset[str]) -> bool:
    """Letter case does not matter."""
    return not folder_names.isdisjoint(path.lower().split("/")[:-1])


def in_test_folder(path: str) -> bool:
    return is_below_any(path, _TEST_FOLDERS)


def is_fixture(path: str) -> bool:
    """Sample projects and data that tests read, whose own tests are not the repository's."""
    return is_below_any(path, _FIXTURE_FOLDERS)
