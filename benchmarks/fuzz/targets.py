"""What is done with each kind of input. Several files are one input, each after a line `--- path`."""

import functools
import importlib
import json
import pkgutil
import re
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sizecheck_core import OpenChange, _internal, open_change, plan_split, score
from sizecheck_core._internal import languages
from sizecheck_core._internal.basics import globs
from sizecheck_core._internal.basics.text import decode, decode_path
from sizecheck_core._internal.change import FileChange
from sizecheck_core._internal.code.model import Symbol
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.files.headers import has_generator_header
from sizecheck_core._internal.index.digesting import Depth, digest, load
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.index.sources import Sources
from sizecheck_core._internal.index.words import WordIndex
from sizecheck_core._internal.owners.finding import ownership_among
from sizecheck_core._internal.projects.build_system import Chosen
from sizecheck_core._internal.reading.lexing import dialect_of, pieces_of
from sizecheck_core._internal.selection.coverage.formats import read_recording
from sizecheck_core._internal.selection.coverage.names import TestNames
from sizecheck_core._internal.selection.coverage.paths import local_paths
from sizecheck_core._internal.selection.timings import read_timings
from sizecheck_core._internal.settings.parsing import parse_settings
from sizecheck_core._internal.settings.writing import as_toml
from sizecheck_core._internal.size.description import places_tests, why_vague
from sizecheck_core._internal.sources.gh_answers import read_answer

for module in pkgutil.walk_packages(_internal.__path__, f"{_internal.__name__}."):
    importlib.import_module(module.name)  # what is imported later would not be instrumented

SCRATCH = tempfile.TemporaryDirectory(prefix="sizecheck-fuzz-")
OPEN = ExitStack()
PATHS = ["a", "docs/a b.md", "src/shop/cart/test_total.py", "a" * 60 + ".b", "a/" * 30 + "b"]
HEADING = re.compile(rb"^--- ((?:[\w@+-]|\.\w)[\w@.+-]{0,60}(?:/(?:[\w@+-]|\.\w)[\w@.+-]{0,60}){0,12})\n", re.MULTILINE)
PARSED = ("javascript", "rust")  # the outlines of the others come from lexers
MOST_PARSED = 2000  # bytes. tree-sitter is not under test, and is slow to recover from errors
TESTS = b"""--- tests/test_cart.py
class TestTotal:
    def test_sum(self): ...
--- src/cart.test.js
describe("cart", () => { it("adds up", () => {}) })
--- go.mod
module shop
--- cart_test.go
package shop
func TestSum(t *testing.T) {}
"""


def files_in(data: bytes) -> dict[str, bytes]:
    parts = HEADING.split(data)
    return dict(zip(map(bytes.decode, parts[1::2]), parts[2::2], strict=True))


@functools.lru_cache(maxsize=5000)
def digested(depth: Depth, extension: str, content: bytes) -> Any:
    is_for_a_grammar = depth == "facts" or (depth == "outline" and languages.user_of(f".{extension}") in PARSED)
    entry = digest(depth, [(extension, content[:MOST_PARSED] if is_for_a_grammar else content)])
    return entry if depth == "words" else load(entry)


