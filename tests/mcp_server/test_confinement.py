"""No repository inside an allowed folder leads out of it."""

import os
import shutil

import anyio
import pytest

from sizecheck_core import SizecheckError
from sizecheck_mcp._calls import call
from support import Repo, posix_only


def read(root, *allowed, **selector):
    async def ignore(*progress):
        pass

    arguments = {"root": str(root), "base": "main"} | selector
    return anyio.run(call, "read_change", arguments, [folder.resolve() for folder in allowed], ignore)


def git_file(outside, place):
    Repo(place).write({".git": f"gitdir: {outside.path}/.git\n"})


def linked_worktree(outside, place):
    outside.git("worktree", "add", "-q", "--detach", place)


def common_folder(outside, place):
    Repo(place).write({".git/HEAD": "ref: refs/heads/work\n", ".git/commondir": f"{outside.path}/.git\n"})


def working_tree_elsewhere(outside, place):
    outside.clone(place).git("config", "core.worktree", outside.path)
    Repo(place).git("branch", "main", "origin/main")


def alternates(outside, place):
    outside.git("clone", "-q", "--shared", "--bare", ".", place)


def alternates_of_alternates(outside, place):
    alternates(outside, place.with_name("between"))
    alternates(Repo(place.with_name("between")), place)


def link_at(name):
    def link(outside, place):
        shutil.copytree(outside.path, place)
        shutil.rmtree(place / name)
        (place / name).symlink_to(outside.path / name)

    return pytest.param(link, id=f"link at {name}", marks=posix_only)


@pytest.fixture
def outside(new_repo):
    repo = new_repo({"a.py": "a = 1\n"}, {"a.py": "a = 'private'\n"})
    repo.git("repack", "-adq")
    return repo


@pytest.mark.parametrize(
    "lead_out",
    [
        *(git_file, linked_worktree, common_folder, working_tree_elsewhere, alternates, alternates_of_alternates),
        *map(link_at, (".", ".git", ".git/objects", ".git/objects/pack", ".git/refs")),
    ],
)
def test_a_repository_needs_all_its_folders_allowed(outside, tmp_path, lead_out):
    lead_out(outside, tmp_path / "inside")
    with pytest.raises(SizecheckError, match="outside the folders"):
        read(tmp_path / "inside", tmp_path)
    assert "private" in str(read(tmp_path / "inside", tmp_path, outside.path))


def test_a_partial_clone_fetches_from_no_folder(outside, tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    outside.git("config", "uploadpack.allowFilter", "true")
    inside = outside.clone(tmp_path / "inside", "--bare", "--filter=blob:none")
    with pytest.raises(SizecheckError, match="not allowed"):
        read(inside.path, tmp_path)
    assert "private" in str(read(inside.path))


@posix_only
def test_links_to_hooks_do_no_harm_and_links_in_the_tree_are_not_followed(outside, tmp_path):
    (tmp_path / "file").write_text("private_key = 1\n")
    for name in (".git/hooks", "b.py", "sizecheck.toml"):
        os.symlink(tmp_path if name == ".git/hooks" else tmp_path / "file", outside.path / name)
    answer = read(outside.path, outside.path, base=None, since="main")
    assert (len(answer["files"]), "private_key" in str(answer)) == (3, False)
