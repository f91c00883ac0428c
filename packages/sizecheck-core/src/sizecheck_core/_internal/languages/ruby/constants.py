"""Which files define each of Ruby's constants, and which of them a name means. The index of words answers this."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache

from sizecheck_core._internal.code.model import Import, Link, Symbol
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.ruby.outline import defined_in


class _Word(StrEnum):
    """Among a file's `import_words`. Each is followed by a constant's name, in full unless it says otherwise."""

    DEFINES = "ruby-defines:"
    OPENS = "ruby-opens:"  # the same, or only writes others inside it
    EXTENDS = "ruby-extends:"  # gives it a superclass
    LAST_NAME = "ruby-last:"  # of one that it defines


def words_of_constants(text: str) -> Iterator[str]:
    for constant in defined_in(text):
        yield _Word.OPENS + constant.name
        if constant.has_code:
            yield _Word.DEFINES + constant.name
            yield _Word.LAST_NAME + _last(constant.name)
        if constant.has_superclass:
            yield _Word.EXTENDS + constant.name


class Constants:
    def __init__(self, tree: Tree) -> None:
        self._words = tree.words
        self._said = cache(self._find_said)

    def _find_said(self, word: _Word, path: str) -> list[str]:
        return self._words.import_words(path, after=word)

    def _defining(self, name: str) -> list[str]:
        return sorted(self._words.files_importing(_Word.DEFINES + name))

    def last_names_in(self, path: str) -> list[str]:
        return self._said(_Word.LAST_NAME, path)

    def links(self, imported: Import, user: str) -> Iterator[Link]:
        """To the longest start of the name that is ours. Any module that the file opens may be the one around it."""
        parts = imported.spec.removeprefix("::").split("::")
        scopes = [] if imported.spec.startswith("::") else self._said(_Word.OPENS, user)
        for length in range(len(parts), 0, -1):
            name = "::".join(parts[:length])
            nested = [path for scope in scopes for path in self._defining(f"{scope}::{name}")]
            targets = nested if user in nested else [*nested, *self._defining(name)]
            if not targets and (length == 1 or _last(name).isupper()):
                targets = self._inheriting(_last(name), user)
            for target in dict.fromkeys(targets):
                if target != user or length > 1:
                    yield Link(target, (_last(name),), name.replace("::", "."), imported.line, imported.binding)
            if targets:
                return

    def _inheriting(self, last_name: str, user: str) -> list[str]:
        """Where it may come from a superclass or a mixin: if the user names its holder, or it is no class."""
        files = []
        for path in sorted(self._words.files_importing(_Word.LAST_NAME + last_name)):
            holders = [name.rpartition("::")[0] for name in self._full_names(Symbol(path, (last_name,)))]
            if any(holder and (last_name.isupper() or self._words.has(user, _last(holder))) for holder in holders):
                files.append(path)
        return files

    def _full_names(self, symbol: Symbol) -> list[str]:
        return [name for name in self._said(_Word.DEFINES, symbol.path) if _last(name) == symbol.name]

    def files_with_parts_of(self, symbol: Symbol) -> list[str]:
        return sorted({path for name in self._full_names(symbol) for path in self._defining(name)})

    def is_at_home(self, symbol: Symbol) -> bool:
        """Whether some part has a superclass, or lies where its name says, as that of a gem which we patch does not."""
        for name in self._full_names(symbol):
            if self._words.files_importing(_Word.EXTENDS + name):
                return True
            home = re.compile(rf"(?:^|/)(?:lib|app/[^/]+(?:/concerns)?)/{_letters(name.partition('::')[0])}(?:/|\.rb$)")
            if any(home.search(_letters(path)) for path in self._defining(name)):
                return True
        return False


def _last(name: str) -> str:
    return name.rpartition("::")[2]


def _letters(text: str) -> str:
    return text.replace("_", "").replace("-", "").lower()
