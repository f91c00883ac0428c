"""Choosing, editing, proving and mending a plan, and living with its branches."""

import json
import shlex

import pytest

from sizecheck_core import InputError, classify, plan_split, repair_split, to_data
from split_support import BASE, LAYERS, function, module, parts_of
from support import posix_only, run_program

THREE = {f"{name}/a.py": module(name, 95) for name in ("one", "two", "three")}
ONE_FILE = {
    "a.py": "import os\n\n\n"
    + "\n\n".join(
        function(name, 30, result=result) for name, result in [("low", "os.sep"), ("top", "low()"), ("other", "1")]
    )
}


def plan_of(repo, max_lines):
    return to_data(repo.ask(plan_split, max_lines=max_lines))["plans"][0]


def test_an_edited_plan_is_measured_again_and_keeps_its_titles(new_repo, cli, tmp_path):
    repo = new_repo(BASE, LAYERS)
    report = cli("split", "--max-lines", 120, "--json", cwd=repo.path).json
    first, second, third = report["plans"][0]["parts"]
    first["files"] += second["files"]
    first["title"], third["title"] = "Keep things", ""
    report["plans"][0]["parts"].remove(second)
    (tmp_path / "plan.json").write_text(json.dumps(report), encoding="utf-16")
    made = cli("split", "--plan", tmp_path / "plan.json", "--apply", "p", "--json", cwd=repo.path).json
    parts = made["plans"][0]["parts"]
    assert [(part["title"], part["lines"]) for part in parts] == [
        ("Keep things", first["lines"] + second["lines"]),
        ("Add f to api", third["lines"]),
    ]
    assert repo.git("log", "--format=%s", "main..p/2").splitlines() == ["Add f to api", "Keep things"]


def test_a_definition_can_be_moved_and_its_import_follows(new_repo, cli):
    repo = new_repo(BASE, ONE_FILE)
    parts = [{"files": ["a.py"], "definitions": [f"a.py:{name}"]} for name in ("other", "low", "top")]
    done = cli("split", "--plan", "-", "--apply", "p", cwd=repo.path, stdin=json.dumps({"parts": parts}).encode())
    assert done.status == 0
    assert repo.raw("show", "p/1:a.py").decode() == function("other", 30)
    assert repo.git("show", "p/2:a.py").startswith("import os\n\n\ndef low")


def listing(*parts):
    return json.dumps(
        {"parts": [{"files": ["a.py"], "definitions": [f"a.py:{one}" for one in part]} for part in parts]}
    )


@pytest.mark.parametrize(
    ("plan", "problem"),
    [
        (listing(["top"], ["low", "other"]), "part 1 of the plan would not work before part 2: top in a.py uses low"),
        (listing(["low"], ["top"]), "the plan has a.py:other in no part"),
        (listing(["low", "other"], ["top", "other"]), "the plan has a.py:other in several parts"),
        (listing(["low", "other", "top"], []), "part 2 of the plan has nothing in it"),
        (listing(["low", "other", "top"]), "the plan has fewer than two parts"),
        (listing(["low"], ["other", "top", "typo"]), "the plan has a.py:typo, which this change does not"),
        ('{"parts": [{"files": ["a.py"]}, {"files": ["b.py"]}]}', "does not touch b.py"),
        ('{"parts": [{"files": []}, {"files": []}]}', "the plan leaves out a.py"),
        ('{"parts": [{"files": "a.py"}, {}]}', r"parts\[0\].files must be a list"),
        ('{"plans": []}', "fewer than two parts"),
        ("[]", "must be an object"),
        ('{"parts": [', "the plan is not JSON"),
        ("", "the plan is not JSON"),
        ("B", "this change has no plan B"),
    ],
)
def test_a_plan_that_cannot_be_used_gets_one_clear_error(new_repo, plan, problem):
    with pytest.raises(InputError, match=problem) as raised:
        new_repo(BASE, ONE_FILE).ask(plan_split, plan=plan)
    assert raised.value.hint


def test_a_plan_is_stale_once_a_file_changes_but_not_after_a_rebase(new_repo):
    repo = new_repo(BASE, LAYERS)
    plan = json.dumps(plan_of(repo, 120))
    repo.git("checkout", "-q", "main")
    repo.commit({"other.txt": "x"}).git("rebase", "-q", "main", "work")
    assert repo.ask(plan_split, plan=plan).outcome == "split"
    with pytest.raises(InputError, match="have changed since it was made"):
        repo.commit({"api.py": module("b", 90, "service")}).ask(plan_split, plan=plan)


def test_a_plan_of_commits_stays_one_until_it_is_edited(new_repo):
    repo = new_repo(BASE)
    for path, text in THREE.items():
        repo.commit({path: text}, f"Write {path}")
    plan = plan_of(repo, 120)
    assert repo.ask(plan_split, plan=json.dumps(plan)).plans[0].boundary == "per-commit"
    plan["parts"].reverse()
    again = repo.ask(plan_split, plan=json.dumps(plan)).plans[0]
    assert [(part.title, part.commit) for part in again.parts] == [(f"Write {path}", None) for path in reversed(THREE)]


def test_the_second_plan_can_be_chosen(new_repo, cli):
    repo = new_repo(BASE, THREE)
    first, second = cli("split", "--max-lines", 200, "--json", cwd=repo.path).json["plans"]
    chosen = cli("split", "--max-lines", 200, "--plan", "B", "--apply", "p", "--json", cwd=repo.path).json
    assert chosen["plans"] == [second] != [first]
    assert repo.git("diff", "--name-only", "main", "p/1").split() == second["parts"][0]["files"]


