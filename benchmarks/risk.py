"""Count commits for the risk score, and say how today's weights treat them.

Usage: risk.py CLONE COUNT DUMP [LABELS.csv]

With a table that has the columns `commit` and `buggy` (0 or 1), COUNT commits are spread evenly over it. Without one,
they are the last COUNT. DUMP gets each commit's counts as a line of JSON, for fit_risk.py.
"""

import csv
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from fit_risk import auc
from sizecheck_core import GitError, open_change
from sizecheck_core._internal.risk.points import Counts, level_of, points_for


def commits_of(clone: str, count: int, table: str) -> dict[str, bool | None]:
    """Each with whether it brought a bug in, if that is known."""
    if not table:
        command = ["git", "-C", clone, "rev-list", "--no-merges", "--min-parents=1", f"-{count}", "HEAD"]
        return dict.fromkeys(subprocess.check_output(command, text=True).split())
    rows = list(csv.DictReader(Path(table).read_text().splitlines()))
    chosen = (rows[n * len(rows) // count] for n in range(count))
    return {row["commit"]: row["buggy"] == "1" for row in chosen}


def measure(clone: str, commit: str) -> dict:
    with open_change(root=clone, base=f"{commit}^", head=commit) as change:
        analysis = change._analysis
        return {"added": sum(file.added for file in analysis.files), "counts": analysis.impact.whole()}


def main(clone: str, count: str, dump: str, table: str = "") -> None:
    rows = []
    for commit, is_buggy in commits_of(clone, int(count), table).items():
        try:
            rows.append({"commit": commit, "buggy": is_buggy} | measure(clone, commit))
        except GitError as error:
            print(f"left out {commit}: {error.problem}", file=sys.stderr)
    Path(dump).write_text("".join(f"{json.dumps(row)}\n" for row in rows))

    scores = [points_for(Counts(*row["counts"])).total for row in rows]
    print(f"{dict(Counter(map(level_of, scores)))}; {len(set(scores))} distinct scores")
    if table:
        labels = [row["buggy"] for row in rows]
        print(f"AUC {auc(scores, labels):.3f}; lines added {auc([row['added'] for row in rows], labels):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
