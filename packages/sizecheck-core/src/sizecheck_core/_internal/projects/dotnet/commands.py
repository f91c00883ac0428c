"""The `dotnet test` commands for chosen tests."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import partial

from sizecheck_core._internal.code.model import Definition, Kind, Names, Role
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import LONGEST_FILTER, Chosen, Runner, as_argument
from sizecheck_core._internal.projects.dotnet.classes import INSEPARABLE, MAY_SKIP, RENAMED, Classes
from sizecheck_core._internal.projects.dotnet.msbuild import ProjectFile
from sizecheck_core._internal.projects.manifests import at, parse_json, string

_TEST_PACKAGE = re.compile(r"microsoft\.(?:net\.test\.sdk|testing\.platform)|xunit|nunit|mstest|tunit")
_TEST_PROJECT = re.compile(r"(?:Tests?|Specs?)\b")  # an SDK or Paket may bring the packages
_PLAIN_NAME = re.compile(r"[\w.+]+")  # has nothing that a filter or MSBuild would want escaped
_FILE_SCOPED_NAMESPACE = re.compile(r"^namespace\s+[\w.]+\s*;", re.MULTILINE)


class Filter(Enum):
    """How a project's runner is told which tests to run."""

    NONE = auto()
    EXPRESSION = auto()
    XUNIT_METHODS = auto()


def is_test_project(project: ProjectFile) -> bool:
    """`dotnet test` passes over any other in silence, as it does a project of the old style."""
    if project.broken_parts:
        return True
    if not project.sdks or project.surely_is("istestproject", "false"):
        return False
    is_declared = project.may_be("istestproject", "true") or any(map(_TEST_PACKAGE.match, _packages_of(project)))
    return is_declared or bool(_TEST_PROJECT.search(project.name))


def _packages_of(project: ProjectFile) -> list[str]:
    packages = [item.value for item in project.included("packagereference", "globalpackagereference")]
    return [name.lower() for name in (*packages, *project.sdks)]


class Commands:
    def __init__(self, tree: Tree, classes: Classes) -> None:
        self._tree = tree
        self._classes = classes

    def is_nameable(self, path: str, definition: Definition) -> bool:
        """A test that a class inherits goes by the name of the heir."""
        if Role.TEST not in definition.roles or not all(map(_PLAIN_NAME.fullmatch, definition.names)):
            return False
        is_class = definition.kind is Kind.TYPE
        owners = definition.names if is_class else definition.names[:-1]
        declared = self._classes.declared_in(path)
        bases = {one.base for one in declared}
        without_heirs = {one.name for one in self._classes.runnable_in(path)} - bases
        if not owners or owners[-1] not in without_heirs:
            return False
        if is_class and definition.is_top_level:
            return True
        around = [one for one in declared if one.name in owners]
        return not any(one.is_generic or self._classes.mentions(one, INSEPARABLE) for one in around)

    def runner(self, project: ProjectFile) -> Runner:
        """It starts in the project's folder, since that decides which global.json counts."""
        settings = parse_json(self._tree.text(self._tree.nearest(project.path, "global.json") or ""))
        on_platform = string(at(settings, "test", "runner")).lower() == "microsoft.testing.platform"
        start = ("dotnet", "test", "--project") if on_platform else ("dotnet", "test")
        whole = (*start, as_argument(project.path, project.folder))
        return Runner(project.folder, whole, partial(self._command, project, whole, on_platform))

    def _command(
        self, project: ProjectFile, whole: Sequence[str], on_platform: bool, tests: Sequence[Chosen]
    ) -> Sequence[str]:
        kind = _filter_on_platform(project) if on_platform else _filter_on_vstest(project)
        if kind is Filter.NONE or project.broken_parts:
            return whole
        names: list[str] = []
        for test in tests:
            own = self._names_for(test)
            if not own or self._mentions(test.path, RENAMED):
                return whole
            if on_platform and self._mentions(test.path, MAY_SKIP):  # a run in which no test ran would fail
                return whole
            names += own
        options = _options(kind, list(dict.fromkeys(names)))
        if len(tests) == 1 and len(" ".join(options)) > LONGEST_FILTER and not tests[0].cases:
            return whole
        if project.may_be("collectcoverage", "true"):  # a few tests could not meet Coverlet's threshold
            options.append("-p:CollectCoverage=false")
        return [*whole, *options]

    def _mentions(self, path: str, marker: str) -> bool:
        return any(self._classes.mentions(one, marker) for one in self._classes.runnable_in(path))

    def _names_for(self, test: Chosen) -> list[str]:
        """Each is part of the full name of the tests that it stands for. There are none if they cannot be told."""
        if test.cases:
            return [self._full_name(test.path, case) for case in test.cases]
        runnable = self._classes.runnable_in(test.path)
        definitions = self._tree.facts(test.path).definitions.values()
        types = [one for one in definitions if one.kind is Kind.TYPE]
        names = []
        for one in runnable:
            places = [definition.names[:1] for definition in types if definition.name == one.name]
            names += [self._full_name(test.path, place) for place in places] or [one.name]
        if names:
            names += [self._full_name(test.path, one.names[:1]) for one in types if Role.TEST in one.roles]
        return names

    def _full_name(self, path: str, names: Names) -> str:
        """As in `Shop.CartTests+Empty.Works`."""
        definition = self._tree.facts(path).definitions.get(names)
        is_class = definition is not None and definition.kind is Kind.TYPE
        name = "+".join(names) if is_class else f"{'+'.join(names[:-1])}.{names[-1]}"
        return self._prefix(path, names[0]) + name

    def _prefix(self, path: str, name: str) -> str:
        """The namespace of a class, where that is sure. One that is not indented may stand outside a block."""
        namespace = self._tree.outline(path).package
        if not _PLAIN_NAME.fullmatch(namespace):
            return ""
        is_indented = all(one.indent for one in self._classes.declared_in(path) if one.name == name)
        return f"{namespace}." if is_indented or _FILE_SCOPED_NAMESPACE.search(self._tree.text(path)) else ""


def _filter_on_vstest(project: ProjectFile) -> Filter:
    """A project that hands over to Microsoft.Testing.Platform ignores `--filter`. One with its own would lose that."""
    if project.may_be("testingplatformdotnettestsupport", "true") or project.values("vstesttestcasefilter"):
        return Filter.NONE
    hands_over = any(name.startswith(("tunit", "mstest.sdk")) for name in _packages_of(project))
    return Filter.NONE if hands_over else Filter.EXPRESSION


def _filter_on_platform(project: ProjectFile) -> Filter:
    """Each framework has options of its own."""
    frameworks = {match[0] for name in _packages_of(project) if (match := re.match("xunit|[nt]unit|mstest", name))}
    if project.values("testingplatformcommandlinearguments") or len(frameworks) != 1 or "tunit" in frameworks:
        return Filter.NONE
    if "xunit" not in frameworks:
        return Filter.EXPRESSION
    return Filter.XUNIT_METHODS if any(name.startswith("xunit.v3") for name in _packages_of(project)) else Filter.NONE


def _options(kind: Filter, names: Sequence[str]) -> list[str]:
    if kind is Filter.XUNIT_METHODS:
        return ["--filter-method", *(f"*{name}*" for name in names)]
    return ["--filter", "|".join(f"FullyQualifiedName~{name}" for name in names)]
