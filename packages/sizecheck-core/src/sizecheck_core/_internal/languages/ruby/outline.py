"""What a Ruby file defines, requires and names, from a lexer. Its nesting is taken from its indentation."""

import re
from collections.abc import Iterator

from attrs import define

from sizecheck_core._internal.code.model import Binding, Form, Import, Outline
from sizecheck_core._internal.languages.skimming import first_of_each, with_lines, without_noise

COMMENTS = r"(?<![^\s])#(?!\{)[^\n]*|(?<![^\n])=begin.*?(?:\n=end|\Z)|\n__END__\n.*"

_NAME = r"(?:::)?[A-Z]\w*(?:::[A-Z]\w*)*"
_STATEMENT = re.compile(
    rf"(?m)(?:^(?P<indent>[ \t]*)|; *)"
    rf"(?:(?:class|module) +(?P<opened>{_NAME})(?P<superclass> *<)?"
    rf"|(?P<assigned>{_NAME}(?:, *{_NAME})*) *(?:\|\|)?=(?![=~>])"
    rf"|(?P<end>end\b)|\S)"
)
_TOP_LEVEL_METHOD = re.compile(r"(?m)^def +(\w+[?!]?)(?![\w.])")
_CONSTANT = re.compile(rf"(?<![\w@$])(?<!class )(?<!module )(?<!\w:){_NAME}(?![\w?!]|:(?!:))")
_REQUIRE = re.compile(
    r"\b(?P<verb>require|require_relative|require_dependency|load|autoload)\b(?P<before>[^\n\"']{0,300}+)"
    r"[\"'](?P<spec>[^\"'\n]+)[\"'](?P<after>[^\n]*)"
)
_GLOB = re.compile(r"\bDir\b[^\n]*\*[^\n]*")
_QUOTED = re.compile(r"[\"']([^\"'\n]+)[\"']")
_HERE = re.compile(r"__dir__|__FILE__")
_COMPUTED = re.compile(r"#\{[^}]{0,300}+\}")


@define
class Constant:
    name: str  # in full
    has_code: bool  # more than other classes and modules
    has_superclass: bool = False


def defined_in(text: str) -> list[Constant]:
    constants: list[Constant] = []
    around: list[tuple[int, Constant]] = []  # each with its indentation
    indent = 0
    for statement in _STATEMENT.finditer(without_noise(text, COMMENTS)):
        is_first_on_line = statement["indent"] is not None
        indent = len(statement["indent"]) if is_first_on_line else indent + 1
        if statement["opened"] or statement["assigned"] or statement["end"]:
            while around and around[-1][0] >= indent:
                around.pop()
        holder = around[-1][1] if around else None
        if statement["opened"]:
            has_superclass = bool(statement["superclass"])
            constants.append(Constant(_in_full(statement["opened"], holder), has_superclass, has_superclass))
            around.append((indent, constants[-1]))
        elif statement["assigned"]:
            constants += [Constant(_in_full(name.strip(), holder), True) for name in statement["assigned"].split(",")]
        elif holder and not statement["end"]:
            holder.has_code = True
    holders = {constant.name.rpartition("::")[0] for constant in constants}
    for constant in constants:
        constant.has_code |= constant.name not in holders
    return constants


def _in_full(name: str, holder: Constant | None) -> str:
    return f"{holder.name}::{name}" if holder and not name.startswith("::") else name.removeprefix("::")


def declarations_of(text: str) -> Outline:
    return Outline(names=frozenset(_TOP_LEVEL_METHOD.findall(text)))


def imports_of(text: str) -> Iterator[Import]:
    code = without_noise(text, COMMENTS)
    for match, line in with_lines(_REQUIRE, code):
        yield _required(match, line)
    for match, line in with_lines(_GLOB, code) if re.search(r"\b(?:require|load)", code) else ():
        yield _by_pattern("/".join(_QUOTED.findall(match[0].partition(".each")[0])), line)
    for constant, line in first_of_each(_CONSTANT, code).items():
        alias = constant.removeprefix("::").replace("::", ".")
        yield Import(constant, "", alias, line, Binding.IMPLIED, Form.INLINE)


def _required(match: re.Match[str], line: int) -> Import:
    """`autoload` only says where a constant is, and its users lead there by themselves."""
    spec = match["spec"].removesuffix(".rb")
    binding = Binding.DECLARES if match["verb"] == "autoload" else Binding.EFFECT
    if _HERE.search(match[0]):
        spec = _COMPUTED.sub(".", spec, count=1) if spec.startswith("#{") else f"./{spec.lstrip('/')}"
        is_from_the_file = "expand_path" in match["before"] and re.match(r",\s*__FILE__", match["after"])
        spec = f"./{spec.removeprefix('./').removeprefix('../')}" if is_from_the_file else spec
    if _COMPUTED.search(spec) or "join" in match["before"]:
        return _by_pattern("/".join(_QUOTED.findall(match[0])), line)
    is_relative = match["verb"] == "require_relative" or _HERE.search(match[0])
    return Import(spec, "", "", line, binding, Form.FILE if is_relative else Form.MODULE)


def _by_pattern(written: str, line: int) -> Import:
    """Without what it starts from."""
    glob = re.sub(r"^(?:#\{[^}]*\}|[./])*", "", written).removesuffix(".rb")
    return Import(f"{_COMPUTED.sub('*', glob)}.rb", "", "", line, Binding.EFFECT, Form.PATTERN)
