"""Which JavaScript files are tests, and the commands for them, by each runner's rules and the project's scripts."""

import json

import pytest

from toolchains import commands, described, sources_of

TEST = "test('t', () => {})\n"
JEST = "npx --no-install jest --runTestsByPath"
VITEST = "npx --no-install vitest run"
MOCHA = "npx --no-install mocha"


def package(test=None, *, scripts=(), uses="", **fields):
    scripts = dict(scripts) | ({"test": test} if test else {})
    return {
        "package.json": json.dumps({"scripts": scripts, "devDependencies": dict.fromkeys(uses.split(), "*")} | fields)
    }


# A project's files, then its would-be tests with their commands. One with no command is no test.
PROJECTS = {
    "jest's defaults": (
        package("jest --ci"),
        {"__tests__/a.js": f"default: {JEST} __tests__/a.js --ci", "test/a.js": None},
    ),
    "jest's settings": (
        package(
            "jest", jest={"roots": ["<rootDir>/src"], "testRegex": r"\.it\.js$", "testPathIgnorePatterns": ["/old/"]}
        ),
        {
            "src/a.it.js": f"default: {JEST} src/a.it.js",
            "src/old/a.it.js": None,
            "a.it.js": None,
            "src/a.test.js": None,
        },
    ),
    "jest's projects": (
        package("jest --selectProjects a", scripts={"test:b": "jest --selectProjects=b"})
        | {
            "jest.config.js": "module.exports = { projects: ['<rootDir>/a', { displayName: 'b', rootDir: 'b' }] }",
            "a/jest.config.json": '{"displayName": "a", "testMatch": ["**/*.check.js"]}',
        },
        {
            "a/x.check.js": f"default: {JEST} a/x.check.js --selectProjects a",
            "b/x.test.js": f"test:b: {JEST} b/x.test.js --selectProjects=b",
            "a/x.test.js": None,
        },
    ),
    "coverage, watching and folders": (
        package("jest unit --coverage --watch -u", jest={"collectCoverage": True}),
        {"unit/a.test.js": f"default: {JEST} unit/a.test.js --coverage=false", "other/a.test.js": None},
    ),
    "scripts that call scripts": (
        package("eslint . && cross-env TZ=UTC npm run unit -- -i", scripts={"unit": "A='b c' npx jest"}),
        {"a.test.js": f"default: TZ=UTC A=b c {JEST} a.test.js -i"},
    ),
    "node's own options": (
        package("node --experimental-vm-modules node_modules/jest/bin/jest.js"),
        {
            "a.test.js": "default: node --experimental-vm-modules node_modules/jest/bin/jest.js"
            " --runTestsByPath a.test.js"
        },
    ),
    "create-react-app": (
        package("react-scripts test"),
        {
            "src/a.test.js": "default: npx --no-install react-scripts test --runTestsByPath src/a.test.js"
            " --coverage=false --passWithNoTests --watchAll=false"
        },
    ),
    "a build first": (
        package("npm run unit", scripts={"pretest": "tsc", "unit": "vitest"}),
        {"a.test.ts": "default: npm run test -- -- --run a.test.ts"},
    ),
    "a build first, and a folder": (package("tsc && mocha spec"), {"spec/a.js": "default: npm run test"}),
    "compiled tests": (package("tsc && node --test dist"), {"src/a.test.ts": "default: npm run test"}),
    "a variable for the shell": (
        package("vitest run --reporter=$REPORTER") | {"yarn.lock": ""},
        {"a.test.js": "default: yarn run test a.test.js"},
    ),
    "an unknown runner": (package("karma start", uses="mocha"), {"test/a.js": "default: npm run test"}),
    "a plain script after the runner": (
        package("jest && node test/smoke.js"),
        {"a.test.js": f"default: {JEST} a.test.js", "test/smoke.js": "default: npm run test"},
    ),
    "vitest's globs": (
        package("vitest")
        | {
            "bun.lock": "",
            "shared.ts": "export const include = ['src/**/(*.)+(spec|test).{ts,js}']",
            "vite.config.ts": "import { configDefaults, defineConfig } from 'vitest/config'\n"
            "import { include } from './shared'\nconst old = 'old'\n"
            "export default defineConfig(() => ({ test: { include,"
            " exclude: [...configDefaults.exclude, `**/${old}`] } }))",
        },
        {"src/a.spec.ts": "default: bun run vitest run src/a.spec.ts", "src/old/a.spec.ts": None, "a.spec.ts": None},
    ),
    "one configuration in two modes": (
        package(
            "pnpm unit && pnpm serve && pnpm built",
            scripts={"unit": "vitest run", "serve": "vitest run -c e2e.ts", "built": "BUILT=1 vitest run -c e2e.ts"},
            packageManager="pnpm@9.0.0",
        )
        | {
            "vitest.config.ts": "export default { test: { exclude: ['./play/**'] } }",
            "e2e.ts": "export default { test: { include: ['./play/**/*.spec.[tj]s'] } }",
        },
        {
            "a.spec.ts": "default: pnpm exec vitest run a.spec.ts",
            "play/a.spec.ts": "serve: pnpm exec vitest run play/a.spec.ts -c e2e.ts\n"
            "built: BUILT=1 pnpm exec vitest run play/a.spec.ts -c e2e.ts",
        },
    ),
    "configurations that no script names": (
        package("vitest run")
        | {
            "vitest.config.js": "export default { test: { dir: 'src' } }",
            "vitest.slow.config.js": "export default { test: { include: ['slow/*.js'] } }",
            "edge/vitest.config.js": "export default {}",
        },
        {
            "slow/a.js": f"vitest.slow.config.js: {VITEST} slow/a.js --config=vitest.slow.config.js",
            "edge/a.test.js": f"edge/vitest.config.js: {VITEST} edge/a.test.js --root=edge --config=vitest.config.js",
        },
    ),
    "vitest's projects": (
        package("vitest run --project=main --project edge")
        | {
            "vitest.workspace.ts": "export default ['run/*', { test: { name: 'main', include: ['src/*.ts'] } }]",
            "run/edge/vitest.config.ts": "export default { test: { name: 'edge' } }",
        },
        {
            "src/a.ts": f"default: {VITEST} src/a.ts --project=main --project edge",
            "run/edge/a.test.ts": f"default: {VITEST} run/edge/a.test.ts --project=main --project edge",
            "a.test.ts": None,
        },
    ),
    "settings that only running would tell": (
        package("vitest run", scripts={"e2e": "vitest run -c e2e.js"})
        | {
            "vitest.config.js": "const config = { test: { include: ['x'] } }\nconfig.test.include = f()\n"
            "export default config",
            "e2e.js": "export default { test: { include: ['e2e/*'] } }",
        },
        {
            "e2e/a.js": f"default: {VITEST} e2e/a.js --coverage.enabled=false --passWithNoTests\n"
            f"e2e: {VITEST} e2e/a.js -c e2e.js"
        },
    ),
    "projects whose names are not known": (
        package(scripts={"test:a": "vitest run --project=a", "test:b": "vitest run --project=b"})
        | {"vitest.config.js": "export default { test: { projects: ['*'] } }"},
        {
            "b/a.test.js": f"test:a: {VITEST} b/a.test.js --project=a --passWithNoTests\n"
            f"test:b: {VITEST} b/a.test.js --project=b --passWithNoTests"
        },
    ),
    "mocha's defaults": (
        package("nyc --check-coverage mocha") | {"test/helper.js": "exports.a = 1", "test/hooks.js": "before(f)"},
        {
            "test/a.js": "default: npx --no-install nyc --check-coverage=false mocha test/a.js test/hooks.js",
            "test/deep/a.js": None,
        },
    ),
    "mocha's spec": (
        package("mocha")
        | {".mocharc.yml": "\ufeffspec:\r\n  - 'src/**/*.ts' # all\r\nignore: [src/no.ts]\r\nexit: true\r\n"},
        {
            "src/a.ts": f"default: {MOCHA} src/a.ts --no-config --no-package --ignore=src/no.ts --exit",
            "src/no.ts": None,
        },
    ),
    "mocha with a spec that is not known": (
        package("mocha") | {".mocharc.js": "module.exports = require('shared')"},
        {"test/a.js": "default: npm run test"},
    ),
    "ava": (
        package("ava"),
        {
            "test-a.js": "default: npx --no-install ava test-a.js",
            "test/[id].js": "default: npm run test",
            "test/_a.js": None,
            "test/helpers/a.js": None,
        },
    ),
    "node": (
        package("node --import tsx --test --experimental-test-coverage src/*.test.ts"),
        {"src/a.test.ts": "default: node --import tsx --test src/a.test.ts", "test/a.js": None},
    ),
    "bun": (package("bun test --coverage"), {"a_spec.ts": "default: bun test ./a_spec.ts", "test/a.ts": None}),
    "playwright beside jest": (
        package("jest src", scripts={"e2e": "playwright test", "e2e:ui": "playwright test --ui"})
        | {
            "playwright.config.ts": "export default { testDir: './e2e', projects: [{ testIgnore: /old/ }] }",
            "src/a.test.js": TEST,
        },
        {"e2e/(a)/b.spec.ts": "e2e: npx --no-install playwright test e2e/.a./b.spec.ts", "e2e/old.spec.ts": None},
    ),
    "a sample project": (
        package("mocha") | {"test/fixtures/app/package.json": package("jest")["package.json"]},
        {"test/a.js": f"default: {MOCHA} test/a.js", "test/fixtures/app/a.test.js": None},
    ),
}


