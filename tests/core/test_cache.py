"""Neither narrowing by text, nor the cache in any state, nor the workers may change an answer."""

import pickle
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sizecheck_core import SizecheckError, _internal, assess_risk, check, find_uses, history, scan
from sizecheck_core._internal.deltas import changed_code
from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.index import cache, digesting, store, workers
from sizecheck_core._internal.index.imports import ImportGraph
from sizecheck_core._internal.index.keys import version
from support import lines, posix_only

PLACES = ["p/a", "p/b", "p/q/a", "p/q/index", "p/q/__init__", "r/c", "t/test_d", "t/e.test"]


def python_file(uses, value):
    modules = [place.replace("/", ".").removesuffix(".__init__") for place in uses]
    imports = "".join(f"from {module} import f as g{n}\n" for n, module in enumerate(modules))
    calls = "".join(f" + g{n}()" for n in range(len(uses)))
    return f"{imports}def f({'a' * (value == 2)}):\n    return {value}{calls}\ndef test(): f()\n"


def script_file(place, uses, value):
    up = "../" * place.count("/")
    imports = "".join(
        f"import {{ f as g{n} }} from '{up}{other.removesuffix('/index')}'\n" for n, other in enumerate(uses)
    )
    calls = "".join(f" + g{n}()" for n in range(len(uses)))
    return f"{imports}export function f({'a' * (value == 2)}) {{ return {value}{calls} }}\n"


projects = st.dictionaries(st.sampled_from(PLACES), st.lists(st.sampled_from(PLACES), max_size=3), min_size=4)


@settings(max_examples=12)
@given(projects, st.data())
def test_on_demand_equals_a_full_parse(new_repo, tmp_path_factory, project, data):
    def files(places, value):
        return {f"{place}.py": value and python_file(project[place], value) for place in places} | {
            f"{place}.ts": value and script_file(place, project[place], value) for place in places
        }

    edited = data.draw(st.lists(st.sampled_from(sorted(project)), min_size=1, max_size=2, unique=True))
    repo = new_repo(files(project, 1), files(edited, data.draw(st.sampled_from([2, 3, None]))))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIZECHECK_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        cold, warm = repo.ask(check), repo.ask(check)
        patch.setenv("SIZECHECK_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setattr(ImportGraph, "search", lambda graph, *_: graph.link(graph._sources.paths))
        assert cold == warm == repo.ask(check)


@pytest.fixture(scope="module")
def repo(new_repo):
    files = {f"m{n}.py": f"import hub\n{lines(20, n)}def test(): hub.f()\n" for n in range(20)}
    return new_repo(files | {"hub.py": "def f(): pass\n"}, {"hub.py": "def f(a): pass\n"})


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setenv("SIZECHECK_CACHE_DIR", str(tmp_path))
    return tmp_path / "facts.sqlite"


def execute(database, statement):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"not a database" * 99),
        lambda path: path.write_bytes(path.read_bytes()[:6000]),
        lambda path: execute(path, "UPDATE entries SET value = (SELECT max(value) FROM entries)"),
        lambda path: execute(path, "ALTER TABLE entries DROP COLUMN checksum"),
    ],
    ids=["garbage", "cut short", "wrong values", "older layout"],
)
def test_a_damaged_cache_is_ignored_and_rebuilt(repo, database, damage):
    wanted = repo.ask(check)
    damage(database)
    assert repo.ask(check) == repo.ask(check) == wanted
    assert execute(database, "SELECT count(checksum) FROM entries")[0][0] > 20


