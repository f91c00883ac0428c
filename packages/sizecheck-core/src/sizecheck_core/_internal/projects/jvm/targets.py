"""The classes and methods that a command names, as JUnit and TestNG know them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sizecheck_core._internal.code.model import Definition, Kind, Names, Role, Visibility
from sizecheck_core._internal.projects.build_system import Chosen
from sizecheck_core._internal.projects.jvm.classes import IS_SPEC, Classes, Fact, as_pattern

# Where tests build on each other, one alone may fail.
_IN_ORDER = ("dependsOnGroups", "dependsOnMethods", "FixMethodOrder", "TestClassOrder", "TestMethodOrder", "PER_CLASS")
# JUnit 4's runners that call a test by its method's name, at most with something in brackets after it.
_PLAIN_RUNNERS = (
    *("AndroidJUnit4", "JUnit4", "MockitoJUnitRunner", "Parameterized"),
    *("RobolectricTestRunner", "SpringJUnit4ClassRunner", "SpringRunner"),
)
_RUN_OTHER_CLASSES = ("Enclosed", "Factory", "Suite", "TestSuite")
GENERATES_CLASSES = "Burst"  # which makes subclasses and methods, with names that start as those written do
_RENAME_TESTS = (GENERATES_CLASSES, IS_SPEC, "JvmName")
# What a filter, a shell on Windows or a JVM with another encoding might take for something else.
_UNSAFE_IN_A_METHOD = re.compile(r"^ +| *[^A-Za-z0-9_ -][^A-Za-z0-9_]*| +$")


class Target(NamedTuple):
    path: str
    name: str  # of a class, as `Outer$Inner`
    method: str = ""  # empty for all. Either may have `*` in it


def is_nameable(classes: Classes, path: str, definition: Definition) -> bool:
    """Whether it is a test class, a `@Nested` class in one, or a test method of either that can run alone."""
    if definition.is_top_level:
        return as_pattern(definition.name) in classes.facts(path, Fact.CLASS) and _holds_tests(definition)
    if definition.kind is Kind.METHOD:
        is_collected = Role.TEST in definition.roles and Role.STATIC not in definition.roles
    else:
        is_nested = any(names[-1] == "Nested" for names in definition.decorators)
        is_collected = is_nested and Role.ABSTRACT not in definition.roles
    if not is_collected or not _can_be_divided(classes, path):
        return False
    outer = classes.tree.facts(path).definitions.get(definition.names[:-1])
    return outer is not None and is_nameable(classes, path, outer)


def _holds_tests(definition: Definition) -> bool:
    """A helper beside the test class is no case."""
    return Role.TEST in definition.roles or bool(definition.bases)


def _can_be_divided(classes: Classes, path: str) -> bool:
    is_ranked = classes.mentions(path, "testng") and classes.mentions(path, "priority")
    return not (is_ranked or classes.mentions(path, *_IN_ORDER, *_RENAME_TESTS) or _has_own_runner(classes, path))


def _has_own_runner(classes: Classes, path: str) -> bool:
    """One that may call the tests anything, or take them from elsewhere."""
    if classes.mentions(path, "RunWith") and not classes.mentions(path, *_PLAIN_RUNNERS):
        return True
    return classes.mentions(path, *_RUN_OTHER_CLASSES)


def runs_other_classes(classes: Classes, path: str) -> bool:
    """Whether running one of the file's classes may run tests that go by another's name."""
    is_unknown = classes.bases_outside(path) and not classes.mentions(path, "TestCase")
    return bool(is_unknown) or classes.mentions(path, "Nested") or _has_own_runner(classes, path)


def targets_of(classes: Classes, test: Chosen) -> list[Target]:
    if test.cases is None:
        return [Target(test.path, name) for name in classes.facts(test.path, Fact.CLASS)]
    return [target for case in test.cases for target in _of_case(classes, test.path, case)]


def _of_case(classes: Classes, path: str, case: Names) -> Iterator[Target]:
    definition = classes.tree.facts(path).definitions.get(case) if len(case) > 1 else None
    patterns = list(map(as_pattern, case))
    if definition is None:
        names = [name for name in classes.facts(path, Fact.CLASS) if name.partition("$")[0] == patterns[0]]
        yield from (Target(path, name) for name in names or classes.facts(path, Fact.CLASS))
    elif definition.kind is Kind.METHOD:
        method = _UNSAFE_IN_A_METHOD.sub("*", definition.name)
        if classes.mentions(path, "RunWith") or _may_be_mangled(path, definition):
            method = method.removesuffix("*") + "*"
        yield Target(path, "$".join(patterns[:-1]), method)
    else:
        yield Target(path, "$".join(patterns))


def _may_be_mangled(path: str, method: Definition) -> bool:
    """Kotlin adds to the name of a method that is `internal`, or that takes a value class."""
    has_parameters = any(signature.parameters for signature in method.signatures)
    return path.endswith(".kt") and (has_parameters or method.visibility is not Visibility.PUBLIC)