class Memory:
    """Stands in for git and the cache. A blob's id is its content."""

    def contents(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        return dict(files)

    def _digest(self, depth: Depth, files: Mapping[str, bytes]) -> dict[str, Any]:
        return {path: digested(depth, path.rpartition(".")[2], content) for path, content in files.items()}

    words = functools.partialmethod(_digest, "words")
    outlines = functools.partialmethod(_digest, "outline")
    facts = functools.partialmethod(_digest, "facts")


def sources_in(data: bytes) -> Sources:
    files = files_in(data)
    code = {path: content for path, content in files.items() if languages.is_source(path)}
    return Sources(Tree(files, Memory(), WordIndex(code, Memory())), code)


def pasted(data: bytes) -> None:
    """Or else what gh prints."""
    if data.startswith(b"HTTP/"):
        read_answer(1, data, b"").wait_asked_for()
        return
    with open_change(input=data) as change:
        score(change)


def settings(data: bytes) -> None:
    """Each line is also tried as a glob."""
    lines = tuple(decode_path(data).splitlines()[:4])
    for path in PATHS:
        globs.matches(lines, path)
    read = parse_settings(data, "fuzzed", shared=data.startswith(b"[project"))
    assert parse_settings(as_toml(read).encode(), "written", shared=False).exclude == read.exclude


def owners(data: bytes) -> None:
    for place in ".github/CODEOWNERS", "CODEOWNERS", ".gitlab/CODEOWNERS":
        ownership = ownership_among({place: data}, is_set_up_for_gitlab=lambda: False)
        for path in PATHS:
            ownership.owners_of(FileChange(path, 1, 0))


def lexers(data: bytes) -> None:
    for path, content in files_in(data).items():
        if languages.is_source(path):
            digested("words", path.rpartition(".")[2], content)
            digested("outline", path.rpartition(".")[2], content)
        elif path.endswith(".md"):
            why_vague(decode(content))
            places_tests(decode(content))
        lines = content.split(b"\n")
        has_generator_header(path, lines[:40])
        pieces_of(lines, dialect_of(path))
        dialect_of(path).without_asides(content)


def project(data: bytes) -> None:
    """Ask everything that a build system answers, and where each import leads."""
    sources = sources_in(data)
    for build in sources.builds:
        for root in build.roots():
            build.project(root)
            build.unreadable_manifests(root)
            build.package_name(root)
            build.stack_of(root)
            build.must_be_declared(root)
        for path in sources.tree.files:
            build.takes_settings_from(path)
    for path in sources.paths:
        sources.language(path).links(path)
        sources.sets_up_tests(path)
        sources.build(path).program_names(Symbol(path))
        sources.build(path).can_use(min(sources.paths), path)
    for path in sorted(sources.tests.union(sources.with_examples)):
        for chosen in Chosen(path), *single_cases(sources, path):
            for runner in sources.runners(chosen):
                runner.some([chosen])


def single_cases(sources: Sources, path: str) -> list[Chosen]:
    if path not in sources.tests:
        return []
    definitions = sources.tree.facts(path).definitions.values()
    cases = [one.names for one in definitions if one.names and sources.build(path).is_case(path, one)]
    return [Chosen(path, (case,)) for case in cases[-2:]]


def records(data: bytes) -> None:
    """JUnit XML, or else coverage."""
    file = Path(SCRATCH.name, "record")
    file.write_bytes(data)
    sources = sources_in(TESTS)
    if data.startswith(b"<"):
        timings = read_timings([str(file)], sources)
        timings.seconds(Chosen("tests/test_cart.py", (("TestTotal",),)))
        return
    recording = read_recording(str(file))
    local_paths(recording, sources.tree.files)
    TestNames(Index(sources), {context.name for measured in recording.values() for context in measured.runs})


@functools.cache
def change_to_split() -> OpenChange:
    root = Path(SCRATCH.name, "repository")
    git = ["git", "-C", str(root), "-c", "user.name=Fuzz", "-c", "user.email=fuzz@example.invalid"]
    root.mkdir()
    subprocess.run([*git, "init", "-q"], check=True)
    body = "".join(f"    x{number} = {number}\n" for number in range(20))
    functions = f"import os\n\ndef low():\n{body}    os.sep\n\ndef top():\n{body}    low()\n\ndef other():\n{body}"
    for name, text in ("README.md", "Hello\n"), ("a.py", functions), ("b.py", "from a import top\n\ntop()\n"):
        (root / name).write_text(text)
        subprocess.run([*git, "add", name], check=True)
        subprocess.run([*git, "commit", "-qm", f"Add {name}"], check=True)
    return OPEN.enter_context(open_change(root=root, base="HEAD~2"))


def plan(data: bytes) -> None:
    """A commit is written `FIRST` or `SECOND`, since its id differs from run to run."""
    change = change_to_split()
    for name, commit in zip((b'"FIRST"', b'"SECOND"'), change._analysis.groundwork.commits, strict=True):
        data = data.replace(name, json.dumps(commit.id).encode())
    plan_split(change, max_lines=50, plan=data)


TARGETS = {
    "pasted": pasted,
    "settings": settings,
    "owners": owners,
    "lexers": lexers,
    "records": records,
    "plan": plan,
    **dict.fromkeys(["node", "jvm", "python", "cargo-go", "dotnet-swift", "ruby-php"], project),
}
