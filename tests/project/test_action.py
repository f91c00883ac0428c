"""The action's steps, on a checkout like GitHub's and with the real gh. And the pre-commit hook."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from support import PROJECT, SCRIPTS, Repo, lines, posix_only, require

ACTION = PROJECT / ".github/actions/sizecheck"
DEFINITION = yaml.safe_load((ACTION / "action.yml").read_text())
STEPS = {step.get("id"): step for step in DEFINITION["runs"]["steps"]}

RECIPE = re.search(r"Running the tests\n.*?```yaml\n(.*?)```", (PROJECT / "docs/ci.md").read_text(), re.DOTALL)[1]
JOBS = yaml.safe_load(RECIPE)["jobs"]


def run_script(step, folder, values, env):
    """As GitHub runs a step, with `values` for the expressions in its variables."""
    own = {
        key: re.sub(r"\$\{\{ (\S+) }}", lambda found: str(values[found[1]]), text) for key, text in step["env"].items()
    }
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, cwd=folder, env=os.environ | own | env, capture_output=True, text=True)


def run_step(name, folder, variables):
    """Expressions take their values from `variables`, or else from the inputs' defaults."""
    values = {f"inputs.{key}": entry["default"] for key, entry in DEFINITION["inputs"].items()} | variables
    temp = variables["runner.temp"]
    env = {f"GITHUB_{file}": str(temp / file) for file in ("OUTPUT", "STEP_SUMMARY", "EVENT_PATH")}
    env |= {"GITHUB_ACTION_PATH": str(ACTION), "RUNNER_TEMP": str(temp), "GITHUB_REPOSITORY": "o/r"}
    env |= {"GITHUB_SERVER_URL": "http://github.localhost"}
    return run_script(STEPS[name], folder, values, env)


def outputs(temp):
    return dict(line.split("=", 1) for line in (temp / "OUTPUT").read_text().splitlines())


@pytest.fixture
def report(new_repo, tmp_path, github):
    """Runs the report step on GitHub's trial merge, fetched at depth 1, after main has moved on."""
    origin = new_repo({"x": ""}, {"a.py": lines(1000, "a"), "json.py": "raise SystemExit(9)\n"})
    origin.commit({"b.py": lines(1000, "b"), "unknown.bin": ""}).git("checkout", "-q", "main")
    pull = {"number": 7, "body": None, "base": {"sha": origin.git("rev-parse", "main")}}
    origin.commit({"later.py": lines(50, "l")}).git("checkout", "-q", "--detach")
    origin.git("merge", "-q", "--no-edit", "work")
    origin.git("update-ref", "refs/pull/7/merge", "HEAD")
    (tmp_path / "EVENT_PATH").write_text(
        json.dumps({"pull_request": pull | {"head": {"sha": origin.git("rev-parse", "work")}}})
    )
    checkout = Repo.create(tmp_path / "checkout")
    checkout.git("remote", "add", "origin", origin.path.as_uri())
    checkout.git("fetch", "-q", "--depth=1", "origin", "refs/pull/7/merge")
    checkout.git("checkout", "-q", "FETCH_HEAD")
    runner = {"runner.temp": tmp_path, "github.token": "dummy", "steps.install.outputs.python": sys.executable}
    return lambda **inputs: run_step(
        "report", checkout.path, {f"inputs.{key.replace('_', '-')}": value for key, value in inputs.items()} | runner
    )


def test_no_expression_reaches_a_shell():
    assert not any("${{" in step.get("run", "") for step in DEFINITION["runs"]["steps"])


def test_summary_outputs_and_gate(report, tmp_path, github):
    done = report(fail_on="size:huge, risk:high", artifact="review")
    assert done.returncode == 3, done.stderr
    found = outputs(tmp_path)
    with open(found.pop("page"), encoding="utf-8") as file:
        assert "<h1>Split first: two parts.</h1>" in file.read()
    assert (found["has-tests"], found["shards"], found["complete"]) == ("true", '["1/1"]', "false")
    assert found.keys() == DEFINITION["outputs"].keys() - {"page-url"}
    assert (found["verdict"], found["size"], found["tier"]) == ("Split first: two parts.", "huge", "Black")
    with open(found["report"]) as file:
        review = json.load(file)["review"]
    assert (review["lines"]["total"], review["commits"]) == (2001, 2)
    assert (tmp_path / "STEP_SUMMARY").read_text().startswith("## Split first")
    assert github.requests == []


@posix_only
def test_what_is_broken_is_annotated(new_repo, tmp_path):
    repo = new_repo({"a.py": "def f(): pass\n", "b,\n%.py": "import a\na.f()\n"}, {"a.py": ""})
    (tmp_path / "EVENT_PATH").write_text("{}")
    runner = {"runner.temp": tmp_path, "github.token": "", "steps.install.outputs.python": sys.executable}
    done = run_step("report", repo.path, runner | {"inputs.base": "main", "inputs.fail-on": "broken"})
    found = outputs(tmp_path)
    assert (done.returncode, found["broken"], found["has-tests"], found["shards"]) == (3, "1", "false", "[]")
    assert done.stdout.splitlines() == [
        "Broken at b___.py:2.",
        "::error file=b%2C%0A%25.py,line=2,title=Broken::`f` was removed from a.py",
    ]


