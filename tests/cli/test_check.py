"""The whole report: its screen, its comment and its gate."""

import json
import re
import subprocess

import pytest
from markdown_it import MarkdownIt

from sizecheck_cli._render.escaping import code, label, plain, prose
from sizecheck_core import CheckReport, check, from_data, to_data
from support import assert_snapshot, lines, posix_only, require, run_program

TEST = "from shop.{0} import total\n\ndef test_total():\n    assert total()\n"
BASE = {
    "pyproject.toml": "",
    "shop/price.py": "def price(item):\n    return 1\n\ndef label(item, width=1): ...\n\ndef round_up(n): ...\n",
    "shop/cart.py": "from shop.price import price\n\ndef total():\n    return price('a')\n",
    "shop/till.py": "from shop.price import label\n\nTITLE = label('a', 2)\n",
    "tests/test_cart.py": TEST.format("cart"),
}
CHANGE = {
    "shop/price.py": "def price(item, currency):\n    return 1\n\ndef label(item, fill='', width=1): ...\n",
    "uv.lock": lines(700, "lock"),
}
for name in "tax", "refund":
    CHANGE |= {
        f"shop/{name}.py": f"{lines(900, name)}def total():\n    return 1\n",
        f"tests/test_{name}.py": TEST.format(name),
    }


@pytest.fixture(scope="module")
def repo(new_repo):
    return new_repo(BASE, CHANGE)


@pytest.mark.parametrize("command", ["check", "risk --base main", "tests", "split", "uses price"])
@pytest.mark.parametrize(("form", "ending"), [("text", "txt"), ("markdown", "md")])
def test_what_users_see(cli, repo, monkeypatch, command, form, ending):
    monkeypatch.setenv("VIRTUAL_ENV", ".venv")  # or the commands would depend on whether uv is installed
    out = cli(*command.split(), "--format", form, cwd=repo.path).out
    assert_snapshot(f"{command.split()[0]}.{ending}", re.sub(r"\b[0-9a-f]{10}\b", "0123456789", out))


def test_the_parts_agree_with_the_single_commands(cli, repo):
    whole = cli("--json", cwd=repo.path).json
    for key, command in {
        "score": "score",
        "review": "classify",
        "risk": "risk",
        "tests": "tests",
        "split": "split",
    }.items():
        assert whole[key] == cli(command, "--since", "main", "--json", cwd=repo.path).json
    assert whole["change"] == {"selector": "--since main", "base": repo.git("rev-parse", "main"), "head": None}
    assert to_data(from_data(whole, CheckReport)) == whole


def test_the_same_bytes_whatever_the_hash_seed(repo):
    assert len({run_program("--json", cwd=repo.path, env={"PYTHONHASHSEED": seed}).stdout for seed in "123"}) == 1


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ({}, "Nothing to size."),
        ({"a.py": "x = 1\n"}, "Ready for review."),
        ({"a.md": lines(3000, "a")}, "Ready for review, though it is large enough for gaps."),
        ({"a.py": lines(1000, "a"), "b.py": lines(1000, "b")}, "Split first: two parts."),
        ({"a.py": lines(4000, "a")}, "Too large for one review, and it does not divide."),
    ],
)
def test_verdicts(new_repo, change, verdict):
    assert new_repo(BASE, change).ask(check).verdict == verdict


@pytest.mark.parametrize(
    ("flags", "gate"),
    [
        ("", []),
        ("--fail-on Red --fail-on black --fail-on size:large", ["red", "size:large"]),
        ("--fail-on risk:medium --fail-on risk:high --fail-on broken", ["risk:medium", "broken"]),
        ("--fail-on red --exclude tax.py", []),
        ("--fail-on red --exclude tax.py --count-all", ["red"]),
    ],
)
def test_the_gate(cli, repo, flags, gate):
    done = cli("--json", *flags.split(), cwd=repo.path)
    assert (done.status, json.loads(done.out)["gate"]) == (3 if gate else 0, gate)


def test_unknown_is_never_printed_as_zero(cli, new_repo):
    out = cli(cwd=new_repo({"a.lua": "a\n", "test/a_test.lua": "b\n"}, {"a.lua": "c\n"}).path).out
    assert out.startswith("Ready for review by its size; what 1 file of it can break is unknown.")
    assert "what it reaches is unknown" in out
    assert "1 other test file cannot be read" in out
    assert not re.search(r"\b0 (other|test)|none", out)


def test_each_cut_list_names_a_command_that_shows_it_all(cli, new_repo):
    path = "services/billing/src/main/python/com/example/billing/invoices/rendering/page_{}.py"
    users = {path.format(n): "import lib\nlib.f()\n" for n in range(12)}
    repo = new_repo(users | {"lib.py": "def f(): pass\n"}, {"lib.py": "", path.format("new"): "x = 1\n"})
    out = cli(cwd=repo.path).out
    assert "--json" not in out
    assert re.search(r" services/\.\.\./\S+/page_new\.py\n", out)
    (command,) = re.findall(r"9 more: sizecheck (.*)", out)
    whole = cli(*command.split(), cwd=repo.path).out
    assert all(f"{user}:2" in whole for user in users)


