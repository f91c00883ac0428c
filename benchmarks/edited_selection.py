"""Whether `tests` ranks first the test files that a commit's author went on to edit.

Usage: edited_selection.py CLONE COMMITS.json

Each of the file's `cases` has a `commit`, the `sources` that it changed, and the existing `tests` that it edited.
"""

import json
import sys
from pathlib import Path

from clones import commit_paths, scratch_clone
from likely_tests import likely_tests
from sizecheck_core import open_change, select_tests


def main(source: str, commits_path: str) -> None:
    cases = json.loads(Path(commits_path).read_text())["cases"]
    hits = baseline_hits = 0
    with scratch_clone(source) as clone:
        for case in cases:
            base, sources = f"{case['commit']}^", case["sources"]
            head = commit_paths(clone, parent=base, tree=base, source=case["commit"], paths=sources)
            with open_change(root=clone, base=base, head=head) as change:
                first = select_tests(change).tests[:3]
            hits += any(test.path in case["tests"] for test in first)
            baseline_hits += any(test in case["tests"] for test in likely_tests(clone, base, sources)[:3])
    print(f"{len(cases)} commits: an edited test is in the top three for {hits / len(cases):.2f}")
    print(f"by names and co-change, for {baseline_hits / len(cases):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