@pytest.fixture(scope="module")
def projects(new_repo):
    files = {}
    for number, (others, tests) in enumerate(PROJECTS.values()):
        files |= {f"p{number}/{path}": text for path, text in (dict.fromkeys(tests, TEST) | others).items()}
    with sources_of(new_repo({}, files)) as sources:
        yield sources


@pytest.mark.parametrize("name", PROJECTS)
def test_each_file_is_run_as_its_project_would(projects, name):
    folder, wanted = f"p{list(PROJECTS).index(name)}/", PROJECTS[name][1]
    assert {path: "\n".join(described(projects, folder + path)) or None for path in wanted} == wanted
    assert {path for path in wanted if folder + path in projects.tests} == {path for path in wanted if wanted[path]}


def test_a_whole_suite_is_just_that_suite_and_never_watches(projects):
    def whole(name, path):
        runners = commands(projects, f"p{list(PROJECTS).index(name)}/{path}")
        return " ".join(runners[0][0].whole)

    assert whole("jest's defaults", "__tests__/a.js") == "npm run test"
    assert whole("coverage, watching and folders", "unit/a.test.js") == "npx --no-install jest unit"
    assert whole("one configuration in two modes", "play/a.spec.ts") == "pnpm exec vitest run -c e2e.ts"
    assert whole("a build first", "a.test.ts") == "npm run test -- -- --run"


