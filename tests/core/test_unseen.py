"""Changes that no import explains: which tests they select, and when the list is not complete."""

import json

import pytest

from sizecheck_core import select_tests

SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\ntill = "shop.cli:main"\n',
    "shop/__init__.py": "",
    "shop/tax.py": "def rate():\n    return 1\ndef unused():\n    return 1\n",
    "tests/test_tax.py": "from shop.tax import rate\ndef test_rate(): rate()\n",
}
CODE = "def run():\n    return 1\n"


def selected(report):
    return sorted(test.path for test in report.tests)


@pytest.mark.parametrize(
    ("before", "change", "unseen"),
    [
        ({}, {"shop/migrations/0001.py": CODE}, ["shop/migrations/0001.py"]),
        ({"shop/migrations/0001.py": CODE}, {"shop/migrations/0001.py": None}, ["shop/migrations/0001.py"]),
        ({"shop/tags.py": "import shop.money\n"}, {"shop/money.py": CODE}, ["shop/money.py"]),
        ({"shop/tags.py": "def f(): open('shop/a.csv')\n"}, {"shop/a.csv": "1"}, ["shop/a.csv"]),
        ({}, {"shop/tax.py": SHOP["shop/tax.py"] + "def new(): pass\n"}, []),
        ({}, {"docs/conf.py": CODE, "docs/logo.png": b"\0", "sizecheck.toml": ""}, []),
        ({"tests/test_old.py": "def test(): pass\n"}, {"tests/test_old.py": None}, []),
        ({"tool/pyproject.toml": ""}, {"tool/a.py": CODE}, []),
        ({"tool/pyproject.toml": "", "tool/tests/all.py": "check()\n"}, {"tool/a.py": CODE}, ["tool/a.py"]),
    ],
)
def test_a_file_that_no_test_is_known_to_load_is_unseen(new_repo, before, change, unseen):
    report = new_repo(SHOP | before, change).ask(select_tests)
    assert (list(report.unseen), report.complete) == (unseen, not unseen)


def test_a_changed_test_is_selected_in_any_language(new_repo):
    report = new_repo(SHOP, {"test/a_test.dart": "main() {}", "tests/fixtures/a_test.c": ""}).ask(select_tests)
    assert "test/a_test.dart" in selected(report)
    assert "tests/fixtures/a_test.c" not in selected(report)
    assert not report.complete


def test_a_test_that_starts_the_program_is_selected(new_repo):
    files = SHOP | {
        "shop/cli.py": "from shop.tax import rate\ndef main(): rate()\n",
        "tests/test_cli.py": "import subprocess\ndef test(): subprocess.run(['till'])\n",
        "tests/test_git.py": "import subprocess\ndef test(): subprocess.run(['git'])\n",
        "tests/test_word.py": "def test(): assert 'till'\n",
    }
    report = new_repo(files, {"shop/tax.py": "def rate():\n    return 2\n"}).ask(select_tests)
    assert selected(report) == ["tests/test_cli.py", "tests/test_tax.py"]


GO = {
    "go.mod": "module m\n",
    "tax/tax.go": "package tax\nfunc Rate() int { return 1 }\n",
    "tax/tax_test.go": "package tax\nfunc TestRate(t *T) { Rate() }\n",
    "cmd/till/main.go": 'package main\nimport "m/tax"\nfunc main() { tax.Rate() }\n',
}


def test_a_go_test_that_builds_the_program_is_selected(new_repo):
    test = 'package e2e\nimport "os/exec"\nfunc TestA(t *T) {{ exec.Command("go", "run", "{}") }}\n'
    files = GO | {"e2e/till_test.go": test.format("../cmd/till"), "e2e/other_test.go": test.format("../cmd/other")}
    report = new_repo(files, {"tax/tax.go": GO["tax/tax.go"].replace("1", "2")}).ask(select_tests)
    assert selected(report) == ["e2e/till_test.go", "tax/tax_test.go"]


def test_a_caller_that_no_test_would_compile_makes_the_list_incomplete(new_repo):
    change = {"tax/tax.go": GO["tax/tax.go"].replace("Rate()", "Rate(year int)")}
    assert new_repo(GO, change).ask(select_tests).unseen == ("tax/tax.go",)


def test_a_suite_is_skipped_by_any_of_its_tags_and_another_platform_is_named(new_repo):
    test = "//go:build {}\n\npackage tax\nfunc Test{}(t *T) {{}}\n"
    change = {"tax/db_test.go": test.format("db && e2e", "Db"), "tax/plan_test.go": test.format("plan9", "Plan")}
    report = new_repo(GO, change).ask(select_tests, skip_suite=["e2e"])
    assert selected(report) == ["tax/plan_test.go"]
    assert "another platform" in " ".join(report.notes)


