"""Which tests a change selects, in what order, and with what commands."""

import json

import pytest

from sizecheck_core import assess_risk, select_tests, to_data
from sizecheck_core._internal.selection import commands, weights

LIB = "def f():\n    return 1\n\ndef other():\n    return 0\n"
CLASS = "class A:\n    def run(self):\n        return 1\n    def rest(self):\n        return 0\n"


def case(imports, body):
    return f"{imports}\ndef test():\n    {body}\n"


def script(imports, body):
    return f"{imports}\ntest('it', () => {body})\n"


# The first file is edited. Exactly the tests with `yes` in their path are selected.
CASES = {
    "functions, not files": {
        "p/_lib.py": LIB,
        "p/__init__.py": "from ._lib import f as g, other\n",
        "mid.py": "import p\nVALUE = p.g()\ndef unrelated(): pass\n",
        "test_yes1.py": case("from mid import VALUE", "assert VALUE"),
        "test_yes2.py": case("from unittest import mock", "mock.patch('p._lib.f')"),
        "test_other.py": case("import p, mid", "p.other(), mid.unrelated()"),
    },
    "methods": {
        "a.py": CLASS,
        "b.py": "from a import A\nclass Sub(A): pass\nclass B:\n    def run(self): pass\ndef call(x): x.run()\n",
        "test_yes.py": case("from b import Sub, call", "call(Sub())"),
        "test_other_class.py": case("from b import B, call", "call(B())"),
        "test_other_method.py": case("from a import A", "A().rest()"),
    },
    "an import inside a function": {
        "a.py": "def f():\n    return 1\n",
        "b.py": "def g(make=None):\n    if not make:\n        from a import f as make\n    make()\ndef h(): pass\n",
        "test_yes.py": case("from b import g", "g()"),
        "test_other.py": case("from b import h", "h()"),
    },
    "a name imported only for types": {
        "a.py": "def f():\n    return 1\n",
        "b.py": "import a\nif TYPE_CHECKING:\n    from a import f\nclass B:\n    maker: f\ndef g(): a.f()\n",
        "test_yes.py": case("from b import g", "g()"),
        "test_other.py": case("from b import B", "B()"),
    },
    "a constructor": {
        "a.py": "class A:\n    def __init__(self):\n        self.size = 1\ndef other(): pass\n",
        "b.py": "class B(Outside):\n    def __init__(self): super().__init__()\n",
        "test_yes.py": case("from a import A", "A()"),
        "test_other.py": case("from a import other", "other()"),
    },
    "a submodule reached as an attribute": {
        "p/_lib.py": LIB,
        "p/__init__.py": "from .top import g\n",
        "p/top.py": "from ._lib import f\ndef g(): f()\n",
        "test_yes.py": case("import p", "p._lib.f()"),
        "test_other.py": case("import p", "p._lib.other()"),
    },
    "a framework's hook": {
        "a.py": "import threading\n" + CLASS.replace("class A", "class A(threading.Thread)") + "def x(y): y.run()\n",
        "test_yes.py": case("from a import A", "A().start()"),
    },
    "dispatch by name": {
        "a.py": CLASS.replace("run", "on_key")
        + "    def go(self, kind): getattr(self, f'on_{kind}')\ndef x(y): y.on_key()\n",
        "test_yes.py": case("from a import A", "A().go('key')"),
    },
    "registration": {
        "views.py": "from app import app\n@app.route('/')\ndef index():\n    return 1\n",
        "app.py": "app = make()\nname = 'x'\n",
        "test_yes.py": case("from app import app", "app.get('/')"),
        "test_other.py": case("from app import name", "name"),
    },
    "a registry": {
        "a.py": "from r import register\n@register\ndef f():\n    return 1\ndef g(): f()\n",
        "r.py": "ALL = []\ndef register(f):\n    ALL.append(f)\n",
        "test_yes.py": case("import a, r", "r.ALL[0]()"),
        "test_other.py": case("import a, r", "0"),
    },
    "fixtures": {
        "lib.py": LIB,
        "t/conftest.py": "import lib, pytest\n@pytest.fixture(name='made')\ndef _make():\n    return lib.f()\n",
        "t/test_yes1.py": "def test(made): pass\n",
        "t/test_yes2.py": "@pytest.mark.usefixtures('made')\ndef test(): pass\n",
        "t/test_other.py": "def test(): pass\n",
        "u/conftest.py": "import lib, pytest\n@pytest.fixture(autouse=True)\ndef always():\n    lib.f()\n",
        "u/test_yes3.py": "def test(): pass\n",
        "u/test_helpers.py": "def helper(): pass\n",
    },
    "module-level code": {
        "lib.py": LIB + "print(f())\n",
        "mid.py": "import lib",
        "test_yes.py": case("import mid", "pass"),
    },
    "a command named in a string": {
        "app/commands/dump.py": CLASS,
        "test_yes.py": case("", "call_command('dump')"),
        "test_other.py": case("", "call_command('load')  # dump"),
    },
    "data named in a string": {
        "d/a.csv": "1",
        "lib.py": "def f(): open('d/a.csv')",
        "test_yes.py": case("import lib", "lib.f()"),
    },
    "a manifest": {
        "a/pyproject.toml": "# 1",
        "a/test_yes.py": case("", "0"),
        "b/setup.py": "",
        "b/test_b.py": case("", "0"),
    },
    "javascript": {
        "lib.js": "export const f = () => 1\nexport const g = () => 0\n",
        "index.js": "import { f } from './lib'\nexport { f as default }\nexport * from './lib'\n",
        "yes.test.js": script("import h from '.'", "h()"),
        "other.test.js": script("import { g } from '.'", "g()"),
        "test/helper.js": "import h from '..'\nh()\n",
        "test/fixtures/app.test.js": script("import h from '../..'", "h()"),
    },
    "a class method in JavaScript": {
        "a.js": "export class A {\n  run() { return 1 }\n  rest() {}\n}\n",
        "yes.test.js": script("import { A } from './a'", "new A().run()"),
        "other.test.js": script("import { A } from './a'", "new A().rest()"),
    },
    "a Go package compiles as one": {
        "p/a.go": "package p\nfunc init() { setUp(1) }\n",
        "go.mod": "module m\n",
        "p/yes_test.go": "package p\nfunc TestA(t *T) {}\n",
        "q/other_test.go": "package q\nfunc TestA(t *T) {}\n",
    },
    "a Go chain over two lines": {
        "a.go": "package m\ntype B struct{}\nfunc New() B { return B{} }\nfunc (B) Add() int { return 1 }\n",
        "go.mod": "module m\n",
        "z.go": "package m\nfunc Z(w Waiter) { w.Add() }\n",
        "yes_test.go": "package m\nfunc TestA(t *T) { New().\n\tAdd() }\n",
    },
    "a runner's set-up file": {
        "a/setup.ts": "globalThis.x = 1",
        "a/vitest.config.ts": "export default { test: { setupFiles: ['./setup.ts'] } }",
        "a/package.json": "{}",
        "a/yes.test.ts": script("", "x"),
        "b/other.test.ts": script("", "x"),
    },
    "go interfaces": {
        "p/t.go": "package p\ntype T struct{}\nfunc (T) Run() int { return 1 }\n"
        "func New() I { return T{} }\nfunc G() {}\n",
        "go.mod": "module m\n",
        "p/i.go": "package p\ntype I interface{ Run() int }\n",
        "q/yes_test.go": 'package q\nimport "m/p"\nfunc TestA(t *T) { p.New().Run() }\n',
        "r/other_test.go": 'package r\nimport "m/p"\nfunc TestA(t *T) { p.G() }\n',
    },
    "java": {
        "src/main/java/p/A.java": "package p;\npublic class A { int work() { return 1; }"
        " int go() { return work(); } void rest() {} }",
        "src/test/java/p/yesTest.java": "package p;\nclass yesTest { @Test void t() { new A().go(); } }",
        "src/test/java/p/OtherTest.java": "package p;\nclass OtherTest { @Test void t() { new A().rest(); } }",
    },
    "Spring finds a controller": {
        "src/main/java/p/Cart.java": "package p;\nclass Cart { int sum() { return 1; } }",
        "src/main/java/p/Till.java": "package p;\n@RestController class Till { int get(Cart c) { return c.sum(); } }",
        "src/test/java/p/Web.java": "package p;\n@SpringBootTest abstract class Web {}",
        "src/test/java/p/yesTest.java": 'package p;\nclass yesTest extends Web { @Test void t() { get("/"); } }',
        "src/test/java/p/OtherTest.java": "package p;\nclass OtherTest { @Test void t() {} }",
    },
    "ASP.NET does": {
        "App/Cart.cs": "public class Cart { public int Sum() => 1; }",
        "App/Till.cs": "public class TillController : ControllerBase { public int Get() => new Cart().Sum(); }",
        "App/App.csproj": "<Project/>",
        "Tests/Tests.csproj": '<Project><ItemGroup><PackageReference Include="xunit"/>'
        '<ProjectReference Include="../App/App.csproj"/></ItemGroup></Project>',
        "Tests/yes.cs": 'class A(WebApplicationFactory<Program> web) { [Fact] public void T() => web.Get("/"); }',
        "Tests/Other.cs": "class B { [Fact] public void T() {} }",
    },
    "a test starts a program in Swift": {
        "Sources/Shop/Cart.swift": "public func sum() -> Int { 1 }\n",
        "Sources/till/Till.swift": "import Shop\n@main struct Till {\n  static func main() { sum() }\n}\n",
        "Package.swift": 'Package(targets: [.target(name: "Shop"), .testTarget(name: "A"),\n'
        '.executableTarget(name: "till", dependencies: ["Shop"])])',
        "Tests/A/Run.swift": "func run(_ url: URL) { Process().executableURL = url }\nfunc rest() {}\n",
        "Tests/A/yes.swift": "class One: XCTestCase {\n  func testIt() { run(till) }\n}\n",
        "Tests/A/Other.swift": "class Two: XCTestCase {\n  func testIt() { rest() }\n}\n",
    },
    "Rails finds a controller": {
        "app/models/cart.rb": "class Cart\n  def sum = 1\nend\n",
        "app/controllers/till_controller.rb": "class TillController < Base\n  def show = Cart.new.sum\nend\n",
        "Gemfile": "gem 'rspec-rails'\n",
        "spec/requests/yes_spec.rb": "describe 'the till' do\n  it 'adds' do\n    get '/till'\n  end\nend\n",
        "spec/models/other_spec.rb": "describe 'another' do\n  it('works') { true }\nend\n",
    },
    "Laravel finds the routes": {
        "app/Till.php": "<?php\nnamespace App;\nclass Till { function show() { return 1; } }\n",
        "routes/web.php": "<?php\nRoute::get('/', [App\\Till::class, 'show']);\n",
        "composer.json": '{"require-dev": {"phpunit/phpunit": "*"}}',
        "tests/Base.php": "<?php\nabstract class Base extends Illuminate\\Foundation\\Testing\\TestCase {}\n",
        "tests/yesTest.php": "<?php\nclass yesTest extends Base { function testIt() { $this->get('/'); } }\n",
        "tests/OtherTest.php": "<?php\nclass OtherTest extends TestCase { function testIt() {} }\n",
    },
}


