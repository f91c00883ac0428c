"""A project's settings, and reading them from TOML."""

from collections.abc import Mapping
from typing import Any

import attrs
from attrs import field, frozen

from sizecheck_core._internal.errors import InputError
from sizecheck_core._internal.text import decode

FILES = ("sizecheck.toml", "pyproject.toml")
LIMITS = (
    *("green", "yellow", "orange", "red", "black"),
    *("size:small", "size:medium", "size:large", "size:huge"),
    *("risk:none", "risk:low", "risk:medium", "risk:high"),
)


def _four_rising(_: object, attribute: "attrs.Attribute[Any]", value: tuple[int, ...]) -> None:
    if len(value) != 4 or list(value) != sorted(set(value)):
        hint = "Give the most lines for Green, Yellow, Orange and Red."
        raise InputError(f"thresholds.{attribute.name} must be four rising numbers", hint)


def _known_limits(_: object, __: object, limits: tuple[str, ...]) -> None:
    for limit in limits:
        if limit.lower() not in LIMITS:
            raise InputError(f"fail-on has no limit {limit!r}", f"Choose from {', '.join(LIMITS)}.")


@frozen(kw_only=True)
class Thresholds:
    """The most lines for Green, Yellow, Orange and Red, in each column of the rubric."""

    code: tuple[int, ...] = field(default=(300, 800, 1500, 3000), validator=_four_rising)
    infra: tuple[int, ...] = field(default=(500, 1200, 2500, 5000), validator=_four_rising)
    docs: tuple[int, ...] = field(default=(800, 2000, 4000, 8000), validator=_four_rising)


@frozen(kw_only=True)
class Settings:
    """What `sizecheck.toml` holds. The lists of paths are globs, as in `.gitignore`."""

    base: str | None = None
    exclude: tuple[str, ...] = ()
    fail_on: tuple[str, ...] = field(default=(), validator=_known_limits)
    generated: tuple[str, ...] = ()
    test: tuple[str, ...] = ()
    docs: tuple[str, ...] = ()
    always_run: tuple[str, ...] = ()
    thresholds: Thresholds = Thresholds()


def settings_among(files: Mapping[str, bytes], where: str) -> Settings:
    """The settings in the first of `FILES` that is there."""
    name = next((name for name in FILES if name in files), None)
    return parse_settings(files[name], f"{name} {where}", shared=name == "pyproject.toml") if name else Settings()


def parse_settings(content: bytes, label: str, *, shared: bool) -> Settings:
    """A `shared` file belongs to other tools too, so only its `[tool.sizecheck]` table is ours."""
    text = decode(content)
    if shared and "sizecheck" not in text:
        return Settings()
    import tomllib

    from sizecheck_core._internal.structuring import structure  # cattrs is slow to import

    try:
        table = tomllib.loads(text)
        tool = table.get("tool")
        if isinstance(tool, dict) and "sizecheck" in tool:
            table = tool["sizecheck"]
        elif shared:
            table = {}
        return structure(_as_fields(table, Settings, ""), Settings)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{label} is not valid TOML: {error}", "Correct it, or pass --config FILE.") from None
    except InputError as error:
        problem = error.problem.replace("fail_on", "fail-on").replace("always_run", "always-run")
        raise InputError(f"{label}: {problem}", f"{error.hint} --config FILE tries other settings.") from None


def _as_fields(table: object, cls: type, place: str) -> object:
    if not isinstance(table, dict):
        return table
    known = {attribute.name.replace("_", "-"): attribute for attribute in attrs.fields(cls)}
    for key in sorted(table.keys() - known.keys()):
        import difflib

        close = difflib.get_close_matches(key, known, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(known)}."
        raise InputError(f"{place}{key} is not a setting", hint)
    return {
        known[key].name: _as_fields(value, Thresholds, "thresholds.") if key == "thresholds" else value
        for key, value in table.items()
    }
