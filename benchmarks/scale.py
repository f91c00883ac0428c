"""The whole report on generated monorepos, and on the worst shapes of change.

Usage: scale.py [FILES ...]    Default: 10000 100000 0, where 0 stands for the worst shapes.
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import measure

Files = dict[str, str]
PACKAGE = 100  # files, a fifth of them tests


def monorepo(count: int) -> Files:
    """Python and TypeScript packages. A module uses earlier ones in its package, and now and then another package."""
    chance, files = random.Random(0), {}
    for package in range(count // PACKAGE):
        is_python, home = package % 2 == 0, f"packages/p{package}"
        if is_python:
            files[f"{home}/pyproject.toml"] = "[tool.pytest]\n"
        else:
            files[f"{home}/package.json"] = f'{{"name": "p{package}", "scripts": {{"test": "vitest"}}}}'
        for number in range(PACKAGE * 4 // 5):
            uses = [(package, other) for other in chance.sample(range(number), min(number, 3))]
            if package >= 2 and number % 20 == 19:
                uses.append((chance.randrange(package % 2, package, 2), 0))
            name, calls = f"{package}_{number}", "".join(f" + f{p}_{n}()" for p, n in uses)
            if is_python:
                imports = "".join(f"from p{p}.m{p}_{n} import f{p}_{n}\n" for p, n in uses)
                helpers = "".join(f"def helper{k}(value):\n    return value * {k} + len('{name}')\n" for k in range(8))
                files[f"{home}/p{package}/m{name}.py"] = f"{imports}{helpers}def f{name}():\n    return 1{calls}\n"
                test = (
                    f"{home}/tests/test_m{name}.py",
                    f"from p{package}.m{name} import *\ndef test():\n    f{name}()\n",
                )
            else:
                imports = "".join(f"import {{ f{p}_{n} }} from 'p{p}/src/m{p}_{n}'\n" for p, n in uses)
                helpers = "".join(
                    f"function helper{k}(value) {{\n  return value * {k} + '{name}'\n}}\n" for k in range(8)
                )
                files[f"{home}/src/m{name}.ts"] = (
                    f"{imports}{helpers}export function f{name}() {{\n  return 1{calls}\n}}\n"
                )
                test = f"{home}/src/m{name}.test.ts", f"import {{ f{name} }} from './m{name}'\ntest('it', f{name})\n"
            files.update([test] if number % 4 == 3 else [])
    return files


def edited(files: Files, count: int) -> Files:
    paths = random.Random(1).sample([path for path, text in files.items() if "return 1" in text], count)
    return {path: files[path].replace("return 1", f"return {n} + {n * n} + 1") for n, path in enumerate(paths)}


def worst_shapes() -> Iterator[tuple[str, Files, Files]]:
    def rows(start: str) -> str:
        return "".join(f"{start}({n % 7}, 'row')\n" for n in range(500_000))

    def ring(size: int, is_closed: bool) -> Files:
        files = {f"m{n}.py": f"import m{(n - 1) % size} as m\ndef f():\n    return 1 + m.f()\n" for n in range(size)}
        end = {"test_m.py": f"import m{size - 1} as m\ndef test():\n    m.f()\n"}
        return files | end | ({} if is_closed else {"m0.py": "def f():\n    return 1\n"})

    def nested(middle: str) -> str:
        return "x = " + "(\n" * 100_000 + middle + ")\n" * 100_000

    yield "a million near-identical lines", {"a.py": rows("add")}, {"a.py": rows("put")}
    yield "one 50 MB line", {"a.js": "x"}, {"a.js": "x=1;" * 12_500_000}
    yield "an import chain 5,000 deep", ring(5000, False), {"m0.py": "def f():\n    return 2\n"}
    yield "a 5,000-file cycle, all edited", ring(5000, True), edited(ring(5000, True), 5000)
    yield "an expression 100,000 deep", {"a.py": nested("1")}, {"a.py": nested("2")}


def commit(folder: str, files: Files) -> None:
    header = "commit refs/heads/main\ncommitter b <b@example.invalid> 0 +0000\ndata 0\n"
    entries = (f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=folder, input=header + "".join(entries), text=True, check=True
    )


def report(title: str, base: Files, changes: dict[str, Files]) -> None:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as caches:
        subprocess.run(["git", "init", "-q", "-b", "main"], cwd=folder, check=True)
        commit(folder, base)
        subprocess.run(["git", "reset", "-q", "--hard"], cwd=folder, check=True)
        for number, (name, change) in enumerate(changes.items()):
            for path, text in change.items():
                Path(folder, path).write_text(text)
            subprocess.run(["sh", "-c", "sleep 1; git status"], cwd=folder, check=True, capture_output=True)
            cache = {"SIZECHECK_CACHE_DIR": f"{caches}/{number}"}
            cold, warm = (measure("sizecheck", "--since", "HEAD", "--json", cwd=folder, env=cache) for _ in range(2))
            print(f"{title}{name}: cold {cold}; warm {warm}", flush=True)
            subprocess.run(["git", "checkout", "-q", "."], cwd=folder, check=True)


def main(sizes: list[int]) -> None:
    for size in filter(None, sizes):
        files = monorepo(size)
        report(f"{size:,} files, ", files, {f"{count:,} changed": edited(files, count) for count in (3, 300, 3000)})
    for title, base, change in worst_shapes() if 0 in sizes else ():
        report(title, base, {"": change})


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [10_000, 100_000, 0])
