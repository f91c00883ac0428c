"""`score --input` on one file and on 100,000, beside the cost of importing cattrs."""

import json
import sys
import tempfile
from pathlib import Path

from measure import measure, median


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        path.write_text('{"files": [{"path": "a", "added": 1, "deleted": 0}]}')
        pairs = [
            (measure("sizecheck", "score", "--input", path), measure(sys.executable, "-c", "import cattrs"))
            for _ in range(31)
        ]
        ratios = sorted(ours.seconds / floor.seconds for ours, floor in pairs)
        print(f"1 file: {median([ours for ours, _ in pairs])}; {ratios[15]:.2f} times `import cattrs`")

        names = [f"dir{n % 200}/sub{n % 17}/file{n}.py" for n in range(100_000)]
        for form, text in {
            "arguments": json.dumps({"files": [{"path": name, "added": 7, "deleted": 2} for name in names]}),
            "numstat": "".join(f"7\t2\t{name}\n" for name in names),
            "diff": "".join(f"diff --git a/{n} b/{n}\n--- a/{n}\n+++ b/{n}\n@@ -1 +1 @@\n-a\n+b\n" for n in names),
        }.items():
            path.write_text(text)
            print(
                f"100,000 files as {form}:", median([measure("sizecheck", "score", "--input", path) for _ in range(3)])
            )


if __name__ == "__main__":
    main()
