"""Whether the plans for large, real changes work, by a compiler or a test suite.

Usage: split_steps.py CLONE CHANGES.json COMMAND [FAULT]

Each of the file's `cases` has a `base` and a `head`. COMMAND runs at the top of each step, where only node_modules is
kept from the step before. FAULT is a pattern for what identifies an error or a failed test in its output. A step is
broken by a fault that the base and the head both lack.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from pathlib import Path

from clones import git, scratch_clone
from sizecheck_core import apply_split, classify, open_change, plan_split

SHARE = 0.7
TEST = re.compile(r"(?:^|[/-])tests?/|[._]test\.\w+$")


@cache
def faults(clone: str, commit: str, command: str, pattern: str) -> frozenset:
    git(clone, "checkout", "-qf", "--detach", commit)
    git(clone, "clean", "-qfdx", "-e", "node_modules")
    done = subprocess.run(command, shell=True, cwd=clone, capture_output=True, errors="replace")
    if done.returncode == 0:
        return frozenset()
    named = re.findall(pattern, done.stdout + done.stderr, re.MULTILINE) if pattern else []
    return frozenset(named or [f"fails at {commit}"])


def is_broken(clone: str, step: str, ends: tuple[str, str], command: str, pattern: str) -> bool:
    new = faults(clone, step, command, pattern)
    return bool(new and new.difference(*(faults(clone, end, command, pattern) for end in ends)))


def has_only_tests(clone: str, old: str, new: str) -> bool:
    return all(map(TEST.search, git(clone, "diff", "--name-only", old, new).splitlines()))


def judge(clone: str, base: str, head: str, command: str, pattern: str) -> str:
    with open_change(root=clone, base=base, head=head) as change:
        report = plan_split(change, max_lines=max(1, int(SHARE * classify(change).reading.lines)))
        steps = apply_split(change, report, prefix=f"parts-{head}").branches
    if any(is_broken(clone, step, (base, head), command, pattern) for step in steps[:-1]):
        return "broken"
    if report.outcome != "split":
        return report.outcome
    has_tests_apart = any(has_only_tests(clone, old, new) for old, new in pairwise([base, *steps]))
    return "works, with a part of only tests" if has_tests_apart and not has_only_tests(clone, base, head) else "works"


def tally(judge: Callable[..., str], source: str, changes_path: str, command: str, pattern: str = "") -> None:
    outcomes: Counter[str] = Counter()
    with scratch_clone(source) as clone:
        for case in json.loads(Path(changes_path).read_text())["cases"]:
            outcome = judge(clone, case["base"], case["head"], command, pattern)
            outcomes[outcome] += 1
            print(case["head"][:10], outcome, flush=True)
    print("; ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items())))


if __name__ == "__main__":
    tally(judge, *sys.argv[1:])
