"""What `from module import *` leaves out, because the module's `__all__` does."""

import re
from functools import cache

from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.python.rules import PythonRules
from sizecheck_core._internal.languages.skimming import first_in_code

_PLAIN_LIST = re.compile(
    r"""
    ^__all__ [ ]* (?: :[^=\n]* )? = [ ]*
    [\[(] (?P<items> (?: [\s,] | \#[^\n]* | "\w+" | '\w+' )*+ ) [\])]
    [ \t\r]* (?: \# | $ )
    """,
    re.MULTILINE | re.VERBOSE,
)


class ExportLists:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._listed = cache(self._read)

    def leaves_out(self, path: str, name: str) -> bool:
        listed = self._listed(path)
        return bool(listed) and name not in listed and not self._is_decorated(path, name)

    def _read(self, path: str) -> set[str]:
        """Empty unless the whole list is written out, and nothing else in the file touches it."""
        if not self._tree.words.has(path, "__all__"):
            return set()
        text = self._tree.text(path)
        plain = _PLAIN_LIST.search(text) if text.count("__all__") == 1 else None
        if plain is None or first_in_code(text, ["__all__"], PythonRules.noise.decode()) is None:
            return set()
        without_comments = re.sub(r"#.*", "", plain["items"])
        return set(re.findall(r"\w+", without_comments))

    def _is_decorated(self, path: str, name: str) -> bool:
        """A decorator such as `@public` adds the name to the list."""
        if not self._tree.words.has(path, name):
            return False
        definition = self._tree.facts(path).definitions.get((name,))
        return definition is not None and bool(definition.decorators)
