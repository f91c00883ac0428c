"""`tests --run`, with the real runners. Each project has a test that always fails, and that must not be selected."""

import json
import os
import subprocess

import pytest

from support import SCRIPTS, require

tools = pytest.mark.tools
PROJECTS = {
    "python": {
        "app/lib.py": "def f():\n    return 1\n",
        "app/pyproject.toml": "",
        "app/t/test_lib.py": "from lib import f\ndef test():\n    assert f() < 3\n",
        "app/t/test_broken.py": "def test():\n    assert False\n",
    },
    "npx": {
        "app/lib.js": "export const f = () => 1\n",
        "app/package.json": json.dumps({"type": "module", "devDependencies": {"vitest": "3", "vite": "6"}}),
        "app/a.test.js": "import { f } from './lib.js'\nimport { test, expect } from 'vitest'\n"
        "test('f', () => expect(f()).toBeLessThan(3))\n",
        "app/broken.test.js": "throw new Error()\n",
        ".gitignore": "node_modules\npackage-lock.json\n",
    },
    "node": {
        "lib.mjs": "export const f = () => 1\n",
        "a.test.mjs": "import { f } from './lib.mjs'\nimport test from 'node:test'\n"
        "test('f', () => { if (f() > 2) throw 0 })",
        "broken.test.mjs": "import 'node:test'\nthrow new Error()\n",
    },
    "go": {
        "app/p/lib.go": "package p\n\nfunc F() int { return 1 }\n",
        "app/go.mod": "module m\n",
        "app/p/lib_test.go": 'package p\n\nimport "testing"\n\nfunc TestF(t *testing.T) { if F() > 2 { t.Fail() } }\n',
        "app/q/broken_test.go": 'package q\n\nimport "testing"\n\nfunc TestQ(t *testing.T) { t.Fail() }\n',
    },
    "cargo": {
        "app/src/lib.rs": "pub fn f() -> u8 { 1 }\n",
        "app/Cargo.toml": '[package]\nname = "app"\nversion = "0.0.0"\nedition = "2021"\n',
        "app/tests/api/main.rs": "mod part;\n",
        "app/tests/api/part.rs": "#[test]\nfn f() { assert!(app::f() < 3); }\n",
        "app/tests/broken.rs": "#[test]\nfn broken() { panic!(); }\n",
        ".gitignore": "target\nCargo.lock\n",
    },
}


@pytest.mark.parametrize("program", ["python", *(pytest.param(name, marks=tools) for name in list(PROJECTS)[1:])])
def test_the_commands_run(cli, new_repo, monkeypatch, program):
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    require(program)
    repo = new_repo(PROJECTS[program])
    if program == "npx":
        subprocess.run(
            [require("npm"), "install", "--no-audit", "--no-fund"],
            cwd=repo.path / "app",
            check=True,
            capture_output=True,
        )
    path, text = next(iter(PROJECTS[program].items()))
    for value, status in ("2", 0), ("5", 3):
        done = cli("tests", "--run", "--json", cwd=repo.write({path: text.replace("1", value)}).path)
        assert done.status == status, done.err
        assert [command["argv"][0] for command in json.loads(done.out)["commands"]] == [program]


def test_tests_are_not_run_on_the_wrong_code(cli, new_repo):
    repo = new_repo(PROJECTS["python"], {"app/lib.py": "def f():\n    return 2\n"})
    repo.git("checkout", "-q", "main")
    assert cli("tests", "--head", "work", "--format", "paths", cwd=repo.path).out == "app/t/test_lib.py\n"
    assert cli("tests", "--head", "work", "--run", cwd=repo.path)[:2] == (1, "")


def test_the_text_form_says_when_the_list_is_incomplete(cli, new_repo):
    assert "not complete" in cli("tests", cwd=new_repo(PROJECTS["python"], {"a.rb": "x"}).path).out
