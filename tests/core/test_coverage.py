"""Choosing tests by a coverage file. Python's are recorded for real, in a checkout at another path."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from sizecheck_core import GitError, InputError, select_tests
from sizecheck_core._internal.selection.coverage.paths import local_paths

CORE = """\
import functools

RATE = 2
_table = None


def pick(kind):
    if kind == "add":
        return add(1)
    if kind == "sub":
        return sub(1)
    return kind == "rare" and rare()


def add(n, step=1):
    return n + step


@functools.singledispatch
def sub(n):
    return n - 1


def rare():
    return "rare"


def scale():
    return RATE * 3


def by_name():
    return "found"


def behind_cache():
    return "cached"


@functools.cache
def cached():
    return behind_cache()


def ask(really):
    return really and from_cache()


def from_cache():
    return cached()


def make_table():
    return "table"


def table():
    global _table
    if _table is None:
        _table = make_table()
    return _table


def on_loading():
    return "loaded"


def on_late_loading():
    return "late"


def connect():
    return "connection"


def load_setting():
    return "setting"


class Settings:
    _value = None

    def value(self):
        if self._value is None:
            self._value = load_setting()
        return self._value


SETTINGS = Settings()


class Shape:
    def area(self):
        return 0


class Square(Shape):
    side = 2
"""
OWN_CACHE = """\
def remember(function):
    results = {}

    def wrapper():
        if not results:
            results[0] = function()
        return results[0]

    return wrapper


@remember
def remembered():
    return "remembered"
"""
PICKS = """\
import pytest

from shop import core


@pytest.mark.parametrize("kind", ["add", "a::b|c]"])
def test_add(kind):
    core.pick(kind)


class TestSub:
    def test_sub(self):
        assert core.pick("sub") == 0

    def test_nothing(self):
        assert not core.pick("")


def test_by_name():
    assert eval("co" + "re.by" + "_name()")
"""


def two_tests(imports, call, parameter=""):
    tests = "".join(f"\n\ndef test_{name}({parameter}):\n    assert {call}\n" for name in ("first", "second"))
    return f"{imports}\n{tests}"


SHOP = {
    "pytest.ini": "[pytest]\npythonpath = src\n",
    "src/shop/__init__.py": "",
    "src/shop/core.py": CORE,
    "src/shop/early.py": "from shop.core import on_loading\n\nVALUE = on_loading()\n",
    "src/shop/late.py": "from shop.core import on_late_loading\n\nVALUE = on_late_loading()\n",
    "examples/demo.py": "from shop.core import add\n\nprint(add(1))\n",
    "src/shop/own.py": OWN_CACHE,
    "src/shop/edge.py": "def route(far):\n    return far and edge()\n\n\ndef edge():\n    return 'edge'\n",
    "src/shop/seat.py": "def seat(real):\n    return real and chair()\n\n\ndef chair():\n    return 'chair'\n",
    "tests/test_picks.py": PICKS,
    "tests/test_scale.py": two_tests("from shop import core", "core.scale()"),
    "tests/test_shape.py": two_tests("from shop.core import Square", "Square().area() == 0"),
    "tests/test_cache.py": two_tests("from shop.core import ask", "ask(True)")
    + "\n\ndef test_not():\n    ask(False)\n",
    "tests/test_table.py": two_tests("from shop.core import table", "table()"),
    "tests/test_setting.py": two_tests("from shop.core import SETTINGS", "SETTINGS.value()"),
    "tests/test_own.py": two_tests("from shop.own import remembered", "remembered()"),
    "tests/test_early.py": two_tests("from shop.early import VALUE", "VALUE"),
    "tests/test_late.py": two_tests("def load():\n    from shop.late import VALUE\n    return VALUE", "load()"),
    "tests/test_wide.py": two_tests(
        "import pytest\nfrom shop import core\n@pytest.fixture(scope='module')\ndef db():\n    return core.connect()",
        "db",
        "db",
    ),
    "tests/test_narrow.py": two_tests(
        "import pytest\nfrom shop.seat import seat\n@pytest.fixture\ndef one():\n    return seat(True)", "one", "one"
    )
    + "\n\ndef test_not():\n    seat(False)\n",
    "tests/test_edge.py": """\
import subprocess
import sys

import pytest

from shop.edge import route


def test_ran():
    route(True)


def test_not():
    route(False)


@pytest.mark.skipif(True, reason="not on this machine")
def test_skipped():
    route(True)


def needs_a_tool():
    pytest.skip("not on this machine")


def test_skipped_inside():
    route(False)
    needs_a_tool()
    route(True)


