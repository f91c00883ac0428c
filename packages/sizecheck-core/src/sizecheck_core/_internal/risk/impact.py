"""What a change reaches, and the counts that its risk is scored from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from sizecheck_core._internal.breaks.breakage import Breakage
from sizecheck_core._internal.breaks.symbols import ChangedSymbol, Symbols
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.risk import points
from sizecheck_core._internal.risk.dependents import ImpactedFile, direct_dependents, impacted_files
from sizecheck_core._internal.risk.edits import Edited
from sizecheck_core._internal.risk.points import SCORED_DEPTH, Counts


class Impact:
    """A change's tests count in one term alone, so that writing them never makes it look much riskier."""

    def __init__(self, code: ChangedCode, edits: Mapping[str, Edited], breakage: Breakage) -> None:
        self.code, self.edits, self.breakage = code, edits, breakage
        self.direct = direct_dependents(code)
        self._tests = {path for path, file in edits.items() if file.is_test}
        scored = {path: users for path, users in self.direct.items() if self._is_scored(path)}
        self.reached = [file.path for file in impacted_files(code, scored, SCORED_DEPTH) if file.distance]

    def _is_scored(self, path: str) -> bool:
        """What a file reaches does not count if it is a test, or if its lines were only moved or sorted."""
        file = self.edits[path]
        return not file.is_test and (file.needs_reading or not file.carried)

    @cached_property
    def symbols(self) -> list[ChangedSymbol]:
        return Symbols(self.breakage).all()

    def files_within(self, depth: int) -> list[ImpactedFile]:
        return impacted_files(self.code, self.direct, depth)

    def module_of(self, path: str) -> str:
        return self.code.after.sources.root_of(path).removesuffix("/") or "."

    def whole(self) -> Counts:
        paths = list(self.edits)
        unchanged = {broken.path for broken in self.breakage.broken} - self.code.touched
        return self.counts(paths, self.reached)._replace(broken_users=len(self._broken_by(paths) | unchanged))

    def of_file(self, path: str) -> Counts:
        reached = list(self.direct.get(path, ())) if self._is_scored(path) else []
        return self.counts([path], reached)._replace(broken_users=len(self._broken_by([path])))

    def counts(self, paths: Sequence[str], reached: Sequence[str]) -> Counts:
        """For some changed files, given what they reach. It leaves out what they break."""
        files = [self.edits[path] for path in paths]
        scored = list(filter(self._is_scored, paths))
        dependents: set[str] = set()
        for path in scored:
            dependents.update(self.direct.get(path, ()))
        unknown = len(self.unread(scored))
        active = [file.path for file in files if file.is_active]
        return Counts(
            weight=points.weight_of(files),
            spread=points.spread_of(files),
            branches=sum(file.branches for file in files if file.is_active),
            fixes=points.fixes_in(files),
            tests=sum(file.test_lines for file in files),
            fan_out=len(dependents - self._tests) + points.ASSUMED_DEPENDENTS * unknown,
            centrality=100 * len(reached) / max(points.SMALL_PROJECT, len(self.code.sides.sources)),
            modules=max(0, len(set(map(self.module_of, (*active, *reached)))) - 1),
            symbols=sum(self.code.export_counts[path] or 0 for path in scored) + points.ASSUMED_SYMBOLS * unknown,
        )

    def unread(self, paths: Iterable[str]) -> list[str]:
        """Those that are code which people wrote, and which could not be read."""
        return [path for path in paths if self.code.export_counts[path] is None and self.edits[path].bucket != "Other"]

    def _broken_by(self, paths: Iterable[str]) -> set[str]:
        files: set[str] = set()
        for path in set(paths) - self._tests:
            files |= self._broken_files[path] | self._broken_files[self.code.deltas[path].file.path_before]
        return files

    @cached_property
    def _broken_files(self) -> defaultdict[str, set[str]]:
        """For each changed file: those that it leaves behind, and itself if it is broken."""
        files: defaultdict[str, set[str]] = defaultdict(set)
        for symbol in self.symbols:
            if symbol.breaking:
                files[symbol.file_path].update(symbol.used_by)
        for broken in self.breakage.broken:
            files[broken.path].add(broken.path)
        return files
