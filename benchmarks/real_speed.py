"""The whole report on a project's latest commits, as a multiple of a floor.

Usage: real_speed.py CLONE [COUNT]    The last COUNT (30) mainline commits, oldest first.

Run it with the Python that sizecheck is installed in. The floor is starting that Python with cattrs, plus one
`git grep` of the tree. A warm run has the cache that the earlier commits left, so the first commit has none.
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
    cold, warm = [], []
    with scratch_clone(source, "HEAD") as clone, tempfile.TemporaryDirectory() as kept:
        for commit in reversed(mainline(clone, int(count))):
            floor = median(floor_seconds(clone, commit) for _ in range(FLOOR_RUNS))
            with tempfile.TemporaryDirectory() as empty:
                cold.append(report_seconds(clone, commit, empty) / floor)
            warm.append(report_seconds(clone, commit, kept) / floor)
            print(f"{commit[:10]} floor {floor:.2f} s, cold {cold[-1]:.1f}, warm {warm[-1]:.1f}", flush=True)
    for state, ratios in ("cold", cold), ("warm", warm[1:]):
        if ratios:
            print(f"{state}: median {median(ratios):.1f}, worst {max(ratios):.1f} times the floor")


if __name__ == "__main__":
    main(*sys.argv[1:])
