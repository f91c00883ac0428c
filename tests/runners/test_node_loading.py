"""What only JavaScript's tooling loads: it selects tests, and is never a reason to call code broken."""

import json

import pytest

from sizecheck_core import assess_risk
from toolchains import selected

LIB = "export function f() {\n  return 1\n}\n"
TEST = "test('t', () => {})\n"


def package(test="jest", **fields):
    return json.dumps({"scripts": {"test": test}} | fields)


def using(spec):
    return f"import {{ f }} from '{spec}'\ntest('t', () => f())\n"


def tsconfig(**options):
    return json.dumps({"compilerOptions": options})


# The first file is edited. Exactly the tests with `yes` in their path are selected.
CASES = {
    "a set-up file of one project": {
        "boot.js": LIB,
        "package.json": package(jest={"projects": [{"roots": ["yes"], "setupFiles": ["./boot"]}, {"roots": ["no"]}]}),
        "yes/a.test.js": TEST,
        "no/a.test.js": TEST,
    },
    "a set-up file in the script": {
        "boot.js": LIB,
        "package.json": package("NODE_OPTIONS='--import ./boot.js' mocha yes"),
        "yes/a.js": TEST,
    },
    "a project that Playwright runs first": {
        "login.setup.js": LIB + "setup('in', f)",
        "package.json": package("playwright test"),
        "playwright.config.js": "export default { projects: [{ name: 'in', testMatch: /setup/, testIgnore: 'x' },"
        " { testDir: 'yes', dependencies: ['in'] }, { testDir: 'no' }] }",
        "yes/a.spec.js": TEST,
        "no/a.spec.js": TEST,
    },
    "a set-up file behind a script of the project's own": {
        "boot.js": LIB,
        "package.json": package("./check.sh", devDependencies={"jest": "*"}, jest={"setupFiles": ["./boot.js"]}),
        "yes.test.js": TEST,
    },
    "a program of the package": {
        "main.js": "console.log(1)",
        "package.json": package(name="@a/shop", bin="./main.js"),
        "yes.test.js": "import { spawn } from 'node:child_process'\ntest('t', () => spawn('shop'))",
        "no.test.js": TEST,
    },
    "tests in a source file": {
        "lib.js": LIB,
        "package.json": package("vitest"),
        "vite.config.js": "export default { test: { includeSource: ['*.js'] } }",
        "yes.js": "import { f } from './lib'\nexport const g = () => f()\n"
        "if (import.meta.vitest) { test('g', () => g()) }",
        "no.js": "import { f } from './lib'\nexport const g = () => f()\n"
        "if (import.meta.vitest) { test('h', () => 1) }",
    },
    "the mock of a module": {
        "__mocks__/a.js": LIB,
        "a.js": LIB,
        "yes.test.js": "vi.mock('./a')\n" + TEST,
        "no.test.js": using("./a"),
    },
    "the mock of a package": {"__mocks__/@a/b.js": LIB, "yes.test.js": using("@a/b"), "no.test.js": using("b")},
    "moduleNameMapper": {
        "stub.js": LIB,
        "package.json": package(jest={"moduleNameMapper": {r"\.css$": "<rootDir>/stub.js"}}),
        "yes.test.js": "import './a.css'\n" + TEST,
        "no.test.js": TEST,
    },
    "vite's aliases": {
        "code/money/tax.js": LIB,
        "package.json": package("vitest"),
        "vite.config.js": "import { fileURLToPath } from 'node:url'\n"
        "const at = (p) => fileURLToPath(new URL(p, import.meta.url))\n"
        "export default { resolve: { alias: { '~': at('./code'), levy: at('./code/money/tax') } },"
        " test: { alias: [{ find: /^m:(.*)/, replacement: '/code/money/$1' }] } }",
        "yes1.test.js": using("~/money/tax"),
        "yes2.test.js": using("levy"),
        "yes3.test.js": using("m:tax"),
    },
    "a variant for a platform": {
        "a_native.ts": LIB,
        "tsconfig.json": tsconfig(moduleSuffixes=["_native", ""]),
        "a.ts": LIB,
        "yes.test.ts": using("./a.js"),
    },
    "configDir, in a config that is referred to": {
        "app/code/a.ts": LIB,
        "base.json": tsconfig(paths={"c/*": ["${configDir}/code/*"]}),
        "app/tsconfig.app.json": '{"extends": "../base.json"}',
        "tsconfig.json": '{"references": [{"path": "./app/tsconfig.app.json"}]}',
        "yes.test.ts": using("c/a"),
    },
    "a package under other names": {
        "lib/main.js": LIB,
        "lib/package.json": '{"name": "@a/lib", "main": "main.js"}',
        "package.json": package(dependencies={"b": "workspace:@a/lib@*", "c": "workspace:./lib"}, imports={"#d": "b"}),
        "yes1.test.js": using("b"),
        "yes2.test.js": using("c"),
        "yes3.test.js": using("#d"),
    },
    "the runtime of JSX": {
        "src/ui/jsx-dev-runtime.ts": LIB,
        "package.json": package(name="ui", exports={"./jsx-dev-runtime": "./dist/ui/jsx-dev-runtime.js"}),
        "tsconfig.json": tsconfig(jsxImportSource="ui"),
        "yes.test.tsx": "test('t', () => <p />)",
        "no1.test.tsx": "test('t', () => '<p />')",
        "no2.test.tsx": "/** @jsxImportSource other */\ntest('t', () => <p />)",
    },
    "a factory of JSX": {"a.js": LIB, "yes.test.jsx": "/** @jsx f */\nimport { f } from './a'\ntest('t', () => <p />)"},
    "paths that are put together": {
        "src/a.js": LIB,
        "t/yes1.test.js": "const a = require(path.resolve(__dirname, '..', 'src', name))\n" + TEST,
        "t/yes2.test.js": "const a = require(`${__dirname}/../src/${name}.js`)\n" + TEST,
        "t/no.test.js": "const a = require(__dirname + '/../lib/' + name)\n" + TEST,
    },
}


@pytest.mark.parametrize("name", CASES)
def test_a_change_selects_the_tests_that_it_is_loaded_for(new_repo, name):
    path, text = next(iter(CASES[name].items()))
    repo = new_repo(CASES[name], {path: text.replace("1", "2")})
    assert set(selected(repo)) - {path} == {test for test in CASES[name] if "yes" in test}


def test_what_stands_in_for_a_module_breaks_nothing(new_repo):
    manifest = package(jest={"moduleNameMapper": {"^lib$": "<rootDir>/stub.ts"}}, dependencies={"react-native": "*"})
    base = {"package.json": manifest, "stub.ts": LIB, "__mocks__/b.ts": LIB, "c.ts": "export {}", "c.ios.ts": LIB}
    users = {"a.ts": using("lib"), "b1.ts": using("b"), "d.ios.ts": LIB}
    new_users = {
        "e.ts": using("./c"),
        "g.ts": using("./d"),
        "h.tsx": "/** @jsxImportSource ./ui */\nexport default <p />",
    }
    repo = new_repo(base | users, {"stub.ts": "export {}", "__mocks__/b.ts": None} | new_users)
    assert not repo.ask(assess_risk).broken
