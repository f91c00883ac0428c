"""How well the risk score ranks labelled commits, beside lines added.

Usage: risk.py CLONE LABELS.csv [COUNT] [DUMP]

The table has the columns `commit` and `buggy` (0 or 1). COUNT commits (300) are spread evenly over it. DUMP is a file
for each commit's counts, as JSON lines, to try other weights on.
"""

import csv
import json
import sys
from contextlib import ExitStack

from sizecheck_core import GitError, open_change
from sizecheck_core._internal.risk.points import points_for


def auc(scores: list[float], labels: list[bool]) -> float:
    buggy = [score for score, label in zip(scores, labels, strict=True) if label]
    clean = [score for score, label in zip(scores, labels, strict=True) if not label]
    return sum((b > c) + (b == c) / 2 for b in buggy for c in clean) / (len(buggy) * len(clean))


def counts_of(clone: str, commit: str) -> dict:
    with open_change(root=clone, base=f"{commit}^", head=commit) as change:
        analysis = change._analysis
        impact = analysis.impact
        files = [
            [role.bucket, role.is_test, delta.is_inert, delta.file.status, delta.file.added, delta.file.deleted]
            for role, delta in zip(analysis.roles.values(), analysis.code.deltas.values(), strict=True)
        ]
        return {"score": points_for(impact.whole()).total, "counts": impact.whole()._asdict(), "files": files}


def main(clone: str, table: str, count: str = "300", dump: str = "") -> None:
    with ExitStack() as stack:
        rows = list(csv.DictReader(stack.enter_context(open(table))))
        output = stack.enter_context(open(dump, "w", buffering=1)) if dump else None
        results, wanted = [], min(int(count), len(rows))
        for row in (rows[n * len(rows) // wanted] for n in range(wanted)):
            try:
                results.append(
                    {"commit": row["commit"], "buggy": row["buggy"] == "1"} | counts_of(clone, row["commit"])
                )
            except GitError as error:
                print(f"left out {row['commit']}: {error.problem}", file=sys.stderr)
                continue
            if output:
                print(json.dumps(results[-1]), file=output)
    labels = [result["buggy"] for result in results]
    ours = auc([result["score"] for result in results], labels)
    added = auc([sum(file[4] for file in result["files"]) for result in results], labels)
    print(f"AUC {ours:.3f}; lines added {added:.3f}; {len(results)} commits")


if __name__ == "__main__":
    main(*sys.argv[1:])
