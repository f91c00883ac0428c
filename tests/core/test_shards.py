"""Shards, budgets, and the timings that they go by."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sizecheck_core import InputError, select_tests
from sizecheck_core._internal.projects.build_system import Chosen, Runner
from sizecheck_core._internal.selection.commands import Entry
from sizecheck_core._internal.selection.shards import Shard, in_shard
from sizecheck_core._internal.selection.timings import read_timings

GO_TEST = 'package p\nimport "testing"\nfunc TestNew(t *testing.T) {}\n'
RUST_TESTS = "#[cfg(test)]\nmod tests {\n#[test]\nfn adds() {}\n}\n"
FILES = {
    "py/pyproject.toml": "[tool.pytest.ini_options]\n",
    "py/tax.py": "def rate():\n    return 1\n",
    **{f"py/tests/test_{name}.py": "import tax\ndef test_it(): tax.rate()\n" for name in "abcd"},
    "js/package.json": '{"scripts": {"test": "jest"}}',
    "js/src/a.test.js": "describe('cart', () => { test('adds up', () => {}) })\n",
    "js/src/b.test.js": "test('on top', () => {})\n",
    "go/go.mod": "module example.com/shop\n",
    "go/cart_test.go": GO_TEST,
    "go/cart/a_test.go": GO_TEST,
    "rs/Cargo.toml": '[package]\nname = "my-shop"\n',
    "rs/src/lib.rs": f"mod calc;\n{RUST_TESTS}",
    "rs/src/calc.rs": RUST_TESTS,
    "rs/tests/api.rs": "#[test]\nfn adds() {}\n",
    "jvm/pom.xml": "<project/>",
    "jvm/src/test/java/x/ATest.java": "package x;\nclass ATest { @Test void t() {} }",
}


def suite(*results, attributes=""):
    cases = "".join(f'<testcase classname="{owner}" name="{name}" time="{time}"/>' for owner, name, time in results)
    return f"<testsuite {attributes}>{cases}</testsuite>"


@pytest.fixture(scope="module")
def change(new_repo):
    with new_repo(FILES, {"py/tax.py": "def rate():\n    return 2\n"}).open() as opened:
        yield opened


@pytest.fixture
def saved(tmp_path):
    def save(content, name="junit.xml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(tmp_path / name)

    return save


def timings_in(change, *paths):
    return read_timings(paths, change._analysis.code.after.sources)


# Each with the seconds of some files, or of a case in one.
REPORTS = {
    "pytest": (
        suite(
            ("tests.test_a.TestRate", "test_slow[a/b::c]", 1),
            ("tests.test_a.TestRate", "test_slow[2]", 2),
            ("tests.test_a", "test_it", 6),
            ("py.tests.test_b", "test_it", 1),
            ("tests.test_c", "test_it", 2),
            ("tests.test_deleted", "test_it", 50),
        ),
        {
            "py/tests/test_a.py": 9,
            "py/tests/test_a.py TestRate": 3,
            "py/tests/test_a.py TestRate test_slow": 3,
            "py/tests/test_a.py test_new": 3,
            "py/tests/test_b.py": 1,
            "py/tests/test_d.py": 2,
        },
    ),
    "jest-junit": (
        suite(
            ("cart adds up", "cart adds up", 1),
            ("cart takes 2", "cart takes 2", 2),
            attributes='name="cart" time="7"',
        )
        + suite((" on top", " on top", 4), attributes='name="undefined"'),
        {"js/src/a.test.js": 7, 'js/src/a.test.js "cart" "adds_up"': 5, "js/src/b.test.js": 4},
    ),
    "vitest": (
        suite(("src/a.test.js", "cart &gt; adds up", 1), ("src/a.test.js", "other", 2))
        + suite(("src/b.test.js", "on top", 4)),
        {"js/src/a.test.js": 3, 'js/src/a.test.js "cart" "adds_up"': 1, "js/src/b.test.js": 4},
    ),
    "a path on another machine": (
        suite(("", "x", 1), attributes=r'file="D:\a\shop\js\src\a.test.js"') + suite(("./src/b.test.js", "y", 4)),
        {"js/src/a.test.js": 1, "js/src/b.test.js": 4},
    ),
    "go-junit-report": (
        suite(("example.com/shop", "TestNew", 0), ("example.com/shop", "TestNew/parallel", 2))
        + suite(("example.com/shop/cart", "TestNew", 4), ("example.com/shop/cart", "TestNew/one", 4)),
        {"go/cart_test.go": 2, "go/cart/a_test.go TestNew": 4},
    ),
    "nextest": (
        suite(("my-shop", "tests::adds", 1), ("my-shop", "calc::tests::adds", 2)) + suite(("my-shop::api", "adds", 7)),
        {"rs/src/lib.rs": 1, "rs/src/calc.rs tests adds": 2, "rs/tests/api.rs": 7},
    ),
    "Surefire and Gradle": (
        suite(("x.ATest", "t", "1,000.5"), ("x.ATest$In", "u()", "0,5"), ("x.ATest", "v(int)[1]", 2)),
        {"jvm/src/test/java/x/ATest.java": 1003, "jvm/src/test/java/x/ATest.java ATest In u": 0.5},
    ),
}


@pytest.mark.parametrize("runner", REPORTS)
def test_each_runners_names_are_understood(change, saved, runner):
    text, wanted = REPORTS[runner]
    timings = timings_in(change, saved(f"<testsuites>{text}</testsuites>"))
    for test, seconds in wanted.items():
        path, *names = test.split()
        case = tuple(name.replace("_", " ") if name.startswith('"') else name for name in names)
        assert timings.seconds(Chosen(path, (case,) if case else None)) == seconds, test


def test_a_folder_of_reports_in_any_encoding(change, saved, tmp_path):
    saved(("\r\n<?xml version='1.0' encoding='UTF-8'?>" + suite(("tests.test_a", "test_é", 1))).encode("utf-16"))
    saved(suite(("tests.test_a", "test_é", 3)).encode("cp1252"), "again.xml")
    saved("<failsafe-summary/>", "summary.xml")
    assert timings_in(change, str(tmp_path)).seconds(Chosen("py/tests/test_a.py")) == 2


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "is empty"),
        ('{"tests": []}', "not XML"),
        (suite(("tests.test_a", "test_it", 1))[:-5], "damaged"),
        ("<coverage/>", "no test there has a time"),
        ('<testsuite><testcase classname="tests.test_a" name="test_it"/></testsuite>', "no test there has a time"),
        (suite(("tests.test_a", "test_it", "NaN")), "'NaN' is no number"),
        (suite(("other.test_z", "test_it", 1)), "no test of this repository, only such as 'other.test_z test_it'"),
        ('<!DOCTYPE t [<!ENTITY a "test_it">]>' + suite(("tests.test_a", "&a;", 1)), "declares an entity"),
    ],
)
def test_a_bad_report_gets_one_error_with_the_way_out(change, saved, text, problem):
    with pytest.raises(InputError) as caught:
        select_tests(change, timings=saved(text))
    assert problem in caught.value.problem
    assert "--junitxml" in caught.value.hint


def test_shards_and_budgets_go_by_time(change, saved):
    times = {"a": 10, "b": 70, "c": 10, "d": 10}
    timings = [saved(suite(*((f"tests.test_{name}", "test_it", time) for name, time in times.items())))]

    def names(**options):
        return "".join(test.path[-4] for test in select_tests(change, **options).tests)

    assert [names(shard=f"{number}/2") for number in (1, 2)] == ["ac", "bd"]
    assert [names(shard=f"{number}/2", timings=timings) for number in (1, 2)] == ["b", "acd"]
    assert [names(budget=budget, timings=timings) for budget in ("9s", 20, "0.5m", "1h")] == ["", "ac", "acd", "abcd"]
    cut = select_tests(change, budget="25s", timings=timings, shard="2/2", on_incomplete="fail")
    assert (cut.complete, cut.gate, cut.selected, cut.seconds) == (False, (), 4, 10)
    assert "2 selected test files did not fit in the budget of 25s." in cut.notes


@pytest.mark.parametrize("options", [{"shard": "3/2"}, {"budget": "90s"}, {"budget": -1}, {"coverage_at": "main"}])
def test_mistakes(change, options):
    with pytest.raises(InputError):
        select_tests(change, **options)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(1, 50), st.booleans()), max_size=12), st.integers(1, 5))
def test_shards_hold_everything_once(files, parts):
    """Whatever the ranking. What only one script runs stays together."""
    script, by_path = (
        Runner("", ("script",), lambda _: ["script"]),
        Runner("", ("run",), lambda tests: ["run", *(test.path for test in tests)]),
    )
    entries = [Entry(Chosen(str(at)), "", [script if tied else by_path]) for at, (_, tied) in enumerate(files)]

    def shards(entries):
        split = (
            in_shard(entries, Shard(number, parts), lambda test: files[int(test.path)][0], whole=())
            for number in range(1, parts + 1)
        )
        return [sorted(int(entry.test.path) for entry in shard) for shard in split]

    found = shards(entries)
    assert sorted(at for shard in found for at in shard) == list(range(len(files)))
    assert sum(any(files[at][1] for at in shard) for shard in found) <= 1
    assert found == shards(entries[::-1])
