"""`diff` in a pipe, a terminal, Markdown and a web page."""

import os
import re
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from review_sample import BASE, CHANGE
from support import assert_snapshot, posix_only, run_program

ODD = "</script></pre><marquee>hello\n```\n\x1b[2J\n::error::x\n##[error]y\n\u202eevil\n@someone\n"


@pytest.fixture(scope="module")
def repo(new_repo):
    return new_repo(BASE, CHANGE)


@pytest.mark.parametrize(
    ("flags", "name"), [("", "diff.txt"), ("--all", "diff-all.txt"), ("--format markdown", "diff.md")]
)
def test_what_users_see(cli, repo, flags, name):
    out = cli("diff", *flags.split(), cwd=repo.path).out
    assert_snapshot(name, re.sub(r"\b[0-9a-f]{10}\b", "0123456789", out))


def test_colour_shows_the_syntax_and_the_words_that_changed(cli, repo):
    out = cli("diff", "--color", "always", cwd=repo.path).out
    changed = re.findall(r"\x1b\[48;5;(?:28|124);[\d;]*m([^\x1b]*)", out)
    assert changed == ["price", "cost", "2", "25"]
    assert "\x1b[35mdef\x1b[0m" in out


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [("\ta\n", "    a\n", "- \\x09a"), ("a\n", "a\r\n", "+ a\\x0d"), ("\\\n", "\\ \n", "\\\\x20")],
)
def test_a_change_that_cannot_be_seen_is_spelt_out(cli, new_repo, old, new, shown):
    path = "Makefile" if "\t" in old else "a.sh"
    assert shown in cli("diff", cwd=new_repo({path: old}, {path: new}).path).out


@pytest.fixture(scope="module")
def odd(new_repo):
    return new_repo({"a.txt": "::warning::z\n"}, {"a.txt": "::warning::z\n" + ODD, "a&amp;`b`.txt": "b\n"})


@pytest.mark.parametrize("flags", ["", "--color always", "--format markdown", "--format html", "--json"])
def test_no_form_lets_a_change_steer_a_terminal_or_a_log(cli, odd, flags):
    out = cli("diff", *flags.split(), cwd=odd.path).out
    assert "hello" in out
    assert not re.search(r"\x1b\[2J|\u202e|##\[|^\s*::", out, re.MULTILINE)


def test_markdown_keeps_a_change_in_its_fence(cli, odd):
    tokens = MarkdownIt().parse(cli("diff", "--format", "markdown", cwd=odd.path).out)
    assert any(
        "<marquee>" in token.content and "@someone" in token.content for token in tokens if token.type == "fence"
    )


def test_the_page_holds_its_lines_as_text(cli, odd):
    tags, text = set(), []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), text.append
    parser.feed(cli("diff", "--format", "html", cwd=odd.path).out)
    assert "marquee" not in tags
    assert "</script></pre><marquee>hello" in "".join(text)
    assert "a&amp;`b`.txt" in text


def test_counts_without_lines_get_one_error(cli):
    done = cli("diff", "--input", "-", stdin=b"3\t1\ta.py\n")
    assert (done.status, done.out, done.err.count("\n")) == (1, "", 1)


@pytest.mark.parametrize(
    "flags", ["split --apply a --path b", "split --verify a --reviewed b", "diff --staged --reviewed a"]
)
def test_flags_that_cannot_go_together(cli, flags):
    assert cli(*flags.split()).status == 2


def test_a_narrowed_report_points_to_commands_on_the_same_files(cli, repo):
    out = cli("--path", "shop/*", "--path", "a b", "--max-lines", "3", cwd=repo.path).out
    assert "--since main --path 'shop/*' --path 'a b'" in out


def in_a_terminal(repo, *arguments, env):
    import pty

    ours, theirs = pty.openpty()
    command = [sys.executable, "-P", "-m", "sizecheck_cli", *arguments]
    environment = {name: value for name, value in os.environ.items() if name not in ("PAGER", "LESS")}
    with subprocess.Popen(command, cwd=repo.path, env=environment | env, stdout=theirs), open(ours, "rb", 0) as screen:
        os.close(theirs)
        shown = b""
        try:
            while more := screen.read(4096):
                shown += more
        except OSError:  # the other end was closed
            pass
    return shown.decode()


def config(name, value):
    return {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": name, "GIT_CONFIG_VALUE_0": value}


@posix_only
@pytest.mark.parametrize(
    ("env", "flags", "start"),
    [
        (config("core.pager", "echo $LESS; head -n 1"), [], "FRX\r\n\x1b[1mRead "),
        (config("pager.diff", "false") | {"PAGER": "echo no", "NO_COLOR": "1"}, [], "Read "),
        ({"GIT_PAGER": "echo no"}, ["--no-pager"], "\x1b[1mRead "),
        ({"GIT_PAGER": "no-such-pager 2>/dev/null"}, [], "\x1b[1mRead "),
    ],
)
def test_a_terminal_gets_colour_and_gits_pager(repo, env, flags, start):
    assert in_a_terminal(repo, "diff", *flags, env=env | {"TERM": "xterm"}).startswith(start)


def test_a_console_without_unicode_gets_plain_arrows(repo):
    assert b"price -> cost" in run_program("diff", cwd=repo.path, env={"PYTHONIOENCODING": "ascii"}).stdout
