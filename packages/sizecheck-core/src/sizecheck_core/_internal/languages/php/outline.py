"""A PHP file's namespaces, `use` lines and top-level names, from a lexer."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.code.model import Binding, Form, Import, Outline
from sizecheck_core._internal.languages.skimming import top_level, with_lines, without_noise

SEPARATOR = "\\"
COMMENTS = r"(?://|#(?!\[))(?:[^\n?]|\?(?!>))*+|/\*.*?(?:\*/|\Z)"
_TEXT = r"\A(?!<\?).*?(?:<\?|\Z)|\?>.*?(?:<\?|\Z)"  # outside the tags
_STRINGS = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\{]|\\.|\{\$[^{}\n]*+\}|\{)*+\""""
_HEREDOC = r"""<<<[ \t]*["']?(?P<end>\w++).*?(?:\n[ \t]*(?P=end)\b|\Z)"""
NOISE = f"{_TEXT}|{COMMENTS}|{_STRINGS}|{_HEREDOC}"

_OPENS_NO_DEFINITION = re.compile(r"(?:\bnamespace\s+[\w\\]*|\belse|^)\s*$")  # a namespace, or a condition's branch
_NAMESPACE = re.compile(r"\bnamespace\s++([\w\\]*+)\s*+[;{]")
_DECLARATION = re.compile(r"(?<![\w$>:])(?<!use )(?<!new )(?:class|const|enum|interface|trait|function)\s+&?(\w+)")
_USE = re.compile(
    r"\buse\s++(?:(?:function|const)\s++)?(?:(?P<prefix>[\w\\]+)\s*\{(?P<group>[^{}]*)\}|(?P<list>[\w\\\s,]{1,2000}+);)"
)
_CLAUSE = re.compile(r"(?:(?:function|const)\s+)?([\w\\]+)(?:\s+as\s+(\w+))?")
_FIRST_TYPE = re.compile(r"(?<![\w$>:])(?:class|enum|trait)\s+\w++[^;{]{0,2000}+\{")
_QUALIFIED = re.compile(r"(?<![\w\\])(?<!namespace )(?:\w*\\)+\w+")
_IN_A_STRING = re.compile(r"""["'](\\*[A-Z]\w*(?:\\+[A-Z]\w*)+)(?=["':@])""")
_INCLUDE = re.compile(
    r"""\b(?:require|include)(?:_once)?\b(?P<before>[^;"'\n]{0,300}+)["'](?P<spec>[^"'$\n]+\.php)["']"""
)


def declarations_of(text: str) -> Outline:
    code = without_noise(text, NOISE)
    packages = dict.fromkeys(package or "." for package in _NAMESPACE.findall(code))
    names = _DECLARATION.findall(top_level(code, _OPENS_NO_DEFINITION))
    return Outline(package=" ".join(packages), names=frozenset(names))


def imports_of(text: str) -> Iterator[Import]:
    """A `use` inside a type brings a trait, and is no import. A class in a string may be used in any way."""
    code = without_noise(text, NOISE)
    first_type = _FIRST_TYPE.search(code)
    statements = []
    for use, line in with_lines(_USE, code):
        is_indented = code[use.start() - 1] in " \t"
        if not (is_indented and first_type and first_type.start() < use.start()):
            statements.append(range(*use.span()))
            yield from _used(use, line)
    seen = set()
    for name, line in with_lines(_QUALIFIED, code):
        if name[0] not in seen and not any(name.start() in statement for statement in statements):
            seen.add(name[0])
            yield Import(name[0], "", name[0], line, Binding.IMPLIED, Form.INLINE)
    for name, line in with_lines(_IN_A_STRING, text):
        yield Import(name[1].replace(SEPARATOR * 2, SEPARATOR), "", "", line, Binding.OPAQUE, Form.INLINE)
    for include, line in with_lines(_INCLUDE, text):
        upwards = "../" * include["before"].replace("dirname(__FILE__)", "").count("dirname")
        yield Import(upwards + include["spec"].lstrip("/"), "", "", line, Binding.EFFECT, Form.FILE)


def _used(use: re.Match[str], line: int) -> Iterator[Import]:
    for name, alias in _CLAUSE.findall(use["group"] or use["list"] or ""):
        spec = f"{use['prefix'] or ''}{name}".removeprefix(SEPARATOR)
        yield Import(spec, "", alias or name.rpartition(SEPARATOR)[2], line)