def test_in_a_process():
    subprocess.run([sys.executable, "-ISc", str(route(False))])


class Base:
    def test_inherited(self):
        route(self.far)


class TestFar(Base):
    far = True
""",
    "tests/test_failed.py": """\
from shop.core import pick, scale


def test_failed():
    assert not scale()
    pick("sub")
""",
}
RECIPES = {
    "everything": "pytest --cov=. --cov-context=test --cov-report=",
    "branches of the package": "pytest --cov=shop --cov-branch --cov-context=test --cov-report=",
    "dotted names": "coverage run --rcfile=dotted.ini -m pytest",
}


@pytest.fixture(scope="module")
def shop(new_repo):
    return new_repo(SHOP)


@pytest.fixture(scope="module")
def record(shop, tmp_path_factory):
    files = {}

    def by_recipe(name="everything"):
        if name not in files:
            elsewhere = shop.clone(tmp_path_factory.mktemp("elsewhere") / "shop", "--branch=main")
            elsewhere.write({"dotted.ini": "[run]\ndynamic_context = test_function\ncontext = linux\n"})
            env = {"COVERAGE_CORE": "ctrace", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
            command = [sys.executable, "-m", *RECIPES[name].split(), "-p", "pytest_cov.plugin", "--assert=plain"]
            done = subprocess.run(command, cwd=elsewhere.path, env=os.environ | env, capture_output=True, text=True)
            assert "1 failed" in done.stdout, done.stdout + done.stderr
            files[name] = elsewhere.path / ".coverage"
        return files[name]

    return by_recipe


@pytest.fixture
def work(shop):
    """The sample, with whatever a test did to it undone afterwards."""
    yield shop
    shop.git("reset", "-q", "--hard", "main")
    shop.git("clean", "-qfd")


def edit(repo, old, new, path="src/shop/core.py"):
    text = (repo.path / path).read_text()
    assert text.count(old) == 1
    return repo.write({path: text.replace(old, new)})


def select(repo, file, at=None):
    """The tests for what is not committed, by short names, and the notes."""
    report = repo.ask(select_tests, {"since": "HEAD"}, coverage=file, coverage_at=at)
    tests = set()
    for test in report.tests:
        name = test.path.rpartition("/")[2].partition(".")[0].removeprefix("test_")
        tests.update([f"{name} {case.rpartition('::')[2]}" for case in test.cases or ()] or [name])
    return tests, " ".join(report.notes)


def both(name):
    return {f"{name} test_first", f"{name} test_second"}


FAILED = "failed test_failed"  # it never came to its call of `pick`
ADDS = {"picks test_add", FAILED}
REACH_PICK = {"picks test_add", "picks test_sub", "picks test_nothing", FAILED}

# An edit of core.py, the tests that it selects, and what the notes say.
EDITS = {
    "a body": ("n + step", "step + n", ADDS, "cannot speak for"),
    "a body under a decorator": ("n - 1", "n - 2", {"picks test_sub", FAILED}, ""),
    "a call that no search finds": ('"found"', '"lost"', {"picks test_by_name"}, ""),
    "behind a cache": ('"cached"', '"new"', both("cache"), ""),
    "behind a cache that is written out": ('"table"', '"new"', both("table"), ""),
    "behind an object that outlives a test": ('"setting"', '"new"', both("setting"), ""),
    "a new helper": ("n + step", "helper(n)\n\n\ndef helper(n):\n    return n", ADDS, ""),
    "a new import": ("n + step", "floor(n)\n\n\nfrom math import floor", ADDS, ""),
    "a default": ("step=1", "step=2", REACH_PICK, "outside a function's body: add"),
    "a decorator": ("@functools.singledispatch", "@functools.cache", REACH_PICK, "outside a function's body: sub"),
    "a constant": ("RATE = 2", "RATE = 3", {*both("scale"), FAILED}, "outside a function's body: RATE"),
    "what never ran": ('return "rare"', "return 0", REACH_PICK, "no test was seen to run: rare"),
    "on loading": ('"loaded"', '"new"', both("early"), "outside any test: on_loading"),
    "on loading during a test": ('"late"', '"new"', both("late"), "outside any test: on_late_loading"),
    "a fixture for a whole module": ('"connection"', '"new"', both("wide"), "once for several tests: connect"),
    "a new override": ("side = 2", "side = 2\n\n    def area(self):\n        return 4", both("shape"), "Square.area"),
}


@pytest.mark.parametrize(("old", "new", "expected", "note"), EDITS.values(), ids=EDITS)
def test_edits(work, record, old, new, expected, note):
    """A body's edit selects the tests that ran it, and what a recording cannot vouch for is followed statically."""
    tests, notes = select(edit(work, old, new), record())
    assert tests == expected
    assert note in notes


