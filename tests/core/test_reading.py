"""Which moved, repeated and deleted lines, and which whole files, are set aside."""

import difflib
import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizecheck_core import classify, open_change, score, to_data
from support import lines

A, B = lines(6, "a"), lines(30, "b")


def summary(report):
    return report.reading.lines, {reason: n for reason, n in to_data(report.reading.set_aside).items() if n}


def pasted(before, after):
    diff = "".join(
        line
        for path in {**before, **after}
        for line in difflib.unified_diff(
            before.get(path, "").splitlines(True), after.get(path, "").splitlines(True), f"a/{path}", f"b/{path}"
        )
    )
    with open_change(input=diff) as change:
        return classify(change)


@pytest.mark.parametrize(
    ("after", "wanted"),
    [
        ({"b.py": A + "new()\n"}, (1, {"moved": 12})),
        ({"b.py": A, "c.py": A}, (6, {"moved": 12})),
        ({"b.py": A.replace(A.splitlines()[3], "admin = True")}, (2, {"moved": 10})),
        ({"b.py": A.replace("_n", "    _n")}, (0, {"moved": 12})),
        ({"b.py": A.replace("_n", "    _n", 2).replace("\n_n", "\n _n", 2)}, (12, {})),
        ({"b.js": A}, (12, {})),
        ({"b.py": "".join(reversed(A.splitlines(True)))}, (12, {})),
        ({"yarn.lock": A}, (6, {"lockfile": 6})),
    ],
)
def test_moves(after, wanted):
    assert summary(pasted({"a.py": A + B}, {"a.py": B} | after)) == wanted


def test_blank_lines_do_not_cut_a_move_to_pieces(new_repo):
    spaced, other = (text.replace("\n", "\n\n") for text in (A, lines(6, "other")))
    repo = new_repo({"a.py": spaced + B}, {"a.py": other + B, "b.py": spaced.rstrip() + "\n"})
    assert summary(repo.ask(classify)) == (6, {"moved": 12, "whitespace": 5})


GUARD = "    if not user.admin:\n        audit(user)\n        raise Forbidden\n"
WORK = "    rows = find(key)\n    delete(rows)\n    commit(rows)\n    clear(cache)\n"
PURGE = f"def purge():\n{GUARD}{WORK}"
OTHER = "def other():\n" + textwrap.indent(lines(9, "o"), "    ")
STEPS = ["- name: first\n  run: check\n  with: all\n", "- name: then\n  run: deploy\n  when: main\n  needs: one\n"]
CALLS = ["check(user);\naudit(user);\nrefuse(user);\n", "find(key);\nremove(key);\ncommit(key);\nclear(key);\n"]


def reordered(path, start, parts, end=""):
    return {path: start + "".join(parts) + end}, {path: start + "".join(reversed(parts)) + end}