@posix_only
@pytest.mark.parametrize(("then", "first"), [("one", "two"), ("two", "one"), ("three", "one"), ("one", "three")])
def test_repair_learns_what_only_the_command_knows(new_repo, then, first):
    with new_repo(BASE, THREE).open() as change:
        command = f"test ! -e {then}/a.py || test -e {first}/a.py"
        report = repair_split(change, plan_split(change, max_lines=110), command=command, max_lines=110)
    order = parts_of(report)
    assert order.index({f"{first}/a.py"}) < order.index({f"{then}/a.py"})
    assert report.verification.steps_pass == (True, True, True)
    assert all(f"{then}/a.py and without" in lesson for lesson in report.repairs)


@posix_only
def test_what_cannot_be_repaired_is_not_applied(new_repo, cli):
    repo = new_repo(BASE, THREE)
    all_or_none = "case $(grep -ls 'def f' */a.py | wc -l) in *1|*2) false;; esac"
    done = cli("split", "--max-lines", 200, "--verify", all_or_none, "--repair", "--apply", "p", cwd=repo.path)
    assert (done.status, "Use plan" in done.out, repo.git("branch", "--list", "p/*")) == (3, False, "")
    assert "the command fails with" in done.out


@posix_only
def test_a_head_that_fails_is_not_blamed_on_the_plan(new_repo, cli):
    done = cli("split", "--max-lines", 200, "--verify", "false", "--repair", cwd=new_repo(BASE, THREE).path)
    assert (done.status, "fails on the head itself" in done.out, "trial" in done.err) == (3, True, False)


@posix_only
def test_an_ignored_folder_is_lent_and_left_as_it_was(new_repo, cli):
    repo = new_repo(BASE | {".gitignore": "deps/\n"}, THREE).write({"web/deps/lib.txt": "x"})
    before = repo.fingerprint()
    command = 'test -f web/deps/lib.txt && test -z "$(git status --porcelain)"'
    assert cli("split", "--max-lines", 200, "--verify", command, "--link", "web/deps/", cwd=repo.path).status == 0
    assert repo.fingerprint() == before
    for path, problem in (
        ("one", "is not ignored"),
        ("gone", "does not exist"),
        ("..", "not inside"),
        (".git", "not inside"),
    ):
        done = cli("split", "--max-lines", 200, "--verify", "true", "--link", path, cwd=repo.path)
        assert (done.status, problem in done.err) == (1, True)


@pytest.mark.parametrize("flags", [["--repair"], ["--link", "deps"]])
def test_repair_and_link_need_a_command(cli, flags):
    done = cli("split", *flags)
    assert (done.status, "Add --verify" in done.err) == (1, True)


def files_of(repo, **selector):
    return repo.ask(classify, selector).files


def test_a_branch_of_a_stack_is_measured_from_the_one_below(new_repo, cli):
    repo = new_repo(BASE, THREE)
    cli("split", "--max-lines", 110, "--apply", "p", cwd=repo.path)
    repo.git("branch", "mine/1", "p/1")
    repo.git("branch", "mine/2", "p/2")
    assert [files_of(repo, head=head) for head in ("p/1", "p/2", "p/3", "mine/2")] == [1, 1, 1, 2]
    repo.git("checkout", "-q", "p/3")
    assert (files_of(repo), files_of(repo, base="main"), files_of(repo, default="branch")) == (1, 3, 1)
    repo.git("branch", "-D", "p/2")
    assert files_of(repo) == 3


def test_the_printed_commands_restack_after_review_and_after_landing(new_repo, cli, tmp_path):
    origin = new_repo(BASE, THREE)
    repo = origin.clone(tmp_path / "clone")
    repo.git("remote", "set-head", "origin", "main")
    output = cli("split", "--max-lines", 110, "--apply", "p", cwd=repo.path).out
    assert "gh pr create --fill --head p/1 --base main\n  gh pr create --fill --head p/2 --base p/1" in output

    def run_under(heading):
        block = output.partition(heading)[2].partition("\n\n")[0]
        for command in block.splitlines()[1:]:
            if command.startswith("  git "):
                repo.git(*shlex.split(command)[1:])

    run_under("To open their pull requests")
    repo.git("checkout", "-q", "p/1")
    repo.commit({"review.txt": "x"})
    run_under("after adding commits")
    assert [files_of(repo, head=f"p/{number}") for number in (1, 2, 3)] == [2, 1, 1]
    origin.git("checkout", "-q", "main")
    origin.git("merge", "-q", "--squash", "p/1")
    origin.commit({"later.txt": "x"})
    run_under("has landed")
    assert [files_of(repo, head=f"p/{number}") for number in (2, 3)] == [1, 1]
    assert origin.git("rev-parse", "p/3~2") == origin.git("rev-parse", "main")


@posix_only
def test_a_failing_step_is_named_and_nothing_is_applied(new_repo, cli):
    repo = new_repo(BASE, LAYERS)
    done = cli(
        "split", "--max-lines", 120, "--apply", "p", "--verify", "test -e api.py -o ! -e service.py", cwd=repo.path
    )
    assert done.status == 3
    assert "step 1 passes\n  step 2 FAILS\n  step 3 passes\n  The base passes, and the head passes." in done.out
    assert "Do not use this plan: step 2 fails." in done.out
    assert "Use plan" not in done.out
    assert repo.git("branch", "--list", "p/*") == ""


@posix_only
def test_the_checkout_is_removed_after_ctrl_c(new_repo, tmp_path):
    command = f"ls {shlex.quote(str(tmp_path))} >&2; kill -INT $PPID; exec sleep 60"
    done = run_program(
        "split", "--max-lines", 120, "--verify", command, cwd=new_repo(BASE, LAYERS).path, env={"TMPDIR": str(tmp_path)}
    )
    assert (done.returncode, b"sizecheck-" in done.stderr, list(tmp_path.iterdir())) == (130, True, [])