def test_a_cache_of_the_projects_own(work, record):
    assert select(edit(work, '"remembered"', '"new"', "src/shop/own.py"), record()) == (both("own"), "")


def test_a_fixture_for_each_test_is_part_of_that_test(work, record):
    assert select(edit(work, "'chair'", "'stool'", "src/shop/seat.py"), record()) == (both("narrow"), "")


def test_tests_that_were_not_seen_whole_are_followed_statically(work, record):
    tests, notes = select(edit(work, "'edge'", "'rim'", "src/shop/edge.py"), record())
    unseen = {"edge test_skipped", "edge test_skipped_inside", "edge test_in_a_process"}
    assert tests == {"edge test_ran", "edge TestFar", *unseen}
    assert "cannot speak for" in notes


@pytest.mark.tools
@pytest.mark.parametrize("recipe", list(RECIPES)[1:])
def test_other_ways_to_record(work, record, recipe):
    """Unless the tests' own lines are measured, nothing shows that one stopped early."""
    tests, _ = select(edit(edit(work, "n + step", "step + n"), '"connection"', '"new"'), record(recipe))
    assert tests - {FAILED} == {"picks test_add", *both("wide")}


def test_a_new_test_runs(work, record):
    edit(work, "n + step", "step + n").write({"tests/test_picks.py": PICKS + "\n\ndef test_new():\n    pass\n"})
    assert select(work, record())[0] == {*ADDS, "picks test_new"}


# What was committed after the recording, and what an edit of `add` then selects beside the tests that ran it.
SINCE = {
    "lines that only moved": (("import functools", "import functools\n\n\n# Moved."), set()),
    "a new way to it": (("n - 1", "add(n) - 2"), {"picks test_sub"}),
    "the function itself": (("def add(n, step=1):", "def add(n, step=1):\n    int(n)"), REACH_PICK),
    "a new test": (("def test_by_name", "def test_new():\n    core.add(1)\n\n\ndef test_by_name"), {"picks test_new"}),
    "a test's body": (('pick("")', 'pick("add") - 2'), {"picks test_nothing"}),
    "a renamed test": (("def test_add", "def test_sum"), None),
}


@pytest.mark.tools
@pytest.mark.parametrize(("change", "more"), SINCE.values(), ids=SINCE)
def test_changes_since_the_recording(work, record, change, more):
    edit(work, *change, "src/shop/core.py" if change[0] in CORE else "tests/test_picks.py").commit({})
    tests, _ = select(edit(work, "n + step", "step + n"), record(), at="main")
    assert tests == (ADDS | more if more is not None else REACH_PICK - {"picks test_add"} | {"picks test_sum"})


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("RATE = 2\n", "RATE = 2\nMORE = 3\n", "do not fit src/shop/core.py"),
        ("    side = 2\n", "    side = 2\n\n\ndef more():\n    pass\n", "the recorded lines do not fit: add"),
    ],
)
def test_a_file_from_another_commit_is_not_trusted(work, record, old, new, note):
    tests, notes = select(edit(edit(work, old, new).commit({}), "n + step", "step + n"), record())
    assert tests == REACH_PICK
    assert note in notes


def test_a_commit_that_is_not_there(work, record):
    with pytest.raises(GitError, match="'nowhere' is not a commit"):
        select(work, record(), at="nowhere")


def test_a_file_from_windows_is_only_read(work, record, tmp_path):
    file = shutil.copy(record(), tmp_path / "50% ?#.db".replace("?", "" if os.name == "nt" else "?"))
    with closing(sqlite3.connect(file)) as database, database:
        moved = r"'D:\a\.venv\Lib\site-packages\' || replace(substr(path, instr(path, 'src') + 4), '/', '\')"
        database.execute(f"UPDATE file SET path = {moved} WHERE path LIKE '%src_shop%'")
    before = file.read_bytes()
    assert select(edit(work, "n + step", "step + n"), file)[0] == ADDS
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], before)


