"""What `classify` looks like."""

import json
import re

import pytest

from support import lines


@pytest.fixture(scope="module")
def repo(new_repo):
    return new_repo({"x": ""}, {"a.py": lines(300, "a"), "a.md": lines(300, "m"), "uv.lock": lines(400, "l")})


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_block_holds_the_object_once(cli, repo, form):
    out = cli("classify", "--format", form, "--explain", cwd=repo.path).out
    (block,) = re.findall(r"^````pr-sizer\n(.*?)^````$", out, re.DOTALL | re.MULTILINE)
    assert json.loads(block) == cli("classify", "--json", cwd=repo.path).json


def test_text(cli, repo):
    out = cli("classify", "--explain", cwd=repo.path).out
    for line in (
        "Lines: +1000 -0 (1000)  Files: 3  Commits: 1",
        "Content type: Mixed→strictest=Code (Other 40%, Docs 30%, Code 30%)",
        "Reviewability: [Orange] review will sample; gaps likely",
        "To read: [Yellow] 600 of 1000 lines; action: proceed",
        "- lockfile, 400 lines: uv.lock",
        "All 1,000 lines, as Code: base tier Orange",
        "- single_file_dominates (-0.5): one file holds 300 of 300 Code lines",
        "- a.md: Docs (prose); 300 to read",
    ):
        assert line in out.splitlines()


def test_a_branch_name_is_not_taken_for_a_pull_request(cli):
    done = cli("classify", "develop")
    assert done.status == 2
    assert "--base develop" in done.err
