"""What a change reaches, and the counts that its risk is scored from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sizecheck_core._internal.breaks.breakage import Breakage
from sizecheck_core._internal.breaks.symbols import Symbols
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.risk import points
from sizecheck_core._internal.risk.dependents import ImpactedFile, direct_dependents, impacted_files
from sizecheck_core._internal.risk.points import SCORED_DEPTH, Counts, Weighed


class Impact:
    def __init__(self, code: ChangedCode, roles: Mapping[str, Role], breakage: Breakage) -> None:
        self.code = code
        self._roles = roles
        self.direct = direct_dependents(code)
        self._files = impacted_files(code, self.direct, SCORED_DEPTH)
        self.reached = [file.path for file in self._files if file.distance]
        self.symbols = Symbols(breakage).all()
        self.broken = breakage.broken
        self._broken_users: defaultdict[str, set[str]] = defaultdict(set)
        for symbol in self.symbols:
            if symbol.breaking:
                self._broken_users[symbol.file_path].update(symbol.used_by)

    def files_within(self, depth: int) -> list[ImpactedFile]:
        return self._files if depth == SCORED_DEPTH else impacted_files(self.code, self.direct, depth)

    def module_of(self, path: str) -> str:
        return self.code.after.sources.root_of(path).removesuffix("/") or "."

    def whole(self) -> Counts:
        return self.counts(list(self.code.deltas), self.reached)

    def counts(self, paths: Sequence[str], reached: Sequence[str]) -> Counts:
        """For some changed files, given what they reach."""
        files = []
        dependents: set[str] = set()
        broken_users: set[str] = set()
        exports = unknown = 0
        for path in paths:
            delta, role, count = self.code.deltas[path], self._roles[path], self.code.export_counts[path]
            files.append(Weighed(delta.file, role, delta.is_inert))
            dependents.update(self.direct.get(path, ()))
            broken_users |= self._broken_users[path] | self._broken_users[delta.file.path_before]
            exports += count or 0
            unknown += count is None and not role.origin
        active = [weighed.file.path for weighed in files if weighed.is_active]
        return Counts(
            weight=points.weight_of(files),
            spread=points.spread_of(files),
            fan_out=len(dependents) + points.ASSUMED_DEPENDENTS * unknown,
            centrality=100 * len(reached) / max(points.SMALL_PROJECT, len(self.code.sides.sources)),
            modules=max(0, len(set(map(self.module_of, (*active, *reached)))) - 1),
            symbols=exports + points.ASSUMED_SYMBOLS * unknown,
            broken_users=len(broken_users),
        )
