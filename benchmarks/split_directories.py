"""The baseline for split_steps.py: one part for each top-level directory, the smaller first and the tests last.

Usage: split_directories.py CLONE CHANGES.json COMMAND [FAULT]    split_steps.py describes them.

Such a plan works, however many parts it has, when none has over 70% of the changed lines and no step is broken.
"""

import sys
from collections import Counter, defaultdict

from clones import commit_paths, git
from split_steps import SHARE, TEST, is_broken, tally


def judge(clone: str, base: str, head: str, command: str, pattern: str) -> str:
    paths: dict[str, list[str]] = defaultdict(list)
    lines: Counter[str] = Counter()
    for row in git(clone, "diff", "--numstat", "-z", "--no-renames", base, head).split("\0")[:-1]:
        added, deleted, path = row.split("\t", 2)
        directory = path[: path.find("/") + 1]
        paths[directory].append(path)
        lines[directory] += 0 if added == "-" else int(added) + int(deleted)
    if max(lines.values()) > SHARE * lines.total():
        return "too_large"
    step = base
    for directory in sorted(paths, key=lambda name: (bool(TEST.search(name)), lines[name]))[:-1]:
        step = commit_paths(clone, parent=step, tree=step, source=head, paths=paths[directory])
        if is_broken(clone, step, (base, head), command, pattern):
            return "broken"
    return "works"


if __name__ == "__main__":
    tally(judge, *sys.argv[1:])
