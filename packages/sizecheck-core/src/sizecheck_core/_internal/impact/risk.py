"""The `risk` report."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Annotated

from attrs import field, frozen

from sizecheck_core._internal.analysis import Subject
from sizecheck_core._internal.basics.text import counted
from sizecheck_core._internal.change import Status
from sizecheck_core._internal.graph.codebase import Codebase
from sizecheck_core._internal.impact import points
from sizecheck_core._internal.impact.blind_spots import blind_spots
from sizecheck_core._internal.impact.deltas import codebase_of, count_exports, find_deltas
from sizecheck_core._internal.impact.dependents import ImpactedFile, direct_dependents, impacted_files, module_of
from sizecheck_core._internal.impact.points import Counts, Level, RiskPoints, level_of, points_for
from sizecheck_core._internal.impact.symbols import ChangedSymbol, find_symbols
from sizecheck_core._internal.plain.unstructuring import OMIT_EMPTY

SCORED_DEPTH = 2
NO_COMMAND = "no indexed test command covers the impacted modules"
_SMALL_PROJECT = 50  # files; in a smaller one, any two files would be a large share


@frozen
class RiskFile:
    path: str
    status: Status
    module_id: str
    exports_changed: int
    score: Annotated[RiskPoints, "The file's own points, leaving out what lies past its direct dependents"]
    not_evaluated: tuple[str, ...] = field(default=(), metadata=OMIT_EMPTY)


@frozen
class Risk:
    score: Annotated[int, "0 to 100. It ranks changes; it is not a probability"]
    level: Level
    reasons: tuple[str, ...]
    points: RiskPoints


@frozen
class ImpactedModule:
    module_id: Annotated[str, "The nearest folder with a manifest"]
    distance: int
    files: int


@frozen
class Impacted:
    modules: tuple[ImpactedModule, ...]
    files: tuple[ImpactedFile, ...]
    symbols: tuple[ChangedSymbol, ...]


@frozen
class ModuleCommand:
    command_line: Annotated[str, "For a POSIX shell at the top of the repository"]
    module_id: str
    priority: Annotated[int, "Higher runs first"]
    related_test_files: tuple[str, ...]


@frozen
class RiskReport:
    """What a change can break."""

    schema_version: str
    since: str
    changed_files: tuple[RiskFile, ...]
    risk: Risk
    impacted: Impacted
    prioritized_test_commands: tuple[ModuleCommand, ...]
    notes: tuple[str, ...]


class Impact:
    """What the score is made from."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.code = subject, codebase_of(subject)
        self.deltas, self.exports = subject.shared(find_deltas), subject.shared(count_exports)
        self.direct = direct_dependents(self.code, self.deltas.values())
        self.files = impacted_files(self.code, self.deltas, self.direct, SCORED_DEPTH)
        self.symbols = find_symbols(subject)
        self._broken: dict[str, set[str]] = {}
        for symbol in self.symbols:
            self._broken.setdefault(symbol.file_path, set()).update(symbol.used_by if symbol.breaking else ())

    def counts(self, paths: Sequence[str], reached: Sequence[str]) -> Counts:
        """For some changed files, given what they reach."""
        roles = self.subject.roles
        files = [points.Weighed(self.deltas[path].file, roles[path], self.deltas[path].is_inert) for path in paths]
        unknown = sum(self.exports[path] is None and not roles[path].origin for path in paths)
        dependents = {dependent for path in paths for dependent in self.direct.get(path, ())}
        live = [weighed.file.path for weighed in files if weighed.is_active]
        homes = {path for weighed in files for path in (weighed.file.path, weighed.file.path_before)}
        broken = {user for path in homes for user in self._broken.get(path, ())}
        return Counts(
            weight=points.weight_of(files),
            spread=points.spread_of(files),
            fan_out=len(dependents) + points.ASSUMED_DEPENDENTS * unknown,
            centrality=100 * len(reached) / max(_SMALL_PROJECT, len(self.code.sources)),
            modules=max(0, len({module_of(self.code, path) for path in (*live, *reached)}) - 1),
            symbols=sum(self.exports[path] or 0 for path in paths) + points.ASSUMED_SYMBOLS * unknown,
            broken_users=len(broken),
        )

    def whole(self) -> Counts:
        return self.counts(list(self.deltas), [file.path for file in self.files if file.distance])


