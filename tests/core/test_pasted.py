"""Diffs, numstat and GitHub's JSON, as people save them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sizecheck_core import InputError, open_change, score
from sizecheck_core._internal.sources import limits, pasted
from support import lines, posix_only, totals

HUNK = "@@ -1,2 +1,2 @@\n keep\n-old\n+new\n"
DIFF = f"diff --git a/a.py b/a.py\nindex 1111111..2222222 100644\n--- a/a.py\n+++ b/a.py\n{HUNK}"


def read(content):
    with open_change(input=content) as change:
        return score(change)


def churn_by_path(content):
    return {file.path: file.churn for file in read(content).hottest_files}


@pytest.fixture(scope="module")
def awkward(new_repo):
    base = {"src/old/m.txt": lines(30, "m"), "q.sql": "-- note\n- \nkeep\n", "a b/c d.txt": "one\n", "end": "no eol"}
    repo = new_repo(base, {"src/old/m.txt": None, "src/new/m.txt": lines(30, "m") + "more\n"})
    change = {"q.sql": "++ plus\nkeep\n", "a b/c d.txt": "one\n\nx\x0cy\rz\n", "naïve/é": "x\n", "end": "still none"}
    message = f"Quote a diff\n\n--- a/other\n+++ b/other\n{HUNK}\n{DIFF}"
    return repo.commit(change | {"logo.png": b"\x89PNG\0", "empty": ""}, message)


@pytest.mark.parametrize(
    "command",
    [
        "diff main work",
        "diff -U0 --binary main work",
        "diff --color=always main work",
        "diff --no-prefix main work",
        "diff --stat -p main work",
        "-c diff.suppressBlankEmpty -c core.quotePath=false diff main work",
        "format-patch --stdout main",
        "log -p main..work",
        "diff --numstat main work",
        "diff --numstat -z main work",
        "log --numstat main..work",
    ],
)
@pytest.mark.parametrize("saved_as", ["as is", "utf-8-sig", "utf-16", "utf-16-le"])
def test_every_form_gives_gits_counts(awkward, command, saved_as):
    content = awkward.raw(*command.split())
    if saved_as != "as is" and "-z" not in command:
        content = content.decode().replace("\n", "\r\n").encode(saved_as)
    report = read(content)
    assert totals(report) == awkward.counts("main", "work")
    assert {group.directory for group in report.by_directory} == {"src", "a b", "naïve", "(root)"}
    assert report.not_evaluated == ("exports_changed",)


line_texts = st.sampled_from(["", "a", "- ", "-- a/x", "++ b/x", "@@ -1 +1 @@", "diff --git a/x b/x", "\\ x", "b\r"])
contents = st.builds(lambda rows, end: "\n".join(rows) + end, st.lists(line_texts, max_size=8), st.sampled_from("\n."))
trees = st.dictionaries(st.sampled_from(["x", "a/x", "b/x y", "é", "d/{e}/f", "a b/x b/x", "-"]), contents, max_size=5)


@settings(max_examples=30)
@given(trees, trees)
def test_readers_agree_with_git_on_generated_repositories(new_repo, before, after):
    repo = new_repo(before, dict.fromkeys(before) | after)
    for flag in "--patch", "-U0", "--numstat":
        assert totals(read(repo.raw("diff", flag, "main", "work"))) == repo.counts("main", "work")
    assert totals(repo.ask(score)) == repo.counts("main", "work")


@posix_only
def test_a_file_that_becomes_a_symlink_counts_once(new_repo):
    repo = new_repo({"a": "1\n2\n"}).write({"a": None})
    (repo.path / "a").symlink_to("elsewhere")
    assert totals(read(repo.commit({}).raw("diff", "main", "work"))) == (1, 1, 2)


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        ("1\t2\tsrc/{old => new}/m.py\n", {"src/new/m.py": 3}),
        ("1\t2\tlib/{deep => }/up.py\n", {"lib/up.py": 3}),
        ("1\t2\ttop.py => src/moved.py\n", {"src/moved.py": 3}),
        ('1\t2\t"na\\303\\257ve" => "n\\303\\251"\n', {"né": 3}),
        ("1       2       copied from a terminal.py\n", {"copied from a terminal.py": 3}),
        (f"--- old/a.py\t2026-01-01\n+++ new/a.py\t2026-01-02\n{HUNK}", {"a.py": 2}),
        (f"--- a.py.orig\n+++ a.py\n{HUNK}", {"a.py": 2}),
        (f"Here it is:\n```diff\n{DIFF}```\n", {"a.py": 2}),
        (DIFF.replace("a/a.py", "i/a.py").replace("b/a.py", "w/a.py"), {"a.py": 2}),
        ("Submodule lib 1111111...2222222 (commits not present)\n", {"lib": 2}),
        ('{"files": [{"path": "a", "additions": 1, "deletions": 2}], "changedFiles": 1, "body": null}', {"a": 3}),
        (
            '[{"filename": "a", "additions": 1, "deletions": 2}][{"filename": "b", "additions": 0, "deletions": 0}]',
            {"a": 3, "b": 0},
        ),
        ("```\n1\t2\ta.py\n```\n", {"a.py": 3}),
        (DIFF.replace("\n", " \n"), {"a.py": 2}),
        (DIFF.replace("\n", "\r"), {"a.py": 2}),
        (b"\n", {}),
    ],
)
def test_names(content, wanted):
    assert churn_by_path(content) == wanted


def view(count, **more):
    return json.dumps({"files": [{"path": f"f{n}", "additions": 1, "deletions": 0} for n in range(count)], **more})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("dear diary\n", "names no changed file"),
        (DIFF.removesuffix("+new\n"), "ends inside a hunk of a.py"),
        (DIFF.removesuffix(HUNK), "a hunk of a.py should start here"),
        (DIFF[: DIFF.index("---")], "ends before the changes to a.py"),
        (DIFF + "+extra\n", "line 9 of the diff: a hunk of a.py is longer"),
        (DIFF.replace("-old\n+new", "[-old-]{+new+}") + DIFF, "does not hold the lines"),
        ("diff --cc a.py\n", "combined diff"),
        ("Only in new: a.py\n", "no line counts"),
        ("1\t2\ta\nnonsense\n", "line 2 is not a numstat row"),
        ("1\t2\t\0old\0", "ends inside the rename"),
        ('{"files": [', "line 1, column 12"),
        ('{"files": [], "files": []}', "'files' twice"),
        ("[]", "empty"),
        pytest.param("[" * 100_000, "nested more than 64", id="unclosed"),
        pytest.param("[" * 70 + "]" * 70, "nested more than 64", id="deep"),
        pytest.param(view(100), "exactly 100 files", id="perhaps cut"),
        pytest.param(view(100, changedFiles=146), "it has 146 files, but its list holds 100", id="cut"),
        pytest.param(view(2, additions=9), "it has 9 added lines", id="zeroed"),
    ],
)
def test_bad_input_is_refused_with_its_place(content, message):
    with pytest.raises(InputError) as caught:
        read(content)
    assert message in caught.value.problem


def test_limits(monkeypatch):
    monkeypatch.setattr(pasted, "MOST_BYTES", 100)
    monkeypatch.setattr(limits, "MOST_FILES", 1)
    with pytest.raises(InputError, match="is over"):
        read(DIFF * 2)
    with pytest.raises(InputError, match="more than 1 files"):
        read("1\t1\ta\n1\t1\tb\n")


@pytest.mark.parametrize(
    ("entry", "damage"),
    [
        ("1\t1\t{0}\n", "?\n"),
        ("1\t1\t{0}\0", "?\0"),
        ("diff --git a/{0} b/{0}\nold mode 100644\nnew mode 100755\n", HUNK),
        ("--- a/{0}\n+++ b/{0}\n" + HUNK, "+more\n"),
        ('[{{"filename": "{0}", "additions": 1, "deletions": 1}}]', "?"),
    ],
)
def test_too_many_files_are_refused_before_they_are_parsed(monkeypatch, entry, damage):
    """A parser would come to the damage first. A series may name its files again and again."""
    monkeypatch.setattr(limits, "MOST_FILES", 3)
    monkeypatch.setattr(limits, "_BYTES_AT_A_TIME", 20)
    with pytest.raises(InputError, match="more than 3 files"):
        read(entry.format("z") + damage + "".join(map(entry.format, "abcd")))
    series = "abc" if entry.startswith("[") else "abcabc"
    assert read("".join(map(entry.format, series))).files_count == 3


@pytest.mark.parametrize(
    ("text", "is_too_deep"),
    [
        ("[" * 64 + "]" * 64, False),
        ("[" * 65 + "]" * 65, True),
        ('{"a": [], "b": ' * 64 + "1" + "}" * 64, True),
        ("[[]," * 5000, True),
        (json.dumps(['\\"' + "[" * 99, "\\", "{" * 99]), False),
    ],
)
def test_nesting_is_counted_outside_strings(text, is_too_deep):
    assert limits.is_nested_too_deep(text.encode()) == is_too_deep


def test_an_edit_knows_its_line_numbers():
    diff = "--- a/a.py\n+++ b/a.py\n@@ -7,4 +9,4 @@\n kept\n-old\n \n-older\n+new\n+newer\n"
    with open_change(input=diff) as change:
        (edit,) = change._source.patches()["a.py"].edits
    assert (edit.old_numbers, edit.new_numbers) == ([8, 10], [11, 12])