def selected(repo, **options):
    return [test.path for test in repo.ask(select_tests, **options).tests]


@pytest.mark.parametrize("name", CASES)
def test_what_is_selected(new_repo, name):
    files = CASES[name]
    path, text = next(iter(files.items()))
    report = new_repo(files, {path: text.replace("1", "2")}).ask(select_tests)
    assert {test.path for test in report.tests} == {name for name in files if "yes" in name}
    assert report.unseen == ()


BASE = {
    "lib.py": LIB,
    "mid.py": "from lib import f\ndef g(): f()\ndef h(): pass\n",
    "test_a_far.py": case("from mid import g", "g()"),
    "test_lib.py": case("from lib import f", "f()"),
    "test_loads.py": case("from mid import h", "h()"),
    "test_smoke.py": case("", "0"),
}
EDIT = {"lib.py": LIB.replace("1", "2")}


def test_order_reasons_and_commands(new_repo):
    repo = new_repo(BASE, EDIT | {"test_smoke.py": case("", "1")})
    report = repo.ask(select_tests)
    assert [(test.path, test.reason) for test in report.tests] == [
        ("test_smoke.py", "changed"),
        ("test_lib.py", "test -> f in lib.py"),
        ("test_a_far.py", "test -> g -> f in lib.py"),
    ]
    assert repo.ask(select_tests, top=1).commands[0].argv == ("python", "-m", "pytest", "test_smoke.py::test")
    assert list(repo.ask(assess_risk).prioritized_test_commands[0].related_test_files) == selected(repo)
    short = to_data(report, limit=2)
    assert (short["commands"][0]["argv"], short["truncated"]) == (["python", "-m", "pytest"], {"/tests": 3})