@pytest.mark.parametrize(
    ("recorded", "files", "expected"),
    [
        (["/ci/p/a.py", "/ci/p/p/a.py"], ["a.py", "p/a.py"], ["a.py", "p/a.py"]),
        (["C:\\ci\\p\\a.py", "./p/b.py", "../p/c.py"], ["p/a.py", "p/b.py", "p/c.py"], ["p/a.py", "p/b.py", "p/c.py"]),
        (["file:///my%20ci/p/a%20b.js"], ["p/a b.js"], ["p/a b.js"]),
        (["/v/site-packages/p/a.py", "/v/site-packages/b.py"], ["src/p/a.py", "src/b.py"], ["src/p/a.py", "src/b.py"]),
        (["/v/site-packages/other/a.py", "/usr/lib/b.py"], ["a.py", "p/b.py"], [None, None]),
        (["src/a.ts", "src/b.ts"], ["x/src/a.ts", "y/src/a.ts", "y/src/b.ts"], ["y/src/a.ts", "y/src/b.ts"]),
        (["src/a.ts"], ["x/src/a.ts", "y/src/a.ts"], [None]),
        (["example.com/m/p/a.go"], ["p/a.go", "q/a.go"], ["p/a.go"]),
    ],
)
def test_paths_from_elsewhere(recorded, files, expected):
    assert list(map(local_paths(recorded, files).get, recorded)) == expected


# In each language `pick` may call `one` or `two`. Both tests call it, and the first gets to `one`.
# Each sample has its source file, the lines that the two tests run there, and its test file.
SAMPLES = {
    "python": {
        "p/lib.py": "def pick(n):\n    return one() if n else 2\n\ndef one():\n    return 111\n",
        "tests/test_lib.py": "from p.lib import pick\ndef test_one(): pick(1)\ndef test_two(): pick(0)\n",
        "pytest.ini": "",
    },
    "javascript": {
        "src/lib.js": "export function pick(n) {\n  return n ? one() : 2\n}\nconst one = () => {\n  return 111\n}\n",
        "src/lib.test.js": "import {pick} from './lib'\n"
        "describe('pick', () => {\n  it('gets one', () => pick(1))\n  it('gets two', () => pick(0))\n})\n",
        "package.json": '{"devDependencies": {"vitest": "1"}}',
    },
    "go": {
        "lib.go": "package p; func pick(n int) int {\n\tif n > 0 { return one() }; return 2\n}\n"
        "func one() int {\n\treturn 111\n}\n",
        "lib_test.go": 'package p\nimport "testing"\n'
        "func TestOne(t *testing.T) { pick(1) }\nfunc TestTwo(t *testing.T) { pick(0) }\n",
        "go.mod": "module example.com/p\n",
    },
    "java": {
        "src/main/java/p/Lib.java": "package p; class Lib { static int pick(int n) {\n  return n > 0 ? one() : 2;\n}\n"
        "static int one() {\n  return 111;\n} }\n",
        "src/test/java/p/LibTest.java": "package p;\nimport org.junit.jupiter.api.Test;\n"
        "class LibTest {\n  @Test void one() { Lib.pick(1); }\n  @Test void two() { Lib.pick(0); }\n}\n",
        "pom.xml": "<project><artifactId>p</artifactId></project>",
    },
    "rust": {
        "src/lib.rs": "pub fn pick(n: u8) -> u8 {\n    if n > 0 { one() } else { 2 }\n}\nfn one() -> u8 {\n  111\n}\n",
        "tests/picks.rs": "#[test]\nfn gets_one() { p::pick(1); }\n#[test]\nfn gets_two() { p::pick(0); }\n",
        "Cargo.toml": '[package]\nname = "p"\nedition = "2021"\n[lib]\ndoctest = false\n',
    },
}


@pytest.fixture(scope="module")
def sample(new_repo):
    repos = {}

    def with_one_edited(language):
        if language not in repos:
            repos[language] = edit(new_repo(SAMPLES[language]), "111", "112", next(iter(SAMPLES[language])))
        return repos[language]

    return with_one_edited


def lcov(first, second, path="p/lib.py"):
    runs = ((first, 1), (second, 0))
    return "".join(f"TN:{name}\nSF:/ci/{path}\nDA:2,1\nDA:5,{hits}\nLH:1\nend_of_record\n" for name, hits in runs)


@pytest.mark.tools
@pytest.mark.parametrize(
    ("language", "name", "expected"),
    [
        ("python", "tests/test_lib.py::test_one", "lib test_one"),
        ("python", "tests/test_lib.py::test_one[a-1]@group", "lib test_one"),
        ("python", "C:\\ci\\tests\\test_lib.py::test_one", "lib test_one"),
        ("python", "tests_test_lib_py__test_one", "lib test_one"),
        ("python", "test_lib.test_one", "lib test_one"),
        ("python", "test_one", "lib test_one"),
        ("javascript", "src/lib.test.js > pick > gets one", "lib gets one"),
        ("javascript", "pick_gets_one", "lib gets one"),
        ("go", "TestOne/a_subtest", "lib_test TestOne"),
        ("java", "p.LibTest#one(int)[1]", "LibTest one"),
        ("java", "p_LibTest_one", "LibTest one"),
        ("rust", "picks::gets_one", "picks gets_one"),
    ],
)
def test_names_in_lcov(sample, tmp_path, language, name, expected):
    other = name.replace("one", "two").replace("One", "Two")
    (file := tmp_path / "lcov.info").write_text(lcov(name, other, next(iter(SAMPLES[language]))))
    assert select(sample(language), file) == ({expected}, "")


