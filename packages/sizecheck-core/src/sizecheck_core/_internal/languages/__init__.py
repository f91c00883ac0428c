"""One module for each language, behind `Language`. To add one, write the module and name it here."""

import functools
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sizecheck_core._internal.languages.language import Language

_EXTENSIONS = {
    "go": "go",
    "java": "java",
    "javascript": "cjs cts js jsx mjs mts svelte ts tsx vue",
    "python": "py pyi",
    "rust": "rs",
}
_BY_EXTENSION = {f".{ending}": name for name, endings in _EXTENSIONS.items() for ending in endings.split()}


def language_of(path: str) -> str:
    """Empty for a file in none of them."""
    return _BY_EXTENSION.get(path[path.rfind(".") :], "")


@functools.cache
def load(name: str) -> "type[Language]":
    language: type[Language] = import_module(f"{__name__}.{name}").LANGUAGE
    return language
