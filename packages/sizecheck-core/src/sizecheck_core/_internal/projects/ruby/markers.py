"""Whether a file that is named like a test holds any, without parsing it."""

from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker
from sizecheck_core._internal.code.tree import Words

_HAS_GROUP = f"{PSEUDO}ruby:group"
_LINE = rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*+"
_GROUP = _LINE + rb"(?:(?:::)?RSpec\.\w*|[xf]?)(?:describe|feature|context)[ (]"
_OWN_BASE = (
    _LINE
    + rb"class [\w:]+ *< *+(?!(?:::)?(?:Mini[tT]est|Test::Unit|Acti(?:ve|on)[A-Z]\w+)::)[\w:]*(?:Test|Spec|Case|Base)"
)
# A statement directly in a class, as `include` or a macro is, other than those that are known to make no tests.
_MACRO = (
    _LINE + rb"class [\w:]+ *<.*\n(?:[ \t\r]*\n)*+(?=([ \t]++))(?>\1.*\n|[ \t\r]*\n)*?"
    rb"\1(?!(?:def|end|rescue|ensure|private|protected|setup|teardown|attr_\w+)\b)[\w%\[(]"
)

MARKERS = (
    *(Marker(_HAS_GROUP, word, _GROUP) for word in (b"describe", b"feature", b"context")),
    Marker(HAS_TESTS, b"def test", rb"(?m)^[^#\n]*\bdef test"),
    Marker(HAS_TESTS, b"test", _LINE + rb"""test[ (]+["':%]"""),
    Marker(HAS_TESTS, b"class ", _OWN_BASE),
    Marker(HAS_TESTS, b"class ", _MACRO),
)


def holds_tests(words: Words, path: str) -> bool:
    """A bare base class does not, nor a module or shared examples that wait to be included."""
    if words.has(path, _HAS_GROUP):
        return True
    if words.has(path, "class") or words.has(path, "Class"):
        return words.has(path, HAS_TESTS)
    is_for_others = any(words.has(path, word) for word in ("module", "shared_examples", "shared_context"))
    return path.endswith(("_test.rb", "_spec.rb")) and not is_for_others
