"""Inputs to start from, which are the tests' own, and words to splice in, which are the parsers' own."""

import ast
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
CORE = PROJECT / "packages/sizecheck-core/src/sizecheck_core/_internal"
MOST_BYTES = 4096
MOST_OF_A_LANGUAGE = 40
MOST_BYTES_OF_A_DATABASE = 2**16

PARSERS = {
    "pasted": "sources/*.py",
    "settings": "settings/*.py basics/globs.py",
    "owners": "owners/*.py",
    "lexers": "languages/*/outline.py languages/*/imports.py languages/catalog.py files/headers.py",
    "records": "selection/coverage/formats.py selection/coverage/paths.py selection/timings/*.py",
    "plan": "split/editing/*.py",
    "node": "projects/node/*.py languages/javascript/tsconfig.py languages/javascript/resolve.py",
    "jvm": "projects/jvm/**/*.py",
    "python": "projects/python/*.py",
    "cargo-go": "projects/cargo/*.py projects/go/*.py",
    "dotnet-swift": "projects/dotnet/*.py projects/swiftpm/*.py",
    "ruby-php": "projects/ruby/*.py projects/composer/*.py",
}
TESTS_WITH_TEXTS = {
    "pasted": "test_pasted.py",
    "settings": "test_settings.py",
    "owners": "test_owners.py",
    "records": "test_shards.py",
    "plan": "test_split_steering.py",
}
MANIFESTS = {
    "node": r"package\.json|[tj]sconfig\.json",
    "jvm": r"pom\.xml|.*\.gradle(\.kts)?",
    "python": r"pyproject\.toml|setup\.cfg|conftest\.py|manage\.py|.*\.ini",
    "cargo-go": r"Cargo\.toml|go\.mod",
    "dotnet-swift": r".*\.csproj|Package\.swift",
    "ruby-php": r"Gemfile|Rakefile|\.rspec|.*\.gemspec|composer\.json",
}
WHOLE_FILES = {
    "settings": rb"^(\[tool.sizecheck|\[thresholds|exclude =|sensitive =)",
    "owners": rb"\A[^{(=]* @\w",
    "records": rb"\A(TN:|SF:|SQLite format 3\0(?s:.*)line_bits|(<\?xml.*\s*)?<testsuite)",
}
PASTED = [
    b"HTTP/2.0 429 Too Many\nRetry-After: Fri, 31 Dec 1999 23:59:59 GMT\r\n\r\n{}",
    b"HTTP/2.0 403 Forbidden\nX-Ratelimit-Remaining: 0\r\nX-Ratelimit-Reset: 1700000000\r\n\r\n{}",
    b"diff --git a/a.py b/a.py\nindex 1..2 100644\n--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@ f\n x\n-y\n+z\n\\ No\n",
    b'diff --git "a/\\303 x" b/y\nsimilarity index 100%\nrename from "\\303 x"\nrename to y\n',
    b"From " + b"a" * 40 + b" Mon\n---\n 1 file changed\n--- /dev/null\n+++ b/a\t2020\n@@ -0,0 +1 @@\n+a\n-- \n",
    b"Submodule lib 0000000...1234567 (new submodule)\nBinary files a/x and b/x differ\n",
    b'```\n1\t2\tsrc/{a => b}/c.py\n-\t-\t"a\\tb" => c\n```',
    b"1\t2\ta.py\x003\t4\t\0old\0new\0",
    b'{"files": [{"path": "a.py", "added": 1, "deleted": 2, "exports_changed": 1}]}',
    b'{"files": [{"path": "a", "additions": 1, "deletions": 2, "changeType": "ADDED"}], "changedFiles": 1, "body": ""}',
    b'[{"filename": "a", "additions": 1, "deletions": 0, "status": "renamed", "patch": "@@ -0,0 +1 @@\\n+a"}]',
]
PLANS = [
    [{"files": ["a.py"], "title": "One", "summary": "First."}, {"files": ["b.py"]}],
    [{"files": ["a.py"], "commit": "FIRST"}, {"files": ["b.py"], "commit": "SECOND"}],
    [
        {"files": ["a.py"], "definitions": ["a.py:low", "a.py:other"]},
        {"files": ["a.py", "b.py"], "definitions": ["a.py:top"]},
    ],
]


def write_seeds(folder: Path, tests: Path) -> None:
    seeds: dict[str, list[bytes]] = {name: [] for name in PARSERS}
    seeds["pasted"] += PASTED
    seeds["plan"] += [json.dumps({"plans": [{"parts": parts, "fingerprint": ""}]}).encode() for parts in PLANS]
    for name, test in TESTS_WITH_TEXTS.items():
        seeds[name] += [text for text in literals_in([PROJECT / "tests/core" / test]) if re.search(rb"[\n{*]", text)]
    for name, seed in left_by_tests(tests):
        seeds[name].append(seed)
    for name, patterns in PARSERS.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for seed in seeds[name]:
            (folder / name / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
        modules = [path for pattern in patterns.split() for path in CORE.glob(pattern)]
        words = {word for text in literals_in(modules) for word in re.findall(rb"[\w.-]{2,40}", text)}
        (folder / f"{name}.dict").write_bytes(b"".join(b'"%s"\n' % word for word in sorted(words)))


def literals_in(modules: Iterable[Path]) -> Iterator[bytes]:
    """But for docstrings."""
    for module in modules:
        nodes = list(ast.walk(ast.parse(module.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes) and node not in docstrings:
                yield node.value.encode(errors="replace") if isinstance(node.value, str) else node.value


def left_by_tests(tests: Path) -> Iterator[tuple[str, bytes]]:
    files = {}
    for path in sorted(tests.rglob("*")):
        if ".git" not in path.parts and path.is_file() and path.stat().st_size <= MOST_BYTES_OF_A_DATABASE:
            files[path] = path.read_bytes()
    for name, pattern in WHOLE_FILES.items():
        yield from ((name, content) for content in files.values() if re.search(pattern, content))
    yield from (("lexers", seed) for seed in most_varied(files))
    for project in projects_among(files, {git.parent for git in tests.rglob(".git")}):
        for name, manifest in MANIFESTS.items():
            if any(re.fullmatch(manifest, Path(path).name) for path in project):
                yield name, joined(project)[:MOST_BYTES]


def most_varied(files: dict[Path, bytes]) -> Iterator[bytes]:
    """Of each language. Most of the others are lines that only fill a change."""
    by_suffix: dict[str, set[bytes]] = {}
    for path, content in files.items():
        by_suffix.setdefault(path.suffix, set()).add(content[:MOST_BYTES])
    for suffix, contents in by_suffix.items():
        for content in sorted(contents, key=lambda content: (-len(set(content)), content))[:MOST_OF_A_LANGUAGE]:
            yield joined({f"a{suffix}": content})


def projects_among(files: dict[Path, bytes], repositories: set[Path]) -> Iterable[dict[str, bytes]]:
    """Each repository, and each folder at its top, since the rows of a table of tests may share a repository."""
    projects: dict[Path, dict[str, bytes]] = {}
    for path, content in files.items():
        for folder in path.parents:
            if folder in repositories or folder.parent in repositories:
                projects.setdefault(folder, {})[path.relative_to(folder).as_posix()] = content
    return projects.values()


def joined(files: dict[str, bytes]) -> bytes:
    return b"".join(b"--- %s\n%s\n" % (path.encode(errors="replace"), content) for path, content in files.items())
