"""Whether a file that is named like a test holds any, without parsing it."""

from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker
from sizecheck_core._internal.code.tree import Words

LOADS_MINITEST = f"{PSEUDO}ruby:minitest"  # or test-unit
_HAS_GROUP = f"{PSEUDO}ruby:group"
_HAS_CLASS = f"{PSEUDO}ruby:class"

_LINE = rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*+"
_GROUP = _LINE + rb"(?:(?:::)?RSpec\.\w*|[xf]?)(?:describe|feature|context)[ (]"
_TEST_CLASS = _LINE + rb"class (?=[\w:]*(?:Tests?|Spec)\b|[\w:]+ *<.*(?:Test|Spec|Case))[\w:]+ *< *+"
_OWN_BASE = _TEST_CLASS + rb"(?!(?:::)?(?:Mini[tT]est|Test::Unit|Acti(?:ve|on)[A-Z]\w+)::)"
# A statement directly in a class, as `include` or a macro is, other than those that are known to make no tests.
_MACRO = _TEST_CLASS + (
    rb".*\n(?:[ \t\r]*\n)*+(?=([ \t]++))(?>\1.*\n|[ \t\r]*\n)*?"
    rb"\1(?!(?:def|end|rescue|ensure|private|protected|setup|teardown|attr_\w+)\b)[\w%\[(]"
)

MARKERS = (
    *(Marker(_HAS_GROUP, word, _GROUP) for word in (b"describe", b"feature", b"context")),
    Marker(_HAS_CLASS, b"class ", _LINE + rb"class [A-Z]"),
    Marker(HAS_TESTS, b"def test", rb"(?m)^[^#\n]*\bdef test"),
    Marker(HAS_TESTS, b"class ", _LINE + rb"""(?:test|it|should)[ (]+["':%]"""),
    Marker(HAS_TESTS, b"class ", _OWN_BASE),
    Marker(HAS_TESTS, b"class ", _MACRO),
    Marker(LOADS_MINITEST, b"test", _LINE + rb"""require\w*[ (]+["'].*(?:/autorun|test.unit|test_helper)["']"""),
)


def holds_tests(words: Words, path: str) -> bool:
    """A bare base class does not, nor a module or shared examples that wait to be included."""
    if words.has(path, _HAS_GROUP):
        return True
    if words.has(path, _HAS_CLASS):
        return words.has(path, HAS_TESTS)
    is_for_others = any(words.has(path, word) for word in ("module", "shared_examples", "shared_context"))
    return path.endswith(("_test.rb", "_spec.rb")) and (words.has(path, "Class") or not is_for_others)
