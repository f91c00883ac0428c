"""A repository pays only for the languages that it has."""

import re
import subprocess
import sys

import pytest

REPORT_AND_LIST_MODULES = """
import sys, sizecheck_core
with sizecheck_core.open_change() as change:
    sizecheck_core.check(change)
print(*sys.modules, sep="\\n")
"""
# A grammar, or a folder under `languages` or `projects` with modules of its own.
COSTLY = re.compile(r"^(?:tree_sitter_|sizecheck_core\._internal\.(?:languages|projects)\.(?=\w+\.))(\w+)", re.M)


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("cart.py", "def total(): return 1\n", {"python"}),
        ("cart.ts", "export const total = 1\n", {"javascript", "typescript", "node"}),
        ("Cart.java", "class Cart { int total = 1; }\n", {"java", "jvm"}),
        ("cart.rb", "def total = 1\n", {"ruby"}),
        ("notes.txt", "1\n", set()),
    ],
)
def test_no_other_language_is_imported(new_repo, path, source, expected):
    repo = new_repo({path: source}, {path: source.replace("1", "2")})
    command = [sys.executable, "-c", REPORT_AND_LIST_MODULES]
    modules = subprocess.run(command, cwd=repo.path, capture_output=True, text=True, check=True).stdout
    assert set(COSTLY.findall(modules)) == expected
