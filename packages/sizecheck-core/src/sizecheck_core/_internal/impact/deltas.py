"""How each changed file's definitions differ between the two sides."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sizecheck_core._internal import languages
from sizecheck_core._internal.analysis import Subject
from sizecheck_core._internal.basics.errors import SizecheckError
from sizecheck_core._internal.change import REGULAR_MODES, FileChange
from sizecheck_core._internal.files import names
from sizecheck_core._internal.graph.codebase import Codebase
from sizecheck_core._internal.graph.store import missing_parsers
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.languages.facts import MODULE, PRIVATE, Definition, Facts, Shape

How = Literal["added", "removed", "signature", "body"]
CONSTRUCTORS = ("__init__", "constructor")


class Difference(NamedTuple):
    how: How
    old: Definition | None
    new: Definition | None

    @property
    def definition(self) -> Definition:
        found = self.new or self.old
        assert found
        return found

    @property
    def is_types_only(self) -> bool:
        return bool(
            self.old and self.new and self.old.behaviour == self.new.behaviour and self.old.digest != self.new.digest
        )

    @property
    def lost_shapes(self) -> list[Shape]:
        """The ways of calling it that used to work and may not now."""
        old, new = (side.shapes if side else () for side in (self.old, self.new))
        return [was for was in old if was[:1] != (PRIVATE,) and not any(_accepts_old_calls(was, now) for now in new)]

    @property
    def breaks_callers(self) -> bool:
        return self.how == "removed" or (self.how == "signature" and bool(self.lost_shapes))


def _accepts_old_calls(was: Shape, now: Shape) -> bool:
    # A new option usually goes before `*args` or `**kwargs`.
    rest = [name for name in was if name.startswith("*") and name.endswith("=") and name in now]
    old, new = ([name for name in side if name not in rest] for side in (was, now))
    kept = all(after in (before, f"{before}=") for before, after in zip(old, new, strict=False))
    return bool(old) and kept and len(new) >= len(old) and all(name.endswith("=") for name in new[len(old) :])


class Delta(NamedTuple):
    file: FileChange
    state: Literal["compared", "data", "other language", "unreadable", "broken"]
    differences: tuple[Difference, ...] = ()

    @property
    def is_inert(self) -> bool:
        """Changed only in comments, docstrings or layout."""
        same_place = self.file.status == "M" and self.file.old_mode == self.file.new_mode
        return self.state == "compared" and not self.differences and same_place

    @property
    def is_known(self) -> bool:
        return self.state in ("compared", "data")


def find_codebase(subject: Subject) -> Codebase | SizecheckError:
    code = subject.source.code()
    return code if isinstance(code, SizecheckError) else missing_parsers() or Codebase(code, subject.progress)


def codebase_of(subject: Subject) -> Codebase:
    found = subject.shared(find_codebase)
    if isinstance(found, SizecheckError):
        raise found
    return found


def find_deltas(subject: Subject) -> dict[str, Delta]:
    store, files = codebase_of(subject).store, subject.files
    old_ids = {file.path_before: file.old_id for file in files if _is_source(file.path_before, file.old_mode)}
    new_ids = {file.path: file.new_id for file in files if _is_source(file.path, file.new_mode)}
    # One batch, so that both sides share the workers. Only the ending of each key matters.
    facts = store.facts(
        {f"-{path}": blob for path, blob in old_ids.items()} | {f"+{path}": blob for path, blob in new_ids.items()}
    )
    return {file.path: _delta(file, facts.get(f"-{file.path_before}"), facts.get(f"+{file.path}")) for file in files}


def _is_source(path: str, mode: str) -> bool:
    return mode in REGULAR_MODES and bool(language_of(path))


def _delta(file: FileChange, old: Facts | None, new: Facts | None) -> Delta:
    if old is None and new is None:
        is_code = names.is_program(file.path) and (file.new_mode or file.old_mode) in REGULAR_MODES
        return Delta(file, "other language" if is_code else "data")
    old, new = old or Facts(), new or Facts()
    if not (old.was_read and new.was_read):
        return Delta(file, "unreadable")
    if new.has_errors and not old.has_errors and old.definitions:
        return Delta(file, "broken")
    return Delta(file, "compared", tuple(_differences(old, new)))


def _differences(old: Facts, new: Facts) -> Iterator[Difference]:
    before, after = ({found.name: found for found in side.definitions} for side in (old, new))
    for name in sorted(before.keys() | after.keys()):
        was, now = before.get(name), after.get(name)
        if was is None or now is None:
            if name != MODULE:
                yield Difference("removed" if was else "added", was, now)
        elif was.digest != now.digest or was.public_names != now.public_names:
            moved = "import" in (was.kind, now.kind)
            yield Difference("body" if moved or _signatures(was) == _signatures(now) else "signature", was, now)


def _signatures(definition: Definition) -> list[str]:
    return sorted("".join(signature.replace("'", '"').split()) for signature in definition.signatures)


class Export(NamedTuple):
    """A changed export: a top-level symbol, or a member that was removed or re-signed."""

    name: str
    how: How
    difference: Difference

    @property
    def is_top_level(self) -> bool:
        return "." not in self.name


def find_exports(subject: Subject) -> dict[str, list[Export]]:
    """For each changed file of readable code that is not a test."""
    code = codebase_of(subject)
    deltas = [delta for delta in subject.shared(find_deltas).values() if delta.differences]
    return {delta.file.path: list(_exports(code, delta)) for delta in deltas if not subject.is_test(delta.file.path)}


def _exports(code: Codebase, delta: Delta) -> Iterator[Export]:
    file = delta.file
    by_owner = defaultdict(list)
    for difference in delta.differences:
        by_owner[difference.definition.owner].append(difference)
    by_owner.pop(MODULE, None)
    sides = [(file.path_before, file.old_id, file.old_mode), (file.path, file.new_id, file.new_mode)]
    before, after = (_public_names(code, *side) for side in sides)
    for owner, differences in by_owner.items():
        was, now = before.get(owner, set()), after.get(owner, set())
        own = next((found for found in differences if found.definition.name == owner), None)
        members = [found for found in differences if found is not own and _is_offered(found, bool(was or now))]
        whole = own or next(iter(members), None)
        if whole is None:
            continue
        yield from (Export(name, "removed", whole) for name in sorted(was - now))
        yield from (Export(name, "added", whole) for name in sorted(now - was))
        changed = own and own.old and own.new and own.old.digest != own.new.digest
        built = next((found for found in members if is_constructor(found) and found.how == "signature"), None)
        cause = built or (own if own and own.how == "signature" else None)
        for name in sorted(was & now) if changed or members else ():
            yield Export(name, "signature" if cause else "body", cause or whole)
        if not (was or now or own):  # methods of a type that is declared in another file
            yield Export(owner, "body", whole)
        for member in members if was == now else ():
            is_public = member.old and member.old.public_names and member.definition.short_name.isidentifier()
            if member.how in ("removed", "signature") and is_public and not is_constructor(member):
                yield Export(member.definition.name, member.how, member)


def _public_names(code: Codebase, path: str, blob: str, mode: str) -> dict[str, set[str]]:
    if not _is_source(path, mode):
        return {}
    language = languages.load(language_of(path))
    facts = code.store.facts({path: blob})[path]
    return {found.name: set(language.exported_names(found, facts, path)) for found in facts.definitions}


def _is_offered(member: Difference, owner_is_public: bool) -> bool:
    """A nested member is part of its class. One that is declared apart is an export only if it is public itself."""
    if "apart" in member.definition.traits:
        return any(side.public_names for side in (member.old, member.new) if side)
    return owner_is_public


def is_constructor(difference: Difference) -> bool:
    return difference.definition.kind == "member" and difference.definition.short_name in CONSTRUCTORS


def count_exports(subject: Subject) -> dict[str, int | None]:
    """For each changed file. None where they could not be counted."""
    exports = subject.shared(find_exports)
    return {
        path: sum(export.is_top_level for export in exports.get(path, ()))
        if delta.is_known or subject.is_test(path)
        else None
        for path, delta in subject.shared(find_deltas).items()
    }
