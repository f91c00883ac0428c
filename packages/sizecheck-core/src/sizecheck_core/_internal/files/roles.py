"""A changed file's role: the rubric's bucket, and whether the file is a test or is set aside whole."""

from collections.abc import Container, Mapping
from typing import Literal, NamedTuple

from sizecheck_core._internal.basics.globs import matches
from sizecheck_core._internal.basics.paths import extension, in_test_folder
from sizecheck_core._internal.change import FileChange, Tops
from sizecheck_core._internal.files import names
from sizecheck_core._internal.files.headers import has_generator_header
from sizecheck_core._internal.settings.values import Settings

Column = Literal["Code", "Infra", "Docs"]
Bucket = Literal["Code", "Infra", "Docs", "Other"]
Origin = Literal["lockfile", "generated", "vendored"]

ATTRIBUTES = ("linguist-generated", "linguist-vendored")
BY_HEADER = "starts with a generator's header"
_MINIFIED_LINE = 500  # bytes
_TRUTH = {"set": True, "true": True, "unset": False, "false": False}


class Role(NamedTuple):
    bucket: Bucket
    reason: str
    origin: Origin | None  # None for what people here wrote
    is_test: bool
    is_excluded: bool
    is_sensitive: bool  # nothing in it is set aside

    @property
    def set_aside_as(self) -> Origin | Literal["excluded"] | None:
        if self.is_sensitive:
            return None
        return self.origin or ("excluded" if self.is_excluded else None)


class Evidence(NamedTuple):
    """What is known of the changed files beside their names."""

    attributes: Mapping[str, Mapping[str, str]]  # as the base sets them
    tops: Mapping[str, Tops]
    projects: Container[str]  # those folders above one called `vendor` that have a manifest


def role_of(file: FileChange, settings: Settings, evidence: Evidence) -> Role:
    """A file is set aside only if it would be under its old name too, or a change could hide an edit by a rename."""
    origin, reason = _origin(file, file.path, settings, evidence)
    if origin and file.old_path and not _origin(file, file.old_path, settings, evidence)[0]:
        origin = None
    bucket: Bucket = "Other"
    if not origin:
        bucket, reason = _bucket(file, settings)
    is_excluded = matches(settings.exclude, file.path) and matches(settings.exclude, file.path_before)
    is_sensitive = matches(settings.sensitive, file.path) or matches(settings.sensitive, file.path_before)
    return Role(bucket, reason, origin, is_test(file.path, settings), is_excluded, is_sensitive)


def is_test(path: str, settings: Settings) -> bool:
    return names.is_test(path) or matches(settings.test, path)


def _origin(file: FileChange, path: str, settings: Settings, evidence: Evidence) -> tuple[Origin | None, str]:
    attributes = evidence.attributes.get(path, {})
    generated, vendored = (_TRUTH.get(attributes.get(name, "")) for name in ATTRIBUTES)
    tops = _tops_that_exist(file, evidence.tops.get(file.path, Tops([], [])))
    if names.is_lockfile(path):
        return "lockfile", "a lockfile"
    if generated:
        return "generated", "marked linguist-generated"
    if matches(settings.generated, path):
        return "generated", "matches the generated setting"
    if generated is None:
        if names.is_generated(path) or (names.may_be_minified(path) and all(map(_has_minified_line, tops))):
            return "generated", "named like a generated file"
        if all(has_generator_header(path, top) for top in tops):
            return "generated", BY_HEADER
    if vendored:
        return "vendored", "marked linguist-vendored"
    if vendored is None and names.is_vendored(path, evidence.projects):
        return "vendored", "in a vendored folder"
    return None, ""


def _tops_that_exist(file: FileChange, tops: Tops) -> list[list[bytes]]:
    """Each must agree, since adding a header to an existing file must not hide the edit that comes with it."""
    if file.status == "A":
        return [tops.new]
    if file.status == "D":
        return [tops.old]
    return [tops.new, tops.old]


def _has_minified_line(top: list[bytes]) -> bool:
    return any(len(line) > _MINIFIED_LINE for line in top)


def _bucket(file: FileChange, settings: Settings) -> tuple[Bucket, str]:
    ending = extension(file.path)
    if matches(settings.docs, file.path):
        return "Docs", "matches the docs setting"
    if names.is_program(file.path):
        return "Code", "a programming language"
    if ending in ("json", "yaml", "yml") and in_test_folder(file.path):
        return "Code", "a fixture in a test folder"
    if names.is_configuration(file.path):
        return "Infra", "configuration"
    if names.is_prose(file.path):
        return "Docs", "prose"
    return ("Other", "binary") if file.binary else ("Code", "other text, rated strictly")
