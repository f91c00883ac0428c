"""Input of the kinds that fuzzing turned up. Each is read at once, where a parser that rescans would take hours."""

import json

import pytest

from sizecheck_core._internal import languages
from sizecheck_core._internal.basics.globs import matches, translate_with_braces
from sizecheck_core._internal.projects.cargo.cfg import Verdict, judge
from sizecheck_core._internal.projects.cargo.salvage import salvage
from sizecheck_core._internal.projects.go.constraints import switches_for
from sizecheck_core._internal.projects.regexes import compiled
from sizecheck_core._internal.reading.lexing import dialect_of
from sizecheck_core._internal.selection.coverage.names import TestNames
from sizecheck_core._internal.selection.coverage.paths import local_paths
from toolchains import described, sources_of

MANY = 100_000


@pytest.mark.parametrize(
    ("glob", "path"),
    [
        ("*a" * 20 + "*b", "a" * 200 + "b"),
        ("*?" * 20 + "b", "a" * 200 + "b"),
        ("**/a/" * 20 + "b", "a/" * 200 + "b"),
        ("**a" * 20 + "**b", "a/" * 200 + "b"),
    ],
    ids=["stars", "any letters", "folders", "double stars"],
)
def test_a_glob_may_have_many_wildcards(glob, path):
    assert (matches((glob,), path), matches((glob,), path[:-1] + "c")) == (True, False)


@pytest.mark.parametrize(
    ("glob", "matched", "unmatched"),
    [
        ("*a*ab", "aab", "ab"),
        ("/**/a/**/a/b", "x/a/a/b", "x/a/b"),
        ("/a[!x]b", "a-b", "a/b"),
        ("/a**/b", "ax/y/b", "ab"),
    ],
)
def test_an_early_match_hides_no_later_one(glob, matched, unmatched):
    assert (matches((glob,), matched), matches((glob,), unmatched)) == (True, False)


def test_braces_are_expanded_unless_they_come_to_too_many():
    assert translate_with_braces("{a,b{c,d}}") == "(?:bd|a|bc)"
    assert translate_with_braces("{a,b}" * 40) == r"\{a,b\}" * 40


@pytest.mark.parametrize("source", ["(a+)+b", "(a|a)*b", "(a|aa)+b", "(.*a){20}", ".*" * 12 + "b", ".?" * 40 + "b"])
def test_an_expression_with_endless_ways_to_match_is_not_tried(source):
    assert compiled(source) is None


@pytest.mark.parametrize(
    "source", [r"(/__tests__/.*|(\.|/)(test|spec))\.[jt]sx?$", r"([^/]+/)*a", r"(spec|test)+", r"a.*|b.*|" * 9 + "c"]
)
def test_an_ordinary_expression_is(source):
    assert compiled(source).pattern == source


def test_conditions_may_nest_to_any_depth():
    assert judge("not(" * MANY + "test" + ")" * MANY, (), lambda _: False) is Verdict.YES
    assert switches_for({"a_test.go": f"//go:build {'(' * 20_000}slow{')' * 20_000}\n"}) == ("slow",)


def test_a_condition_may_need_very_many_tags():
    tags = sorted(f"t{number}" for number in range(100))
    assert switches_for({"a_test.go": f"//go:build {' && '.join(tags)}\n"}) == tuple(tags)


def test_a_long_and_broken_cargo_manifest_keeps_all_that_parses():
    needs = {f"d{number}": "1" for number in range(5000)}
    entries = "".join(f'{name} = "1"\n' for name in needs)
    programs = '[[bin]]\nname = "a"\noops\n[[bin]]\nname = "b"\n'
    assert salvage(f"[dependencies\n{entries}half = {{\n{programs}") == {
        "dependencies": needs | {"half": {}},
        "bin": [{"name": "a"}, {"name": "b"}],
    }


# For each extension: what is repeated after a declaration of `A`.
REPEATS = {
    "cs": ("class A {}\nthis ", ["a", '"\\', "/* ", '"']),
    "go": ("package p\n%s\ntype A int", ["a"]),
    "kt": ("class A\n`", ["/**\n", '"\\', "a "]),
    "php": ("<?php class A {}\nnamespace ", [" ", "/* ", "use a{"]),
    "swift": ("class A {}\n", ["#", "/**\n", '"\\']),
}


@pytest.mark.parametrize(("extension", "run"), [(key, run) for key, (_, runs) in REPEATS.items() for run in runs])
def test_a_lexer_passes_over_a_long_run(extension, run):
    start, _, end = REPEATS[extension][0].partition("%s")
    language = languages.load(languages.language_of(f".{extension}"))
    assert "A" in language.outline((start + run * MANY + end).encode(), extension).names


@pytest.mark.parametrize(("path", "quote"), [("a.js", b"`"), ("a.sh", b'"'), ("a.sql", b"'")])
def test_an_open_string_runs_to_the_end_though_that_is_a_backslash(path, quote):
    assert dialect_of(path).without_asides(b"a" + (quote + b"\\") * MANY) == b"a "


