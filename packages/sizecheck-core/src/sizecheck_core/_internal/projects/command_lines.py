"""The words and options of a command line that a project's settings hold."""

import shlex
from collections.abc import Sequence

from sizecheck_core._internal.projects.manifests import strings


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
