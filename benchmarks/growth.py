"""How CPU time and peak memory grow with ten times the files, commits or tests. Each run starts with an empty cache.

Usage: growth.py [SIZE [WORD ...]]    The smaller size, 2000 by default; and words to choose commands by.
"""

import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from measure import Cost, measure
from scale import Files, edited, monorepo

Scenario = tuple[list[Files], Files]  # the commits on main, and the branch's change
ADDITIONS = {
    ".py": "    assert {}\n",
    ".ts": "test('n{}', () => 0)\n",
    ".toml": "# {}\n",
    ".json": "\n",
    ".txt": "{}\n",
}


def many_files(size: int) -> Scenario:
    """Every file is edited: code, tests, their data, manifests, and namesakes. CODEOWNERS has a rule for each tenth."""
    files = monorepo(size)
    for number in range(size // 20):
        files[f"apps/a{number}/views.py"] = f"def view{number}():\n    return 1\n"
        files[f"apps/a{number}/tests/test_views.py"] = f"from ..views import *\ndef test():\n    view{number}()\n"
        files[f"apps/a{number}/tests/fixtures/data.txt"] = f"{number}\n"
    change = edited(files, sum("return 1" in text for text in files.values()))
    for number, (path, text) in enumerate(files.items()):
        change.setdefault(path, text + ADDITIONS[Path(path).suffix].format(number))
    rules = "".join(f"/{path} @team{number % 50}\n" for number, path in enumerate(list(files)[::10]))
    return [files | {"CODEOWNERS": f"* @all\n{rules}"}], change


def many_commits(size: int) -> Scenario:
    """A tenth of the size, since each takes a few runs of git."""
    files = monorepo(2000)
    paths = cycle(edited(files, 1000))
    commits = [
        {path: files[path].replace("return 1", f"return {n}")}
        for n, path in zip(range(size // 10), paths, strict=False)
    ]
    return [files, *commits], edited(files, 1)


def many_tests(size: int) -> Scenario:
    """Every test calls the one function that changes. There are a JUnit report and an LCOV file of them all."""
    tests = [f"tests/part{number // 100}/test_{number}.py" for number in range(size)]
    cases = (
        f'<testcase classname="{path[:-3].replace("/", ".")}" name="test" time="0.{n}"/>'
        for n, path in enumerate(tests)
    )
    files = dict.fromkeys(tests, "from hub import f\ndef test():\n    f()\n") | {
        "pytest.ini": "",
        "hub.py": "def f():\n    return 1\n",
        "junit.xml": f"<testsuite>{''.join(cases)}</testsuite>",
        "tests.lcov": "".join(f"TN:{path}::test\nSF:hub.py\nDA:2,1\nend_of_record\n" for path in tests),
    }
    return [files], {"hub.py": "def f():\n    return 2\n"}


COMMANDS = {
    many_files: [
        *(f"diff --format {form}" for form in ("text", "json", "markdown", "html")),
        "split",
        "split --max-lines 400 --max-parts 1000",
        "check --base main",
    ],
    many_commits: ["history --last 100000"],
    many_tests: [
        "uses f",
        "tests --shard 2/4",
        "tests --shard 2/4 --timings junit.xml",
        "tests --budget 60s --timings junit.xml",
        "tests --coverage tests.lcov",
    ],
}


def build(folder: Path, scenario: Scenario) -> None:
    def commit(branch: str, files: Files, parent: str = "") -> Iterator[str]:
        yield f"commit refs/heads/{branch}\ncommitter b <b@example.invalid> 0 +0000\ndata 0\n{parent}"
        yield from (f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())

    landed, change = scenario
    stream = [line for files in landed for line in commit("main", files)]
    stream += commit("work", change, "from refs/heads/main\n")
    subprocess.run(["git", "init", "-q", "-b", "work", folder], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input="".join(stream), text=True, check=True)
    subprocess.run("git reset -q --hard; sleep 1; git status", shell=True, cwd=folder, check=True, capture_output=True)


def cost(command: str, folder: Path) -> Cost:
    with tempfile.TemporaryDirectory() as cache:
        return measure("sizecheck", *shlex.split(command), cwd=str(folder), env={"SIZECHECK_CACHE_DIR": cache})


def compared(small: float, large: float, form: str) -> str:
    return f"{form.format(small)} | {form.format(large)} | {large / small:.1f}"


def main(size: int, words: list[str]) -> None:
    print(f"| Command | Of | CPU at {size:,} | At {size * 10:,} | Times | Memory | At {size * 10:,} | Times |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for scenario, commands in COMMANDS.items():
        chosen = [command for command in commands if not words or any(word in command for word in words)]
        with tempfile.TemporaryDirectory() as scratch:
            folders = {count: Path(scratch, str(count)) for count in (size, size * 10) if chosen}
            for count, folder in folders.items():
                build(folder, scenario(count))
            for command in chosen:
                small, large = (cost(command, folder) for folder in folders.values())
                time = compared(small.cpu_seconds, large.cpu_seconds, "{:.1f} s")
                memory = compared(small.megabytes, large.megabytes, "{:,.0f} MB")
                print(f"| `{command}` | {scenario.__name__.removeprefix('many_')} | {time} | {memory} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000, sys.argv[2:])
