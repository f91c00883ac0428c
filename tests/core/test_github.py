"""Pull requests, through the real gh."""

import threading

import pytest

from fake_github import entry
from sizecheck_core import GitHubError, InputError, classify, open_change
from sizecheck_core._internal.sources import gh
from support import lines


def classified(pr="o/r#7", **options):
    with open_change(pr=pr, **options) as change:
        return classify(change, explain=True), " ".join(change.notes)


def test_every_page_is_read_and_nothing_is_written(github):
    github.files = [entry(f"f{n}.py") for n in range(249)]
    github.files.append(entry("new.py", 0, status="renamed", previous_filename="old.py"))
    github.pull = {"state": "closed", "merged": True}
    report, notes = classified()
    assert (report.files, report.lines.total, report.commits) == (250, 249, 2)
    assert "vague_description" in report.multipliers_applied  # a null body is an empty one
    assert "merged" in notes
    assert {method for method, _, _ in github.requests} == {"GET"}


def test_each_way_to_name_one(github, new_repo):
    github.files = [entry("a.py")]
    repo = new_repo({"a": ""})
    repo.git("remote", "add", "origin", "http://github.localhost/o/r.git")
    for name in 7, "#7", "o/r#7", "http://github.localhost/o/r/pull/7/files?w=1":
        assert classified(name, root=repo.path)[0].files == 1
    with pytest.raises(InputError, match="not a pull request"):
        classified("../..#7")


def test_zeroed_counts_are_read_again_in_smaller_pages(github):
    github.files, github.zero_pages_over = [entry(f"f{n}.py", 3) for n in range(30)], 5
    assert classified()[0].lines.total == 90


def test_counts_that_never_add_up_are_refused(github):
    github.files, github.pull = [entry("a.py", 0)], {"additions": 30_000}
    with pytest.raises(GitHubError, match="30,000 added lines, but its list holds 0"):
        classified()


def test_past_3000_files_only_a_clone_will_do(github, new_repo):
    repo = new_repo({"x": ""}, {f"d/{n}": f"{n}\n" for n in range(3001)})
    github.files = [entry(f"d/{n}") for n in range(3001)]
    with pytest.raises(GitHubError, match=r"at most 3,000.*git fetch origin pull/7/head"):
        classified(root=repo.path)
    github.pull = {"base": {"sha": repo.git("rev-parse", "main")}, "head": {"sha": repo.git("rev-parse", "work")}}
    assert classified(root=repo.path)[0].files == 3001


def test_patches_settings_and_attributes_come_from_the_api(github):
    block = lines(3, "moved").splitlines()
    github.files = [
        entry("a.py", 3, patch="\n+".join(["@@ -0,0 +1,3 @@", *block])),
        entry("b.py", 0, deletions=3, status="modified", patch="\n-".join(["@@ -4,3 +3,0 @@", *block])),
        entry("c.svg", 5),
        entry("d.py", 7),
    ]
    github.contents = {"sizecheck.toml": 'exclude = ["*.svg"]', ".gitattributes": "d.py linguist-generated"}
    set_aside = classified()[0].reading.set_aside
    assert (set_aside.moved, set_aside.excluded, set_aside.generated) == (6, 5, 7)


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        ((404, "Not Found"), "did not find"),
        ((401, "Bad credentials"), "gh auth login"),
        ((403, "API rate limit exceeded"), "rate limit is used up"),
        ((429, "Slow down"), "rate limit is used up"),
        ((502, "Bad Gateway"), "HTTP 502"),
    ],
)
def test_each_failure_has_its_message(github, failure, message):
    github.failure = failure
    with pytest.raises(GitHubError, match=message):
        classified()


def test_no_login_and_no_gh(github, monkeypatch, tmp_path):
    monkeypatch.delenv("GH_TOKEN")
    monkeypatch.delenv("GH_HOST")
    with pytest.raises(GitHubError, match="not logged in"):
        classified()
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(GitHubError, match="gh is not installed"):
        classified()


def test_a_hang(github, monkeypatch):
    monkeypatch.setattr(gh, "TIMEOUT_SECONDS", 0.3)
    github.hang = threading.Event()
    try:
        with pytest.raises(GitHubError, match="did not answer"):
            classified()
    finally:
        github.hang.set()
