"""Git's variables and settings change no answer, and make sizecheck run and write nothing.

An older git ignores some of them. Each test says from which version it has something to prove.
"""

import pytest

from sizecheck_core import classify, diff, score
from sizecheck_core._internal.git.repository import Repository
from support import lines, posix_only

pytestmark = posix_only  # the commands are for sh

BASE = {".gitattributes": "made.py linguist-generated\n"}
CHANGE = {"a/a.py": lines(30, "a"), "b/b.py": lines(30, "b"), "made.py": lines(9, "m")}
SPLIT = ("split", "--max-lines", "40", "--json", "--verify")


@pytest.fixture(scope="module")
def repo(new_repo):
    repo = new_repo(BASE, {".gitattributes": "*.py -diff linguist-generated\n"})
    repo.git("checkout", "-q", "-b", "change", "main")
    return repo.commit(CHANGE)


def as_variables(settings):
    variables = {"GIT_CONFIG_COUNT": str(len(settings))}
    for number, (key, value) in enumerate(settings.items()):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables


def test_hooks_that_settings_define_do_not_run(repo, cli, monkeypatch, tmp_path):
    """From git 2.54."""
    settings = {}
    for event in "post-index-change", "post-checkout", "reference-transaction":
        settings[f"hook.On = {event}.event"] = event
        settings[f"hook.On = {event}.command"] = f"touch '{tmp_path / event}' #"
    for name, value in as_variables(settings).items():
        monkeypatch.setenv(name, value)
    assert cli(*SPLIT, "exit 0", "--since", "main", cwd=repo.path).json["outcome"] == "split"
    assert not list(tmp_path.iterdir())
    git = Repository.find(str(repo.path)).git
    assert git.line("var", "-l").count(".enabled=false") == 3  # which any version can show


@pytest.mark.parametrize(
    "variables",
    [
        pytest.param({"GIT_ATTR_SOURCE": "work"}, id="from 2.41"),
        pytest.param(as_variables({"attr.tree": "work"}), id="from 2.43"),
        pytest.param({"GIT_REFERENCE_BACKEND": "files://{repo}/.git"}, id="from 2.54"),
    ],
)
def test_attributes_and_refs_from_elsewhere(repo, cli, monkeypatch, variables):
    before = repo.fingerprint()
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(repo=repo.path))
    assert cli("classify", "--json", cwd=repo.path).json["reading"]["lines"] == 60
    command = 'git diff --quiet HEAD && test -z "$GIT_ATTR_SOURCE$GIT_REFERENCE_BACKEND"'
    assert cli(*SPLIT, command, cwd=repo.path).json["verification"]["steps_pass"] == [True, True]
    assert repo.fingerprint() == before


@pytest.mark.parametrize("option", ["--bare", "--no-checkout"])
@pytest.mark.parametrize(
    ("marks", "added"), [({}, 30), ({"db/.gitattributes": None}, 530), ({".gitattributes": "* -diff\n"}, 31)]
)
def test_a_clone_without_a_checkout_heeds_the_same_marks(new_repo, tmp_path, option, marks, added):
    base = {"db/.gitattributes": "*.sql -diff\n", "db/a.sql": "x\n"}
    repo = new_repo(base, {"db/a.sql": lines(500, "s"), "a.py": lines(30, "a")} | marks)
    clone, selector = repo.clone(tmp_path / "clone", option), {"base": repo.git("rev-parse", "main"), "head": "HEAD"}
    assert clone.ask(score, selector).added == added
    for question in (score, classify, diff):
        assert clone.ask(question, selector) == repo.ask(question, selector)