def test_without_the_code_it_says_what_it_left_out(cli):
    report = cli("--input", "-", "--json", stdin=b"5\t0\ta.py\n").json
    assert (report["risk"], report["tests"], report["split"]) == (None, None, None)
    assert "Risk and tests were left out" in report["notes"][-1]
    assert cli("--input", "-", "--fail-on", "risk:high", stdin=b"5\t0\ta.py\n")[:2] == (1, "")


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("develop", "--base develop"),
        ("scroe", "sizecheck score"),
        ("--json score", "goes first"),
        ("--fail-on mauve", "risk:high"),
    ],
)
def test_usage_errors_give_a_next_step(cli, arguments, hint):
    done = cli(*arguments.split())
    assert (done.status, hint in done.err) == (2, True)


def test_a_bare_pull_request_is_checked(cli, github):
    github.files = [{"filename": "a.py", "status": "added", "additions": 3, "deletions": 0}]
    done = cli("o/r#7")
    assert done.out.startswith("Ready for review, going by its size alone.\npull request o/r#7\n")
    assert "git fetch origin pull/7/head" in cli("tests", "o/r#7").err


@pytest.mark.tools
def test_colour_and_encodings(repo):
    def screen(**env):
        return run_program(cwd=repo.path, env={"TERM": "xterm", "PYTHONIOENCODING": "utf-8"} | env).stdout

    assert b"\x1b" not in screen()
    assert b"31m" in screen(FORCE_COLOR="1")
    assert b"31m" not in screen(FORCE_COLOR="1", NO_COLOR="1")
    assert b"###" in screen(PYTHONIOENCODING="ascii")


HOSTILE = [
    "\x1b[2J\n::error::x\n# Green",
    "<img src=x>`</details>|",
    "@someone [a](b) www.example.com #1 :smile:",
    '"]---x["##[error]\u202e',
]


@posix_only
@pytest.mark.parametrize(
    "command", ["check", "score", "classify --explain", "risk --base main", "tests", "split", "uses f"]
)
def test_text_from_a_change_stays_text(cli, new_repo, command):
    names = [name.replace("/", "") for name in HOSTILE]
    change = {f"{name}/{name}.py": lines(700, name) for name in names} | {f"{name}.rb": "x" for name in names}
    users = {f"{name}/test_{name}.py": "from lib import f\ndef test(): f()\n" for name in names}
    repo = new_repo(users | {"lib.py": "def f(): pass"}, change | {"lib.py": "def f(a): pass"})
    for form in "text", "json", "markdown":
        done = cli(*command.split(), "--format", form, cwd=repo.path)
        assert done.status == 0
        assert not re.search(r"[\x1b\u202e]|^\s*::|##\[|^# Green", done.out + done.err, re.MULTILINE)
    for block in MarkdownIt("commonmark").enable("table").parse(done.out):
        assert block.type != "html_block" or re.fullmatch(r"(</?(details|summary)( open)?>[\w\s:;,]*)+", block.content)
        assert not (block.type == "fence" and block.info == "mermaid" and re.search(r"<img|---|@", block.content))
        for token in block.children or ():
            assert token.type not in ("html_inline", "link_open", "image")
            assert token.type == "code_inline" or not re.search(r"@\w|www\.|#\d|:smile:", token.content)


@pytest.mark.parametrize("text", [*HOSTILE, "`", "a `b` ``", "- x", "1. *a* _b_ \\ &amp; ~c~ $d$"])
def test_escaped_text_shows_as_written(text):
    (span,) = MarkdownIt().parseInline(code(text))[0].children
    assert span.content == plain(text)
    shown = "".join(token.content for token in MarkdownIt().parse(prose(text))[1].children)
    assert shown.replace("\u200b", "") == plain(text)
    assert re.fullmatch(r"(?:[A-Za-z0-9 /,]|#\d+;)*", label(text))


def test_the_comment_stays_within_githubs_limit(cli):
    numstat = "".join(f"900\t0\t{'x' * 3000}{n}/a.py\n" for n in range(60)).encode()
    assert len(cli("--input", "-", "--format", "markdown", stdin=numstat).out) < 65_536


@posix_only
def test_completion(cli):
    words = "COMP_WORDS=(sizecheck split --ver); COMP_CWORD=2; _shtab_sizecheck; echo ${COMPREPLY[@]}"
    script = f"{cli('completion', 'bash').out}\n{words}"
    assert subprocess.run([require("bash")], input=script, text=True, capture_output=True).stdout == "--verify\n"
