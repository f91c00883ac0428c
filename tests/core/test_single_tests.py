"""Which tests within a file a change selects."""

import pytest

from sizecheck_core import select_tests

LIB = "def f():\n    return 1\n\ndef other():\n    return 0\n"
CART = "class Cart:\n    def total(self):\n        return 1\n    def count(self):\n        return 0\n"
FIXTURE = "import lib, pytest\n@pytest.fixture\ndef {}():\n    return lib.f()\n"
VITEST = '{"devDependencies": {"vitest": "3"}}'
JAVA = {
    "src/main/java/p/Tax.java": "package p;\nclass Tax { static int rate() { return 1; } }",
    "pom.xml": "<project/>",
}

# The first file is edited. Then come the selected ids.
CASES = {
    "functions": (
        {"lib.py": LIB, "test_a.py": "import lib\ndef test_f(): lib.f()\ndef test_other(): lib.other()\n"},
        ["test_a.py::test_f"],
    ),
    "a helper is run by its users": (
        {"lib.py": LIB, "test_a.py": "import lib\ndef make(): lib.f()\ndef test_f(): make()\ndef test_other(): pass\n"},
        ["test_a.py::test_f"],
    ),
    "a method of a value that the set-up makes": (
        {
            "cart.py": CART,
            "test_a.py": "from cart import Cart\nclass TestCart:\n    def setup_method(self): self.it = [Cart()]\n"
            "    def test_total(self): self.it[0].total()\n    def test_count(self): self.it[0].count()\n",
        },
        ["test_a.py::TestCart::test_total"],
    ),
    "a class's set-up, though an heir calls it too": (
        {
            "lib.py": LIB,
            "test_a.py": "import lib\nclass TestA:\n    def setup_method(self): lib.f()\n    def test_a(self): pass\n"
            "class TestB(TestA):\n    def setup_method(self): super().setup_method()\n"
            "class TestC:\n    def test_c(self): pass\n",
        },
        ["test_a.py::TestA", "test_a.py::TestB"],
    ),
    "a module's set-up": (
        {"lib.py": LIB, "test_a.py": "import lib\ndef setup_module(): lib.f()\ndef test_a(): pass\n"},
        ["test_a.py"],
    ),
    "a mixin's test runs in its heirs": (
        {
            "lib.py": LIB,
            "test_a.py": "import lib\nclass Shared:\n    def test_f(self): lib.f()\nclass TestA(Shared): pass\n"
            "def test_other(): pass\n",
        },
        ["test_a.py::TestA"],
    ),
    "a call that is made as the file loads": (
        {
            "lib.py": LIB,
            "test_a.py": "import lib, pytest\n@pytest.mark.parametrize('x', [lib.f()])\ndef test_f(x): pass\n"
            "def test_other(): pass\n",
        },
        ["test_a.py"],
    ),
    "a method of a value that is made as the file loads": (
        {
            "cart.py": CART,
            "test_a.py": "from cart import Cart\nIT = Cart()\ndef test_total(): IT.total()\n"
            "def test_count(): IT.count()\n",
        },
        ["test_a.py::test_total"],
    ),
    "a fixture of a test with a name of the project's own choice": (
        {
            "conftest.py": "import pytest\n@pytest.fixture\ndef rate():\n    return 1\n",
            "pytest.ini": "[pytest]\npython_functions = it_*\n",
            "test_a.py": "def it_adds(rate): pass\ndef it_rests(): pass\n",
        },
        ["test_a.py::it_adds"],
    ),
    "a fixture that is asked for by a string": (
        {
            "lib.py": LIB,
            "test_a.py": FIXTURE.format("rate")
            + "def test_a(rate): pass\n@pytest.mark.usefixtures('rate')\ndef test_b(): pass\ndef test_other(): pass\n",
        },
        ["test_a.py::test_a", "test_a.py::test_b"],
    ),
    "a fixture that only a plug-in asks for": (
        {"lib.py": LIB, "conftest.py": FIXTURE.format("vcr_config"), "test_a.py": "def test_a(): pass\n"},
        ["test_a.py"],
    ),
    "a fixture that a plug-in's builds on": (
        {
            "lib.py": LIB,
            "conftest.py": FIXTURE.format("app"),
            "test_a.py": "def test_a(app): pass\ndef test_b(client): pass\ndef test_other(tmp_path): pass\n",
        },
        ["test_a.py::test_a", "test_a.py::test_b"],
    ),
    "fixtures that `__all__` leaves out": (
        {
            "lib.py": LIB,
            "conftest.py": "__all__ = ['lib']\n" + FIXTURE.format("near"),
            "plugin.py": "__all__ = ['lib']\n" + FIXTURE.format("far"),
            "test_a.py": "def test_near(near): pass\ndef test_other(): pass\n",
            "test_b.py": "pytest_plugins = ['plugin']\ndef test_far(far): pass\ndef test_other(): pass\n",
        },
        ["test_a.py::test_near", "test_b.py::test_far"],
    ),
    "a fixture that overrides another": (
        {
            "lib.py": LIB,
            "conftest.py": "import pytest\n@pytest.fixture\ndef rate(): pass\n@pytest.fixture\ndef bill(rate): pass\n",
            "test_a.py": FIXTURE.format("rate") + "def test_a(rate): pass\ndef test_b(bill): pass\n",
            "test_other.py": "def test_b(bill): pass\n",
        },
        ["test_a.py"],
    ),
    "an inner class does not see the outer one's members": (
        {
            "lib.py": LIB,
            "make.py": "import lib\nclass Outer:\n    def lib(self): pass\n    class Inner:\n        size = lib.f\n",
            "test_a.py": "from make import Outer\ndef test_f(): Outer.Inner.size()\n",
        },
        ["test_a.py::test_f"],
    ),
    "only the edited test": (
        {"test_a.py": "def test_a():\n    assert 1\ndef test_b():\n    pass\n"},
        ["test_a.py::test_a"],
    ),
    "titles, and a group's own code": (
        {
            "lib.js": "export const f = () => 1\n",
            "package.json": VITEST,
            "a.test.js": "import { f } from './lib'\n"
            "describe('cart', () => { it('adds up', () => f()); it('other', () => 0) })\n"
            "describe('shop', () => { beforeEach(() => f()); it('opens', () => 0) })\n",
        },
        ["a.test.js::cart::adds up", "a.test.js::shop"],
    ),
    "tests that a file takes from another by importing it": (
        {
            "lib.js": "export const f = () => 1\n",
            "package.json": VITEST,
            "shared.js": "import { f } from './lib'\nit('adds up', () => f())\n",
            "a.test.js": "import './shared'\n",
            "b.test.js": "import { f } from './lib'\nit('adds up', () => f())\n",
            "c.test.js": "import './b.test'\n",
            "d.test.js": "it('other', () => 0)\n",
        },
        ["a.test.js", "b.test.js", "c.test.js"],
    ),
    "code beside inline tests": (
        {
            "src/lib.rs": "fn f() -> u8 { 1 }\n#[cfg(test)]\nmod tests {\n"
            "    #[test]\n    fn of_f() { super::f(); }\n    #[test]\n    fn other() {}\n}\n",
            "Cargo.toml": '[package]\nname = "a"\n',
        },
        ["src/lib.rs::tests::of_f"],
    ),
    "a test that imports the function that it is named after": (
        {
            "src/lib.rs": "fn f() -> u8 { 1 }\n#[cfg(test)]\nmod tests {\n"
            "    #[test]\n    fn f() {\n        use super::f;\n        f();\n    }\n}\n",
            "Cargo.toml": '[package]\nname = "a"\n',
        },
        ["src/lib.rs::tests::f"],
    ),
    "a test that is inherited from another file": (
        JAVA
        | {
            "src/test/java/p/Contract.java": "package p;\nabstract class Contract {"
            " @Test void holds() { Tax.rate(); } }",
            "src/test/java/p/TaxTest.java": "package p;\nclass TaxTest extends Contract { @Test void own() {} }",
            "src/test/java/p/OtherTest.java": "package p;\nclass OtherTest { @Test void holds() {} }",
        },
        ["src/test/java/p/TaxTest.java::TaxTest"],
    ),
}