def risk_report(subject: Subject, depth: int, ranked_tests: Sequence[str]) -> RiskReport:
    impact = subject.shared(Impact)
    code, counts = impact.code, impact.whole()
    total = points_for(counts) if subject.files else RiskPoints(0, 0, 0, 0, 0, 0, 0, 0)
    files = impact.files if depth == SCORED_DEPTH else impacted_files(code, impact.deltas, impact.direct, depth)
    live = [file for file in files if file.distance or not impact.deltas[file.path].is_inert]
    commands = _commands(code, live, ranked_tests)
    return RiskReport(
        schema_version="risk-v1",
        since=subject.source.since,
        changed_files=tuple(_changed_file(impact, path) for path in impact.deltas),
        risk=Risk(total.total, level_of(total.total), tuple(_reasons(impact, counts, total)), total),
        impacted=Impacted(_modules(code, files), tuple(files), tuple(impact.symbols)),
        prioritized_test_commands=commands,
        notes=(*subject.shared(blind_spots), *([NO_COMMAND] if live and not commands else [])),
    )


def _changed_file(impact: Impact, path: str) -> RiskFile:
    exports = impact.exports[path]
    score = points_for(impact.counts([path], list(impact.direct.get(path, ()))))
    unknown = ("exports_changed",) if exports is None else ()
    return RiskFile(
        path, impact.deltas[path].file.status or "M", module_of(impact.code, path), exports or 0, score, unknown
    )


def _reasons(impact: Impact, counts: Counts, total: RiskPoints) -> Iterator[str]:
    unknown = "" if None not in impact.exports.values() else ", counting an estimate for code that cannot be read"
    lines = sum(file.churn for file in impact.subject.files)
    words = {
        "broken_users": f"{counted(round(counts.broken_users), 'unchanged file')} using a removed or re-signed export",
        "weight": f"{counted(lines, 'changed line')}, weighing {counts.weight:,.0f}",
        "spread": f"{counted(round(counts.spread) + 1, 'folder')} changed",
        "fan_out": f"{counted(round(counts.fan_out), 'direct dependent')}{unknown}",
        "centrality": f"{counted(sum(bool(file.distance) for file in impact.files), 'more file')} within two hops",
        "modules": f"{counted(round(counts.modules) + 1, 'module')} impacted",
        "symbols": f"{counted(round(counts.symbols), 'export')} changed{unknown}",
    }
    for name in sorted(words, key=lambda name: -getattr(total, name)):
        if earned := getattr(total, name):
            yield f"{words[name]} (+{earned})"


def _modules(code: Codebase, files: Sequence[ImpactedFile]) -> tuple[ImpactedModule, ...]:
    distances: dict[str, list[int]] = {}
    for file in files:
        distances.setdefault(module_of(code, file.path), []).append(file.distance)
    modules = (ImpactedModule(module, min(found), len(found)) for module, found in distances.items())
    return tuple(sorted(modules, key=lambda module: (module.distance, module.module_id)))


def _commands(code: Codebase, files: Sequence[ImpactedFile], ranked_tests: Sequence[str]) -> tuple[ModuleCommand, ...]:
    """One for each module and runner: first those with the likeliest tests, then by distance from the change."""
    graph = code.after
    queue: dict[str, tuple[str, list[str]]] = {}
    covered = set()
    ranked = set(ranked_tests)
    for path in dict.fromkeys((*ranked_tests, *(file.path for file in files))):
        for language in graph.languages_for(path):
            module = language.module_of(path)
            if path not in ranked and (language.name, module) in covered:
                continue
            covered.add((language.name, module))
            if runner := language.runner(path if path in ranked else graph.a_test_of(language, module) or path):
                line = (f"cd {shlex.quote('./' + runner.folder[:-1])} && " if runner.folder else "") + shlex.join(
                    runner.whole
                )
                _, related = queue.setdefault(line, (module.removesuffix("/") or ".", []))
                related += [path] if path in ranked else []
    return tuple(
        ModuleCommand(line, module, len(queue) - place, tuple(related))
        for place, (line, (module, related)) in enumerate(queue.items())
    )
