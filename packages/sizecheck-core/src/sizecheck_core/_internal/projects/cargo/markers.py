"""What the index of words has to note about Rust files, so that tests can be found without parsing."""

from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker

CALLS_MACROS = f"{PSEUDO}rust:macros"  # outside any function, where they may make tests
HAS_EXAMPLES = f"{PSEUDO}rust:examples"
INCLUDES_DOCUMENTATION = f"{PSEUDO}rust:included"

# `#[test]`, `#[tokio::test]`, `#[rstest]`, `#[test_case(1)]`, `#[cfg_attr(unix, test)]` and their like.
TEST_ATTRIBUTE = (
    r"#\[(?:cfg_attr\(.{0,500},\s*(?:\w+::)*\w*test\)|(?:\w+::)*(?:\w*test|test_\w+|quickcheck|parameterized|apply)\b)"
)
INCLUDED_DOCUMENTATION = r'\bdoc\s*=\s*include_str!\s*\(\s*(?:"([^"]*)")?'
TEST_IN_TEMPLATE = r"#\[[\w:]*test\b[^;{]{0,1000}\bfn (?:\$|\[<)"
FENCE = r"""[ \t]*+(?:(?://[/!]|/?\*+!?|#!?\[doc = r?#*")[ \t>]*+(?:```++|~~~++)|```++)"""

_TEST = rf"(?m)^[ \t]*+{TEST_ATTRIBUTE}(?![^;{{]{{0,1000}}\bfn \$)"
_MAKER_THAT_IS_CALLED = rf"\A(?=(?s:.*?){TEST_IN_TEMPLATE})(?s:.*?)macro_rules! (\w++)(?s:.*?)\b\1!"
_MACRO_CALL = r"(?!macro_rules|thread_local|lazy_static|compile_error)[\w:]+!"
_MACRO_AMONG_TESTS = rf"#\[cfg\(test\)\]\s*mod \w+ \{{(?:\r?\n(?:[ \t].*+)?+)*?\n(?:    |\t){_MACRO_CALL}"
_LINE = rf"(?!{FENCE}).*+\n"
_OPTIONS = r"rust|no_run|should_panic|compile_fail|edition\d+|E\d+|ignore-\S+|test_harness|standalone_crate"
_RUST = rf'(?:[ \t\r,"\]]|{_OPTIONS})*+\n'
_OTHER_BLOCK = rf"{FENCE}(?!{_RUST}).*+\n(?:{_LINE})*+.*+\n"  # as of `text` or `ignore`
_EXAMPLE = rf"\A(?:{_LINE}|{_OTHER_BLOCK})*+{FENCE}"

MARKERS = (
    Marker(HAS_TESTS, b"#[", _TEST.encode()),
    Marker(HAS_TESTS, b"fn $", _MAKER_THAT_IS_CALLED.encode()),
    Marker(HAS_TESTS, b"test", rb"\n(?=\w*?test)\w++!\s*[({]"),
    Marker(HAS_TESTS, b"#[cfg(test)]", _MACRO_AMONG_TESTS.encode()),
    Marker(CALLS_MACROS, b"!", f"(?m)^{_MACRO_CALL}".encode()),
    Marker(HAS_EXAMPLES, b"```", _EXAMPLE.encode()),
    Marker(HAS_EXAMPLES, b"~~~", _EXAMPLE.encode()),
    Marker(INCLUDES_DOCUMENTATION, b"include_str!", INCLUDED_DOCUMENTATION.encode()),
)
