"""The whole report on Django, beside `ruff analyze graph`, which only lists imports.

Usage: speed.py FOLDER    A repository that holds Django 5.2's sdist, committed. Its files are edited and restored.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from measure import measure

EDITS = {
    "leaf": ("django/contrib/humanize/templatetags/humanize.py", b"def apnumber(value"),
    "hub": ("django/utils/text.py", b"def slugify(value"),
}
RUNS = 9


def pair(folder: str, cache: str) -> tuple[float, float]:
    ours = measure("sizecheck", "--since", "HEAD", "--json", cwd=folder, env={"SIZECHECK_CACHE_DIR": cache})
    return ours.seconds, ours.seconds / measure(
        "ruff", "analyze", "graph", "--direction", "dependents", cwd=folder
    ).seconds


def main(folder: str) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    for name, (path, line) in EDITS.items():
        file = Path(folder, path)
        original = file.read_bytes()
        file.write_bytes(original.replace(line, line + b", extra=None"))
        try:
            with tempfile.TemporaryDirectory() as caches:
                for state in "cold", "warm":
                    pairs = [pair(folder, f"{caches}/{run}") for run in range(RUNS)]
                    seconds, ratio = map(statistics.median, zip(*pairs, strict=True))
                    print(f"{name}, {state}: {seconds:.2f} s, {ratio:.2f} times ruff")
        finally:
            file.write_bytes(original)


if __name__ == "__main__":
    main(sys.argv[1])
