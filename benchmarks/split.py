"""What planning a split adds to the whole report.

Usage: split.py CLONE BASE HEAD

`check` is timed with limits that the change fits, so that nothing is planned, and with the default ones.
"""

import sys
import tempfile

from measure import Cost, measure, median

RUNS = 3
NO_LIMIT = ("--max-lines", 10**9)


def main(clone: str, base: str, head: str) -> None:
    command = ("sizecheck", "--json", "--root", clone, "--base", base, "--head", head)
    costs: dict[str, tuple[list[Cost], list[Cost]]] = {"cold": ([], []), "warm": ([], [])}
    for _ in range(RUNS):
        for side, flags in enumerate((NO_LIMIT, ())):
            with tempfile.TemporaryDirectory() as cache:
                for state in costs:
                    costs[state][side].append(measure(*command, *flags, env={"SIZECHECK_CACHE_DIR": cache}))
    for state, sides in costs.items():
        rest, whole = (median(runs).seconds for runs in sides)
        print(f"{state}: {rest:.2f} s without a plan, {whole:.2f} s with one, which adds {whole / rest - 1:.2f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
