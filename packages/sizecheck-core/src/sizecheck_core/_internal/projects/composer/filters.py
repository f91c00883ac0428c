"""Patterns for `--filter`, which is matched against `Shop\\CartTest::testTotal with data set #0`.

None is anchored at its start. PHPUnit 9 matches a broken data provider by its error message, which names the test in
the middle, and would drop it in silence.
"""

import re
from collections.abc import Sequence

from sizecheck_core._internal.basics.paths import file_name
from sizecheck_core._internal.code.model import Definition, Kind, Names, Role, Visibility
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import Chosen
from sizecheck_core._internal.projects.composer.contents import BUILDS_SUITE, is_script

_ANY = ".*"
_NAMESPACE = re.compile(r"\bnamespace\s++[\w\\]*+\s*+[;{]")
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9_ ]+")


def can_be_named(tree: Tree, path: str, definition: Definition) -> bool:
    """A test in a trait or an abstract class runs under the names of its heirs."""
    if _is_of_pest(definition):
        return all(map(_has_plain_title, _pest_tests(tree, path, definition.names)))
    if definition.names[0] != namesake_class(tree, path) or tree.words.has(path, BUILDS_SUITE):
        return False
    return definition.is_top_level or (len(definition.names) == 2 and definition.visibility is Visibility.PUBLIC)


def namesake_class(tree: Tree, path: str) -> str | None:
    """The only class that PHPUnit takes from a file that it is given by its path."""
    wanted = file_name(path).removesuffix(".php")
    return next((name for name in _classes(tree, path) if f"_{name}".endswith(f"_{wanted}")), None)


def filter_for(tree: Tree, tests: Sequence[Chosen]) -> list[str]:
    """The option with its pattern. Nothing if the tests of some file cannot be named."""
    terms = [_term(tree, test) for test in tests]
    return ["--filter", f"/{_either(terms)}( |$)/"] if all(terms) else []


def _term(tree: Tree, test: Chosen) -> str:
    if is_script(test.path) or tree.words.has(test.path, BUILDS_SUITE):
        return ""
    if _pest_tests(tree, test.path):
        return _pest_term(tree, test)
    namesake = namesake_class(tree, test.path)
    classes = [namesake] if namesake else _classes(tree, test.path)
    if not classes:
        return ""
    methods = [case[1] if len(case) > 1 else _ANY for case in test.cases or [()]]
    return f"{_namespace(tree, test.path)}{_either(classes)}::{_either(methods)}"


def _namespace(tree: Tree, path: str) -> str:
    """With dots, which match backslashes and pass through any shell. Nothing if the file has several."""
    package = tree.outline(path).package
    if not package or len(_NAMESPACE.findall(tree.text(path))) != 1:
        return ""
    return package.replace("\\", ".") + "."


def _pest_term(tree: Tree, test: Chosen) -> str:
    """Pest names a class after the file. Its versions differ in how they spell odd names, and nested groups."""
    name = file_name(test.path).removesuffix(".php")
    if not (name.isascii() and name.isalnum()):
        return ""
    titles = []
    for case in test.cases or ():
        titles += [_NOT_PLAIN.sub(".+", one.name[1:-1]) for one in _pest_tests(tree, test.path, case)]
    return f"{name}::.*{_either(titles)}.*" if titles else f"{name}::.*"


def _pest_tests(tree: Tree, path: str, within: Names = ()) -> list[Definition]:
    definitions = tree.facts(path).definitions.values()
    return [one for one in definitions if _is_of_pest(one) and one.names[: len(within)] == within]


def _is_of_pest(definition: Definition) -> bool:
    """One in a function or a class is made only if something calls that."""
    return definition.kind is Kind.TEST and definition.names[0].startswith('"')


def _has_plain_title(test: Definition) -> bool:
    written = "".join(test.names)
    return Role.NAMELESS not in test.roles and written.isprintable() and "\\" not in written


def _classes(tree: Tree, path: str) -> list[str]:
    """Those that can be instantiated."""
    types = [one for one in tree.facts(path).definitions.values() if one.kind is Kind.TYPE and one.is_top_level]
    return [one.name for one in types if one.bases and Role.ABSTRACT not in one.roles]


def _either(patterns: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(patterns))
    return distinct[0] if len(distinct) == 1 else f"({'|'.join(distinct)})"
