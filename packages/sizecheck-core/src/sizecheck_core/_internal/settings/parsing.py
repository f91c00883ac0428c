"""Reading settings from TOML."""

from collections.abc import Mapping

import attrs

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.basics.text import decode
from sizecheck_core._internal.settings.values import Settings, Thresholds

FILES = ("sizecheck.toml", "pyproject.toml")


def settings_among(files: Mapping[str, bytes], where: str) -> Settings:
    """The settings in the first of `FILES` that is there."""
    for name in FILES:
        if name in files:
            return parse_settings(files[name], f"{name} {where}", shared=name == "pyproject.toml")
    return Settings()


def parse_settings(content: bytes, label: str, *, shared: bool) -> Settings:
    """A `shared` file belongs to other tools too, so only its `[tool.sizecheck]` table is ours."""
    text = decode(content)
    if shared and "sizecheck" not in text:
        return Settings()
    import tomllib

    from sizecheck_core._internal.plain.structuring import structure  # cattrs is slow to import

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
        problem = error.problem
        for name in attrs.fields_dict(Settings):
            problem = problem.replace(name, name.replace("_", "-"))
        raise InputError(f"{label}: {problem}", f"{error.hint} --config FILE tries other settings.") from None


def _as_fields(table: object, cls: type, place: str) -> object:
    if not isinstance(table, dict):
        return table
    known = {attribute.name.replace("_", "-"): attribute for attribute in attrs.fields(cls)}
    if unknown := table.keys() - known.keys():
        import difflib

        key = min(unknown)
        close = difflib.get_close_matches(key, known, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(known)}."
        raise InputError(f"{place}{key} is not a setting", hint)
    return {
        known[key].name: _as_fields(value, Thresholds, "thresholds.") if key == "thresholds" else value
        for key, value in table.items()
    }
