"""When a selection is complete, and what `on_incomplete` and `skip_suite` make of it."""

import pytest

from sizecheck_core import InputError, check, select_tests, to_data
from sizecheck_core._internal.projects.build_system import Chosen, Runner
from sizecheck_core._internal.selection import commands
from sizecheck_core._internal.selection.commands import Entry, commands_for

PYTHON = {
    "a/pyproject.toml": "",
    "a/lib.py": "def f():\n    return 1\n",
    "a/test_near.py": "import lib\ndef test_one(): lib.f()\ndef test_two(): pass\n",
    "a/test_far.py": "def test(): pass\n",
    "b/pyproject.toml": "",
    "b/test_b.py": "def test(): pass\n",
}
EDIT = {"a/lib.py": "def f():\n    return 2\n"}
ELIXIR = {"a/mix.exs": "", "a/test/x_test.exs": ""}
JAVA = {
    "pom.xml": "<project/>",
    "src/main/java/A.java": "class A { int f() { return 1; } }",
    "src/test/java/ATest.java": "class ATest { @Test void t() { new A().f(); } }",
    "src/test/java/BTest.java": "class BTest { @Test void t() {} }",
    "src/test/scala/STest.scala": "",
}
JAVA_EDIT = {"src/main/java/A.java": "class A { int f() { return 2; } }"}


def runs_whole(report):
    return [command.cwd for command in report.commands if command.argv == command.module_argv]


@pytest.mark.parametrize(
    ("base", "change", "whole", "gate"),
    [
        pytest.param(PYTHON, {"a/page.html": "x"}, ["a"], "", id="an unknown loader"),
        pytest.param(PYTHON | {"b/tests/seed.sql": ""}, {"a/up.sql": "x"}, ["a"], "", id="data is no test"),
        pytest.param(PYTHON | {"c/package.json": "{}"}, {"c/x.bin": "x"}, [], "module in c", id="no runner"),
        pytest.param(PYTHON | {"a/test/x_test.exs": ""}, {"a/x.ex": "x"}, ["a"], "x_test.exs", id="unread tests"),
        pytest.param(PYTHON | ELIXIR, {"a/views/x.eex": "x"}, ["a"], "x_test.exs", id="data for unread tests"),
        pytest.param({"x": ""}, {"a.test.js": "test()"}, [], "a.test.js", id="a test without a command"),
        pytest.param(JAVA, JAVA_EDIT, ["."], "", id="Scala's tests run with Java's"),
        pytest.param(JAVA, {"src/test/scala/STest.scala": "x"}, ["."], "", id="a changed Scala test"),
    ],
)
def test_what_makes_it_incomplete(new_repo, base, change, whole, gate):
    with new_repo(base, change).open() as opened:
        ignored, failed, widened = (select_tests(opened, on_incomplete=way) for way in ("ignore", "fail", "all"))
    assert [ignored.complete, failed.complete, widened.complete] == [False] * 3
    assert (ignored.gate, ignored.widened, failed.tests, bool(failed.gate)) == ((), (), ignored.tests, True)
    assert (runs_whole(widened), bool(widened.gate)) == (whole, bool(gate))
    assert gate in " ".join(widened.gate)


def test_a_complete_selection_is_left_alone_and_a_cut_never_fails(new_repo):
    repo = new_repo(PYTHON | {"b/tests/test_b.ipynb": ""}, EDIT)
    with repo.open() as change:
        report = select_tests(change)
        assert (report.complete, report.modules) == (True, ("a",))
        assert select_tests(change, on_incomplete="all") == select_tests(change, on_incomplete="fail") == report
        cut = select_tests(change, on_incomplete="fail", always_run=["test_far.py"], top=1)
        assert (cut.complete, cut.gate) == (False, ())
        with pytest.raises(InputError, match="all, fail and ignore"):
            select_tests(change, on_incomplete="All")


def test_whole_suites_run_by_files_when_they_are_divided(new_repo):
    with new_repo(PYTHON, EDIT | {"a/page.html": "x"}).open() as change:
        shards = [select_tests(change, on_incomplete="all", shard=f"{number}/2") for number in (1, 2)]
        first = select_tests(change, on_incomplete="all", top=1)
        assert runs_whole(select_tests(change, on_incomplete="all", shard="1/1")) == ["a"]
        whole = check(change)
    assert [[command.argv[-1] for command in one.commands] for one in shards] == [["test_far.py"], ["test_near.py"]]
    assert [command.argv[-1] for command in first.commands] == ["test_near.py"]
    assert whole.verdict == "Ready for review, though the list of tests to run is not complete."


