"""Whether a `cfg` condition holds under `cargo test` on this machine."""

import re
from collections.abc import Callable, Collection
from enum import StrEnum

from sizecheck_core._internal.projects.conditions import inside_out, this_machine

_SPELLINGS = {"darwin": "macos", "win": "windows", "amd64": "x86_64", "arm64": "aarch64", "i686": "x86"}
_OPTION = re.compile(r'\b(\w++)(?!\s*\()(?:\s*=\s*"([^"]*)")?')


class Verdict(StrEnum):
    YES = "+"
    NO = "-"
    MAYBE = "?"


def judge(condition: str, features: Collection[str], may_be_set: Callable[[str], bool]) -> Verdict:
    """Each option becomes a sign, and then so does each `all`, `any` and `not`, from the inside out.

    `may_be_set` is asked about the options that are not the compiler's own.
    """
    signs = _OPTION.sub(lambda option: _of_option(option[1], option[2], features, may_be_set), condition)
    rest = inside_out(signs, _combined)
    return Verdict(rest) if rest in (Verdict.YES, Verdict.NO) else Verdict.MAYBE


def _combined(operator: str, signs: str) -> Verdict:
    if operator == "any" and Verdict.YES in signs:
        return Verdict.YES
    if operator == "all" and Verdict.NO in signs:
        return Verdict.NO
    if Verdict.MAYBE in signs or operator not in ("all", "any", "not"):
        return Verdict.MAYBE
    holds = operator == "all" or (operator == "not" and Verdict.NO in signs)
    return Verdict.YES if holds else Verdict.NO


def _of_option(name: str, value: str | None, features: Collection[str], may_be_set: Callable[[str], bool]) -> Verdict:
    system, processor = (_SPELLINGS.get(word, word) for word in this_machine())
    family = "windows" if system == "windows" else "unix"
    values = {"feature": features, "target_os": [system], "target_arch": [processor], "target_family": [family]}
    if name in values:
        return Verdict.YES if value in values[name] else Verdict.NO
    if name in ("test", "doctest", "debug_assertions", "true", family):
        return Verdict.YES
    if name in ("unix", "windows", "false"):
        return Verdict.NO
    is_the_compilers = name.startswith("target_") or name in ("panic", "overflow_checks", "proc_macro")
    return Verdict.MAYBE if is_the_compilers or may_be_set(name) else Verdict.NO