def test_comments_and_prose_select_nothing(new_repo):
    change = {"lib.py": f'"""Doc."""\n# c\n{LIB}', "test_lib.py": BASE["test_lib.py"] + "# c\n", "README.md": "x"}
    report = new_repo(BASE, change).ask(select_tests)
    assert (report.tests, report.unseen, report.total) == ((), (), 4)


def test_a_removed_name_breaks_everything_that_loads_its_importer(new_repo):
    assert "test_loads.py" in selected(new_repo(BASE, {"lib.py": "def other():\n    return 0\n"}))


def test_a_call_that_no_longer_fits_breaks_the_file_that_makes_it_on_loading(new_repo):
    change = {"lib.py": LIB.replace("f()", "f(a)")}
    assert "test_loads.py" not in selected(new_repo(BASE, change))
    assert "test_loads.py" in selected(new_repo(BASE | {"mid.py": BASE["mid.py"] + "X = f()\n"}, change))


def test_what_cannot_be_followed_or_is_untested_is_said(new_repo):
    report = new_repo(BASE, {"lib.py": LIB.replace("0", "2"), "a.rb": "x", "page.html": "x"}).ask(select_tests)
    assert report.unseen == ("a.rb", "page.html")
    assert [(found.name, found.path, found.line) for found in report.untested] == [("other", "lib.py", 4)]


