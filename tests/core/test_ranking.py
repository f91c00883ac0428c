"""Each sign that a test is about the change is enough to put it before an equal that lacks the sign."""

import pytest

from sizecheck_core import select_tests

OLD = "def compute():\n    return 1\n"
NEW = "def compute():\n    return 'marmalade'\n"
PLAIN = "from core.mid import go\ndef test(): go()\n"
BASE = {
    "core/engine.py": OLD,
    "core/mid.py": "from core.engine import compute\ndef go(): compute()\ndef far(): go()\n",
    "t/test_a.py": PLAIN,
    "t/test_unrelated.py": "def test(): pass\n",
}

# The last file is the test that must come first, though its path sorts after its rival's.
SIGNS = {
    "a shorter chain": {
        "t/test_a.py": "from core.mid import far\ndef test(): far()\ndef test_2(): far()\n",
        "t/test_z.py": PLAIN,
    },
    "more tests that reach it": {"t/test_z.py": PLAIN + "def test_2(): go()\n"},
    "the changed name": {"t/test_z.py": PLAIN + "# compute\n"},
    "a changed word": {"t/test_z.py": PLAIN + "# marmalade\n"},
    "a changed word in its project": {
        "t/setup.py": "",
        "z/setup.py": "",
        "z/app.py": "# marmalade",
        "z/test_z.py": PLAIN,
    },
    "the changed file's name": {"t/test_a_engine.py": PLAIN, "t/test_engine.py": PLAIN},
    "a path like the changed name": {"t/test_z_compute.py": PLAIN},
    "a path like the changed lines": {"t/test_z_marmalade.py": PLAIN},
    "the same folder": {"a/core/test_a.py": PLAIN, "core/test_z.py": PLAIN},
}


def first_test(repo):
    return repo.commit({"core/engine.py": NEW}).ask(select_tests, {"base": "HEAD^"}).tests[0].path


@pytest.mark.parametrize("sign", SIGNS)
def test_a_sign_in_the_code(new_repo, sign):
    files = SIGNS[sign]
    assert first_test(new_repo(BASE | files)) == list(files)[-1]


def test_being_edited_lately(new_repo):
    assert first_test(new_repo(BASE, {"t/test_z.py": PLAIN})) == "t/test_z.py"


def test_being_edited_with_the_changed_file(new_repo):
    """This outweighs a rival's later edit."""
    repo = new_repo(BASE, {"t/test_z.py": PLAIN, "core/engine.py": f"# c\n{OLD}"})
    assert first_test(repo.commit({"t/test_a.py": f"# c\n{PLAIN}"})) == "t/test_z.py"
