"""What the build systems need to know of a Kotlin file's types. Every file is asked, so this only skims."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sizecheck_core._internal.projects.jvm.classes import TEST_ANNOTATION, TEST_NAME, Fact, annotation_words, as_pattern
from sizecheck_core._internal.projects.jvm.tags import tag_words

_NO_CODE = re.compile(
    r"""//[^\n]*
    | /\* (?: [^*/]++ | \*(?!/) | /(?!\*) | /\*.*?(?:\*/|\Z) )*+ (?:\*/)?  # which may hold another
    | \"\"\" .*? (?:"{3,}|\Z)
    | " (?: [^"\\$\n]++ | \$\{(?:[^{}"\n]|"[^"\n]*")*+\} | \$ | \\. )*+ "?
    | ' \\?. \w{0,4} '
    | ` ([^`\n]+) `""",
    re.DOTALL | re.VERBOSE,
)
_NAME = r"[\w*`]+"
_DECLARATION = re.compile(rf"(class|interface|object|typealias)\b[ \t]*({_NAME})?")
_END_OF_HEADER = re.compile(r"[({};]|\b(?:class|interface|object|typealias|fun|val|var|init)\b(?!`)|\Z")
_BRACKET = re.compile(r"[(){}]")
_NO_BASES = re.compile(r"<[^<>]*>|@[\w.:]+|\bwhere\b.*", re.DOTALL)
_BASE = re.compile(rf"[:,=]\s*(?:{_NAME}\.)*({_NAME})")
_RENAMING_IMPORT = re.compile(r"import [\w.]*\.(\w+) as (\w+)")
_HAS_TESTS = re.compile(TEST_ANNOTATION)
_MARKS_TESTS = re.compile(rf"{TEST_ANNOTATION}|@(?:Tags?|Category)\(")
_NEVER_RUN = frozenset(["abstract", "annotation", "companion", "enum", "expect", "inner", "sealed", "value"])
_LONGEST_HEAD = 1000


class Declaration(NamedTuple):
    keyword: str
    names: tuple[str, ...]  # those of the types around it, and its own
    modifiers: list[str]
    bases: list[str]
    head: str  # the annotations before it, at least
    body: str
    end: int


def words_of_types(source: str) -> Iterator[str]:
    yield from (Fact.TAG + tag for tag in set(tag_words(source)))
    declarations = list(_declarations(_NO_CODE.sub(_blank, source)))
    for declared in declarations:
        yield Fact.TYPE + declared.names[-1]
        yield from (Fact.BASE + base for base in declared.bases)
        if "annotation" in declared.modifiers and _MARKS_TESTS.search(declared.head):
            yield from annotation_words(declared.names[-1])
    yield from (Fact.CLASS + "$".join(declared.names) for declared in _runnable(declarations))


def _blank(match: re.Match[str]) -> str:
    """Nothing is left of a comment or a string, and nothing that looks like code in a name in backticks."""
    return f"`{as_pattern(match[1])}`" if match[1] else " "


def _runnable(declarations: Sequence[Declaration]) -> Iterator[Declaration]:
    """Helpers often share a file with an abstract test. To name only those would be to run nothing."""
    with_tests = {one.names[-1] for one in declarations if _has_tests(one)}
    concrete = [one for one in declarations if _is_concrete(one)]
    has_only_bases = bool(with_tests) and not any(map(_has_tests, concrete))
    for declared in concrete:
        is_heir = any(base in with_tests or TEST_NAME.fullmatch(base) for base in declared.bases)
        if is_heir or _has_tests(declared):
            yield declared
        elif has_only_bases or len(declared.names) > 1:
            if declared.bases and TEST_NAME.fullmatch(declared.names[-1]):
                yield declared
        elif declared.bases or "@" in declared.head or "@" in declared.body:
            yield declared


def _is_concrete(declared: Declaration) -> bool:
    return declared.keyword in ("class", "object") and _NEVER_RUN.isdisjoint(declared.modifiers)


def _has_tests(declared: Declaration) -> bool:
    return any(map(_HAS_TESTS.search, (declared.head, declared.body)))


def _declarations(code: str) -> Iterator[Declaration]:
    ends = _ends_of_brackets(code)
    real_names = {alias: name for name, alias in _RENAMING_IMPORT.findall(code)}
    around: list[Declaration] = []
    for match in _DECLARATION.finditer(code):
        before = code[max(0, match.start() - _LONGEST_HEAD) : match.start()]
        head = before.rpartition("}")[2].rpartition("{")[2].rpartition("\n\n")[2]
        modifiers = head.rpartition("\n")[2].split()
        name = (match[2] or "").strip("`") or ("Companion" if "companion" in modifiers else "")
        if not name or head[-1:].strip() not in ("", ";", ")"):  # as in `A::class` or `subclass`
            continue
        while around and around[-1].end <= match.start():
            around.pop()
        header, start = _header(code, match.end(), ends)
        end = ends.get(start, len(code)) if code.startswith("{", start) else start
        names = (*around[-1].names, name) if around else (name,)
        bases = [real_names.get(base, base) for base in _bases(header)]
        around.append(Declaration(match[1], names, modifiers, bases, head, code[start:end], end))
        yield around[-1]


def _ends_of_brackets(code: str) -> dict[int, int]:
    """By where they start."""
    ends = {}
    unclosed = []
    for match in _BRACKET.finditer(code):
        if match[0] in "({":
            unclosed.append(match.start())
        elif unclosed:
            ends[unclosed.pop()] = match.end()
    return ends


def _header(code: str, at: int, ends: Mapping[int, int]) -> tuple[str, int]:
    """What follows a type's name up to its body or the next declaration, less all in parentheses. And where it ends."""
    header = ""
    while stop := _END_OF_HEADER.search(code, at):
        header += code[at : stop.start()]
        if stop[0] != "(":
            return header, stop.start()
        at = ends.get(stop.start(), len(code))
    return header, at


def _bases(header: str) -> list[str]:
    removed = 1
    while removed:
        header, removed = _NO_BASES.subn(" ", header)
    return [base.strip("`") for base in _BASE.findall(header)]
