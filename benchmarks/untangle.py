"""Whether `split` finds the commits again when neighbouring ones are squashed.

Usage: untangle.py CLONE CASES.json
       untangle.py CLONE [COUNT]       The last COUNT (25) pairs that qualify.

Each of the file's `cases` has a `base`, and the two or three `commits` that follow it, oldest first. Without a file, a
pair is two mainline commits in a row, of 30 to 400 lines each, whose subjects share no word and of which neither has
over 70% of the lines. The score is the share of changed lines that land in the part of their own commit.
"""

import json
import re
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import islice, pairwise, permutations
from pathlib import Path
from posixpath import dirname

from clones import git, scratch_clone
from sizecheck_core import apply_split, open_change, plan_split

SIZES = range(30, 401)
SHARE = 0.7  # of a pair, that a part may hold; of a triple, its square
COMMON_WORDS = {"add", "and", "branch", "chore", "feat", "fix", "for", "from", "merge", "pull", "request", "the"}

Lines = Counter[tuple[str, str]]  # how often each line, with its sign, is in the diff of each file


def lines_between(clone: str, old: str, new: str) -> Lines:
    lines: Lines = Counter()
    path = ""
    for line in git(clone, "diff", "-U0", "--no-renames", "--no-prefix", old, new).split("\n"):
        if line.startswith("diff --git "):
            twice = line.removeprefix("diff --git ")
            path = twice[: len(twice) // 2]
        elif line.startswith(("+", "-")) and not line.startswith(("+++ ", "--- ")) and re.search(r"\w", line):
            lines[path, line] += 1
    return lines


def pairs(clone: str) -> Iterator[list[str]]:
    """Each pair, after the commit before it. No commit is in two pairs."""
    log = iter(git(clone, "log", "--first-parent", "--min-parents=1", "--format=%H %s").split("\n"))
    newer: tuple[str, set[str], Lines] | None = None
    for entry in log:
        commit, _, subject = entry.partition(" ")
        words = set(re.findall("[a-z]{3,}", subject.lower())) - COMMON_WORDS
        lines = lines_between(clone, f"{commit}^", commit)
        if lines.total() not in SIZES:
            newer = None
        elif newer and words.isdisjoint(newer[1]) and is_balanced(lines.total(), newer[2].total()):
            yield [f"{commit}^", commit, newer[0]]
            newer = None
        else:
            newer = commit, words, lines


def is_balanced(*sizes: int) -> bool:
    return max(sizes) < SHARE * sum(sizes)


def score(commits: list[Lines], parts: list[Lines]) -> float:
    """Under the best matching of parts to commits."""
    matchings = permutations([*parts, *(Counter() for _ in commits)], len(commits))
    best = max(sum((own & part).total() for own, part in zip(commits, chosen, strict=True)) for chosen in matchings)
    return best / sum(own.total() for own in commits)


def lines_of_each(clone: str, stack: list[str]) -> list[Lines]:
    return [lines_between(clone, old, new) for old, new in pairwise(stack)]


def parts_of(clone: str, base: str, last: str, share: float) -> list[Lines]:
    head = git(clone, "commit-tree", "-p", base, "-m", "change", f"{last}^{{tree}}")
    counts = re.findall(r"(\d+) (?:insertion|deletion)", git(clone, "diff", "--shortstat", base, head))
    with open_change(root=clone, base=base, head=head) as change:
        report = plan_split(change, max_lines=int(share * sum(map(int, counts))), count_all=True)
        steps = apply_split(change, report, prefix=f"parts-{head}").branches or (head,)
    return lines_of_each(clone, [base, *steps])


def by_file(lines: Lines, part_for: Callable[[str], object]) -> list[Lines]:
    parts: dict[object, Lines] = defaultdict(Counter)
    for (path, line), count in lines.items():
        parts[part_for(path)][path, line] = count
    return list(parts.values())


def chief_commit(commits: list[Lines], path: str) -> int:
    """Which of the commits changed most of the file."""
    sizes = [sum(changed == path for changed, _ in own.elements()) for own in commits]
    return sizes.index(max(sizes))


def judge(clone: str, stack: list[str]) -> dict[str, float]:
    """The stack is a base and the commits to squash."""
    commits = lines_of_each(clone, stack)
    whole: Lines = sum(commits, Counter())
    divisions = {
        "split": parts_of(clone, stack[0], stack[-1], SHARE ** (len(commits) - 1)),
        "one part": [whole],
        "by directory": by_file(whole, dirname),
        "the best that whole files allow": by_file(whole, lambda path: chief_commit(commits, path)),
    }
    return {name: score(commits, parts) for name, parts in divisions.items()}


def stacks(clone: str, cases: str) -> list[list[str]]:
    if cases.isdecimal():
        return list(islice(pairs(clone), int(cases)))
    return [[case["base"], *case["commits"]] for case in json.loads(Path(cases).read_text())["cases"]]


def main(source: str, cases: str = "25") -> None:
    results = []
    with scratch_clone(source) as clone:
        for stack in stacks(clone, cases):
            results.append(judge(clone, stack))
            print(stack[-1][:10], f"{results[-1]['split']:.2f}", flush=True)
    if not results:
        sys.exit("There are no commits to squash.")
    means = (f"{name} {statistics.mean(result[name] for result in results):.2f}" for name in results[0])
    print(f"{len(results)} cases: {', '.join(means)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