def test_one_comment_and_one_label_are_kept(report, github):
    github.comments = [{"id": 0, "body": "<!-- sizecheck -->", "user": {"type": "User", "login": "someone-else"}}]
    github.labels = ["bug", "size/small"]
    assert [report(comment="true", label="true").returncode for _ in range(2)] == [0, 0]
    assert [comment["body"][:33] for comment in github.comments] == [
        "<!-- sizecheck -->",
        "<!-- sizecheck -->\n## Split first",
    ]
    assert github.labels == ["bug", "size/huge"]


def test_a_forks_token_does_not_fail_the_job(report, github):
    github.failure = 403, "Resource not accessible by integration"
    done = report(comment="true", label="true")
    assert (done.returncode, done.stdout.count("::notice::")) == (0, 2)


def judge(has_tests, result):
    values = {"needs.plan.outputs.has-tests": has_tests, "needs.test.result": result}
    return run_script(JOBS["passed"]["steps"][0], PROJECT, values, {}).returncode


@posix_only
@pytest.mark.tools
def test_the_recipe_for_a_matrix(new_repo, tmp_path):
    """The change breaks only a test that main has gained since, so the plan has to be for the trial merge."""
    test = "import tax\ndef test():\n    assert tax.rate() {}\n".format
    repo = new_repo({"pytest.ini": "", "tax.py": "def rate(): return 1\n", "test_a.py": test("> 0")})
    head = repo.commit({"tax.py": "def rate(): return 2\n"}).git("rev-parse", "HEAD")
    repo.git("checkout", "-q", "main")
    repo.commit({"test_b.py": test("== 1")}).git("checkout", "-q", "--detach")
    repo.git("merge", "-q", "--no-edit", "work")
    (tmp_path / "EVENT_PATH").write_text(json.dumps({"pull_request": {"head": {"sha": head}}}))

    runner = {"runner.temp": tmp_path, "github.token": "", "steps.install.outputs.python": sys.executable}
    inputs = {f"inputs.{name}": value for name, value in JOBS["plan"]["steps"][1]["with"].items()}
    done = run_step("report", repo.path, runner | inputs)
    assert done.returncode == 0, done.stderr
    found = outputs(tmp_path)
    assert (found["has-tests"], found["complete"], found["modules"]) == ("true", "true", '["."]')

    needs = {f"needs.plan.outputs.{name}": found[name] for name in JOBS["plan"]["outputs"]}
    env = {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    shards = {
        shard: run_script(JOBS["test"]["steps"][-1], repo.path, needs | {"matrix.shard": shard}, env).returncode
        for shard in json.loads(found["shards"])
    }
    assert shards == {"1/2": 0, "2/2": 3}
    assert [judge("true", "success"), judge("false", "skipped")] == [0, 0]
    assert [judge("true", "failure"), judge("true", "cancelled"), judge("", "skipped")] == [1, 1, 1]


@pytest.mark.tools
def test_the_recipe_passes_actionlint(new_repo):
    """With the action at hand, actionlint checks the names of its inputs and outputs too."""
    workflow = RECIPE.replace("OWNER/sizecheck/.github/actions/sizecheck@REF", "./action")
    files = {".github/workflows/tests.yml": workflow, "action/action.yml": (ACTION / "action.yml").read_text()}
    done = subprocess.run([require("actionlint")], cwd=new_repo().write(files).path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@posix_only
@pytest.mark.tools
def test_the_install_step(tmp_path):
    done = run_step("install", tmp_path, {"runner.temp": tmp_path, "steps.python.outputs.python-path": sys.executable})
    assert done.returncode == 0, done.stderr
    version = subprocess.run(
        [outputs(tmp_path)["python"], "-I", "-m", "sizecheck_cli", "--version"], capture_output=True
    )
    assert version.stdout.startswith(b"sizecheck ")


@pytest.mark.tools
def test_the_pre_commit_hook(new_repo, tmp_path):
    hooks = Repo.create(tmp_path / "hooks")
    shutil.copytree(PROJECT / "packages", hooks.path / "packages")
    names = ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml")
    hooks.commit({name: (PROJECT / name).read_bytes() for name in names})
    repo = new_repo({"sizecheck.toml": 'fail-on = ["red"]'}).write({"a.py": lines(4000, "a")})
    repo.git("add", "a.py")
    command = [SCRIPTS / "pre-commit", "try-repo", hooks.path, "sizecheck"]
    done = subprocess.run(
        command, cwd=repo.path, env=os.environ | {"PRE_COMMIT_HOME": str(tmp_path)}, capture_output=True, text=True
    )
    assert "exit code: 3" in done.stdout, done.stdout + done.stderr
    assert "Too large for one review" in done.stdout
