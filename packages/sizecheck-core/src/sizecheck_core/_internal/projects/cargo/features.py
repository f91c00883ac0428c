"""The features that it takes for this machine to build what is under some `cfg` conditions."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.projects.build_system import DEFAULT_SUITE
from sizecheck_core._internal.projects.conditions import fewest_first, this_machine
from sizecheck_core._internal.projects.manifests import strings, table

_SPELLINGS = {"darwin": "macos", "win": "windows", "amd64": "x86_64", "arm64": "aarch64", "i686": "x86"}
_NOT_SET_BY_CARGO_TEST = frozenset(["doc", "docsrs", "fuzzing", "kani", "loom", "miri"])

_FEATURE = re.compile(r'\bfeature\s*=\s*"([^"]*)"')
_OPTION = re.compile(r'\b(\w++)(?!\s*\()(?:\s*=\s*"([^"]*)")?')
_INNERMOST = re.compile(r"(\w+)\s*\(([^()]*)\)")
_TRUE, _FALSE, _UNKNOWN = "+", "-", "?"  # a build script or RUSTFLAGS may set what we know nothing of


class Features(NamedTuple):
    added: tuple[str, ...] = ()
    without_default: bool = False

    @property
    def flags(self) -> list[str]:
        flags = ["--no-default-features"] if self.without_default else []
        return [*flags, "--features", ",".join(self.added)] if self.added else flags

    @property
    def suite(self) -> str:
        names = ("no-default-features", *self.added) if self.without_default else self.added
        return ",".join(names) or DEFAULT_SUITE


def features_for(conditions: Sequence[str], manifest: Mapping[str, object]) -> Features | None:
    """The fewest that surely do, or else that may. None if none can."""
    expression = f"all({','.join(conditions)})"
    implied = table(manifest.get("features"))
    known = _known_features(manifest)
    switches = {name for name in _FEATURE.findall(expression) if name.partition("/")[0] in known}
    doubtful = None
    for without_default in (False, True):
        for added in fewest_first(switches):
            asked = added if without_default else ("default", *added)
            verdict = _judge(expression, walk(asked, lambda name: _implied_by(name, implied)))
            if verdict == _TRUE:
                return Features(added, without_default)
            if verdict == _UNKNOWN and doubtful is None:
                doubtful = Features(added, without_default)
        if doubtful is not None:
            break
    return doubtful


def _known_features(manifest: Mapping[str, object]) -> set[str]:
    """An optional dependency is one too. Cargo refuses to be asked for any other."""
    known = set(table(manifest.get("features")))
    for holder in (manifest, *table(manifest.get("target")).values()):
        for kind in ("dependencies", "dev-dependencies", "build-dependencies"):
            known.update(table(table(holder).get(kind)))
    return {name for name in known if not name.startswith("-")}


def _implied_by(feature: str, implied: Mapping[str, object]) -> list[str]:
    """`serde/std` turns on `serde` as well."""
    return [*strings(implied.get(feature)), feature.partition("/")[0]]


def _judge(expression: str, features: Collection[str]) -> str:
    """Each option becomes a sign, and then so does each `all`, `any` and `not`, from the inside out."""
    rest = _OPTION.sub(lambda option: _sign_of(option[1], option[2], features), expression)
    while inner := _INNERMOST.search(rest):
        rest = rest.replace(inner[0], _combined(inner[1], inner[2]))
    return rest if rest in (_TRUE, _FALSE) else _UNKNOWN


def _combined(operator: str, signs: str) -> str:
    if operator == "any" and _TRUE in signs:
        return _TRUE
    if operator == "all" and _FALSE in signs:
        return _FALSE
    if _UNKNOWN in signs or operator not in ("all", "any", "not"):
        return _UNKNOWN
    return _TRUE if operator == "all" or (operator == "not" and _FALSE in signs) else _FALSE


def _sign_of(name: str, value: str | None, features: Collection[str]) -> str:
    system, processor = (_SPELLINGS.get(word, word) for word in this_machine())
    family = "windows" if system == "windows" else "unix"
    values = {"feature": features, "target_os": [system], "target_arch": [processor], "target_family": [family]}
    if name in values:
        return _TRUE if value in values[name] else _FALSE
    if name in ("test", "doctest", "debug_assertions", "true", family):
        return _TRUE
    return _FALSE if name in ("unix", "windows", "false") or name in _NOT_SET_BY_CARGO_TEST else _UNKNOWN