def test_a_locked_or_unwritable_cache(repo, database, monkeypatch):
    wanted = repo.ask(check)
    with closing(sqlite3.connect(database)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert repo.ask(check) == wanted
    monkeypatch.setenv("SIZECHECK_CACHE_DIR", str(database / "below a file"))
    assert repo.ask(check) == wanted
    with pytest.raises(SizecheckError, match="could not be written"):
        scan(root=repo.path)


def test_after_a_scan_only_the_changed_files_are_parsed(repo, database, monkeypatch):
    assert scan(root=repo.path) == 21
    parsed, digest = [], digesting.digest
    monkeypatch.setattr(digesting, "digest", lambda *job: parsed.extend(text for _, text in job[1]) or digest(*job))
    repo.ask(check)
    assert set(parsed) == {b"def f(): pass\n", b"def f(a): pass\n"}


def test_remembered_links_follow_each_edit(new_repo, database):
    repo = new_repo({"a.py": "print(1)\n", "b.py": "", "test_c.py": "import b\ndef test(): pass\n"})
    for text, selected in ("y = 1\n", 0), ("import a\n", 1), ("import a\ny = 2\n", 1), ("y = 1\n", 0):
        report = repo.write({"a.py": "print(2)\n", "b.py": text}).ask(check, {"since": "HEAD"})
        assert report.tests.selected == selected


def test_the_cache_is_bounded(repo, database, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 200_000)
    store = cache.Cache(Repository.find(str(repo.path)))
    for batch in range(60):
        store.put({f"{batch} {n}": bytes(1000) for n in range(20)})
        store.save()
    assert store.get(["0 0", "59 19"]).keys() == {"59 19"}
    store.close()
    assert database.stat().st_size < 400_000


def test_workers_give_the_same_facts_and_never_import_the_repository(repo, database, monkeypatch, tmp_path):
    wanted = repo.ask(check)
    database.unlink()
    (tmp_path / "typing.py").write_text("open('imported', 'w')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workers, "BATCH_BYTES", 1000)
    assert repo.ask(check) == wanted
    assert not (tmp_path / "imported").exists()


def test_parsing_ahead_gives_the_same_report(repo, database, monkeypatch):
    wanted = repo.ask(check)
    database.unlink()
    monkeypatch.setattr(changed_code, "_WORTH_PARSING_AHEAD", 0)
    assert repo.ask(check) == repo.ask(check) == wanted


def test_bundled_words_follow_each_edit(new_repo, database, monkeypatch):
    monkeypatch.setattr(store, "_WORTH_BUNDLING", 1)
    repo = new_repo({f"m{n}.py": f"word{n} = 1\n" for n in range(600)})
    for edits, holders in ({}, {"m7.py"}), ({"m8.py": "word7\n"}, {"m7.py", "m8.py"}), ({"m7.py": None}, {"m8.py"}):
        repo.write(edits)
        for _ in "cold", "warm":
            with repo.open(since="HEAD") as change:
                assert change._analysis.code.sides.words.files_with("word7") == holders
    assert execute(database, "SELECT count(*) FROM entries WHERE key LIKE '% bundle %'")[0][0] > 3


def test_a_failing_worker_costs_only_time(repo, database, monkeypatch):
    wanted = repo.ask(check)
    database.unlink()
    monkeypatch.setattr(workers, "BATCH_BYTES", 1000)
    monkeypatch.setattr(digesting, "__name__", "no_such_module")
    assert repo.ask(check) == wanted


@pytest.mark.parametrize("name", ["basics/text.py", "files/names.py", "languages/go/facts.scm"])
def test_the_version_covers_all_that_facts_are_made_with(name, monkeypatch, tmp_path):
    shutil.copytree(_internal.__path__[0], tmp_path / "copy")
    monkeypatch.setattr(_internal, "__path__", [str(tmp_path / "copy")])
    before = version.__wrapped__()
    (tmp_path / "copy" / name).write_text("")
    assert version.__wrapped__() != before


def test_each_python_has_entries_of_its_own(monkeypatch):
    """A conftest.py in newer syntax is read by one and not by another."""
    before = version.__wrapped__()
    monkeypatch.setattr(sys, "version_info", (3, 99))
    assert version.__wrapped__() != before


def test_an_entry_cannot_run_code():
    with pytest.raises(pickle.UnpicklingError):
        digesting.load(pickle.dumps(print))


def test_an_edit_to_what_a_configuration_imports_renews_the_links(new_repo):
    """Its own imports stay as they were, and yet those of other files lead elsewhere."""
    repo = new_repo(
        {
            "package.json": '{"devDependencies": {"vitest": "3"}}',
            "vitest.config.js": "import { alias } from './names.js'\nexport default { resolve: { alias } }\n",
            "names.js": "export const alias = { tax: './a.js' }\n",
            "a.js": "export const rate = 1\n",
            "b.js": "export const rate = 1\n",
            "user.js": "import { rate } from 'tax'\n",
        }
    )
    impacted = []
    for target in "./a.js", "./b.js":
        repo.write(
            {"names.js": f"export const alias = {{ tax: '{target}', x: 'y' }}\n", "a.js": "export const rate = 2\n"}
        )
        report = repo.ask(assess_risk, selector={"since": "HEAD"})
        impacted.append("user.js" in [file.path for file in report.impacted.files])
    assert impacted == [True, False]


@pytest.mark.parametrize(
    ("committed", "link"),
    [
        (".cache/sizecheck/facts.sqlite", None),
        (".cache/sizecheck/facts.sqlite-journal", None),
        (".Cache/sizecheck/facts.sqlite", None),
        pytest.param("data/sizecheck/facts.sqlite", ".cache", marks=posix_only),
    ],
)
def test_a_cache_that_is_committed_is_neither_read_nor_written(new_repo, monkeypatch, committed, link):
    repo = new_repo({"a.py": "def f(): pass\n"})
    if link:
        (repo.path / link).symlink_to("data")
    before = repo.commit({committed: "", "a.py": "def f(a): pass\n"}).fingerprint()
    monkeypatch.setenv("SIZECHECK_CACHE_DIR", str(repo.path / ".cache/sizecheck"))
    for report in (repo.ask(check), history(root=repo.path), find_uses("f", root=repo.path)):
        assert sum("SIZECHECK_CACHE_DIR" in note for note in report.notes) == 1
    with pytest.raises(SizecheckError, match="committed"):
        scan(root=repo.path)
    assert repo.fingerprint() == before


def test_an_ignored_cache_in_the_working_tree_is_used(new_repo, monkeypatch):
    repo = new_repo({".cache/.gitignore": "facts.*\n"}, {"a.py": "def f(): pass\n"})
    monkeypatch.setenv("SIZECHECK_CACHE_DIR", str(repo.path / ".cache"))
    assert scan(root=repo.path) == 1
    assert execute(repo.path / ".cache/facts.sqlite", "SELECT key FROM entries")
