"""The options and paths that a script gives a runner."""

from collections.abc import Sequence

from attrs import frozen

Flags = frozenset[str]


def flags(names: str) -> Flags:
    return frozenset(names.split())


@frozen(kw_only=True)
class Syntax:
    """A word after an unlisted option is taken for its value. It then stays in the command, where it can only add."""

    switches: Flags = frozenset()  # take no value
    valued: Flags | None = None  # if these are listed, all others are switches
    lists: Flags = frozenset()  # take every word up to the next option
    interactive: Flags = frozenset()  # wait for a person, rewrite what is expected, or choose tests by themselves
    whole_only: tuple[str, ...] = ()  # how the options start that make sense only when all tests run
    by_title: Flags = frozenset()

    def takes_value(self, name: str) -> bool:
        if self.valued is not None:
            return name in self.valued
        return name not in self.switches and not name.startswith("--no-")


@frozen
class Option:
    name: str
    values: tuple[str, ...]
    words: tuple[str, ...]


class Arguments:
    def __init__(self, words: Sequence[str], syntax: Syntax) -> None:
        self._syntax = syntax
        self.options: list[Option] = []
        self.paths: list[str] = []
        pending = [word for word in words if word != "--"]
        while pending:
            if pending[0].startswith("-"):
                self.options.append(self._take_option(pending))
            else:
                self.paths.append(pending.pop(0))

    def _take_option(self, pending: list[str]) -> Option:
        words = [pending.pop(0)]
        name, equals, value = words[0].partition("=")
        if equals:
            return Option(name, (value,), tuple(words))
        while pending and not pending[0].startswith("-"):
            is_wanted = len(words) == 1 and (self._syntax.takes_value(name) or pending[0] in ("true", "false"))
            if not is_wanted and name not in self._syntax.lists:
                break
            words.append(pending.pop(0))
        return Option(name, tuple(words[1:]), tuple(words))

    def has(self, *names: str) -> bool:
        return any(option.name in names for option in self.options)

    def values(self, *names: str) -> list[str]:
        return [value for option in self.options if option.name in names for value in option.values]

    def last(self, *names: str) -> str | None:
        return next(reversed(self.values(*names)), None)

    @property
    def is_interactive(self) -> bool:
        return any(map(self._is_interactive, self.options))

    def _is_interactive(self, option: Option) -> bool:
        return option.name in self._syntax.interactive and option.values != ("false",)

    @property
    def kept(self) -> list[str]:
        """The options that suit a run of some tests."""
        words: list[str] = []
        for option in self.options:
            if not self._is_interactive(option) and not option.name.startswith(self._syntax.whole_only):
                words += option.words
        return words

    @property
    def can_be_added_to(self) -> bool:
        """Whether paths after these arguments would be all that runs."""
        is_all_kept = len(self.kept) == sum(len(option.words) for option in self.options)
        return is_all_kept and not self.paths and not any(map(self._would_take_more, self.options[-1:]))

    def _would_take_more(self, option: Option) -> bool:
        return option.name in self._syntax.lists or (not option.values and self._syntax.takes_value(option.name))
