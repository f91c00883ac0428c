"""What was learnt of a whole tree is used again, but never after an edit that bears on it."""

import pytest

from sizecheck_core._internal.index.sources import Sources

JAVA = {
    "pom.xml": "<project><artifactId>shop</artifactId></project>",
    "src/test/java/Base.java": "abstract class Base { @Test void adds() {} }\n",
    "src/test/java/CartTest.java": "class CartTest extends Base {}\n",
}
PYTHON = {"pytest.ini": "[pytest]\n", "cart.py": "rate = 1\n", "test_cart.py": "def test_adds(): pass\n"}
SCRIPTS = {
    "package.json": '{"devDependencies": {"vitest": "3"}}',
    "vitest.config.js": "import { include } from './names.js'\nexport default { test: { include } }\n",
    "names.js": "export const include = ['a.test.js']\n",
    "a.test.js": "test('a', () => {})\n",
    "b.test.js": "test('b', () => {})\n",
}


@pytest.fixture
def found_in(monkeypatch, tmp_path):
    monkeypatch.setenv("SIZECHECK_CACHE_DIR", str(tmp_path))

    def find(repo):
        with repo.open(since="HEAD") as change:
            return {path.rpartition("/")[2] for path in change._analysis.code.after.sources.tests}

    return find


@pytest.mark.parametrize(
    ("files", "edit", "before", "after"),
    [
        (JAVA, {"src/test/java/Base.java": "abstract class Base { void adds() {} }\n"}, {"CartTest.java"}, set()),
        (JAVA, {"src/test/java/CartTest.java": "class CartTest {} // extends Base\n"}, {"CartTest.java"}, set()),
        (PYTHON, {"test_cart.py": "def adds(): pass\n"}, {"test_cart.py"}, set()),
        (PYTHON, {"pytest.ini": "[pytest]\npython_files = check_*.py\n"}, {"test_cart.py"}, set()),
        (PYTHON, {"test_tax.py": "def test_it(): pass\n"}, {"test_cart.py"}, {"test_cart.py", "test_tax.py"}),
        (SCRIPTS, {"names.js": "export const include = ['b.test.js']\n"}, {"a.test.js"}, {"b.test.js"}),
    ],
    ids=["a base's words", "a lost base", "its own words", "settings", "a new file", "what settings import"],
)
def test_an_edit_that_bears_on_the_tests_is_seen(new_repo, found_in, files, edit, before, after):
    repo = new_repo(files)
    assert found_in(repo) == before
    assert found_in(repo.write(edit)) == after
    assert found_in(repo.write(dict.fromkeys(edit) | files)) == before


def test_other_edits_leave_the_answer_standing(new_repo, found_in, monkeypatch):
    repo = new_repo(PYTHON)
    assert found_in(repo) == {"test_cart.py"}
    monkeypatch.setattr(Sources, "_find_tests", lambda _: pytest.fail("the tests were looked for again"))
    repo.write({"cart.py": "rate = other = 2\n", "test_cart.py": "def test_takes(): assert 1\n"})
    assert found_in(repo) == {"test_cart.py"}
