"""Who uses what, in each language.

A sample is a small project: `--- path` starts each file. A comment under a name says what the name `is`, `may be` or
`is not`.
"""

import re

import pytest

from sizecheck_core._internal.code.model import Symbol
from support import PROJECT

SAMPLES = sorted((PROJECT / "tests/samples").glob("*.txt"))
CLAIM = re.compile(r"\s*(?:#|//)\s*\^ (is not|is|may be) (\S+):(\S+)")


def files_in(sample):
    _, *pieces = re.split(r"^--- (.*)\n", sample.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def claims_in(files):
    for path, text in files.items():
        code_line = 0
        for number, line in enumerate(text.splitlines(), 1):
            if claim := CLAIM.fullmatch(line):
                yield path, code_line, claim[1], Symbol(claim[2], tuple(claim[3].split(".")))
            else:
                code_line = number


def verdict(index, path, line, symbol):
    assert index.definition(symbol), f"{symbol} is not defined"
    certainties = [use.certain for use in index.users_of(symbol) if (use.user.path, use.line) == (path, line)]
    if not certainties:
        return "is not"
    return "is" if any(certainties) else "may be"


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_each_name_resolves_as_its_comment_says(new_repo, sample):
    files = files_in(sample)
    wanted = list(claims_in(files))
    with new_repo({}, files).open() as change:
        index = change._analysis.code.after
        got = [(path, line, verdict(index, path, line, symbol), symbol) for path, line, _, symbol in wanted]
    assert len(wanted) > 5
    assert got == wanted


CALL = "def go(it):\n    it.collect()\n"
PROJECTS = {
    "core/pyproject.toml": "name = 'core'",
    "core/metrics.py": "class Metrics:\n    def collect(self): pass\n",
    "declared/pyproject.toml": "name = 'declared'\ndependencies = ['core']",
    "declared/a.py": CALL,
    "further/pyproject.toml": "dependencies = ['declared']",
    "further/b.py": CALL,
    "importing/pyproject.toml": "",
    "importing/c.py": CALL,
    "importing/d.py": "import metrics\n",
    "stranger/pyproject.toml": "",
    "stranger/e.py": CALL,
}


def test_a_name_alone_links_only_projects_that_depend_on_each_other(new_repo):
    with new_repo({}, PROJECTS).open() as change:
        uses = change._analysis.code.after.users_of(Symbol("core/metrics.py", ("Metrics", "collect")))
    assert [use.user.path for use in uses] == ["declared/a.py", "further/b.py", "importing/c.py"]


@pytest.mark.parametrize(
    ("source", "manifests"),
    [
        ("a.js", {"a/package.json": '{"dependencies": {"@s/b": "1"}}', "b/package.json": '{"name": "@s/b"}'}),
        ("a.go", {"a/go.mod": "module h/a\nrequire h/b v1.0.0", "b/go.mod": "module h/b"}),
        ("a.rs", {"a/Cargo.toml": "[dependencies]\nx = {package = 'bee'}", "b/Cargo.toml": "[package]\nname = 'bee'"}),
        ("A.java", {"a/pom.xml": "<artifactId>a</artifactId><artifactId>b</artifactId>", "b/pom.xml": ""}),
        ("A.java", {"a/build.gradle": "api project(':b')", "b/build.gradle": ""}),
        (
            "A.java",
            {
                "settings.gradle": "include 'a', 'b'",
                "build.gradle": "project(':a') {\n  api project(':b')\n}\nproject(':b') {\n}\n",
            },
        ),
    ],
)
def test_a_project_knows_what_its_manifest_depends_on(new_repo, source, manifests):
    with new_repo({}, manifests | {f"a/src/{source}": ""}).open() as change:
        build = change._analysis.code.after.sources.build(source)
        assert (build.project("a/").depends_on, build.project("b/").depends_on) == ({"b/"}, set())
