"""How long tests take, going by the reports of earlier runs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean, median

from sizecheck_core._internal.index.sources import Sources
from sizecheck_core._internal.projects.build_system import Chosen
from sizecheck_core._internal.selection.timings.junit import Result, Suite, read_suites, unusable
from sizecheck_core._internal.selection.timings.places import Files, Names, Place, Words, words_of

_SET_UP: Words = ()  # stands for what a file takes whichever of its tests run
_LEAST_SECONDS = 0.001  # so that tests too quick to measure are still shared out evenly


class Timings:
    def __init__(self, by_file: Mapping[str, Mapping[Words, float]]) -> None:
        self._by_file = by_file
        self._typical_file = median(sum(times.values()) for times in by_file.values())

    def seconds(self, test: Chosen) -> float:
        """A file that no report has is taken to be typical, and a new test to be like those beside it."""
        times = self._by_file.get(test.path)
        if times is None:
            return max(self._typical_file, _LEAST_SECONDS)
        total = sum(times.values())
        if test.cases is not None:
            needed = sum(_seconds_of(words_of(case, test.path), times) for case in test.cases)
            total = min(total, times.get(_SET_UP, 0) + needed)
        return max(total, _LEAST_SECONDS)


def _seconds_of(case: Words, times: Mapping[Words, float]) -> float:
    own = [seconds for words, seconds in times.items() if words[: len(case)] == case]
    return sum(own) if own else fmean(times.values())


def read_timings(paths: Iterable[str], sources: Sources) -> Timings:
    """A test that was run several times gets its mean."""
    files = Files(sources.tests.union(sources.with_examples))
    runs: defaultdict[Place, list[float]] = defaultdict(list)
    for path in paths:
        suites = read_suites(path)
        times = list(_placed(suites, files, sources))
        if not times:
            first = suites[0].results[0]
            example = f"{first.classname} {first.name}".strip()[:100]
            raise unusable(path, f"they name no test of this repository, only such as {example!r}")
        for place, seconds in times:
            runs[place].append(seconds)
    by_file: defaultdict[str, dict[Words, float]] = defaultdict(dict)
    for place in sorted(runs):
        by_file[place.path][place.words] = fmean(runs[place])
    return Timings(by_file)


def _placed(suites: Sequence[Suite], files: Files, sources: Sources) -> Iterator[tuple[Place, float]]:
    suites = [suite._replace(results=_without_subtests(suite.results)) for suite in suites]
    places = {result: files.places_of(result, suite.name) for suite in suites for result in suite.results}
    unplaced = [result for result, found in places.items() if not found]
    names = Names(sources, unplaced)
    places.update((result, names.places_of(result)) for result in unplaced)
    for suite in suites:
        times: defaultdict[Place, float] = defaultdict(float)
        for result in suite.results:
            for place in places[result]:
                times[place] += result.seconds
        paths = {place.path for place in times}
        set_up = suite.seconds - sum(result.seconds for result in suite.results)
        if len(paths) == 1 and set_up > 0:
            times[Place(paths.pop(), _SET_UP)] += set_up
        yield from times.items()


def _without_subtests(results: Sequence[Result]) -> list[Result]:
    """Go lists `TestSum/big` beside `TestSum`. Its time is in its parent's too, unless it ran in parallel."""
    names = {(result.classname, result.name) for result in results}
    longest: dict[tuple[str, str], float] = {}
    outermost = []
    for result in results:
        parent = (result.classname, result.name.partition("/")[0])
        if "/" in result.name and parent in names:
            longest[parent] = max(longest.get(parent, 0), result.seconds)
        else:
            outermost.append(result)
    return [one._replace(seconds=max(one.seconds, longest.get((one.classname, one.name), 0))) for one in outermost]
