"""Unified diffs: git's, GNU diff's, `git log -p` and mailed patch series."""

import re

from attrs import define

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.change import Change, Edit, FileChange, Hunk, Patch, Status
from sizecheck_core._internal.sources.limits import refuse_too_many, refuse_too_many_names
from sizecheck_core._internal.sources.paths import QUOTED, accumulate, unquote

_COLOUR = re.compile(rb"\x1b\[[0-9;]*m")
_COLOURED = re.compile(rb"^\x1b\[[0-9;]*m(?:diff |@@ |--- )", re.MULTILINE)
_START = re.compile(
    rb"^(?:diff --(?:git|cc|combined) |\+\+\+ |Binary files .* differ|Only in .*: |Submodule .* [0-9a-f]+\.\.).*",
    re.MULTILINE,
)
_HUNK = re.compile(rb"@@ -(\d{1,15})(?:,(\d{1,15}))? \+(\d{1,15})(?:,(\d{1,15}))? @@")
_COMMIT = re.compile(rb"(From|commit) [0-9a-f]{40,64}\b")
_DIFFSTAT_END = re.compile(rb" \d+ files? changed")
_SUBMODULE = re.compile(rb"Submodule (.+) ([0-9a-f]{7,})\.{2,3}([0-9a-f]{7,})")
_QUOTED_PAIR = re.compile(rb"(%s) (.+)|(.+) (%s)" % (QUOTED, QUOTED))
_EXTENDED = re.compile(
    rb"(old mode|new mode|new file mode|deleted file mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index"
    rb"|Binary files|GIT binary) (.*)"
)
_EMPTY_BLOBS = (b"e69de29", b"473a0f4")  # SHA-1 and SHA-256
_NO_FILE = "/dev/null"
_AGAIN = "Save the diff again, whole and unedited, as `git diff` prints it."


def looks_like_diff(data: bytes) -> bool:
    return bool(_START.search(data) or _COLOURED.search(data))


def read_diff(data: bytes) -> tuple[Change, dict[str, Patch]]:
    if b"\x1b" in data and _COLOURED.search(data):
        data = _COLOUR.sub(b"", data)
    # A carriage return on a header means that the whole diff was saved with CRLF. Elsewhere it is content.
    if (start := _START.search(data)) and start[0].endswith(b"\r"):
        data = data.replace(b"\r\n", b"\n").removesuffix(b"\r")
    if data.startswith(b"diff --git ") or b"\ndiff --git " in data:
        refuse_too_many_names(b"\n" + data, b"\ndiff --git ", rb"(.+)")
    else:
        refuse_too_many_names(data, b"\n+++ ", rb"([^\t\n]++).*\n@@ -")
    reader = _Reader(data)
    reader.read()
    if not reader.files:
        raise InputError("the diff names no changed file", _AGAIN)
    notes: tuple[str, ...] = ()
    if reader.commits > 1:
        notes = ("This is a series of commits, so a line counts once for each commit that changes it.",)
    return Change(reader.files.values(), commits=reader.commits or None, notes=notes), reader.patches


def read_git_patches(data: bytes) -> dict[str, Patch]:
    """The output of a git that we ran ourselves, which needs no cleaning."""
    reader = _Reader(data + b"\n\n")  # the blank line shows that nothing was cut off
    reader.read()
    return reader.patches


def read_hunks(data: bytes, file: FileChange) -> Patch | None:
    """Hunks without headers, as GitHub gives them; None unless they hold all of the file's lines."""
    try:
        hunks = _Reader(data).hunks(file.path)
    except InputError:
        return None
    return hunks.patch if (hunks.added, hunks.deleted) == (file.added, file.deleted) else None


@define
class _Hunks:
    patch: Patch
    added: int = 0
    deleted: int = 0
    from_nothing: bool = False
    to_nothing: bool = False