@pytest.mark.parametrize(
    "files",
    [
        {"package.json": '{"scripts": {"test": ["jest"], "a": "jest \'"}, "jest": 3, "dependencies": {"jest": 1}}'},
        package("run-s a", scripts={"a": "npm run a && npm test && jest", "prea": "npm run a"}),
        package("jest", jest={"testRegex": ["(", "(a+)+$"], "roots": [[]], "projects": [3, "../.."], "preset": {}}),
        package("jest") | {"jest.config.js": "const a = [b, b], b = [a, a]\nmodule.exports = { testMatch: a }"},
        package("vitest -c ../../x") | {"vitest.config.js": "export default {"},
        package("vitest") | {"vitest.config.js": "import a from './vitest.config.js'\nexport default [...a, ...]"},
        package("mocha") | {".mocharc.json": "[", ".mocharc.yml": "- :\n  a"},
    ],
)
def test_settings_that_make_no_sense_lose_no_test(new_repo, files):
    with sources_of(new_repo({}, files | {"test/a.test.js": TEST})) as sources:
        assert described(sources, "test/a.test.js")


TITLES = """
test('plain', () => {})
test(`a ${b}`, () => {})
test('two  spaces', () => {})
test('macro', macro, 1)
test.each([1])('each %s', () => {})
for (const a of b) { test('looped', () => {}) }
function helper() { test('helped', () => {}) }
describe(name, () => { it('unknown group', () => {}) })
describe('group', () => { context('inner', function () { it('deep', () => { test.step('step', () => {}) }) }) })
describe('sharing', () => { let id; it('makes', () => { id = 1 }); it('takes', () => id) })
describe('own', () => { let a; beforeEach(() => { a = 1 }); it('local', () => { let b; b = a }) })
test.describe('serial', () => { test.describe.configure({ mode: 'serial' }); test('second', () => {}) })
"""


@pytest.mark.parametrize(
    ("script", "wanted"),
    [
        ("jest", "plain group inner deep sharing own local serial"),
        ("node --test", "plain group sharing own serial"),
        ("jest -t fast", ""),
    ],
)
def test_a_case_has_a_literal_title_and_stands_alone(new_repo, script, wanted):
    with sources_of(new_repo({}, package(script) | {"a.test.js": TITLES})) as sources:
        definitions = sources.tree.facts("a.test.js").definitions.values()
        cases = [one.name.strip('"') for one in definitions if sources.build("a.test.js").is_case("a.test.js", one)]
        assert cases == wanted.split()


def test_a_file_that_is_chosen_whole_shares_no_command_with_cases(projects):
    [(whole, _)] = commands(projects, "p0/__tests__/a.js")
    [(filtered, argv)] = commands(projects, "p0/__tests__/a.js", '"-a $(b)"::"c|d"')
    assert whole != filtered
    assert argv[-1] == "--testNamePattern=(-a ..b..*c.d) ?"