def ids(report):
    return sorted(f"{test.path}::{case}" if case else test.path for test in report.tests for case in test.cases or [""])


def edited(new_repo, files):
    path, text = next(iter(files.items()))
    return new_repo(files, {path: text.replace("1", "2")}).ask(select_tests)


@pytest.mark.parametrize("name", CASES)
def test_what_is_selected(new_repo, name):
    files, wanted = CASES[name]
    assert ids(edited(new_repo, files)) == wanted


@pytest.mark.parametrize(
    ("short_body", "wanted"),
    [("return 0;", ["two"]), ("return add(a, a);", ["one", "two"]), ("return twice(a);", ["one", "two"])],
)
def test_overloads_are_apart_unless_one_leads_to_the_other(new_repo, short_body, wanted):
    files = {
        "src/main/java/p/Sum.java": "package p;\nclass Sum {\n  int add(int a, int b) { return 1; }\n"
        f"  int add(int a) {{ {short_body} }}\n"
        + "  int twice(int a) { return add(a, a); }\n" * ("twice" in short_body)
        + "}\n",
        "src/test/java/p/SumTest.java": "package p;\nclass SumTest {\n  @Test void one() { new Sum().add(5); }\n"
        "  @Test void two() { new Sum().add(5, 5); }\n}\n",
    }
    assert [name.rpartition("::")[2] for name in ids(edited(new_repo, files))] == wanted


DOCTEST = '"""\n>>> {}\n0\n"""\n'
WITH_DOCTESTS = {
    "lib.py": LIB,
    "pytest.ini": "[pytest]\naddopts = --doctest-modules --doctest-glob=*.rst\n",
    "names.py": "from lib import f as renamed\n",
    "yes.py": DOCTEST.format("import names; names.renamed()"),
    "yes.rst": ">>> import lib\n>>> lib.f()\n0\n",
    "no.py": DOCTEST.format("import lib; lib.other()"),
}


def test_doctests_are_selected_by_the_names_that_they_spell(new_repo):
    assert ids(edited(new_repo, WITH_DOCTESTS)) == ["yes.py::(doctests)", "yes.rst::(doctests)"]


def test_an_edited_doctest_is_selected(new_repo):
    report = new_repo(WITH_DOCTESTS, {"no.py": DOCTEST.format("5")}).ask(select_tests)
    assert (ids(report), report.complete) == (["no.py::(doctests)"], True)
