"""A changed file's role: the rubric's bucket, and whether the file is a test or is set aside whole."""

from collections.abc import Mapping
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
_TRUTH = {"set": True, "true": True, "unset": False, "false": False}


class Role(NamedTuple):
    bucket: Bucket
    reason: str
    origin: Origin | None  # None for what people here wrote
    is_test: bool
    is_excluded: bool

    @property
    def set_aside_as(self) -> str | None:
        return self.origin or ("excluded" if self.is_excluded else None)


def role_of(file: FileChange, settings: Settings, attributes: Mapping[str, str], tops: Tops | None) -> Role:
    origin, reason = _origin(file, settings, attributes, tops)
    bucket: Bucket = "Other"
    if not origin:
        bucket, reason = _bucket(file, settings)
    return Role(bucket, reason, origin, is_test(file.path, settings), matches(settings.exclude, file.path))


def is_test(path: str, settings: Settings) -> bool:
    return names.is_test(path) or matches(settings.test, path)


def _origin(
    file: FileChange, settings: Settings, attributes: Mapping[str, str], tops: Tops | None
) -> tuple[Origin | None, str]:
    generated, vendored = (_TRUTH.get(attributes.get(name, "")) for name in ATTRIBUTES)
    if names.is_lockfile(file.path):
        return "lockfile", "a lockfile"
    if generated:
        return "generated", "marked linguist-generated"
    if matches(settings.generated, file.path):
        return "generated", "matches the generated setting"
    if generated is None and names.is_generated(file.path):
        return "generated", "named like a generated file"
    if generated is None and tops and _has_header_on_each_side(file, tops):
        return "generated", "starts with a generator's header"
    if vendored:
        return "vendored", "marked linguist-vendored"
    if vendored is None and names.is_vendored(file.path):
        return "vendored", "in a vendored folder"
    return None, ""


def _has_header_on_each_side(file: FileChange, tops: Tops) -> bool:
    """Adding a header to an existing file must not hide the edit that comes with it."""
    sides = {"A": [tops.new], "D": [tops.old]}.get(file.status or "M", [tops.new, tops.old])
    return all(map(has_generator_header, sides))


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