BLANK = "\n" * 5 * MANY
JEST = {"package.json": '{"scripts": {"test": "jest"}}', "a.test.js": "test('t', () => {})\n"}
PYTEST = {"pytest.ini": "", "test_a.py": "def test_a(): ...\n"}
JUNIT = {"src/test/java/ATest.java": "class ATest {\n  @Test void a() {}\n}\n"}
PHPUNIT = {"tests/ATest.php": "<?php\nclass ATest extends TestCase {}\n"}
XUNIT = {"ATests.cs": "class ATests {\n  [Fact] void A() {}\n}\n"}
MINITEST = {"test/a_test.rb": "class ATest < Minitest::Test\n  def test_a; end\nend\n"}
XCTEST = {"Tests/T/A.swift": "class A: XCTestCase {\n  func testA() {}\n}\n"}
SWIFT_PACKAGE = 'let package = Package(targets: [.testTarget(name: "T")])'


def doubling(body):
    return {"jest.config.js": f"const d = x => {body}\nmodule.exports = {{testMatch: {'d(' * 40}'a'{')' * 40}}}"}


def surefire(include):
    plugin = f"<artifactId>maven-surefire-plugin</artifactId><configuration><includes>{include}</includes>"
    return {
        "pom.xml": f"<project><build><plugins><plugin>{plugin}</configuration></plugin></plugins></build></project>"
    }


# A project's files, of which the last is a test, and how its command ends.
PROJECTS = {
    "a string that doubles": (doubling("x + x") | JEST, "--passWithNoTests"),
    "a list that doubles": (doubling("[x, x]") | JEST, "--passWithNoTests"),
    "a script of many words": (
        JEST | {"package.json": json.dumps({"scripts": {"test": "node" + " a" * 30_000}})},
        "npm run test",
    ),
    "a recipe of many words": ({"Makefile": "test:\n\trm" + " a" * MANY} | PYTEST, "test_a.py"),
    "variables that multiply": (
        {
            "conftest.py": "v0 = 'a'\n"
            + "".join(f"v{number + 1} = join({f'v{number}, ' * 10})\n" for number in range(12))
            + "collect_ignore = [v12]\n"
        }
        | PYTEST,
        "test_a.py",
    ),
    "Surefire's endless expression": (surefire("%regex[(.|.)*!]") | JUNIT, "mvn test"),
    "Gradle's open quotes": ({"build.gradle": '"\\' * MANY} | JUNIT, "--tests ATest"),
    "Gradle's long filter": (
        {"build.gradle": f"test {{ filter {{ excludeTestsMatching '{'Z' * MANY}' }} }}"} | JUNIT,
        "--tests ATest",
    ),
    "blank lines in go.mod": ({"go.mod": f"module m{BLANK}", "a_test.go": "package a\nfunc TestA(t *T) {}\n"}, "$ ."),
    "a version of many digits": (
        {"composer.json": json.dumps({"require": {"phpunit/phpunit": "9" * 5000}})} | PHPUNIT,
        "tests/ATest.php",
    ),
    "deep MSBuild expressions": (
        {"Tests.csproj": f'<Project Sdk="S"><PropertyGroup><A>{"$(" * 9999}{")" * 9999}</A></PropertyGroup></Project>'}
        | XUNIT,
        "~ATests",
    ),
    "a Rakefile's long line": ({"Rakefile": " " * 5 * MANY, "Gemfile": '"\\' * MANY} | MINITEST, "test/a_test.rb"),
    "blank lines in Package.swift": ({"Package.swift": SWIFT_PACKAGE.replace("[", f"[{BLANK}")} | XCTEST, "[./]A/"),
    "Swift's attributes": (
        {"Package.swift": SWIFT_PACKAGE} | {path: "@a(b) " * 60 + f"\n{text}" for path, text in XCTEST.items()},
        "[./]A/",
    ),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_is_still_read(new_repo, name):
    files, ending = PROJECTS[name]
    with sources_of(new_repo({}, files)) as sources:
        (command,) = described(sources, list(files)[-1])
    assert command.endswith(ending)


def test_a_tsconfig_may_have_very_many_ancestors(new_repo):
    files = {f"tsconfig{number}.json": f'{{"extends": "./tsconfig{number + 1}"}}' for number in range(1100)}
    files["tsconfig.json"] = '{"extends": "./tsconfig0", "compilerOptions": {"baseUrl": "src"}}'
    with sources_of(new_repo({}, files | {"a.ts": "import 'b'\n", "src/b.ts": ""})) as sources:
        assert [link.target for link in sources.language("a.ts").links("a.ts")] == ["src/b.ts"]


def test_a_test_class_may_have_very_many_ancestors(new_repo):
    bases = "".join(f"class B{number}(B{number + 1}): ...\n" for number in range(1100))
    files = PYTEST | {"bases.py": bases, "test_a.py": "from bases import B0\nclass TestA(B0):\n  def test_a(s): ...\n"}
    with sources_of(new_repo({}, files)) as sources:
        definition = sources.tree.facts("test_a.py").definitions["TestA",]
        assert (sources.tests, sources.build("test_a.py").is_case("test_a.py", definition)) == ({"test_a.py"}, False)


def test_a_recording_may_have_very_long_names_and_paths(new_repo):
    name = "x_" * 20_000 + "test_a_py__test_a"
    with new_repo({}, PYTEST).open() as change:
        assert TestNames(change._analysis.code.after, [name]).meaning(name) == [("test_a.py", ("test_a",))]
    assert list(local_paths(["/ci" * MANY + "/a.py"], ["a.py"]).values()) == ["a.py"]