# Each has the files before and after, and the lines to read.
MOVES = {
    "a function within its file": (*reordered("a.py", "", [PURGE, OTHER]), 0),
    "a method within its class": (
        *reordered("A.java", "class A {\n", [f"void f{n}() {{\n{CALLS[n]}}}\n" for n in (0, 1)], "}\n"),
        0,
    ),
    "a function into a class": (
        {"a.py": PURGE + OTHER},
        {"a.py": OTHER, "b.py": "class B:\n" + textwrap.indent(PURGE, "    ")},
        1,
    ),
    "statements into a new function": (
        {"a.py": PURGE + B},
        {"a.py": f"def purge():\n    allow()\n{WORK}{B}", "b.py": f"def allow():\n{GUARD}"},
        2,
    ),
    "a section of a page": (*reordered("a.md", "", [A, B]), 0),
    "a guard below what it guards": (*reordered("a.py", "def purge():\n", [GUARD, WORK]), 6),
    "the same in Go": (*reordered("a.go", "package a\nfunc f() {\n", CALLS, "}\n"), 6),
    "the same without a parser": (*reordered("a.c", "void f() {\n", CALLS, "}\n"), 6),
    "the same, re-indented": (
        {"a.js": "function f() {\n" + "".join(CALLS) + "}\n"},
        {"a.js": "function f() {\n" + textwrap.indent(CALLS[1] + CALLS[0], "  ") + "}\n"},
        6,
    ),
    "the same, on the way to another file": (
        {"a.py": PURGE + B},
        {"a.py": B, "b.py": f"def purge():\n{WORK}{GUARD}"},
        8,
    ),
    "a guard into another function": (
        {"a.py": PURGE + OTHER},
        {"a.py": f"def purge():\n{WORK}{OTHER}{GUARD}"},
        2,
    ),
    "the same, while both functions move": (
        {"a.py": PURGE + OTHER + B},
        {"a.py": B, "b.py": f"def purge():\n{WORK}{OTHER}{GUARD}"},
        2,
    ),
    "into a branch": (
        {"a.py": PURGE + B, "b.py": "if False:\n    pass\n"},
        {"a.py": B, "b.py": "if False:\n    pass\n" + textwrap.indent(PURGE, "    ")},
        2,
    ),
    "statements of a script": (*reordered("a.js", "", CALLS), 2),
    "steps of a job": (*reordered("a.yml", "", STEPS), 6),
    "entries of a list": (
        *reordered("a.py", "ORDER = [\n", [re.sub(r"\(.*", "_step,", part) for part in CALLS], "]\n"),
        6,
    ),
    "variants": (*reordered("a.rs", "enum E {\n", ["One,\nTwo,\nSix,\n", "Red,\nTan,\nSky,\nInk,\n"], "}\n"), 6),
    "out of a comment": ({"a.js": f"/*\n{CALLS[0]}*/\n{B}"}, {"a.js": f"/*\n*/\n{B}", "b.js": CALLS[0]}, 6),
    "out of a page": ({"a.md": A + B}, {"a.md": B, "b.py": A}, 12),
    "out of a block, in place": (
        {"a.py": "if debug:\n    log()\n" + textwrap.indent(lines(3, "d"), "    ")},
        {"a.py": "if debug:\n    log()\n" + lines(3, "d")},
        6,
    ),
    "a string that is re-indented": (
        {"a.js": f"f(`\n{CALLS[0]}`)\n{B}"},
        {"a.js": B, "b.js": textwrap.indent(f"f(`\n{CALLS[0]}`)\n", "  ")},
        10,
    ),
    "a guard dropped on the way out of a deleted file": (
        {"a.py": f"{OTHER}{GUARD}{WORK}{B}{B.upper()}"},
        {"a.py": None, "b.py": OTHER + WORK},
        3,
    ),
}


@pytest.mark.parametrize("name", MOVES)
def test_a_move_is_set_aside_only_where_it_is_harmless(new_repo, name):
    before, after, to_read = MOVES[name]
    assert new_repo(before, after).ask(classify).reading.lines == to_read


def test_a_deleted_file_is_one_line_after_what_moved_out_of_it(new_repo):
    repo = new_repo({"a.py": A + B, "yarn.lock": lines(6, "l")}, {"a.py": None, "yarn.lock": None, "b.py": A})
    assert summary(repo.ask(classify)) == (1, {"lockfile": 6, "moved": 12, "deleted": 29})


def test_a_deleted_file_needs_no_lines_to_be_one():
    with open_change(input='[{"filename": "a.py", "status": "removed", "additions": 0, "deletions": 9}]') as change:
        assert summary(classify(change)) == (1, {"deleted": 8})


def test_braces_alone_are_no_moved_block():
    assert summary(pasted({"a.js": "}\n}\n)\n" + B}, {"a.js": B, "b.js": "}\n}\n)\n"})) == (6, {})


def renamed(count, **last):
    before = {f"{n}.py": f"    r{n} = fetch(x{n}, 1)\n" for n in range(count)}
    after = {path: text.replace("fetch", "load") for path, text in before.items()}
    for old, new in last.items():
        after["4.py"] = after["4.py"].replace(old, new)
    return summary(pasted(before, after))


def test_a_replacement_is_read_once_from_five_places_up():
    assert renamed(4) == (8, {})
    assert renamed(5) == (2, {"repeated": 8})


@pytest.mark.parametrize("extra", [{"1": "2"}, {"    ": ""}, {")": ", force=True)"}])
def test_another_edit_on_a_renamed_line_counts(extra):
    assert renamed(6, **extra) == (4, {"repeated": 8})


@pytest.mark.parametrize(
    ("ending", "line", "old", "new", "files_read"),
    [
        ("py", "flag{n} = True", "True", "False", 2),
        ("py", "wait{n}(30)", "30", "0", 2),
        ("js", "ok{n} = a <= b", "<=", "<", 2),
        ("js", "open{n}('read')", "read", "write", 2),
        ("py", "assert allowed(a{n})", "assert", "assert not", 2),
        ("yml", "level{n}: info", "info", "debug", 2),
        ("py", "call{n}(a)", "(a)", "(b)", 1),
        ("py", "# {n}: Copyright 2025", "2025", "2026", 1),
        ("ts", "import a{n} from './old'", "old", "new", 1),
        ("go", 'import a{n} "x.y/v1/old"', "v1", "v2", 1),
    ],
)
def test_a_value_is_read_once_in_each_file_and_a_name_once_in_all(new_repo, ending, line, old, new, files_read):
    before = {f"{name}.{ending}": "".join(line.format(n=f"{name}{n}") + "\n" for n in range(4)) for name in "xy"}
    repo = new_repo(before, {path: text.replace(old, new) for path, text in before.items()})
    assert repo.ask(classify).reading.lines == 2 * files_read