def test_a_fixture_that_no_code_names_selects_the_tests_around_it(new_repo):
    tests = dict.fromkeys(("a/tests/test_near.py", "b/tests/test_far.py"), case("", "read_all()"))
    assert selected(new_repo(tests, {"a/tests/data/sample.bin": "1"})) == ["a/tests/test_near.py"]


def test_always_run(new_repo):
    repo = new_repo(BASE | {"sizecheck.toml": 'always-run = ["*smoke*"]'}, EDIT)
    assert selected(repo)[-1] == "test_smoke.py"
    assert selected(repo, always_run=["test_loads.py"])[-1] == "test_loads.py"


def test_only_history_below_the_base_counts(new_repo):
    repo = new_repo(BASE)
    for number in range(4):
        repo.commit({"lib.py": f"{LIB}# {number}\n", "test_smoke.py": f"{case('', '0')}# {number}\n"})
    repo.commit(EDIT)
    assert "test_smoke.py" in selected(repo, selector={"base": "HEAD^"})
    assert "test_smoke.py" not in selected(repo, selector={"base": "main"})


def test_past_the_budget_it_widens(new_repo, monkeypatch):
    monkeypatch.setattr(weights, "budget_for", lambda sources: weights.Budget(files=0, common_word=1))
    report = new_repo(BASE, EDIT).ask(select_tests)
    assert {test.path for test in report.tests} == {"test_lib.py", "test_a_far.py", "test_loads.py"}
    assert "imports alone" in report.notes[-1]


def test_a_long_command_is_divided(new_repo, monkeypatch):
    monkeypatch.setattr(commands, "MOST_CHARACTERS", 45)
    assert [command.argv[3:] for command in new_repo(BASE, EDIT).ask(select_tests).commands] == [
        ("test_lib.py::test",),
        ("test_a_far.py::test",),
    ]


JAVA_TEST = "class ATest { @Test void t() {} }"


@pytest.mark.parametrize(
    ("files", "test", "wanted"),
    [
        ({}, {"test_a.py": "import unittest\nclass TestA(TestCase): pass"}, ".: python -m unittest test_a.py"),
        (
            {"s/manage.py": "import django"},
            {"s/a/tests.py": "class TestA(TestCase): pass"},
            "s: python manage.py test a.tests",
        ),
        ({}, {"a.test.js": "import 'node:test'"}, ".: node --test a.test.js"),
        ({}, {"a.test.js": "test()"}, None),
        (
            {
                "package.json": json.dumps({"devDependencies": {"vitest": "3"}}),
                "pnpm-lock.yaml": "",
                "p/package.json": "{}",
            },
            *({"p/a.test.js": "test()"}, ".: pnpm exec vitest run p/a.test.js"),
        ),
        (
            {"p/package.json": json.dumps({"scripts": {"test": "jest --ci"}})},
            *({"p/-a.test.js": "test()"}, "p: npx --no-install jest --runTestsByPath ./-a.test.js --ci"),
        ),
        (
            {"pom.xml": ""},
            {"src/test/ATest.java": JAVA_TEST},
            ".: mvn test -Dtest=ATest",
        ),
        ({"build.gradle.kts": ""}, {"src/test/ATest.java": JAVA_TEST}, ".: gradle :test --tests ATest"),
    ],
)
def test_only_runners_with_evidence_are_named(new_repo, files, test, wanted):
    report = new_repo(files, test).ask(select_tests)
    assert [f"{command.cwd}: {' '.join(command.argv)}" for command in report.commands] == [wanted][: bool(wanted)]
    assert any("no test runner" in note for note in report.notes) == (wanted is None)
