"""Changes read from git, in the states that repositories are really in."""

import os
import subprocess

import pytest

from sizecheck_core import GitError, InputError, open_change, score, to_data
from support import Repo, lines, posix_only, totals


@pytest.fixture
def repo(new_repo):
    """The branch adds 5 lines; main has moved on by 50."""
    repo = new_repo({"src/a.txt": lines(20, "a")}, {"b.txt": lines(5, "b")})
    repo.git("checkout", "-q", "main")
    repo.commit({"later.txt": lines(50, "later")}).git("checkout", "-q", "work")
    return repo


def measured(repo, **selector):
    return totals(repo.ask(score, selector))


def notes(repo, **selector):
    with repo.open(**selector) as change:
        return " ".join(change.notes)


def test_selectors_leave_every_byte_alone(repo):
    repo.write({"staged": "1\n2\n"}).git("add", "staged")
    repo.write(
        {"src/a.txt": None, "moved/a.txt": lines(20, "a"), "new/[id]": "1\n", "empty": "", "b.txt": lines(5, "b")}
    )
    before = repo.fingerprint()
    assert measured(repo) == measured(Repo(repo.path / "src"), base="main", head="work") == (1, 5, 0)
    assert measured(repo, staged=True) == (1, 2, 0)
    assert measured(repo, since="HEAD") == measured(repo, default="uncommitted") == (4, 3, 0)
    assert measured(repo, since="main") == measured(repo, default="branch") == (5, 8, 0)
    assert repo.fingerprint() == before


def test_a_staged_edit_that_was_undone_is_no_change(repo):
    repo.write({"b.txt": "other\n"}).git("add", "b.txt")
    assert measured(repo.write({"b.txt": lines(5, "b")}), since="HEAD") == (0, 0, 0)


def test_a_default_says_what_it_left_out(repo):
    assert notes(repo) == ""
    assert "1 commit. `--since main`" in notes(repo, default="uncommitted")
    assert "`--since main` includes them" in notes(repo.write({"new": "x"}))
    repo.write({"new": None}).git("checkout", "-q", "main")
    assert "--base HEAD~1" in notes(repo)


def test_personal_settings_change_nothing(repo, tmp_path, monkeypatch):
    repo.commit({"src/a.txt": None, "c.txt": lines(20, "a")})
    (tmp_path / "config").write_text("[diff]\nrenames=false\nexternal=true\n[core]\nbigFileThreshold=1\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    assert measured(repo) == measured(repo, since="main") == (2, 5, 0)


@pytest.mark.parametrize("guide", ["- **Base branch:** `develop`, not main.", "develop is our primary branch."])
def test_an_agent_guide_on_the_default_branch_names_the_base(new_repo, guide):
    repo = new_repo({"AGENTS.md": f"The base branch matters.\n{guide}\n"}, {"a": "1\n"})
    repo.git("branch", "develop")
    assert measured(repo.commit({"b": "1\n2\n", "CLAUDE.md": "Base branch: work\n"})) == (2, 3, 0)


@pytest.mark.parametrize("variable", ["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"])
def test_the_ci_target_comes_first(repo, monkeypatch, variable):
    monkeypatch.setenv(variable, "release")
    with pytest.raises(GitError, match="git fetch origin release"):
        measured(repo)
    repo.git("branch", "release")
    assert measured(repo.commit({"c": "1\n"})) == (1, 1, 0)


def test_a_tag_does_not_hide_the_default_branch(repo):
    repo.git("tag", "main", "work")
    assert measured(repo) == (1, 5, 0)


def test_with_no_default_branch_it_asks(repo):
    repo.git("branch", "-m", "main", "trunk")
    with pytest.raises(GitError, match="--base"):
        measured(repo)


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_before_the_first_commit(tmp_path, object_format):
    repo = Repo.create(tmp_path, None, f"--object-format={object_format}").write({"a": "1\n", "b": "1\n2\n"})
    repo.git("add", "a")
    assert measured(repo) == measured(repo, since="HEAD") == (2, 3, 0)
    assert measured(repo, staged=True) == (1, 1, 0)


@pytest.mark.parametrize("ref", ["nope", "^main", "main..work", "--output=written", "@{upstream}", "main:src"])
def test_a_bad_ref_is_an_error(repo, ref):
    with pytest.raises(GitError, match="is not a commit"):
        measured(repo, base=ref)
    assert not (repo.path / "written").exists()


def test_two_selectors_and_no_repository_are_errors(tmp_path):
    with pytest.raises(InputError, match="only one"), open_change(base="a", staged=True):
        pass
    with pytest.raises(GitError, match="--root"), open_change(root=tmp_path):
        pass


def test_a_shallow_clone_is_right_or_refused(repo, tmp_path):
    with pytest.raises(GitError, match="fetch --unshallow"):
        measured(repo.clone(tmp_path / "cut", "--depth=1", "--no-single-branch"), base="origin/main")
    assert measured(repo.clone(tmp_path / "enough", "--depth=2", "--no-single-branch"), base="origin/main") == (1, 5, 0)


def test_a_merge_in_progress_leaves_out_what_is_coming_in(repo):
    repo.git("merge", "--no-commit", "main")
    assert measured(repo, since="main") == (1, 5, 0)


def test_conflicts(new_repo):
    repo = new_repo({"a": "base\n"}, {"a": "ours\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"a": "theirs\n"}).git("checkout", "-q", "work")
    subprocess.run(["git", "merge", "main"], cwd=repo.path, capture_output=True)
    assert measured(repo, since="main") == (1, 4, 0)
    with pytest.raises(GitError, match="conflicts in a"):
        measured(repo, staged=True)


def test_only_the_base_can_hide_lines(new_repo):
    repo = new_repo({".gitattributes": "old -diff\n", "old": "1\n", "a": "1\n"})
    repo.write({".gitattributes": "* -diff\n", "old": "2\n", "a": "2\n3\n", "b": "1\n2", "c": b"\0"})
    assert measured(repo, since="main") == measured(repo.commit({})) == (5, 5, 2)
    assert "-diff" in notes(repo)


def test_a_hook_applies_only_to_its_own_repository(repo, new_repo, monkeypatch):
    other = new_repo({"x": ""}, {"y": "1\n"})
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/next-index")
    repo.git("read-tree", "HEAD")
    repo.write({"c": "1\n2\n"}).git("add", "c")
    monkeypatch.setenv("GIT_DIR", str(repo.path / ".git"))
    assert measured(Repo(repo.path / "src"), staged=True) == (1, 2, 0)
    assert measured(other, since="main") == (1, 1, 0)


@posix_only
def test_a_name_that_is_not_utf8_is_spelt_out(repo):
    blob = repo.git("rev-parse", "HEAD:b.txt").encode()
    repo.raw("update-index", "--index-info", stdin=b"100644 %s\t:caf\xe9\n" % blob)
    assert to_data(repo.ask(score, {"staged": True}))["hottest_files"] == [{"path": ":caf\\xe9", "churn": 5}]


@posix_only
def test_untracked_symlinks_and_repositories(repo):
    os.symlink("src", repo.path / "link")
    Repo.create(repo.path / "inner", {"x": "1\n"})
    assert measured(repo, since="HEAD") == (1, 1, 0)
    assert "inner/" in notes(repo, since="HEAD")