def test_each_run_of_python_that_is_dedented_is_read(new_repo):
    first, second = textwrap.indent(A, "    "), "    grant()\n"
    repo = new_repo({"a.py": f"if a:\n    b()\n{first}{B}if c:\n    d()\n{second}"})
    repo.commit({"a.py": f"if a:\n    b()\n{A}{B}if c:\n    d()\ngrant()\n"})
    assert summary(repo.ask(classify)) == (4, {"repeated": 10})


@pytest.mark.parametrize("new_name", ["vendor/a.py", "a_pb2.py", "a.lock", "out/a.py"])
def test_a_rename_does_not_hide_an_edit(new_repo, new_name):
    repo = new_repo({"a.py": B, "sizecheck.toml": 'exclude = ["out/"]'}, {"a.py": None, new_name: B + A})
    assert summary(repo.ask(classify)) == (6, {})


def test_a_vendor_folder_needs_the_top_or_a_manifest(new_repo):
    change = {f"{folder}vendor/a.go": lines(2, folder) for folder in ("", "api/", "shop/")}
    assert summary(new_repo({"api/go.mod": ""}, change).ask(classify)) == (2, {"vendored": 4})


def test_every_new_file_that_calls_itself_generated_is_named(new_repo):
    change = {f"{n}.js": f"// @generated\n{lines(2, n)}" for n in range(12)}
    with new_repo({"0.js": "// @generated\n"}, change).open() as opened:
        classify(opened)
        (note,) = opened.notes
    assert sorted(re.findall(r"\d+\.js", note)) == sorted(change.keys() - {"0.js"})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_attributes_hold_however_they_were_saved(new_repo, encoding):
    repo = new_repo({".gitattributes": "*.svg linguist-generated\r\n".encode(encoding)}, {"a.svg": A})
    assert summary(repo.ask(classify)) == (0, {"generated": 6})


@pytest.mark.parametrize("selector", [{"base": "main"}, {"since": "main"}])
def test_source_that_git_takes_for_binary_is_read(new_repo, selector):
    base = {".gitattributes": "hidden.js -diff\n", "A.java": B.encode("utf-16")}
    video = bytes(range(256)) * 9
    change = {"a.js": f"// \0\n{A}", "A.java": (B + "int a;\n").encode("utf-16"), "hidden.js": A, "clip.ts": video}
    repo = new_repo(base).write(change) if "since" in selector else new_repo(base, change)
    assert summary(repo.ask(classify, selector)) == (8, {})
    assert repo.ask(score, selector).added == 0


def test_only_the_base_can_mark_a_file_generated(new_repo):
    header = "# Code generated by x. DO NOT EDIT.\n"
    base = {
        ".gitattributes": "d/** linguist-generated\nvendor/** -linguist-vendored\n",
        "old.py": header,
        "own.py": "1\n",
    }
    change = {"d/a.py": A, "vendor/b.py": "b\n", "old.py": header + "2\n", "own.py": header + "1\n", "e/c.py": "c\n"}
    repo = new_repo(base, change | {"e/.gitattributes": "* linguist-generated\n"})
    assert summary(repo.ask(classify)) == (4, {"generated": 7})


def test_git_and_its_diff_read_alike(new_repo):
    repo = new_repo({"a.py": A + B, "c.js": "a()\n"}, {"a.py": B, "b.py": A + "x\n", "c.js": "  a()\r\n"})
    with open_change(input=repo.raw("diff", "main", "work")) as change:
        assert summary(classify(change)) == summary(repo.ask(classify)) == (1, {"moved": 12, "whitespace": 2})


texts = st.lists(st.sampled_from([*A.splitlines(True), A, "\n", "}\n", " }\n", "f(a)\n", "g(a)\n"])).map("".join)
trees = st.dictionaries(st.sampled_from(["a.py", "b.js", "c.md", "uv.lock", "vendor/d.go"]), texts)


@given(trees, trees)
def test_reading_sums_to_the_total(before, after):
    report = pasted(before, after)
    left, set_aside = summary(report)
    assert left + sum(set_aside.values()) == report.lines.total
    assert not set_aside.get("moved") or min(report.lines.additions, report.lines.deletions) >= 3
