"""What in a file keeps a fault from being certain. Few files are asked, so this has a query of its own."""

import re
from enum import StrEnum, auto
from functools import cached_property

from sizecheck_core._internal.code.model import Definition
from sizecheck_core._internal.code.nesting import Regions, covered_by
from sizecheck_core._internal.code.parsing import Parsed

_WORD = re.compile(r"[\w$]+")
# Not one of a path, or a type that is taken apart.
_WORD_ALONE = re.compile(r"(?<![\w.])(?<!::)\w++(?!::|\.\w|\s*[({])")


class Setting(StrEnum):
    """Where a name may stand. Each is a capture."""

    GUARDED = auto()
    EXHAUSTIVE = auto()  # a case in a match that has no catch-all
    DROPPED = auto()  # a call whose result is not used
    ASSIGNED = auto()
    REBOUND = auto()  # code that may run with another receiver, whose members need no dot there
    FILLED_IN = auto()  # a function or a type that is given an object or a function, written out


class Guards:
    def __init__(self, parsed: Parsed) -> None:
        self._parsed = parsed
        self._captures = parsed.captures_of(*parsed.syntax.guard_queries)

    def is_guarded(self, line: int, name: str) -> bool:
        """Whether the code may expect this use to fail, or may mean something else by it."""
        return line in self._excused_lines or self.is_in(Setting.GUARDED, line, name)

    def is_in(self, setting: Setting, line: int, name: str) -> bool:
        """An import's name may stand on a later line than its own. Then the line's end decides."""
        span = self._parsed.span_of_line(line)
        word = re.compile(rb"(?<!\w)%s(?!\w)" % re.escape(name.encode()))
        offsets = [match.start() for match in word.finditer(self._parsed.source, span.start, span.end)]
        return any(map(self._regions[setting].at, offsets or [span.end - 1]))

    def may_bind(self, name: str) -> bool:
        """Whether the file declares the name anywhere, in any way that makes no definition."""
        return name in self._bound

    def declares(self, name: str) -> bool:
        """The same, in any way at all; or uses it where it need not be declared."""
        nodes = (*self._parsed.captures.nodes("name"), *self._captures.nodes("ambient"))
        return self.may_bind(name) or name in map(self._parsed.text, nodes)

    @property
    def has_unwritten_names(self) -> bool:
        return bool(self._captures.nodes("open.file"))

    @cached_property
    def generators(self) -> frozenset[str]:
        """The macros that it runs, which may make names that they are not given."""
        return frozenset(map(self._parsed.text, self._captures.nodes("generator")))

    def has_unwritten_members(self, definition: Definition) -> bool:
        if self._captures.nodes("open.types"):
            return True
        starts = self._captures.starts("open.type")
        return any(span.start <= start < span.end for span in definition.spans for start in starts)

    def has_unwritten_signature(self, definition: Definition) -> bool:
        nodes = self._captures.nodes("open.signature")
        names = (node for node in nodes if self._parsed.text(node) == definition.name)
        return any(definition.holds_line(self._parsed.line_of(node)) for node in names)

    @cached_property
    def _bound(self) -> set[str]:
        nodes = (*self._captures.nodes("bound"), *self._parsed.captures.nodes("local"))
        names = {self._parsed.text(node) for node in nodes}
        for capture, words in ("binder", _WORD), ("pattern", _WORD_ALONE):
            for node in self._captures.nodes(capture):
                names.update(words.findall(self._parsed.text(node)))
        return names

    @cached_property
    def _excused_lines(self) -> set[int]:
        """Those with a comment that silences a checker, or just below one."""
        lines = {self._parsed.line_of(node) for node in self._captures.nodes("excuse")}
        return lines | {line + 1 for line in lines}

    @cached_property
    def _regions(self) -> dict[Setting, Regions[bool]]:
        return {setting: covered_by(self._captures.nodes(setting)) for setting in Setting}
