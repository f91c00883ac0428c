"""Whether `risk` names a file that a change left behind, and keeps quiet about changes that were merged whole.

Usage: breakage.py CLONE COMMITS.json
       breakage.py CLONE COUNT           The last COUNT mainline changes, as merged.

The file's `clean` lists the commits to judge as merged. Each of its `omitted` has a `commit`, and a `file` whose edit
had to follow a changed symbol. That commit is replayed without the edit.
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple

from clones import commit_paths, mainline, scratch_clone
from sizecheck_core import assess_risk, open_change


class Alarms(NamedTuple):
    named: set[str]  # as broken or to check
    broken: set[str]


def alarms(clone: str, head: str) -> Alarms:
    with open_change(root=clone, base=f"{head}^", head=head) as change:
        report = assess_risk(change)
    broken = {place.path for place in report.broken}
    to_check = [symbol.used_by for symbol in report.impacted.symbols if symbol.breaking]
    return Alarms(broken.union(*to_check), broken)


def left_behind(clone: str, commit: str, path: str) -> Alarms:
    """The alarms about the one file."""
    head = commit_paths(clone, parent=f"{commit}^", tree=commit, source=f"{commit}^", paths=[path])
    named, broken = alarms(clone, head)
    if path not in named:
        print(f"{commit[:10]} misses {path}", flush=True)
    return Alarms(named & {path}, broken & {path})


def merged(clone: str, commit: str) -> Alarms:
    raised = alarms(clone, commit)
    for path in sorted(raised.named):
        print(f"{commit[:10]} names {path}", "as broken" if path in raised.broken else "to check", flush=True)
    return raised


def summary(results: list[Alarms]) -> str:
    named = sum(bool(result.named) for result in results)
    broken = sum(bool(result.broken) for result in results)
    total = len(results)
    return f"of {total}, {named} named ({named / total:.1%}), {broken} as broken ({broken / total:.1%})"


def main(source: str, commits: str) -> None:
    with scratch_clone(source) as clone:
        if commits.isdecimal():
            cases = {"clean": mainline(clone, int(commits)), "omitted": []}
        else:
            cases = json.loads(Path(commits).read_text())
        incomplete = [left_behind(clone, case["commit"], case["file"]) for case in cases["omitted"]]
        whole = [merged(clone, commit) for commit in cases["clean"]]
    for label, results in ("with a file left behind", incomplete), ("merged whole", whole):
        if results:
            print(f"{label}: {summary(results)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
