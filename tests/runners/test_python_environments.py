"""Commands go through uv, poetry or pdm only where that is how the project's Python is reached."""

import os
import shutil
import sys

import pytest

from python_projects import TEST, TEST_CASE, open_samples
from sizecheck_core import select_tests
from support import SCRIPTS, posix_only

DEV = "[dependency-groups]\ndev = [{include-group = 'test'}]\ntest = ['pytest>=8']\n"
MEMBERS = "[tool.uv.workspace]\nmembers = ['t*']\n"

STARTS = {
    "uv run python": {"pyproject.toml": DEV, "uv.lock": ""},
    "uv run --group=test python": {"pyproject.toml": f"{DEV}[tool.uv]\ndefault-groups = ['lint']"},
    "uv run --extra=testing python": {
        "pyproject.toml": "[project.optional-dependencies]\nall = ['pytest']\ntesting = ['pytest']",
        "uv.lock": "",
    },
    "uv run --all-packages python": {"pyproject.toml": MEMBERS, "t/pyproject.toml": ""},
    "poetry run python": {"pyproject.toml": "[tool.poetry]\nname = 'a'"},
    "pdm run python": {"pyproject.toml": "", "pdm.lock": ""},
    "python": {"pyproject.toml": "[tool.uv]\npackage = false", "uv.lock": "", "t/pyproject.toml": ""},  # no member
}


@pytest.fixture(autouse=True)
def _no_active_environment(monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_DEFAULT_ENV", "UV_PROJECT_ENVIRONMENT"):
        monkeypatch.delenv(name, raising=False)


@posix_only
@pytest.mark.parametrize("hindrance", [None, "VIRTUAL_ENV", "CONDA_DEFAULT_ENV", "PATH"])
def test_the_tool_must_be_there_and_no_environment_active(new_repo, monkeypatch, tmp_path, hindrance):
    for samples in open_samples(new_repo, {start: files | {"t/test_a.py": TEST} for start, files in STARTS.items()}):
        (tmp_path / "git").symlink_to(shutil.which("git"))
        for tool in () if hindrance == "PATH" else ("uv", "poetry", "pdm"):
            (tmp_path / tool).touch(mode=0o755)
        for name in {"PATH", hindrance or "PATH"}:
            monkeypatch.setenv(name, str(tmp_path))
        starts = [" ".join(sample.commands("t/test_a.py")[0].module_argv[:-2]) for sample in samples.values()]
        assert starts == (["python"] * len(STARTS) if hindrance else list(STARTS))


@pytest.mark.tools
def test_uv_runs_the_tests_in_the_environment_that_it_makes(new_repo, cli, monkeypatch):
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("UV_PYTHON", sys.executable)
    monkeypatch.setenv("UV_OFFLINE", "1")
    project = {"pyproject.toml": "[project]\nname = 'a'\nversion = '1'\n[tool.uv]\npackage = false\n"}
    test = f"import os, sys\nassert os.path.samefile(sys.prefix, '.venv')\n{TEST_CASE}"
    repo = new_repo(project | {".gitignore": ".venv\nuv.lock\n__pycache__"}, {"test_a.py": test})
    assert repo.ask(select_tests).commands[0].argv[:3] == ("uv", "run", "python")
    outcome = cli("tests", "--run", cwd=repo.path)
    assert (outcome.status, "Ran 2 tests" in outcome.err) == (0, True)
