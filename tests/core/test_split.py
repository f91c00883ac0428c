"""Plans, and the stacks that are made from them."""

import shlex
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sizecheck_core import GitError, InputError, apply_split, classify, open_change, plan_split, verify_split
from support import lines, posix_only, run_program

SUITE = f'"{sys.executable}" -B -m unittest discover -q'


def module(name, size, uses=None):
    start = f"from {uses} import f as below" if uses else "below = int"
    return f"{start}\n{lines(size, name)}def f():\n    return below()\n"


def case(name):
    return f"import unittest, {name}\nclass Test{name.title()}(unittest.TestCase):\n    def test(self): {name}.f()\n"


BASE = {"test_base.py": "import unittest\nclass Base(unittest.TestCase):\n    def test(self): pass\n"}
LAYERS = {"store.py": module("s", 90), "service.py": module("v", 90, "store"), "api.py": module("a", 90, "service")}
LAYERS |= {f"test_{path}": case(path[:-3]) for path in LAYERS}


def parts_of(report):
    return [set(part.files) for part in report.plans[0].parts]


def test_layers_land_bottom_up_and_every_step_works(new_repo):
    repo = new_repo(BASE, LAYERS)
    before = repo.fingerprint()
    with repo.open() as change:
        report = verify_split(change, plan_split(change, max_lines=120), command=SUITE)
    assert parts_of(report) == [{f"{name}.py", f"test_{name}.py"} for name in ("store", "service", "api")]
    assert [(part.title, part.after) for part in report.plans[0].parts] == [
        ("Add store, with tests", ()),
        ("Add service, with tests", (0,)),
        ("Add api, with tests", (0, 1)),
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
            "i/i.go>t/t.go",
        ),
        (GO, {"t/x.txt": "x", "t/e.go": "package t\n//go:embed x.txt\nvar X string\n"}, "t/e.go>t/x.txt"),
        (
            {"package.json": "{}"},
            {"package.json": '{"a": 1}', "yarn.lock": "a", "u.js": "import 'a'"},
            "package.json>yarn.lock u.js>package.json yarn.lock>package.json",
        ),
        ({}, {"api.proto": "x", "api_pb2.py": "x"}, "api.proto>api_pb2.py api_pb2.py>api.proto"),
        ({}, {"a.py": "def launch(): pass", "guide.md": "Call `launch`."}, "guide.md>a.py"),
        ({"a": "1"}, {"a": None, "a/b": "2"}, "a/b>a a>a/b"),
    ],
)
def test_constraints(new_repo, base, change, wanted):
    """`a>b` says that b lands no later than a."""
    with new_repo(base, change).open() as opened:
        needs = opened._analysis.constraints.needs
    assert " ".join(sorted(f"{path}>{other}" for path in needs for other in needs[path])) == wanted


def test_features_stand_side_by_side_and_wiring_lands_last(new_repo):
    change = {f"{name}/cmd.py": module(name, 100) for name in ("push", "pull")}
    change["main.py"] = "import push.cmd, pull.cmd\n"
    parts = new_repo(BASE, change).ask(plan_split, max_lines=150).plans[0].parts
    assert [(part.files, part.after) for part in parts][2:] == [(("main.py",), (0, 1))]
    assert parts[0].after == parts[1].after == ()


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
    assert "a.py imports b.py" in atomic.bound_by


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
        assert sorted(path for part in plan.parts for path in part.files) == changed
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
    assert repo.git("log", "-1", "--format=%an: %s", "p/2") == "Another Author: Add service, with tests"
    assert before.items() <= repo.fingerprint().items()


@posix_only
def test_a_failing_step_is_named_and_nothing_is_applied(new_repo, cli):
    repo = new_repo(BASE, LAYERS)
    done = cli(
        "split", "--max-lines", 120, "--apply", "p", "--verify", "test -e api.py -o ! -e service.py", cwd=repo.path
    )
    assert done.status == 3
    assert "step 1 passes\n  step 2 FAILS\n  step 3 passes\n  The base passes, and the head passes." in done.out
    assert repo.git("branch", "--list", "p/*") == ""


@posix_only
def test_the_checkout_is_removed_after_ctrl_c(new_repo, tmp_path):
    command = f"ls {shlex.quote(str(tmp_path))} >&2; kill -INT $PPID; exec sleep 60"
    done = run_program(
        "split", "--max-lines", 120, "--verify", command, cwd=new_repo(BASE, LAYERS).path, env={"TMPDIR": str(tmp_path)}
    )
    assert (done.returncode, b"sizecheck-" in done.stderr, list(tmp_path.iterdir())) == (130, True, [])
