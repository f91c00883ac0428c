"""Reading INI files and command lines forgivingly. A broken one gives less to go on, and never stops a run."""

import io
import shlex
from collections.abc import Sequence

from sizecheck_core._internal.projects.manifests import strings


def parse_ini(text: str) -> dict[str, dict[str, str]]:
    import configparser

    parser = configparser.RawConfigParser(strict=False, allow_no_value=True, default_section="")
    parser.optionxform = str  # type: ignore[assignment, method-assign]  # names keep their case
    try:
        parser.read_file(io.StringIO(text, newline=None))  # any kind of line end
    except (configparser.Error, AttributeError):  # the latter for an indented line below a key with no value
        return {}
    return {name: dict(parser[name]) for name in parser.sections()}


def words_of(value: object) -> list[str]:
    """A list as it is, and a string as a shell would split it."""
    if not isinstance(value, str):
        return strings(value)
    try:
        return shlex.split(value)
    except ValueError:
        return []


def values_of(arguments: Sequence[str], *options: str) -> list[str]:
    """What is given for an option, as in `--name value`, `--name=value`, `-n value` and `-nvalue`."""
    values = []
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        for option in options:
            joined = f"{option}=" if option.startswith("--") else option
            if argument == option:
                values.append(following)
            elif argument.startswith(joined):
                values.append(argument.removeprefix(joined))
    return values


def options_among(arguments: Sequence[str], *options: str) -> list[str]:
    """These options again, each with its value. One is left out if a variable stands in it."""
    kept = []
    for option in options:
        for value in values_of(arguments, option):
            if is_literal(value):
                kept += [f"{option}={value}"] if option.startswith("--") else [option, value]
    return kept


def is_literal(word: str) -> bool:
    return bool(word) and "{" not in word and "$" not in word