ONE_AND_TWO = {"lib test_one", "lib test_two"}
GOOD = lcov("test_one", "test_two")


@pytest.mark.parametrize(
    ("content", "expected", "note"),
    [
        (("\ufeff" + GOOD.replace("\n", "\r\n")).encode("utf-16-le"), {"lib test_one"}, ""),
        (lcov("tests/test_lib.py", "tests/test_gone.py"), {"lib"}, ""),
        (lcov("test_one", "test_gone"), ONE_AND_TWO, "cannot speak for"),
        (lcov("test_gone", "test_two"), ONE_AND_TWO, "matches no test here: one"),
        (lcov("", "test_two"), ONE_AND_TWO, "outside any test: one"),
        (GOOD.replace("p/lib.py", "tests/test_lib.py").replace("DA:5", "DA:3"), ONE_AND_TWO, "not measured: one"),
        (GOOD.replace("DA:5", "DA:50"), ONE_AND_TWO, "do not fit p/lib.py"),
        (GOOD.replace("DA:2", "FN:1,one\nDA:2"), ONE_AND_TWO, "do not fit: one"),
        (GOOD.replace("p/lib.py", "pytest.ini"), ONE_AND_TWO, "no language that can be read"),
    ],
)
def test_what_lcov_vouches_for(sample, tmp_path, content, expected, note):
    (file := tmp_path / "lcov.info").write_bytes(content if isinstance(content, bytes) else content.encode())
    tests, notes = select(sample("python"), file)
    assert tests == expected
    assert note in notes


@pytest.mark.parametrize("count", [2, 20])
def test_a_tracer_that_sees_each_line_once_is_not_trusted(new_repo, tmp_path, count):
    """Python 3.14's default does so."""
    library = "".join(f"def f{n}():\n    return {n}.0\n" for n in range(count))
    tests = "import lib\n" + "".join(f"def test_{n}():\n    lib.f0(), lib.f{n}()\n" for n in range(count))
    repo = edit(new_repo({"lib.py": library, "test_lib.py": tests}), " 0.0", " 0.5", "lib.py")
    records = (f"TN:test_{n}\nSF:lib.py\nDA:{2 * n + 2},1\nend_of_record\n" for n in range(count))
    (file := tmp_path / "lcov.info").write_text("".join(records))
    assert "COVERAGE_CORE=ctrace" in select(repo, file)[1]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (None, "cannot be read"),
        ("", "is neither coverage.py's data file nor LCOV"),
        ('<?xml version="1.0"?>\n<coverage/>\n', "is neither"),
        ("SQLite format 3\0" + "x" * 200, "is damaged"),
        (GOOD.replace("DA:5,1", "DA:5"), "is damaged at line 4"),
        (GOOD.replace("end_of_record\n", "", 1), "is damaged at line 7"),
        (GOOD.removesuffix("end_of_record\n"), "is cut short"),
        (lcov("", ""), "does not say which test ran each line"),
        (lcov("unit", "integration"), "names no test of this repository, only such as 'integration'"),
        (GOOD.replace("p/lib.py", "q/other.py"), "measures no file of this repository, only such as /ci/q/other.py"),
    ],
)
def test_files_that_cannot_be_used(sample, tmp_path, content, problem):
    file = tmp_path / "coverage"
    if content is not None:
        file.write_text(content)
    with pytest.raises(InputError, match=problem) as raised:
        select(sample("python"), file)
    assert "--cov-context=test" in raised.value.hint


@pytest.mark.parametrize(("damage", "problem"), [("cut", "is damaged"), ("contexts", "does not say which test")])
def test_data_files_that_cannot_be_used(work, record, tmp_path, damage, problem):
    file = shutil.copy(record(), tmp_path / "coverage")
    if damage == "cut":
        file.write_bytes(file.read_bytes()[:-5000])
    else:
        with closing(sqlite3.connect(file)) as database, database:
            database.execute("DELETE FROM line_bits WHERE context_id IN (SELECT id FROM context WHERE context != '')")
    with pytest.raises(InputError, match=problem):
        select(work, file)
