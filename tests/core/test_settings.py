"""Settings come from the base, and mistakes in them are named."""

import pytest

from sizecheck_core import InputError, Settings, classify, score
from support import lines

CHANGE = {"a.svg": lines(10, "a"), "b.py": lines(20, "b")}


@pytest.mark.parametrize(
    "files",
    [
        {"sizecheck.toml": 'exclude = ["*.svg"]\n', "pyproject.toml": "[tool.sizecheck]\nexclude = []\n"},
        {"pyproject.toml": '[tool.sizecheck]\nexclude = ["*.svg"]\n'},
        {"sizecheck.toml": '# café\r\nexclude = ["*.svg"]\r\n'.encode("utf-16")},
        {"sizecheck.toml": '# café\r\nexclude = ["*.svg"]\r\n'.encode("cp1252")},
    ],
)
def test_where_and_how_settings_are_saved(new_repo, files):
    assert new_repo(files, CHANGE).ask(classify).reading.set_aside.excluded == 10


def test_globs_and_thresholds(new_repo):
    text = 'generated = ["gen/"]\ndocs = ["*.tmpl"]\ntest = ["qa/"]\n[thresholds]\ncode = [10, 20, 30, 400]\n'
    change = {"gen/a.py": lines(5, "a"), "b.tmpl": lines(5, "b"), "qa/c.py": lines(30, "c"), "d.py": lines(30, "d")}
    report = new_repo({"sizecheck.toml": text}, change).ask(classify, explain=True)
    assert (report.tier, report.multipliers_applied) == ("Red", ())
    assert [file.bucket for file in report.explanation.files] == ["Docs", "Code", "Other", "Code"]


def test_a_change_cannot_loosen_its_own_limits(new_repo):
    repo = new_repo({"x": ""}, CHANGE | {"sizecheck.toml": 'exclude = ["*"]\n'})
    with repo.open() as change:
        assert classify(change).reading.lines == 31
        assert "--config" in change.notes[0]
    assert repo.ask(classify, {"config": repo.path / "sizecheck.toml"}).reading.lines == 0
    assert repo.ask(classify, {"config": Settings(exclude=("*",)), "exclude": ["*.py"]}).reading.lines == 11


def test_the_base_setting(new_repo):
    repo = new_repo({"sizecheck.toml": 'base = "develop"\n'}, CHANGE)
    repo.git("branch", "develop")
    assert repo.commit({"c": "1\n"}).ask(score).churn == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exclued = []", "exclued is not a setting. Did you mean exclude?"),
        ('fail_on = ["red"]', "Did you mean fail-on?"),
        ('fail-on = "red"', "fail-on must be a list"),
        ('fail-on = ["mauve"]', "no limit 'mauve'"),
        ("thresholds.code = [3, 2, 1, 0]", "thresholds.code must be four rising numbers"),
        ("thresholds.prose = []", "thresholds.prose is not a setting"),
        ("exclude = [", "not valid TOML"),
    ],
)
def test_mistakes(new_repo, text, message):
    with pytest.raises(InputError) as caught:
        new_repo({"sizecheck.toml": text}).ask(classify, {"base": "main"})
    assert "sizecheck.toml on the base" in caught.value.problem
    assert message in str(caught.value)
