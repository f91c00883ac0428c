"""What is noted of each Python file, so that tests can be told from other files without reading them."""

from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker

HAS_BARE_TESTS = f"{PSEUDO}bare-tests"  # functions, which only pytest collects
MAY_SKIP_ITSELF = f"{PSEUDO}may-skip-itself"  # as it loads, so that none of its tests is collected

MARKERS = (
    Marker(HAS_TESTS, b"def test"),
    Marker(HAS_TESTS, b"Test", rb"class \w*(?:\([\w.]*)?Test"),
    Marker(HAS_BARE_TESTS, b"def test", rb"\n(?:async )?def test"),
    Marker(HAS_BARE_TESTS, b"", rb"\Adef test"),
    Marker(MAY_SKIP_ITSELF, b"allow_module_level"),
    Marker(MAY_SKIP_ITSELF, b"importorskip", rb"(?m)^(?:(?:if|try)\b.*\n[ \t]+)?[\w.][\w. =]*importorskip\("),
    Marker(MAY_SKIP_ITSELF, b"SkipTest", rb"(?m)^(?:(?:if|else|except)\b.*\n[ \t]+)?raise [\w.]*SkipTest"),
)
