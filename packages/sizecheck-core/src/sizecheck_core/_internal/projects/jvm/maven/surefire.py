"""Which classes Surefire and Failsafe run in a module."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from attrs import frozen

from sizecheck_core._internal.basics.globs import translate
from sizecheck_core._internal.basics.paths import join
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.jvm.maven.poms import Model, text_at
from sizecheck_core._internal.projects.jvm.tags import Tags
from sizecheck_core._internal.projects.regexes import compiled

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_NESTED_CLASSES = ("**/*$*",)
_PHASES_AFTER_TEST = re.compile(r".*package|.*integration-test|verify")
_FIRST_WITH_METHODS = (2, 19)


@frozen
class Plugin:
    name: str
    goal: str  # which is its usual phase too
    filter: str  # the property that names tests
    includes: tuple[str, ...]
    skips: tuple[str, ...]


SUREFIRE = Plugin("surefire", "test", "test", ("Test*", "*Test", "*Tests", "*TestCase"), ("skipTests",))
FAILSAFE = Plugin("failsafe", "integration-test", "it.test", ("IT*", "*IT", "*ITCase"), ("skipTests", "skipITs"))


@frozen(kw_only=True)
class Execution:
    plugin: Plugin
    phase: str  # to ask Maven for: `test` or `verify`
    folders: tuple[str, ...]  # of the tests' sources
    includes: tuple[str, ...]
    excludes: tuple[str, ...]
    tags: Tags
    takes_classes: bool  # naming them on the command line loses none of its settings
    takes_methods: bool
    fails_without_tests: bool
    files: tuple[str, ...]  # that it reads its settings from

    def takes(self, class_file: str) -> bool:
        if not any(_matches(pattern, class_file, in_doubt=True) for pattern in self.includes):
            return False
        return not any(_matches(pattern, class_file, in_doubt=False) for pattern in self.excludes)


def _matches(pattern: str, class_file: str, *, in_doubt: bool) -> bool:
    expression = _compile(pattern)
    return bool(expression.fullmatch(f"{class_file}.class")) if expression else in_doubt


@functools.lru_cache(maxsize=4096)
def _compile(pattern: str) -> re.Pattern[str] | None:
    """None for one that names methods, or that cannot be read."""
    if "#" in pattern or "${" in pattern:
        return None
    if pattern.startswith("%regex["):
        return compiled(pattern.removeprefix("%regex[").removesuffix("]"))
    glob = re.sub(r"\.(?:java|class|\*)$", "", pattern).replace("\\", "/").replace(".", "/")
    if glob.endswith("/"):
        glob += "**"
    return re.compile(translate(f"**/{glob}.class"))


class _Settings:
    """Those of one execution, from `configuration` elements of which the weakest is first."""

    def __init__(self, model: Model, configurations: Sequence["Element"]) -> None:
        self.model = model
        self._configurations = configurations

    def values(self, name: str, *properties: str) -> list[str]:
        """Where it is not configured, properties stand in for it."""
        written = self._merged(name) or [self.model.properties.get(one, "") for one in properties]
        return [value for value in map(self.model.expand, written) if value]

    def _merged(self, name: str) -> list[str]:
        values: list[str] = []
        appends = False
        for configuration in self._configurations:
            element = configuration.find(name)
            if any(one is not None and one.get("combine.self") == "override" for one in (configuration, element)):
                values = []
            if element is None:
                continue
            appends = element.get("combine.children", "append" if appends else "merge") == "append"
            own = [text for text in element.itertext() if text.strip()]
            values = values + own if appends else own or values
        return values


def executions_of(model: Model, tree: Tree) -> Iterator[Execution]:
    """Those that a build runs."""
    for plugin in SUREFIRE, FAILSAFE:
        artifact = f"maven-{plugin.name}-plugin"
        declared = list(model.plugins(artifact, managed=False))
        if plugin is FAILSAFE and not declared:
            continue
        elements = [*model.plugins(artifact, managed=True), *declared]
        for phase, parts in _bound(plugin, elements, model):
            settings = _Settings(model, [one for part in (*elements, *parts) for one in part.iterfind("configuration")])
            skips = settings.values("skip", "maven.test.skip")
            skips += [value for name in plugin.skips for value in settings.values(name, name)]
            if "true" not in skips:
                yield _execution(plugin, phase, settings, tree, is_recent=_is_recent(elements, model))


def _bound(plugin: Plugin, elements: Sequence["Element"], model: Model) -> Iterator[tuple[str, list["Element"]]]:
    """The phase that runs each execution, and the elements that make it up."""
    by_id: dict[str, list[Element]] = {}
    for element in elements:
        for part in element.iterfind("executions/execution"):
            by_id.setdefault(text_at(part, "id"), []).append(part)
    # Surefire is always bound. Parents such as Spring Boot's bind Failsafe for whoever declares it.
    implied = f"default-{plugin.goal}"
    if plugin is SUREFIRE or (model.has_outside_parent and not any(_has_goals(parts) for parts in by_id.values())):
        by_id.setdefault(implied, [])
    for name, parts in by_id.items():
        goals = [(goal.text or "").strip() for part in parts for goal in part.iterfind("goals/goal")]
        phase = _last(parts, "phase", model) or plugin.goal
        if name != implied and plugin.goal not in goals:
            continue
        if _PHASES_AFTER_TEST.fullmatch(phase):
            yield "verify", parts
        elif "test" in phase:
            yield ("test" if plugin is SUREFIRE else "verify"), parts


def _has_goals(parts: Sequence["Element"]) -> bool:
    return any(part.find("goals/goal") is not None for part in parts)


def _last(elements: Sequence["Element"], name: str, model: Model) -> str:
    return next(filter(None, (model.expand(element.findtext(name)) for element in reversed(elements))), "")


def _is_recent(elements: Sequence["Element"], model: Model) -> bool:
    """Where no POM gives a version, Maven 3.8 takes 2.12."""
    if numbers := re.match(r"(\d{1,4})\.(\d{1,4})", _last(elements, "version", model)):
        return (int(numbers[1]), int(numbers[2])) >= _FIRST_WITH_METHODS
    return model.has_outside_parent


def _execution(plugin: Plugin, phase: str, settings: _Settings, tree: Tree, *, is_recent: bool) -> Execution:
    root = settings.model.pom.root
    files = {}
    for name in "includesFile", "excludesFile", "suiteXmlFiles":
        files[name] = [join(root, path) or "" for path in settings.values(name, f"{plugin.name}.{name}")]

    def patterns(name: str) -> list[str]:
        written = settings.values(name, f"{plugin.name}.{name}")
        for text in tree.texts(files[f"{name}File"]).values():
            written += [line for line in text.splitlines() if not line.startswith("#")]
        return _split(written)

    # Either of these sets the patterns aside, and a name on the command line would not be heeded or would replace it.
    fixed = ["*"] if files["suiteXmlFiles"] else _split(settings.values("test", plugin.filter))
    listed = fixed or patterns("includes")
    includes = [pattern for pattern in listed if not pattern.startswith("!")]
    excludes = [pattern[1:] for pattern in listed if pattern.startswith("!")]
    excludes += [pattern for pattern in patterns("excludes") if "${" not in pattern and not fixed]
    return Execution(
        plugin=plugin,
        phase=phase,
        folders=settings.model.test_folders,
        includes=tuple(includes or (["*"] if listed else plugin.includes)),
        excludes=tuple(excludes) or _NESTED_CLASSES,
        tags=Tags.parse(_known(settings, "groups"), _known(settings, "excludedGroups")),
        takes_classes=not fixed and all(map(_compile, includes + excludes)),
        takes_methods=is_recent,
        fails_without_tests="true" in settings.values("failIfNoTests", "failIfNoTests"),
        files=tuple(path for paths in files.values() for path in paths if path in tree.files),
    )


def _known(settings: _Settings, name: str) -> list[str]:
    return [value for value in settings.values(name, name) if "${" not in value]


def _split(values: Sequence[str]) -> list[str]:
    """Each may be a list, with commas."""
    return [pattern.strip() for value in values for pattern in value.split(",") if pattern.strip()]
