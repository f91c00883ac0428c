"""Tests that run a program which Cargo has built. They depend on its code, and import none of it."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.code.markers import HAS_PATTERN, Marker
from sizecheck_core._internal.projects.cargo import Cargo
from sizecheck_core._internal.projects.cargo.crates import Package

# By Cargo's variable, through assert_cmd, escargot or trycmd, or in target/. The groups are for the program's name.
_WAYS_TO_FIND_ONE = {
    b"CARGO_BIN_EXE_": rb"CARGO_BIN_EXE_([\w-]*)",
    b"cargo_bin": rb'cargo_bin\w*!?\(\s*(?:"([\w-]+)")?',
    b"main_binary": rb"main_binary\(()",
    b"CargoBuild": rb"CargoBuild::new\(()",
    b"TestCases": rb"trycmd::(?:\w+::)*TestCases()",
    b"current_exe": rb"current_exe\(()",
    b"target/": rb"target/(?:debug|release)\b()",
}
MARKERS = tuple(Marker(HAS_PATTERN, text, pattern) for text, pattern in _WAYS_TO_FIND_ONE.items())


def programs_in(source: bytes) -> Iterator[tuple[int, str]]:
    """Each offset at which the source finds a program, with its name if that is written there."""
    for text, pattern in _WAYS_TO_FIND_ONE.items():
        if text in source:
            yield from ((match.start(), (match[1] or b"").decode()) for match in re.finditer(pattern, source))


def programs_run_by(path: str, name: str, cargo: Cargo) -> list[str]:
    """The root files of the programs that a file may mean, given the name that it uses, if any."""
    package = cargo.package_of(path)
    target = package.targets.get(package.module(path).root)
    is_for_tests = "test" in path or (target and target.kind == "test") or cargo.is_test(path)
    if not (name or is_for_tests):  # a program looks for itself for other reasons
        return []
    roots = _programs_of(package, name)
    if not roots:  # a package may hold only the tests of others, or their helpers
        for other in cargo.packages.values():
            roots += _programs_of(other, name)
    return roots


def _programs_of(package: Package, name: str) -> list[str]:
    return [root for root, target in package.targets.items() if target.kind == "bin" and name in ("", target.name)]
