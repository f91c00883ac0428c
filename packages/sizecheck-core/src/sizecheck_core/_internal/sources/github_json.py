"""GitHub's JSON: the REST list of a pull request's files, and `gh pr view --json`."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.change import Change, FileChange, Patch, Status
from sizecheck_core._internal.plain.structuring import structure
from sizecheck_core._internal.sources.limits import refuse_too_many
from sizecheck_core._internal.sources.unified import read_hunks

VIEW_LIMIT = 100  # `gh pr view` stops here, for files and for commits, without a warning
REST_LIMIT = 3000
_PAGE_SIZES = (30, 100, REST_LIMIT)
_STATUSES: dict[str, Status] = {"added": "A", "copied": "A", "removed": "D", "deleted": "D", "renamed": "R"}
_ASK_GITHUB = "Pass the pull request's number or URL in place of --input, or pass its diff."


@frozen
class _RestFile:
    filename: str
    additions: int
    deletions: int
    status: str | None = None
    previous_filename: str | None = None
    patch: str | None = None


@frozen
class _RestFiles:
    files: tuple[_RestFile, ...]


@frozen
class _ViewFile:
    path: str
    additions: int
    deletions: int
    changeType: str | None = None  # noqa: N815


@frozen
class _View:
    files: tuple[_ViewFile, ...]
    additions: int | None = None
    deletions: int | None = None
    changedFiles: int | None = None  # noqa: N815
    body: str | None = None


def read_rest_files(entries: list[Any]) -> tuple[list[FileChange], dict[str, Patch]]:
    refuse_too_many(len(entries))
    files, patches = [], {}
    for entry in structure({"files": entries}, _RestFiles, _ASK_GITHUB).files:
        status = _status(entry.status)
        old_path = entry.previous_filename if status == "R" else None
        file = FileChange(entry.filename, entry.additions, entry.deletions, status, old_path)
        files.append(file)
        if entry.patch and (patch := read_hunks(entry.patch.encode(errors="replace"), file)):
            patches[file.path] = patch
    return files, patches


def read_saved_list(entries: list[Any]) -> tuple[Change, dict[str, Patch]]:
    files, patches = read_rest_files(entries)
    _require_distinct(files)
    notes: tuple[str, ...] = ()
    if len(files) in _PAGE_SIZES:
        notes = (f"GitHub cuts a list of files at {len(files):,}, so this one may not be whole. {_ASK_GITHUB}",)
    return Change(files, notes=notes), patches


def read_view(data: dict[str, Any]) -> Change:
    view = structure(data, _View, _ASK_GITHUB)
    refuse_too_many(len(view.files))
    files = [FileChange(file.path, file.additions, file.deletions, _status(file.changeType)) for file in view.files]
    _require_distinct(files)
    stated = (view.changedFiles, view.additions, view.deletions)
    if problem := disagreement(files, *stated):
        raise InputError(f"the saved pull request is not whole: {problem}", _ASK_GITHUB)
    if len(files) == VIEW_LIMIT and view.changedFiles is None:
        raise InputError(
            f"the saved pull request lists exactly {VIEW_LIMIT} files, which is where `gh pr view` stops",
            f"Add changedFiles to its --json fields to show that the list is whole. {_ASK_GITHUB}",
        )
    commits = data.get("commits")
    return Change(
        files,
        commits=len(commits) if isinstance(commits, list) and len(commits) != VIEW_LIMIT else None,
        description=(view.body or "") if "body" in data else None,
    )


def disagreement(files: Sequence[FileChange], count: int | None, added: int | None, deleted: int | None) -> str | None:
    """How a list of files falls short of the pull request's own totals."""
    for noun, listed, stated in (
        ("files", len({file.path for file in files}), count),
        ("added lines", sum(file.added for file in files), added),
        ("deleted lines", sum(file.deleted for file in files), deleted),
    ):
        if stated is not None and listed != stated:
            return f"it has {stated:,} {noun}, but its list holds {listed:,}"
    return None


def _status(word: str | None) -> Status | None:
    return _STATUSES.get(word.lower(), "M") if word else None


def _require_distinct(files: Sequence[FileChange]) -> None:
    if not files:
        raise InputError("the list of files is empty", _ASK_GITHUB)
    seen = set()
    for index, file in enumerate(files):
        if not file.path or file.path in seen:
            raise InputError(f"files[{index}] has an empty or repeated name, {file.path!r}", _ASK_GITHUB)
        seen.add(file.path)
