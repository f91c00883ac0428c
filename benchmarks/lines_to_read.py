"""How many of a change's lines need reading.

Usage: lines_to_read.py CLONE COMMIT [FORMATTER]

The change is COMMIT against its first parent, so a merge stands for its pull request. Given FORMATTER, a shell command,
it is what that does to a clean checkout of COMMIT.
"""

import subprocess
import sys

from clones import git, scratch_clone
from sizecheck_core import diff, open_change, to_data


def main(source: str, revision: str, formatter: str = "") -> None:
    commit = git(source, "rev-parse", revision)
    with scratch_clone(source, commit) as clone:
        if formatter:
            subprocess.run(formatter, shell=True, cwd=clone, stdout=subprocess.DEVNULL, check=True)
            opened = open_change(root=clone, since="HEAD")
        else:
            opened = open_change(root=clone, base=f"{commit}^", head=commit)
        with opened as change:
            report = diff(change)
    print(f"{report.total:,} lines, {report.lines:,} to read")
    for reason, lines in to_data(report.set_aside).items():
        if lines:
            print(f"{reason}: {lines:,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
