"""Plans, and the stacks that are made from them."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sizecheck_core import GitError, InputError, apply_split, classify, open_change, plan_split, verify_split
from split_support import BASE, LAYERS, function, module, parts_of
from support import lines

SUITE = f'"{sys.executable}" -B -m unittest discover -q'


def test_layers_land_bottom_up_and_every_step_works(new_repo):
    repo = new_repo(BASE, LAYERS)
    before = repo.fingerprint()
    with repo.open() as change:
        report = verify_split(change, plan_split(change, max_lines=120), command=SUITE)
    assert parts_of(report) == [{f"{name}.py", f"test_{name}.py"} for name in ("store", "service", "api")]
    assert [(part.title, part.after) for part in report.plans[0].parts] == [
        ("Add f to store", ()),
        ("Add f to service", (0,)),
        ("Add f to api", (1,)),
    ]
    assert report.verification.steps_pass == (True, True, True)
    assert repo.fingerprint() == before


F = "def f(a):\n    return 1\n"
GO = {"go.mod": "module m\n", "i/i.go": "package i\ntype I interface{ A() }\n", "t/t.go": "package t\ntype T int\n"}


@pytest.mark.parametrize(
    ("base", "change", "wanted"),
    [
        ({"a.py": "", "u.py": ""}, {"a.py": F, "u.py": "from a import f\n"}, "u.py>a.py"),
        ({"a.py": F, "u.py": "import a\na.f(1)\n"}, {"a.py": "", "u.py": "import a\n"}, "a.py>u.py"),
        (
            {"a.py": F, "u.py": "import a\na.f(1)\n"},
            {"a.py": F.replace("(a)", "()"), "u.py": "import a\na.f()\n"},
            "a.py>u.py u.py>a.py",
        ),
        (
            {"a.py": F, "u.py": "import a\na.f(1)\n"},
            {"a.py": F.replace("(a)", "(a, b=0)"), "u.py": "import a\na.f(1, 2)\n"},
            "u.py>a.py",
        ),
        (
            {"a.py": F, "u.py": "import a\nx = a.f(1)\n"},
            {"a.py": F.replace("(a)", "(a: int)"), "u.py": "import a\nx = a.f(2)\n"},
            "",
        ),
        ({"a.py": "print(1)\n", "u.py": "import a\n"}, {"a.py": None, "u.py": "x = 1\n"}, "a.py>u.py"),
        ({"a.py": F, "b.py": "x = 1\n"}, {"a.py": "", "b.py": f"x = 1\n{F}"}, "a.py>b.py b.py>a.py"),
        (
            {
                "a.py": F,
                "m.py": "from a import f\ndef g(): return f(0)\n",
                "test_m.py": "import m\ndef test():\n  assert m.g() == 1\n",
            },
            {"a.py": F.replace("1", "2"), "test_m.py": "import m\ndef test():\n  assert m.g() == 2\n"},
            "a.py>test_m.py test_m.py>a.py",
        ),
        (
            {"a.py": "", "test_a.py": "ALLOWED = ['json']\ndef test(): pass\n"},
            {"a.py": "import enum\n", "test_a.py": "ALLOWED = ['json']\nALLOWED += ['enum']\ndef test(): pass\n"},
            "a.py>test_a.py test_a.py>a.py",
        ),
        (
            {"i.ts": "", "u.ts": ""},
            {"a.ts": "export const f = 1", "i.ts": "export * from './a'", "u.ts": "import { f } from './i'"},
            "i.ts>a.ts u.ts>a.ts u.ts>i.ts",
        ),
        (
            GO,
            {"i/i.go": "package i\ntype I interface{ A(); B() }\n", "t/t.go": GO["t/t.go"] + "func (T) B() {}\n"},
            "i/i.go>t/t.go t/t.go>i/i.go",
        ),
        (GO, {"t/x.txt": "x", "t/e.go": "package t\n//go:embed x.txt\nvar X string\n"}, "t/e.go>t/x.txt"),
        (
            {"package.json": "{}"},
            {"package.json": '{"a": 1}', "yarn.lock": "a", "u.js": "import 'a'"},
            "package.json>yarn.lock u.js>package.json yarn.lock>package.json",
        ),
        ({}, {"api.proto": "x", "api_pb2.py": "x"}, "api.proto>api_pb2.py api_pb2.py>api.proto"),
        ({}, {"a.py": "def launch(): pass", "guide.md": "Call `launch`."}, "guide.md>a.py"),
        (
            {"a/index.ts": "", "b/index.ts": "", "build.ts": ""},
            {"a/index.ts": "export const a = 1", "build.ts": "export const f = (src) => `${src}/index.ts`"},
            "",
        ),
        ({"a": "1"}, {"a": None, "a/b": "2"}, "a/b>a a>a/b"),
    ],
)
def test_constraints(new_repo, base, change, wanted):
    """`a>b` says that b lands no later than a."""
    with new_repo(base, change).open() as opened:
        pairs = {(need.then.path, need.first.path) for need in opened._analysis.groundwork.constraints}
    assert " ".join(sorted(f"{then}>{first}" for then, first in pairs if then != first)) == wanted


def feature(name, size=30):
    """A function, with a helper, a test, and an entry for the changelog."""
    code = f"{function(f'_{name}_rate', size)}\n\n{function(f'{name}_total', size, result=f'_{name}_rate()')}\n\n"
    test = f"def test_{name}_total():\n    assert shop.{name}_total() == 1\n\n\n"
    return code, test, f"- Added {name} totals to the cart. They need no set-up (#12).\n"


def shop(*features):
    code, tests, entries = ("".join(texts) for texts in zip(("", "", ""), *features, strict=True))
    return {
        "shop.py": f"{code}END = 1\n",
        "test_shop.py": f"import shop\n\n\n{tests}def test_end():\n    assert shop.END\n",
        "CHANGELOG.md": f"# Changes\n\n{entries}- First.\n",
    }


def test_two_concerns_come_apart_though_they_share_every_file(new_repo):
    repo = new_repo(shop(), shop(feature("coupon"), feature("freight")))
    with repo.open() as change:
        report = apply_split(change, plan_split(change, max_lines=110), prefix="p")
    first, second = report.plans[0].parts
    assert (first.title, second.title) == ("Add coupon totals to the cart", "Add freight totals to the cart")
    assert first.files == second.files == ("CHANGELOG.md", "shop.py", "test_shop.py")
    assert first.definitions[1:] == ("shop.py:_coupon_rate", "shop.py:coupon_total", "test_shop.py:test_coupon_total")
    assert {path: repo.raw("show", f"p/1:{path}").decode() for path in first.files} == shop(feature("coupon"))
    assert (
        repo.git("log", "-1", "--format=%b", "p/2").split()
        == (
            "Adds freight_total and _freight_rate. Adds tests in test_shop.py. Updates CHANGELOG.md. "
            'Part 2 of 2. It follows "Add coupon totals to the cart", because both edit CHANGELOG.md.'
        ).split()
    )
    assert repo.git("diff", "p/2", "work") == ""


def test_a_file_is_not_cut_where_whole_files_will_do(new_repo):
    store = f"{function('load', 40)}\n\n{function('save', 40, result='load()')}"
    api = f"from store import save\n\n\n{function('get', 10)}\n\n{function('put', 10, result='save() + get()')}"
    report = new_repo(BASE, {"store.py": store, "api.py": api}).ask(plan_split, max_lines=100)
    assert parts_of(report) == [{"store.py"}, {"api.py"}]


def test_new_code_lands_ahead_of_the_edits_that_start_to_call_it(new_repo):
    def mutual(size, callee):
        low, top = function("low", size, f"low{size}"), function("top", size, f"top{size}")
        return low.replace(":\n", ":\n    top()\n") + "\n\n" + top.replace(":\n", f":\n    {callee}()\n")

    base, head = mutual(1, "low"), f"{mutual(15, 'middle')}\n\n{function('middle', 40, result='low()')}"
    parts = new_repo({"a.py": base}, {"a.py": head}).ask(plan_split, max_lines=50).plans[0].parts
    assert [part.title for part in parts] == ["Add middle to a", "Use middle in top and low"]


def test_a_refactoring_lands_before_the_feature(new_repo):
    old = {"z/old.py": function("kept", 200), "z/user.py": "from z.old import kept\n"}
    moved = {"z/old.py": "", "z/new.py": f"{function('kept', 200)}\n\n{function('more', 40)}"}
    change = moved | {"z/user.py": "from z.new import kept\n", "a.py": function("feature", 60)}
    plan = new_repo(old, change).ask(plan_split, max_lines=70).plans[0]
    assert (plan.boundary, plan.parts[0].title) == ("per-phase", "Move kept to new")


def test_tests_land_apart_only_when_nothing_else_fits(new_repo):
    tests = "".join(f"\n\n{function(f'test_{name}', 20, result='a.f()')}" for name in "wxyz")
    repo = new_repo(BASE, {"a.py": module("a", 20), "test_a.py": f"import a\n{tests}", "b.py": module("b", 60)})
    assert parts_of(repo.ask(plan_split, max_lines=130)) in (
        [{"a.py", "test_a.py"}, {"b.py"}],
        [{"b.py"}, {"a.py", "test_a.py"}],
    )
    parts = new_repo(BASE, {"a.py": module("a", 20), "test_a.py": f"import a\n{tests}"}).ask(plan_split, max_lines=90)
    assert [part.title for part in parts.plans[0].parts] == ["Add f to a", "Add tests for a"]


def test_a_change_of_which_nine_tenths_stay_together_does_not_divide(new_repo):
    report = new_repo(BASE, {"a.py": module("a", 190), "b.py": module("b", 10)}).ask(plan_split, max_lines=100)
    assert (report.outcome, report.plans) == ("atomic", ())
    assert report.recommendation.startswith("It does not divide: f in a.py alone has 194 lines, of 210 in all.")


def test_commits_are_followed_only_in_a_working_order(new_repo):
    for order, boundary in (("store", "service", "api"), "per-commit"), (("api", "service", "store"), "per-layer"):
        repo = new_repo(BASE)
        for name in order:
            repo.commit({path: text for path, text in LAYERS.items() if name in path}, f"Write {name}")
        report = repo.ask(plan_split, max_lines=120)
        assert (report.plans[0].boundary, "store.py" in parts_of(report)[0]) == (boundary, True)


def test_the_honest_answers(new_repo):
    repo = new_repo(BASE, LAYERS)
    assert repo.ask(plan_split).outcome == "not_needed"
    crowded = repo.ask(plan_split, max_lines=120, max_parts=2)
    assert (crowded.outcome, "--max-parts 3" in crowded.recommendation) == ("too_large", True)
    atomic = new_repo(BASE, {"a.py": module("a", 90, "b"), "b.py": module("b", 90, "a")}).ask(plan_split, max_lines=120)
    assert (atomic.outcome, atomic.plans, atomic.reading_order) == ("atomic", (), ("a.py", "b.py"))
    assert "f in a.py uses f from b.py" in atomic.bound_by


def test_many_parts_stay_apart_beside_one_that_is_too_large(new_repo):
    modules = {f"m{number}.py": module(f"m{number}", 40) for number in range(24)}
    report = new_repo(BASE, modules | {"big.py": module("big", 90)}).ask(plan_split, max_lines=50, max_parts=25)
    assert (report.outcome, len(report.plans[0].parts)) == ("too_large", 25)


def test_a_file_list_is_planned_with_a_warning():
    with open_change(input="900\t0\ta/x.py\n900\t0\tb/y.py\n90\t0\tt/test_y.py\n") as change:
        report = plan_split(change, max_lines=1000)
        assert {"b/y.py", "t/test_y.py"} in parts_of(report)
        assert "file list alone" in report.plans[0].risk
        with pytest.raises(InputError):
            apply_split(change, report, prefix="p")


NAMES = ["a", "b", "d.c", "d.e", "test_f", "g"]
files = st.tuples(st.integers(1, 60), st.none() | st.sampled_from(NAMES), st.integers(0, 2))
trees = st.dictionaries(st.sampled_from(NAMES), files)


@pytest.mark.tools
@settings(max_examples=20)
@given(trees, trees, st.sampled_from(["base", "since"]))
def test_every_plan_covers_the_change_and_ends_at_the_head(new_repo, before, after, selector):
    old, new = (
        {f"{name.replace('.', '/')}.py": module(tag, size, uses) for name, (size, uses, tag) in tree.items()}
        for tree in (before, after)
    )
    repo = new_repo(old).write(dict.fromkeys(old) | new | {"x.md": lines(40, "x"), "y.txt": lines(40, "y")})
    if selector == "base":
        repo.commit({})
    with repo.open(**{selector: "main"}) as change:
        report = apply_split(change, plan_split(change, max_lines=60, max_parts=4), prefix="step")
        changed = sorted(file.path for file in classify(change, explain=True).explanation.files)
    for plan in report.plans:
        assert sorted(set().union(*(part.files for part in plan.parts))) == changed
        assert all(other < index for index, part in enumerate(plan.parts) for other in part.after)
    assert repo.commit({}).git("rev-parse", "HEAD^{tree}") == repo.git("rev-parse", f"{report.branches[-1]}^{{tree}}")
    for below, step, part in zip(("main", *report.branches), report.branches, report.plans[0].parts, strict=False):
        reading = repo.ask(classify, {"base": below, "head": step}).reading
        assert (reading.lines, reading.tier) == (part.lines, part.tier)


def test_apply_keeps_authors_and_makes_all_or_none(new_repo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("GIT_AUTHOR_NAME", "Another Author")
        repo = new_repo(BASE, LAYERS)
    repo.git("branch", "taken/2")
    before = repo.fingerprint()
    with repo.open() as change:
        report = plan_split(change, max_lines=120)
        for prefix, error in ("taken", GitError), ("work", GitError), ("a b", InputError), ("-x", InputError):
            with pytest.raises(error):
                apply_split(change, report, prefix=prefix)
        assert repo.fingerprint() == before
        assert apply_split(change, report, prefix="p").branches == ("p/1", "p/2", "p/3")
    assert repo.git("log", "-1", "--format=%an: %s", "p/2") == "Another Author: Add f to service"
    assert before.items() <= repo.fingerprint().items()
