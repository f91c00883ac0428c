"""The formula, and the arguments object."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizecheck_core import FileStat, InputError, ScoreArguments, ScoreReport, from_data, score, to_data

GOOD = {"path": "a.py", "added": 1, "deleted": 1}
paths = st.from_regex(r"([a-cé]/){0,2}[a-cA]\.py", fullmatch=True)
counts = st.integers(0, 400)
changes = st.lists(
    st.builds(FileStat, paths, counts, counts, st.integers(0, 5)), min_size=1, unique_by=lambda file: file.path
)


def scored(files):
    return score(ScoreArguments(tuple(files)))


def test_worked_example():
    report = scored([FileStat("src/a.ts", 300, 30, 3), FileStat("docs/a.md", 25, 5), FileStat("README", 1, 0)])
    root, docs = {"directory": "(root)", "files": 1, "churn": 1}, {"directory": "docs", "files": 1, "churn": 30}
    assert list(to_data(report).items()) == [
        *{"score": 456, "risk": "large", "files_count": 3, "added": 326, "deleted": 35, "churn": 361}.items(),
        ("exports_changed", 3),
        ("by_directory", [{"directory": "src", "files": 1, "churn": 330}, docs, root]),
        ("hottest_files", [{"path": p, "churn": n} for p, n in [("src/a.ts", 330), ("docs/a.md", 30), ("README", 1)]]),
        ("split_suggestions", [docs, root]),
    ]


@pytest.mark.parametrize(
    ("points", "band"),
    [(0, "small"), (99, "small"), (100, "medium"), (399, "medium"), (400, "large"), (999, "large"), (1000, "huge")],
)
def test_band_edges(points, band):
    assert scored([FileStat("a", points, 0)]).risk == band


@given(changes, st.randoms())
def test_order_does_not_matter_and_the_parts_sum(files, chance):
    report = scored(files)
    assert scored(chance.sample(files, len(files))) == report
    assert sum(group.churn for group in report.by_directory) == report.churn == report.added + report.deleted
    assert sum(group.files for group in report.by_directory) == len(files)
    assert from_data(to_data(report), ScoreReport) == report


@given(changes)
def test_another_file_never_lowers_the_score(files):
    assert scored([*files, FileStat("z/new", 0, 0)]).score >= scored(files).score


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        *[("added", value, "files[1].added must be an integer >= 0") for value in (-1, 1.5, "3", True, None, [])],
        ("added", float("nan"), "files[1].added must be an integer >= 0"),
        ("exports_changed", -1, "files[1].exports_changed must be an integer >= 0"),
        ("kind", "misc", "files[1].kind must be one of code, test, docs, config, other, but is 'misc'"),
        ("path", 7, "files[1].path must be a string"),
        ("path", "./", "files[1].path must not be empty"),
        ("path", ".\\a.py", "files[1].path repeats files[0].path"),
    ],
)
def test_a_bad_field_is_named(field, value, message):
    with pytest.raises(InputError) as caught:
        score({"files": [GOOD, GOOD | {"path": "b.py", field: value}]})
    assert message in caught.value.problem


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "files must be a list, but is missing"),
        ({"files": "a.py"}, "files must be a list"),
        ({"files": []}, "at least one"),
        ({"files": [3]}, "files[0] must be an object"),
        ({"files": [{"path": "a", "added": 1}]}, "files[0].deleted must be an integer >= 0, but is missing"),
        (ScoreArguments((FileStat("a", -1, 0),)), "files[0].added must be an integer >= 0"),
    ],
)
def test_a_bad_shape_is_named(data, message):
    with pytest.raises(InputError) as caught:
        score(data)
    assert message in caught.value.problem


def test_whole_floats_nulls_and_odd_separators_are_forgiven():
    loose = {"path": "/./src\\a.py", "added": 3.0, "deleted": 0, "exports_changed": None, "kind": None}
    assert score({"files": [loose]}) == scored([FileStat("src/a.py", 3, 0)])


def test_an_unknown_key_warns():
    with pytest.warns(UserWarning, match=r"files\[0\].exportsChanged"):
        assert score({"files": [GOOD | {"exportsChanged": 4}]}).score == 2
