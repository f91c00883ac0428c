"""What users install."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest

import sizecheck_core
from support import PROJECT, SCRIPTS, Repo, require

MEMBERS = sorted((PROJECT / "packages").iterdir())
BIN = "Scripts" if os.name == "nt" else "bin"


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]


def uv(*arguments):
    subprocess.run([SCRIPTS / "uv", "-q", "--no-config", *arguments], check=True)


def install(folder, *requirements):
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--no-sources", "--python", folder, *requirements)
    return folder / BIN


def output(*command, cwd, stdin=""):
    return subprocess.run(command, cwd=cwd, input=stdin, text=True, capture_output=True, check=True).stdout


def test_the_bundle_keeps_in_step_with_its_members():
    members = [project(folder) for folder in MEMBERS]
    needs = {need for member in members for need in member["dependencies"] if not need.startswith("sizecheck")}
    needs.update(*(extra for member in members for extra in member.get("optional-dependencies", {}).values()))
    bundle = project(PROJECT)
    assert set(bundle["dependencies"]) == needs
    assert bundle["scripts"] == {name: to for member in members for name, to in member.get("scripts", {}).items()}


def test_every_public_name_is_documented():
    manual = (PROJECT / "docs/library.md").read_text(encoding="utf-8")
    homes = " ".join(sizecheck_core._HOMES.values()).split()
    assert sorted(homes) == sorted(sizecheck_core.__all__)
    assert [name for name in homes if not re.search(rf"`{name}\b", manual)] == []
    assert all(getattr(sizecheck_core, name).__name__ == name for name in homes)


@pytest.mark.tools
def test_the_three_wheels(tmp_path):
    for member in MEMBERS:
        uv("build", "--no-sources", "--out-dir", tmp_path, member)
    cli, core, mcp = sorted(tmp_path.glob("*.whl"))
    assert all(any(name.endswith("/py.typed") for name in zipfile.ZipFile(w).namelist()) for w in (cli, core, mcp))

    alone = install(tmp_path / "alone", core)
    program = """
import importlib.metadata, sizecheck_core
print(sizecheck_core.score({"files": [{"path": "a", "added": 2, "deleted": 1}]}).score)
print(*sorted(package.name for package in importlib.metadata.distributions()))"""
    points, packages = output(alone / "python", "-c", program, cwd=tmp_path).splitlines()
    assert (points, set(packages.split()) - {"typing_extensions"}) == ("3", {"attrs", "cattrs", "sizecheck-core"})

    together = install(tmp_path / "together", cli, core, mcp)
    report = output(together / "sizecheck", "score", "--input", "-", cwd=tmp_path, stdin="2\t1\ta\n")
    assert json.loads(report)["score"] == 3
    assert output(together / "sizecheck-mcp", cwd=tmp_path) == ""


@pytest.mark.tools
def test_the_bundle_from_a_git_url(tmp_path):
    copy = Repo.create(tmp_path / "copy")
    shutil.copytree(PROJECT / "packages", copy.path / "packages")
    copy.commit({name: (PROJECT / name).read_bytes() for name in ("pyproject.toml", "README.md", "LICENSE")})
    scripts = install(tmp_path / "bundle", f"git+{copy.path.as_uri()}")
    copy.write({"a.ts": "export const a = 1\n"})
    assert json.loads(output(scripts / "sizecheck", "score", "--since", "HEAD", cwd=copy.path))["exports_changed"] == 1


@pytest.mark.tools
def test_workflows_pass_actionlint():
    done = subprocess.run([require("actionlint")], cwd=PROJECT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