class _Reader:
    def __init__(self, data: bytes) -> None:
        # Only "\n" ends a line: `splitlines` would also break at a carriage return inside one.
        self.lines = data.removesuffix(b"\n").split(b"\n")
        self.at = 0
        self.commits = 0
        self.files: dict[str, FileChange] = {}
        self.patches: dict[str, Patch] = {}

    def peek(self, ahead: int = 0) -> bytes:
        try:
            return self.lines[self.at + ahead]
        except IndexError:
            return b""

    def error(self, problem: str, hint: str = _AGAIN) -> InputError:
        return InputError(f"line {min(self.at + 1, len(self.lines))} of the diff: {problem}", hint)

    def read(self) -> None:
        while self.at < len(self.lines):
            line = self.peek()
            if line.startswith(b"diff --git "):
                self.git_file()
            elif line.startswith(b"--- ") and self.peek(1).startswith(b"+++ "):
                self.plain_file()
            elif commit := _COMMIT.match(line):
                self.commits += 1
                self.at = self.after_message() if commit[1] == b"From" else self.at + 1
            else:
                self.other_line(line)
                self.at += 1

    def after_message(self) -> int:
        """Skip a mail's message, which may quote a diff, up to the end of its diffstat."""
        first_diff, ruled = None, False
        for at in range(self.at + 1, len(self.lines)):
            line = self.lines[at]
            if ruled and _DIFFSTAT_END.match(line):
                return at + 1
            if _COMMIT.match(line):
                return first_diff or at
            if line.startswith(b"diff --git "):
                first_diff, ruled = first_diff or at, False
            ruled = ruled or line == b"---"
        return first_diff or self.at + 1

    def other_line(self, line: bytes) -> None:
        if line.startswith((b"diff --cc ", b"diff --combined ")):
            raise self.error("a merge's combined diff has no single base", "Pass `git diff BASE HEAD` instead.")
        if line.startswith(b"Only in ") and b": " in line:
            raise self.error("`Only in` gives no line counts", "Make the diff with `diff -ruN`.")
        if _HUNK.match(line):
            raise self.error("a hunk follows no file header")
        if submodule := _SUBMODULE.match(line):
            deleted, added = (int(bool(commit.strip(b"0"))) for commit in (submodule[2], submodule[3]))
            self.add(FileChange(unquote(submodule[1]), added, deleted, _status(not deleted, not added)))
        elif line.startswith(b"Binary files ") and line.endswith(b" differ"):
            old, _, new = line.removeprefix(b"Binary files ").removesuffix(b" differ").partition(b" and ")
            self.add(FileChange(_plain_path(unquote(old), unquote(new)), 0, 0, binary=True))

    def git_file(self) -> None:
        names = self.peek().removeprefix(b"diff --git ")
        self.at += 1
        headers: dict[bytes, bytes] = {}
        while header := _EXTENDED.fullmatch(self.peek()):
            headers[header[1]] = header[2]
            self.at += 1
        sides = self.side_names() if self.peek().startswith(b"--- ") else None
        if target := headers.get(b"rename to") or headers.get(b"copy to"):
            path: str | None = unquote(target)
        else:
            path = _git_path(names) or _git_path(names.rstrip()) or (sides and _plain_path(*sides))
        if not path:
            raise self.error("the file header above names no file")
        binary = b"Binary files" in headers or b"GIT binary" in headers
        if not sides and not binary and self.at >= len(self.lines) and _promises_hunks(headers):
            raise self.error(f"it ends before the changes to {path}")
        hunks = self.hunks(path, required=sides is not None)
        old_path = unquote(headers[b"rename from"]) if b"rename from" in headers else None
        is_new = b"new file mode" in headers or b"copy to" in headers
        status = "R" if old_path else _status(is_new, b"deleted file mode" in headers)
        self.add(FileChange(path, hunks.added, hunks.deleted, status, old_path, binary), hunks.patch)

    def plain_file(self) -> None:
        path = _plain_path(*self.side_names())
        hunks = self.hunks(path, required=True)
        status = _status(hunks.from_nothing, hunks.to_nothing)
        self.add(FileChange(path, hunks.added, hunks.deleted, status), hunks.patch)

    def side_names(self) -> tuple[str, str]:
        if not self.peek(1).startswith(b"+++ "):
            raise self.error("`---` is not followed by `+++`")
        old, new = self.lines[self.at : self.at + 2]
        self.at += 2
        return unquote(old[4:].partition(b"\t")[0]), unquote(new[4:].partition(b"\t")[0])

    def add(self, file: FileChange, patch: Patch | None = None) -> None:
        if not file.path:
            raise self.error("the file header above names no file")
        accumulate(self.files, file)
        refuse_too_many(len(self.files))
        if file.old_path in self.patches and file.path not in self.patches:
            self.patches[file.path] = self.patches.pop(file.old_path)
        if patch and (first := self.patches.setdefault(file.path, patch)) is not patch:
            first.hunks.extend(patch.hunks)

    def hunks(self, path: str, *, required: bool = True) -> _Hunks:
        hunks = _Hunks(Patch([]))
        if required and not _HUNK.match(self.peek()):
            raise self.error(f"a hunk of {path} should start here")
        while header := _HUNK.match(self.peek()):
            self.at += 1
            self.hunk(path, header, hunks)
            line = self.peek()
            if line[:1] in (b"+", b"-") and line.rstrip() not in (b"--", b"---") and not line.startswith(b"--- "):
                raise self.error(f"a hunk of {path} is longer than its `@@` line says")
        return hunks

    def hunk(self, path: str, header: re.Match[bytes], hunks: _Hunks) -> None:
        """Go by the header's counts, since a removed `-- x` looks just like a file header."""
        old_start, old, new_start, new = map(int, header.groups(b"1"))
        hunks.from_nothing, hunks.to_nothing = old_start == 0 and new_start == 1, new_start == 0 and old_start == 1
        old_end, new_end = old_start + old, new_start + new
        # An empty side is numbered by the line before it.
        hunk, edit = Hunk(old_start + (not old), new_start + (not new), [], []), None
        hunks.patch.hunks.append(hunk)
        while old or new or self.peek().startswith(b"\\"):
            if self.at >= len(self.lines):
                raise self.error(f"it ends inside a hunk of {path}")
            line = self.lines[self.at]
            mark = line[:1]
            if (mark == b"-" and old) or (mark == b"+" and new):
                if edit is None:
                    hunk.edits.append(edit := Edit([], [], [], []))
                hunk.lines.append(line)
                if mark == b"-":
                    edit.removed.append(line[1:])
                    edit.old_numbers.append(old_end - old)
                    old, hunks.deleted = old - 1, hunks.deleted + 1
                else:
                    edit.added.append(line[1:])
                    edit.new_numbers.append(new_end - new)
                    new, hunks.added = new - 1, hunks.added + 1
            elif mark in (b" ", b"", b"\r") and old and new:  # editors strip the space from a blank context line
                old, new = old - 1, new - 1
                hunk.lines.append(line if mark == b" " else b" " + line)
                # Git pairs up unrelated blank lines, which would cut a moved block to pieces.
                edit = None if line.strip() else edit
            elif mark != b"\\":
                raise self.error(f"a hunk of {path} does not hold the lines that its `@@` line says")
            self.at += 1


