"""The score, the queue of commands, and saying what could not be seen."""

import os

import pytest

from sizecheck_core import InputError, assess_risk, open_change, score, to_data
from support import lines, posix_only

F = "def f():\n    return 1\n"
PROJECT = {"hub.py": F, "leaf.py": F} | {f"user{n}.py": "from hub import f\nx = f()\n" for n in range(30)}


def test_the_score_tells_changes_apart(new_repo):
    repo = new_repo(PROJECT)
    changes = [
        {},
        {"hub.py": f"# one\n{F}"},
        {"leaf.py": F.replace("1", "2")},
        {"hub.py": F.replace("1", "2")},
        {"hub.py": F.replace("()", "(a)")},
        {"hub.py": F + lines(900, "a"), "d/a.py": lines(900, "b")},
    ]
    risks = [repo.write(PROJECT | change).ask(assess_risk, {"since": "HEAD"}).risk for change in changes]
    assert [risk.score for risk in risks] == sorted({risk.score for risk in risks})
    assert [risk.level for risk in risks] == ["none", "low", "low", "low", "medium", "high"]
    assert all(sum(to_data(risk.points).values()) == 2 * risk.score for risk in risks)


def test_prose_and_lockfiles_stay_low(new_repo):
    change = {f"docs/{n}/a.md": lines(500, n) for n in range(20)} | {"uv.lock": lines(9000, "l")}
    assert new_repo(PROJECT, change).ask(assess_risk).risk.level == "low"


@pytest.mark.parametrize(
    ("path", "text", "note"),
    [
        ("a.rb", "def f; end\nx\n", "cannot read"),
        ("leaf.py", "def f(:\n  (\n", "No longer parses"),
        pytest.param("a.js", "x=1;" * 9000 + "\nx\n", "minified", id="minified"),
    ],
)
def test_code_that_cannot_be_read_is_not_safe(new_repo, path, text, note):
    repo = new_repo(PROJECT, {path: text})
    report = repo.ask(assess_risk)
    assert any(note in found and path in found for found in report.notes)
    assert report.changed_files[0].not_evaluated == repo.ask(score).not_evaluated == ("exports_changed",)
    assert report.risk.points.fan_out > 0


def test_an_import_that_leads_nowhere_is_named(new_repo):
    notes = new_repo(PROJECT, {"a.ts": "import 'react'\nimport './gone'\n"}).ask(assess_risk).notes
    assert notes == (
        "Local imports that lead nowhere: ./gone in a.ts:2.",
        "no indexed test command covers the impacted modules",
    )


@posix_only
def test_symlinks_and_submodules_do_not_stop_the_run(new_repo):
    repo = new_repo(PROJECT)
    os.symlink(".", repo.path / "loop.py")
    repo.git("add", "-A")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},sub.js")
    assert "Submodules and symlinks are not followed: loop.py, sub.js." in repo.ask(assess_risk, {"staged": True}).notes


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({"it's/a.py": F, "it's/pyproject.toml": "[tool.pytest]"}, "cd './it'\"'\"'s' && python -m pytest"),
        (
            {"p/a.js": "f(1)", "p/package.json": '{"scripts": {"test": "x"}}', "yarn.lock": ""},
            "cd ./p && yarn run test",
        ),
        ({"a.go": "package a\nvar A = 1", "go.mod": "module a"}, "go test ./..."),
        ({"src/lib.rs": "const A: u8 = 1;", "Cargo.toml": "[package]\nname = 'a'"}, "cargo test"),
        ({"m/A.java": "class A { int a = 1; }", "m/pom.xml": "", "pom.xml": ""}, "mvn -pl ./m -am test"),
        ({"m/src/A.java": "class A { int a = 1; }", "settings.gradle": "", "gradlew": ""}, "./gradlew -p ./m test"),
    ],
)
def test_each_module_gets_its_command(new_repo, files, wanted):
    path, text = next(iter(files.items()))
    (command,) = new_repo(files, {path: text.replace("1", "2")}).ask(assess_risk).prioritized_test_commands
    assert command.command_line == wanted


def test_a_pasted_change_has_no_risk():
    with open_change(input="1\t1\ta.py\n") as change, pytest.raises(InputError, match="--base"):
        assess_risk(change)
