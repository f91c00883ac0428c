"""The `diff` report, and narrowing a change with `reviewed` and `path`."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sizecheck_core import (
    GitError,
    InputError,
    Place,
    apply_split,
    assess_risk,
    check,
    classify,
    diff,
    open_change,
    plan_split,
    score,
    select_tests,
    to_data,
)
from support import lines

MOVED, REST = lines(20, "m"), lines(30, "r")


def rows(report, mark=None):
    every = [row for file in report.files for hunk in file.hunks for row in hunk.rows]
    return [row for row in every if mark in (None, row.mark)]


def read(report):
    return sorted(row.text for row in rows(report, "read"))


def assert_accounts_for_every_line(change, before, after):
    report, reading = diff(change, all=True), classify(change).reading
    marks = Counter(row.mark for row in rows(report) if row.mark != "context")
    assert marks == Counter(to_data(reading.set_aside)) + Counter(read=reading.lines)
    assert read(diff(change)) == read(diff(change, nearby=True)) == read(report)
    assert {row.mark for row in rows(diff(change))} <= {"context", "read"}
    for file in report.files:
        kept = []
        for side, text in ("old", before.get(file.old_path or file.path)), ("new", after.get(file.path)):
            source = dict(enumerate((text or "").splitlines(), 1))
            for row in (row for hunk in file.hunks for row in hunk.rows if getattr(row, side)):
                number = getattr(row, side)
                assert row.text == (source[number] if row.mark == "context" else source.pop(number))
            kept.append(list(source.values()))
        assert kept[0] == kept[1]


pieces = [
    *MOVED.splitlines(True)[:4],
    MOVED,
    "\n",
    "}\n",
    "  }\n",
    "f(a)\n",
    "g(a)\n",
    " f(a,\n",
    "import a\n",
    "'''\n",
]
texts = st.lists(st.sampled_from(pieces), min_size=1).map("".join)
trees = st.dictionaries(st.sampled_from(["a.py", "b.py", "c.js", "d.md", "uv.lock"]), texts)


@settings(max_examples=30, phases=["generate"])
@given(trees, trees)
def test_every_changed_line_is_shown_once_under_the_mark_that_counted_it(new_repo, before, after):
    with new_repo(before, dict.fromkeys(before) | after).open() as change:
        assert_accounts_for_every_line(change, before, after)


def test_a_move_gives_both_ends_and_the_edits_inside_it(new_repo):
    old_line = MOVED.splitlines()[10]
    repo = new_repo({"a.py": REST + MOVED}, {"a.py": REST, "b.py": "x = 1\n" + MOVED.replace(old_line, "y = 2")})
    (move,) = repo.ask(diff).moves
    assert (move.from_, move.to, move.lines) == (Place("a.py", 31), Place("b.py", 2), 19)
    (hunk,) = move.hunks
    assert [(row.old, row.new, row.text) for row in hunk.rows[3:5]] == [(41, None, old_line), (None, 12, "y = 2")]


def test_a_repeated_edit_is_read_in_the_code_and_not_in_its_tests(new_repo):
    before = {"a_test.py": "".join(f"fetch(a{n})\n" for n in range(5)), "z.py": "def fetch(): pass\n"}
    report = new_repo(before, {path: text.replace("fetch", "load") for path, text in before.items()}).ask(diff)
    assert to_data(report)["replacements"] == [
        {"old": "fetch", "new": "load", "places": 6, "first": {"path": "z.py", "line": 1}}
    ]


@pytest.mark.parametrize(
    ("path", "source", "definition"),
    [
        ("a.py", "class Cart:\n    def total(self):\n        x = HERE\n", "Cart.total"),
        ("a.py", "class Cart:\n    @HERE\n    def total(self): pass\n", "Cart.total"),
        ("a.py", "RATES = [\n    HERE,\n]\n", "RATES"),
        ("a.py", "def f(): pass\nHERE()\n", None),
        ("a.ts", "export const total = () => {\n  HERE()\n}\n", "total"),
        ("a.ts", "export class Cart {\n  total(a: HERE) {}\n}\n", "Cart.total"),
        ("a.js", "describe('a cart', () => {\n  it('adds', () => {\n    HERE()\n  })\n})\n", '"a cart"."adds"'),
        ("a.go", "package a\nfunc (c *Cart[T]) Total() {\n\tHERE()\n}\n", "Cart.Total"),
        ("a.rs", "impl<T> Sum for Cart<T> {\n    #[HERE]\n    fn total() {}\n}\n", "Cart.total"),
        ("A.java", "class Cart {\n  int total() {\n    return HERE;\n  }\n}\n", "Cart.total"),
        ("a.c", "int total() {\n  return HERE;\n}\n", None),
    ],
)
def test_a_hunk_names_its_definition(new_repo, path, source, definition):
    (file,) = new_repo({path: source}, {path: source.replace("HERE", "there")}).ask(diff).files
    assert [hunk.definition for hunk in file.hunks] == [definition]


def test_files_come_in_an_order_that_reads_well(new_repo):
    change = {
        "z/tax.py": "def rate_of(): pass\n",
        "tests/test_tax.py": "def test(): pass\n",
        "price.py": "def price_of(): rate_of()\n",
        "a/cart.py": "import price\n",
        "tests/test_flow.py": "price_of()\nimport cart\n",
        "tests/test_other.py": "pass\n",
        "a.toml": "a = 1\n",
        "README.md": "# A\n",
        "a.lock": "1\n",
        "a/testdata/a.py": "2\n",
        "a/gone.py": None,
    }
    assert [file.path for file in new_repo({"a/gone.py": REST}, change).ask(diff).files] == list(change)


def test_what_has_no_lines_is_still_said(new_repo):
    repo = new_repo({"run.sh": "a\n"}, {"a.png": b"\0\1"})
    repo.git("update-index", "--chmod=+x", "run.sh")
    remarks = {file.path: file.remarks for file in repo.ask(diff, {"staged": True}).files + repo.ask(diff).files}
    assert remarks == {"run.sh": ("mode 100644 to 100755",), "a.png": ("binary",)}


def test_counts_without_lines_are_refused():
    with open_change(input="3\t1\ta.py\n") as change, pytest.raises(InputError, match="but not the lines"):
        diff(change)


def test_a_series_of_commits_may_change_a_file_twice(new_repo):
    repo = new_repo({"a.js": "a()\n"}, {"a.js": "  a()\n"}).commit({"a.js": "  b()\n"})
    with open_change(input=repo.raw("format-patch", "--stdout", "main")) as change:
        assert read(diff(change)) == ["  a()", "  b()"]


@pytest.fixture(scope="module")
def shop(new_repo):
    base = {
        "tax.py": "def rate(): pass\n" + MOVED,
        "cart.py": "from tax import rate\nrate()\n",
        "till.py": "from tax import rate\nrate()\n",
        "ship.py": "def send(): pass\n",
        "test_ship.py": "from ship import send\ndef test(): send()\n",
    }
    change = {
        "tax.py": "def rate(zone): pass\n",
        "cart.py": "from tax import rate\nrate(1)\n",
        "ship.py": "def send(): return 1\n",
        "new/a.py": MOVED + lines(900, "a"),
        "new/b.py": "import cart\n" + lines(900, "b"),
    }
    return new_repo(base, change)


def test_a_path_narrows_every_report_and_says_so(shop):
    with shop.open(path=["tax.py"]) as change:
        assert (score(change).files_count, classify(change).files, select_tests(change).tests) == (1, 1, ())
        assert (diff(change).lines, [move.to.path for move in diff(change).moves]) == (2, ["new/a.py"])
        (symbol,) = [symbol for symbol in assess_risk(change).impacted.symbols if symbol.used_by]
        assert symbol.used_by == ("till.py",)
        assert check(change).change.selector == "--base main --path tax.py"
        assert change.notes == ("Only 1 of the 5 changed files matched --path.",)


def test_a_plan_for_some_files_cannot_be_applied(shop):
    with shop.open(path=["new/"]) as change:
        report = plan_split(change, max_lines=1000)
        assert sorted(part.files for part in report.plans[0].parts) == [("new/a.py",), ("new/b.py",)]
        with pytest.raises(InputError, match="Leave out --path"):
            apply_split(change, report, prefix="part")


def test_a_repeated_edit_is_read_within_the_chosen_paths(new_repo):
    before = {f"{n}.py": f"fetch(a{n})\n" for n in range(6)}
    repo = new_repo(before, {path: text.replace("fetch", "load") for path, text in before.items()})
    assert read(repo.ask(diff, {"path": ["5.py"]})) == ["fetch(a5)", "load(a5)"]


def rebased(new_repo, base, reviewed, upstream, head):
    """Returns the repository, with `head` on top of a main that has moved on, and the commit that was reviewed."""
    repo = new_repo(base, reviewed)
    seen = repo.git("rev-parse", "HEAD")
    repo.git("checkout", "-q", "main")
    repo.commit(upstream).git("checkout", "-q", "-B", "work")
    return repo.commit(head), seen


ROUNDS = {
    "both edit a file": ({"a.py": REST + "ours\n"}, {"a.py": "theirs\n" + REST}, {"a.py": f"theirs\n{REST}ours\n"}),
    "the base renames it": ({"a.py": REST + "ours\n"}, {"a.py": None, "b.py": REST}, {"b.py": REST + "ours\n"}),
    "the change renames it": (
        {"a.py": None, "b.py": REST},
        {"a.py": REST + "theirs\n"},
        {"a.py": None, "b.py": REST + "theirs\n"},
    ),
    "the change deletes it": ({"a.py": None}, {"c.py": "c\n"}, {"a.py": None}),
    "the base took the same edit": ({"a.py": REST + "ours\n"}, {"a.py": REST + "ours\n"}, {}),
}


@pytest.mark.parametrize("name", ROUNDS)
def test_a_rebase_adds_nothing_to_review(new_repo, name):
    reviewed, upstream, head = ROUNDS[name]
    repo, seen = rebased(new_repo, {"a.py": REST}, reviewed, upstream, head | {"late.py": "late\n"})
    before = repo.fingerprint()
    with repo.open(reviewed=seen) as change:
        assert (read(diff(change)), change.notes) == (["late"], ())
    assert repo.fingerprint() == before


def test_a_file_that_does_not_replay_is_shown_from_the_base(new_repo):
    repo, seen = rebased(new_repo, {"a.py": "one\n"}, {"a.py": "ours\n"}, {"a.py": "theirs\n"}, {"a.py": "both\n"})
    with repo.open(reviewed=seen) as change:
        assert read(diff(change)) == ["both", "theirs"]
        assert "shown from the base: a.py" in change.notes[0]


@pytest.mark.parametrize(
    ("reviewed", "upstream", "clash"),
    [
        ({"a.py": None, "b.py": REST}, {"b.py": "theirs\n"}, "b.py"),
        ({"a.py": None, "b.py": REST}, {"a.py": REST + "more\n", "b.py": "theirs\n"}, "b.py"),
        ({"b/c.py": "ours\n"}, {"b": "theirs\n"}, "b/c.py"),
        ({"b": "ours\n"}, {"b/c.py": "theirs\n"}, "b"),
    ],
    ids=["a move", "a move of an edited file", "a folder", "a file"],
)
def test_taking_the_place_of_a_new_file_of_the_base_is_shown(new_repo, reviewed, upstream, clash):
    repo, seen = rebased(new_repo, {"a.py": REST}, reviewed, upstream, {})
    repo.git("read-tree", "-u", "--reset", seen)
    repo.git("commit", "-qm", "Keep ours")
    with repo.open(reviewed=seen) as change:
        assert f"shown from the base: {clash}." in "".join(change.notes)


def test_every_answer_can_be_about_what_is_new(new_repo):
    base = {"a.py": "def f(): pass\n", "b.py": "def g(): pass\n"}
    base |= {f"test_{name}.py": f"from {name} import {own}\ndef test(): {own}()\n" for name, own in ("af", "bg")}
    repo = new_repo(base, {"a.py": "def f(): return 1\n"}).commit({}).write({"b.py": "def g(x): pass\n"})
    report = repo.ask(check, {"reviewed": "HEAD~1", "default": "branch"})
    assert (report.score.files_count, report.review.commits) == (1, 1)
    assert [test.path for test in report.tests.tests] == ["test_b.py"]
    assert report.change.base == repo.git("rev-parse", "main")


@pytest.mark.parametrize(
    ("selector", "error"),
    [
        ({"reviewed": "nope"}, GitError),
        ({"reviewed": "main", "staged": True}, InputError),
        ({"path": [""]}, InputError),
    ],
)
def test_a_mistake_in_narrowing_is_explained(shop, selector, error):
    with pytest.raises(error) as raised:
        shop.ask(diff, selector)
    assert raised.value.hint
