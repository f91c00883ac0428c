"""Where imports lead, by a project's manifests and by what its code adds to `sys.path`."""

import pytest

from python_projects import TEST
from sizecheck_core import assess_risk, select_tests

F = "def f():\n    return 1\n"
HERE = "os.path.dirname(os.path.abspath(__file__))"


def toml(header, line):
    return {"pyproject.toml": f"[tool.{header}]\n{line}\n"}


def inserting(expression, path="t/test_a.py"):
    return {path: f"import sys\nROOT = Path(__file__).resolve().parents[1]\nsys.path.insert(0, {expression})\n"}


def importers(repo):
    return [file.path for file in repo.ask(assess_risk).impacted.files if file.distance]


# For each project: the module that its test imports, the file that this means, and the files that say so.
ROOTS = [
    ("a.m", "lib/a/m.py", toml("hatch.build.targets.wheel", "packages = ['lib/a']")),
    ("b.m", "lib/b/m.py", toml("hatch.build", "dev-mode-dirs = ['lib']")),
    ("c.m", "lib/c/m.py", toml("hatch.build", "sources = ['lib']")),
    ("d.m", "lib/m.py", toml("hatch.build.targets.wheel.sources", "lib = 'd'")),
    ("e", "code/__init__.py", toml("setuptools", "package-dir = {e = 'code'}")),
    ("f.g.m", "lib/m.py", {"setup.py": "FOLDERS = {'f.g': 'lib'}\nsetup(package_dir=FOLDERS)"}),
    ("h", "lib/h.py", {"setup.cfg": "[options]\npackage_dir =\n    =lib"}),
    ("i", "lib/i.py", toml("poetry", "packages = [{include = 'i.py', from = 'lib'}]")),
    ("j", "lib/j.py", {"tox.ini": "[pytest]\npythonpath =\n  .\n  lib"}),
    ("k", "lib/k.py", inserting("'lib'") | {"k.py": F}),
    ("l", "lib/l.py", inserting("str(ROOT / 'lib')", "t/conftest.py") | {"l.py": F}),
    ("m", "lib/m.py", inserting(f"os.path.join({HERE}, os.pardir, 'lib')")),
    ("n", "lib/n.py", inserting("f'{Path(__file__).parent.parent}/lib'", "t/context.py")),
]


def test_a_change_selects_the_test_that_imports_it_through_a_root(new_repo):
    base, change = {}, {}
    for number, (module, path, files) in enumerate(ROOTS):
        test = f"{files.get('t/test_a.py', '')}from {module} import f\ndef test(): f()\n"
        project = {"setup.py": "", path: F} | files | {"t/test_a.py": test}
        base |= {f"p{number}/{name}": text for name, text in project.items()}
        change[f"p{number}/{path}"] = F.replace("1", "2")
    report = new_repo(base, change).ask(select_tests)
    assert sorted(test.reason for test in report.tests) == sorted(f"test -> f in {path}" for path in change)


@pytest.mark.parametrize(
    "files",
    [
        inserting("'lib'", "docs/conf.py"),
        inserting("elsewhere()", "conftest.py") | inserting("'/lib'"),
        toml("hatch.build", "packages = ['lib/other']") | {"lib/other/a.py": ""},
        inserting("'lib'", "neighbour.py") | {"six.py": F},
    ],
)
def test_a_namesake_that_is_not_on_the_path_is_not_imported(new_repo, files):
    base = files | {"lib/six.py": F, "user.py": "from six import f\nf()\n"}
    assert importers(new_repo(base, {"lib/six.py": "x = 1\n"})) == []


def test_an_edit_to_the_path_is_not_hidden_by_the_cache(new_repo):
    repo = new_repo({"lib/a.py": F, "t/test_a.py": f"import a\n{TEST}"}, {"lib/a.py": "raise Exception"})
    for folder, wanted in [("other", []), ("lib", ["t/test_a.py"])]:
        repo.commit(inserting(repr(folder), "t/context.py"))
        assert importers(repo) == wanted