def test_a_suite_with_unread_tests_is_never_divided(new_repo):
    with new_repo(JAVA, JAVA_EDIT).open() as change:
        shards = [select_tests(change, on_incomplete="all", shard=f"{number}/2") for number in (1, 2)]
    assert [(len(shard.tests), runs_whole(shard)) for shard in shards] == [(2, ["."]), (0, [])]


def test_a_skipped_suite_is_left_out_and_named(new_repo):
    test = 'package m\nimport "testing"\nfunc Test{}(t *testing.T) {{}}\n'.format
    base = {
        "sizecheck.toml": 'skip-suites = ["slow"]',
        "go.mod": "module m\n",
        "a_test.go": test("A"),
        "slow_test.go": "//go:build slow\n\n" + test("Slow"),
    }
    with new_repo(base, {"go.mod": "module m\ngo 1.22\n"}).open() as change:
        report, everything = select_tests(change, on_incomplete="fail"), select_tests(change, skip_suite=[])
    assert ([test.path for test in report.tests], report.complete, report.gate) == (["a_test.go"], True, ())
    assert "The suite slow was left out, as asked. It holds 1 selected test file." in report.notes
    assert {command.suite for command in everything.commands} == {"default", "slow"}


def named(tests):
    return [f"{test.path}::{case[0]}" if case else test.path for test in tests for case in test.cases or [None]]


@pytest.mark.parametrize(
    ("most", "wanted"),
    [
        (200, [(*(f"a::{number}" for number in range(8)), "b::0")]),
        (20, [("a", "b::0")]),
        (8, [("a", "b")]),
        (7, [("a",), ("b::0",)]),
    ],
)
def test_cases_give_way_to_files_before_a_command_is_divided(monkeypatch, most, wanted):
    monkeypatch.setattr(commands, "MOST_CHARACTERS", most)
    tests = [Chosen("a", tuple((str(number),) for number in range(8))), Chosen("b", (("0",),))]
    entries = [Entry(test, "", [Runner("", ("all",), named)]) for test in tests]
    assert [command.argv for command in commands_for(entries, whole=())] == wanted


def test_a_short_answer_runs_the_module_for_a_command_with_many_cases(new_repo):
    cases = "".join(f"def test_case_{number}(): lib.f()\n" for number in range(20))
    report = new_repo(PYTHON | {"a/test_near.py": PYTHON["a/test_near.py"] + cases}, EDIT).ask(select_tests)
    (command,) = report.commands
    argvs = [tuple(to_data(report, limit=limit)["commands"][0]["argv"]) for limit in (1, 25)]
    assert argvs == [command.module_argv, command.argv]


RUBY = {
    "Gemfile": "gem 'rspec'\n",
    "lib/cart.rb": "class Cart\n  def sum = 1\nend\n",
    "spec/cart_spec.rb": "describe Cart do\n  it('adds') { Cart.new.sum }\nend\n",
}
RUBY_EDIT = {"lib/cart.rb": "class Cart\n  def sum = 2\nend\n"}


def test_a_template_among_the_tests_is_no_unread_test(new_repo):
    assert new_repo(RUBY | {"spec/views/cart.erb": "<%= 1 %>"}, RUBY_EDIT).ask(select_tests).complete


@pytest.mark.parametrize(
    ("manifest", "text", "source"),
    [
        ("composer.json", '{"require": ', "A.php"),
        ("A.csproj", "<Project><ItemGroup>", "A.cs"),
        ("Package.swift", 'let package = Package(name: "A", targets: [', "Sources/A/A.swift"),
        ("Gemfile", "<<<<<<< HEAD\ngem 'a'\n=======\ngem 'b'\n>>>>>>> other\n", "a.rb"),
        ("build.gradle.kts", "plugins {", "src/main/kotlin/A.kt"),
    ],
)
def test_an_unreadable_manifest_is_named_in_the_report(new_repo, manifest, text, source):
    notes = new_repo({manifest: text}, {source: "class A {}\n"}).ask(check).notes
    assert f"Could not be read, so the usual layout and tests are assumed: {manifest}." in notes


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_test_is_found_by_its_line_whatever_ends_lines(new_repo, line_end):
    spec = "describe Cart do\n  it('rests') { 1 }\n  it('adds') { Cart.new.sum }\nend\n".replace("\n", line_end)
    (command,) = new_repo(RUBY | {"spec/cart_spec.rb": spec}, RUBY_EDIT).ask(select_tests).commands
    assert command.argv[-1] == "spec/cart_spec.rb:3"