def test_a_package_is_run_only_where_a_program_is_started(new_repo):
    files = SHOP | {
        "shop/__main__.py": "print(1)\n",
        "tests/test_main.py": "def test(): run([sys.executable, '-m', 'shop'])\n",
        "tests/test_word.py": "def test(): assert 'shop'\n",
    }
    assert selected(new_repo(files, {"shop/__main__.py": "print(2)\n"}).ask(select_tests)) == ["tests/test_main.py"]


def test_a_template_is_followed_to_those_that_include_it(new_repo):
    files = {"t/base.html": "1", "t/bill.html": '{% extends "base.html" %}', "t/other.html": ""}
    files |= {f"test_{name}.py": f"def test(): render('{name}.html')\n" for name in ("base", "bill", "other")}
    assert selected(new_repo(files, {"t/base.html": "2"}).ask(select_tests)) == ["test_base.py", "test_bill.py"]


@pytest.mark.parametrize(("decorator", "wanted"), [("@click.command()\n", ["test_a.py"]), ("", [])])
def test_a_docstring_matters_where_a_decorator_can_read_it(new_repo, decorator, wanted):
    source = f'import click\n{decorator}def serve():\n    """Old."""\n'
    files = {"app.py": source, "test_a.py": "from app import serve\ndef test(): help_of(serve)\n"}
    assert selected(new_repo(files, {"app.py": source.replace("Old", "New")}).ask(select_tests)) == wanted


def package(name, **fields):
    return json.dumps({"name": name, "devDependencies": {"vitest": "3"}} | fields)


WORKSPACE = {
    "package.json": package("top"),
    "tax/package.json": package("tax", main="index.js"),
    "tax/index.js": "export const rate = () => 1\n",
    "app/package.json": package("app", dependencies={"tax": "*"}),
    "apart/package.json": package("apart"),
    "app/a.test.js": "test('a', () => {})\n",
    "apart/a.test.js": "test('a', () => read('index.js'))\n",
    "top.test.js": "test('a', () => {})\n",
}


@pytest.mark.parametrize(
    ("change", "wanted"),
    [
        ({"tax/package.json": package("tax", main="next.js")}, ["app/a.test.js"]),
        ({"pnpm-lock.yaml": "a: 1"}, ["apart/a.test.js", "app/a.test.js", "top.test.js"]),
        ({"package.json": json.dumps(json.loads(WORKSPACE["package.json"]), indent=4)}, []),
        ({"tax/index.js": "export const rate = () => 2\n"}, []),
    ],
    ids=["a dependency's manifest", "the workspace's lockfile", "only layout", "a name in an unrelated project"],
)
def test_projects_affect_those_that_need_them(new_repo, change, wanted):
    assert selected(new_repo(WORKSPACE, change).ask(select_tests)) == wanted


def test_history_adds_only_where_the_search_may_be_blind(new_repo):
    tests = {"test_outside.py": "def test(): get('/')\n", "test_inside.py": "import shop\ndef test(): shop\n"}
    repo = new_repo(SHOP | tests)
    for number in range(4):
        repo.commit(
            {path: f"{text}# {number}\n" for path, text in (tests | {"shop/tax.py": SHOP["shop/tax.py"]}).items()}
        )
    repo.commit({"shop/tax.py": SHOP["shop/tax.py"].replace("1", "2", 1)})
    assert selected(repo.ask(select_tests, selector={"base": "HEAD^"})) == ["test_outside.py", "tests/test_tax.py"]
    repo.commit({"shop/tax.py": SHOP["shop/tax.py"].replace("1", "2")})  # in a function that no test names
    assert "test_inside.py" in selected(repo.ask(select_tests, selector={"base": "HEAD^"}))


def test_the_timings_are_no_part_of_the_change(new_repo):
    repo = new_repo(SHOP).write({"junit.xml": '<testcase classname="tests.test_tax" name="test_rate" time="1"/>'})
    assert repo.ask(select_tests, selector={"since": "HEAD"}).unseen == ("junit.xml",)
    assert repo.ask(select_tests, selector={"since": "HEAD"}, timings=repo.path / "junit.xml").complete


def test_a_build_script_affects_the_crates_that_need_its_own(new_repo):
    files = {
        "tax/Cargo.toml": '[package]\nname = "tax"\n',
        "tax/build.rs": "fn main() { write(1); }\n",
        "tax/src/lib.rs": "",
        "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\ntax = { path = "../tax" }\n',
        "app/src/lib.rs": "#[test]\nfn holds() {}\n",
    }
    report = new_repo(files, {"tax/build.rs": "fn main() { write(2); }\n"}).ask(select_tests)
    assert selected(report) == ["app/src/lib.rs"]


def test_a_class_that_is_only_named_like_tests_holds_none(new_repo):
    files = SHOP | {"shop/by_test.py": "from shop.tax import rate\nclass TestRules:\n    def apply(self): rate()\n"}
    report = new_repo(files, {"shop/tax.py": "def rate():\n    return 2\n"}).ask(select_tests)
    assert selected(report) == ["tests/test_tax.py"]
