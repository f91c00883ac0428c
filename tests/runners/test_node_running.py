"""The commands for JavaScript tests, with the real runners. Every test writes down that it ran."""

import json
import subprocess

import pytest

from support import Repo, require
from toolchains import output_of, sources_of

pytestmark = pytest.mark.tools

VERSIONS = {"@playwright/test": "1", "ava": "6", "jest": "30", "mocha": "11", "vite": "6", "vitest": "3"}
TITLE = "-adds (1 + $x) | ünï 😀"
RAN = "import fs from 'node:fs'\nconst ran = (name) => fs.appendFileSync('ran.log', name + process.env.MARK)\n"

# A script, a configuration, how a file gets `test` and `describe`, and the name of that file.
RUNNERS = {
    "vitest": (
        "vitest --globals --coverage",
        {"vitest.config.js": "export default { test: { include: ['t/**'], coverage: { enabled: true } } }"},
        "",
        "t/[id]/a.js",
    ),
    "jest": (
        "NODE_OPTIONS=--experimental-vm-modules jest t --watchAll",
        {"jest.config.json": '{"collectCoverage": true, "coverageThreshold": {"./none.js": {"lines": 100}}}'},
        "",
        "t/[id]/a.test.js",
    ),
    "mocha": ("mocha", {".mocharc.yml": "spec: t/**/*.js\ncheckLeaks: true\n"}, "const test = it", "t/[id]/a.js"),
    "ava": ("ava", {}, "import test from 'ava'\nconst describe = (_, group) => group()", "t/a.test.js"),
    "playwright": (
        "playwright test --workers 1",
        {"fixtures.js": "export { test } from '@playwright/test'"},
        "import { test } from '../../fixtures.js'\nconst { describe } = test",
        "t/(shop)/a.spec.js",
    ),
    "node": ("node --test", {}, "import { describe, test } from 'node:test'", "t/a.test.js"),
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("node")
    (folder / "package.json").write_text(json.dumps({"devDependencies": VERSIONS}))
    quickly = ["--no-audit", "--no-fund", "--ignore-scripts", "--legacy-peer-deps", "--prefer-offline"]
    subprocess.run([require("npm"), "install", *quickly], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_command_runs_just_the_case_that_it_names(installed, runner):
    script, config, header, path = RUNNERS[runner]
    body = "(t) => { ran('%s'); t.pass() }" if runner == "ava" else "() => { ran('%s') }"
    tests = f"describe('{TITLE}', () => {{ test('one', {body % 'one'}) }})\ntest('two', {body % 'two'})\n"
    files = {
        "package.json": json.dumps({"type": "module", "scripts": {"test": f"MARK=! {script}"}}),
        path: f"{RAN}{header}\n{tests}",
        "t/other.test.js": "throw new Error()\ntest('never', () => {})",
    }
    repo = Repo.create(installed / runner, {}).commit(files | config)
    with sources_of(repo) as sources:
        output_of(repo, sources, path, f'"{TITLE}"' if runner == "node" else f'"{TITLE}"::"one"')
    assert (repo.path / "ran.log").read_text() == "one!"
