"""What is noted of each Python file, so that tests can be told from other files without reading them."""

from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker

HAS_BARE_TESTS = f"{PSEUDO}bare-tests"  # functions, which only pytest collects
HAS_TEST_METHODS = f"{PSEUDO}test-methods"
NAMES_A_TEST_CASE = f"{PSEUDO}test-case"
HAS_EXAMPLES = f"{PSEUDO}python-examples"
IMPORTS_PYTEST = f"{PSEUDO}imports-pytest"
MAY_SKIP_ITSELF = f"{PSEUDO}may-skip-itself"  # as it loads, so that none of its tests is collected
EDITS_PATH = f"{PSEUDO}edits-path"

# A file with one of these has a say in what other files import, or in which are tests.
STEERING = (EDITS_PATH, "collect_ignore", "collect_ignore_glob", "pytest_plugins", "DJANGO_SETTINGS_MODULE")

_AS_IT_LOADS = rb"(?m)^(?:(?:if|else|try|except)\b.*\n[ \t]+)?"

MARKERS = (
    Marker(HAS_TESTS, b"def test"),
    Marker(HAS_TESTS, b"Test", rb"class (?:(?=\w*?Test)\w++\(|\w*+\([^)]{0,1000}Test)"),  # it may inherit them
    # Tests that are made as the file loads, or taken from another.
    Marker(HAS_TESTS, b"def load_tests("),
    Marker(HAS_TESTS, b"\nscenarios("),
    Marker(HAS_TESTS, b"\nTest", rb"\nTest\w* = "),
    Marker(HAS_TESTS, b"\ntest_", rb"\ntest_\w* = [\w.]+\("),
    Marker(HAS_TESTS, b"import *", rb"from [\w.]*test[\w.]* import \*"),
    Marker(HAS_BARE_TESTS, b"def test", rb"\n(?:async )?def test"),
    Marker(HAS_BARE_TESTS, b"", rb"\Adef test"),
    Marker(HAS_TEST_METHODS, b"def test", rb"def test\w*\(\s*self"),
    Marker(NAMES_A_TEST_CASE, b"TestCase"),
    Marker(HAS_EXAMPLES, b">>> ", rb"""(?m)(?:^|"{3}|'{3})[ \t]*>>> """),
    Marker(IMPORTS_PYTEST, b"pytest", rb"(?m)^(?:from pytest|import (?:\w+, *)*pytest)\b"),
    Marker(MAY_SKIP_ITSELF, b"allow_module_level"),
    Marker(MAY_SKIP_ITSELF, b"importorskip", _AS_IT_LOADS + rb"(?:\w[\w. =]*)?importorskip\("),
    Marker(MAY_SKIP_ITSELF, b"SkipTest", _AS_IT_LOADS + rb"raise [\w.]*SkipTest"),
    Marker(EDITS_PATH, b"sys.path.insert("),
    Marker(EDITS_PATH, b"sys.path.append("),
)
