"""One file's definitions, indexed by the names that they use."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from sizecheck_core._internal.languages.facts import MODULE, Definition, Facts

Users = dict[str, int]  # a definition's name, and the first line of the use


class Scope:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.definitions = {definition.name: definition for definition in facts.definitions}

    @cached_property
    def own_definitions(self) -> list[Definition]:
        return [found for found in self.facts.definitions if found.kind not in ("import", "module")]

    @cached_property
    def _own_names(self) -> dict[str, str]:
        top = [found for found in self.own_definitions if found.kind != "member"]
        return {name: found.name for found in top for name in found.public_names} | {
            found.name: found.name for found in top
        }

    def own_name(self, name: str) -> str | None:
        """The top-level definition that has this name, here or to importers."""
        return self._own_names.get(name)

    @cached_property
    def _by_word(self) -> dict[str, list[tuple[str, str, int]]]:
        index = defaultdict(list)
        for definition in self.facts.definitions:
            for chain, line in definition.uses.items():
                for word in chain.split("."):
                    index[word].append((chain, definition.name, line))
        return index

    @property
    def words(self) -> list[str]:
        return list(self._by_word)

    def chains_with(self, word: str) -> list[tuple[str, str, int]]:
        """Each dotted name that holds the word, with its user and line."""
        return self._by_word.get(word, [])

    def users(self, name: str) -> Users:
        """Who uses a dotted name, or something below it."""
        below = f"{name}."
        return _first(use for use in self._by_word.get(name.rpartition(".")[2], ()) if f"{use[0]}.".startswith(below))

    def bare_users(self, name: str) -> Users:
        """Who passes a module around whole, and so may use anything in it."""
        return _first(use for use in self._by_word.get(name.rpartition(".")[2], ()) if use[0] == name)

    def member_users(self, name: str) -> Users:
        """Who uses a member of this name, on any object."""
        return _first(use for use in self._by_word.get(name, ()) if f".{name}." in f"{use[0]}.")

    @cached_property
    def by_string(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for definition in self.facts.definitions:
            for text in definition.strings:
                index[text].append(definition.name)
        return dict(index)

    def at_line(self, line: int) -> str:
        """The innermost definition there."""
        around = [found for found in self.own_definitions if found.line <= line <= found.end_line]
        return min(around, key=lambda found: found.end_line - found.line).name if around else MODULE


def _first(uses: Iterable[tuple[str, str, int]]) -> Users:
    found: Users = {}
    for _, user, line in uses:
        found[user] = min(line, found.get(user, line))
    return found
