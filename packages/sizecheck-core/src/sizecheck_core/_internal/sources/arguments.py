"""The arguments object: a list of files with their counts."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from attrs import frozen

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.change import Change, FileChange
from sizecheck_core._internal.plain.unstructuring import unknown_keys
from sizecheck_core._internal.sources.limits import refuse_too_many

_SHAPE = 'Give {"files": [{"path": "src/a.py", "added": 1, "deleted": 0}]}.'


@frozen
class FileStat:
    """One changed file's counts."""

    path: Annotated[str, "Relative to the top of the repository"]
    added: Annotated[int, "Lines added"]
    deleted: Annotated[int, "Lines deleted"]
    exports_changed: Annotated[int, "Exported symbols added, removed or changed"] = 0
    kind: Annotated[Literal["code", "test", "docs", "config", "other"], "Never affects the score"] = "code"


@frozen
class ScoreArguments:
    """A change given as counts."""

    files: Annotated[tuple[FileStat, ...], "At least one file, each path once"]


def read_arguments(data: Mapping[str, Any]) -> Change:
    from sizecheck_core._internal.plain.structuring import structure  # cattrs is slow to import

    if isinstance(data, Mapping) and isinstance(data.get("files"), list):
        refuse_too_many(len(data["files"]))
    stats = structure(data, ScoreArguments, _SHAPE).files
    if not stats:
        raise InputError("files must hold at least one entry", _SHAPE)
    files = []
    places: dict[str, int] = {}
    for index, stat in enumerate(stats):
        path = _normalise(stat.path)
        if not path.strip():
            raise InputError(f"files[{index}].path must not be empty", _SHAPE)
        if places.setdefault(path, index) != index:
            raise InputError(f"files[{index}].path repeats files[{places[path]}].path, {path}", "List each file once.")
        files.append(FileChange(path, stat.added, stat.deleted, exports_changed=stat.exports_changed))
    return Change(files, notes=_unknown_key_notes(data))


def _normalise(path: str) -> str:
    path = path.replace("\\", "/")
    start = 0
    while path.startswith(("./", "/"), start):
        start += 1
    return path[start:]


def _unknown_key_notes(data: Mapping[str, Any]) -> tuple[str, ...]:
    places = {key: str(key) for key in unknown_keys(ScoreArguments, data)}
    for index, entry in enumerate(data["files"]):
        for key in unknown_keys(FileStat, entry):
            places.setdefault(key, f"files[{index}].{key}")
    if not places:
        return ()
    known = "path, added, deleted, exports_changed and kind"
    return (f"Unknown keys were ignored: {some(list(places.values()), 20)}. A file takes {known}.",)
