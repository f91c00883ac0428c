"""`diff` beside `classify`, which finds the same lines and prints only their counts.

Usage: diff.py CLONE [BASE HEAD]    Without the two commits, each of the last 20 mainline changes.
"""

import statistics
import subprocess
import sys

from measure import measure

FORMS = {
    "text": ["--format", "text"],
    "json": ["--format", "json"],
    "colour": ["--color", "always"],
    "html": ["--format", "html"],
}
COMMITS = 20
RUNS = 7  # of one change


def changes(clone: str, ends: list[str]) -> list[tuple[str, str]]:
    if ends:
        return [(ends[0], ends[1])] * RUNS
    command = ["git", "rev-list", "--first-parent", "--min-parents=1", f"-{COMMITS}", "HEAD"]
    commits = subprocess.run(command, cwd=clone, capture_output=True, text=True, check=True).stdout.split()
    return [(f"{commit}^", commit) for commit in commits]


def main(clone: str, ends: list[str]) -> None:
    floors: list[float] = []
    ratios: dict[str, list[float]] = {form: [] for form in FORMS}
    for base, head in changes(clone, ends):
        selector = ["--root", clone, "--base", base, "--head", head]
        measure("sizecheck", "--json", *selector)  # so that no form pays for a cold disk or cache
        floors.append(measure("sizecheck", "classify", "--json", *selector).seconds)
        for form, flags in FORMS.items():
            ratios[form].append(measure("sizecheck", "diff", *flags, *selector).seconds / floors[-1])
    print(f"classify: {statistics.median(floors):.2f} s")
    for form, values in ratios.items():
        print(f"diff, {form}: {statistics.median(values):.2f} times that")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