def _status(is_new: bool, is_gone: bool) -> Status:
    return "A" if is_new else "D" if is_gone else "M"


def _promises_hunks(headers: dict[bytes, bytes]) -> bool:
    if b"index" not in headers:
        return not (b"rename to" in headers or b"copy to" in headers or b"new mode" in headers)
    return not any(empty in headers[b"index"] for empty in _EMPTY_BLOBS)


def _git_path(names: bytes) -> str | None:
    """The one path in `a/x y b/x y`. Spaces are not quoted, so split where the two halves agree."""
    if b'"' in names and (quoted := _QUOTED_PAIR.fullmatch(names)):
        return _shared_path(unquote(quoted[1] or quoted[3]), unquote(quoted[2] or quoted[4]))
    middle = len(names) // 2
    if names[middle : middle + 1] != b" ":
        return None
    return _shared_path(unquote(names[:middle]), unquote(names[middle + 1 :]))


def _shared_path(old: str, new: str) -> str | None:
    if old == new:
        return new.removeprefix("./")
    tail = new.partition("/")[2]
    return tail if tail and tail == old.partition("/")[2] else None


def _plain_path(old: str, new: str) -> str:
    if new == _NO_FILE:
        return old.removeprefix("a/")
    has_prefix = old == _NO_FILE or old.startswith("a/")
    return _shared_path(old, new) or (new.removeprefix("b/") if has_prefix else new)
