"""One folder for each language, behind `Language`. docs/languages.md says how to add one."""

import functools
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sizecheck_core._internal.languages.language import Language

_BY_EXTENSION = {
    ".cs": "csharp",
    ".go": "go",
    ".java": "java",
    **dict.fromkeys([".cjs", ".cts", ".js", ".jsx", ".mjs", ".mts", ".svelte", ".ts", ".tsx", ".vue"], "javascript"),
    ".kt": "kotlin",
    ".php": "php",
    **dict.fromkeys([".py", ".pyi"], "python"),
    ".rb": "ruby",
    ".rs": "rust",
    ".swift": "swift",
}
_PAGES = {".mdx": "javascript"}


def language_of(path: str) -> str:
    """The name of its folder here, or empty for a file in none of them."""
    return _BY_EXTENSION.get(path[path.rfind(".") :], "")


def user_of(path: str) -> str:
    """The same, or for a page that is prose but may import code, the language of that code."""
    ending = path[path.rfind(".") :]
    return _BY_EXTENSION.get(ending) or _PAGES.get(ending, "")


def is_source(path: str) -> bool:
    return bool(user_of(path)) and "node_modules/" not in path


@functools.cache
def load(name: str) -> "type[Language]":
    language: type[Language] = import_module(f"{__name__}.{name}").LANGUAGE
    return language
