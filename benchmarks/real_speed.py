"""The whole report on a project's latest commits, as a multiple of a floor.

Usage: real_speed.py CLONE [COUNT]    The last COUNT (30) mainline commits, oldest first.

Run it with the Python that sizecheck is installed in. The floor is starting that Python with cattrs, plus one
`git grep` of the tree. A warm run has the cache that the earlier commits left, so the first commit has none. It is
then run again, with nothing left to parse.
"""

import sys
import tempfile
from statistics import median

from clones import mainline, scratch_clone
from measure import measure

FLOOR_RUNS = 3


def floor_seconds(clone: str, commit: str) -> float:
    start = measure(sys.executable, "-I", "-c", "import cattrs")
    search = measure("git", "grep", "-c", "-F", "e", commit, cwd=clone)
    return start.seconds + search.seconds


def report_seconds(clone: str, commit: str, cache: str) -> float:
    command = ("sizecheck", "check", "--json", "--base", f"{commit}^", "--head", commit)
    return measure(*command, cwd=clone, env={"SIZECHECK_CACHE_DIR": cache}).seconds


def main(source: str, count: str = "30") -> None:
    runs: dict[str, list[tuple[float, float]]] = {"cold": [], "warm": [], "again": []}  # seconds, and times the floor
    with scratch_clone(source, "HEAD") as clone, tempfile.TemporaryDirectory() as kept:
        for commit in reversed(mainline(clone, int(count))):
            floor = median(floor_seconds(clone, commit) for _ in range(FLOOR_RUNS))
            with tempfile.TemporaryDirectory() as empty:
                for state, cache in zip(runs, (empty, kept, kept), strict=True):
                    seconds = report_seconds(clone, commit, cache)
                    runs[state].append((seconds, seconds / floor))
            ratios = ", ".join(f"{state} {its_runs[-1][1]:.1f}" for state, its_runs in runs.items())
            print(f"{commit[:10]} floor {floor:.2f} s, {ratios}", flush=True)
    del runs["warm"][0]
    for state, its_runs in runs.items():
        if its_runs:
            times, multiples = zip(*its_runs, strict=True)
            typical = f"{median(times):.2f} s, {median(multiples):.1f} times the floor"
            print(f"{state}: median {typical}; worst {max(multiples):.1f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
