"""The source files that changed together with a test file of their own name. Each makes a step by itself."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from sizecheck_core._internal.basics.paths import PathsByFolder
from sizecheck_core._internal.files import names
from sizecheck_core._internal.split.pieces.piece import Piece


class TestedModules:
    def __init__(self, pieces: Sequence[Piece], imported_by: Callable[[str], Collection[str]]) -> None:
        sources: defaultdict[tuple[str, ...], PathsByFolder] = defaultdict(PathsByFolder)
        for path in dict.fromkeys(piece.path for piece in pieces if piece.changes_code):
            sources[names.topic(path)].add(path)
        self._in_sight: dict[str, set[str]] = {}  # of each such test: its module, and what either of them imports
        self._tested: set[str] = set()
        for test in dict.fromkeys(piece.path for piece in pieces if piece.role.is_test and piece.differences):
            namesakes = sources[names.topic(test)].closest(test)
            if len(namesakes) == 1:
                self._tested.update(namesakes)
                self._in_sight[test] = {*namesakes, *imported_by(test), *imported_by(namesakes[0])}

    def may_be_for(self, test: str, source: str) -> bool:
        return test not in self._in_sight or source not in self._tested or source in self._in_sight[test]

    def stand_apart(self, one: str, other: str) -> bool:
        return one != other and one in self._tested and other in self._tested
