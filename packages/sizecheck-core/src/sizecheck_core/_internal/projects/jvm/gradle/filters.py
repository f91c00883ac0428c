"""A Gradle task that runs tests, and which ones its script has it take."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from glob import escape

from sizecheck_core._internal.basics.globs import translate
from sizecheck_core._internal.projects.jvm.gradle.scripts import Code
from sizecheck_core._internal.projects.jvm.tags import Share, Tags

_TAGS_IN = ("includeTags", "includeCategories", "includeGroups")
_TAGS_OUT = ("excludeTags", "excludeCategories", "excludeGroups")
_PATHS_IN = ("include", "includes", "setIncludes")
_PATHS_OUT = ("exclude", "excludes", "setExcludes")
FILTERS = (*_TAGS_IN, *_TAGS_OUT, *_PATHS_IN, *_PATHS_OUT, "includeTestsMatching", "excludeTestsMatching")


class Naming(Enum):
    """How a command tells a task which tests to run."""

    OPTION = auto()  # `--tests`
    INSTRUMENTATION = auto()  # a list of classes, for a device
    NONE = auto()


class Task:
    def __init__(
        self, name: str, *, naming: Naming = Naming.OPTION, is_usual: bool = False, without: Sequence[str] = ()
    ) -> None:
        self.name = name
        self.naming = naming
        self.is_usual = is_usual  # it is in the default suite
        self.without = without  # the tasks that it would start, and that have commands of their own
        self._includes: list[re.Pattern[str]] = []  # each for the path of a class file
        self._excludes: list[re.Pattern[str]] = []
        self._doubts: list[re.Pattern[str]] = []  # for what it leaves out on some condition, or in part
        self._may_include_more = False
        self._included_tags: list[str] = []
        self._excluded_tags: list[str] = []

    def add_filter(self, code: Code, strings: Sequence[str], *, is_certain: bool) -> None:
        if code.has(*_TAGS_IN):
            if is_certain:
                self._included_tags += strings
        elif code.has(*_TAGS_OUT):
            self._excluded_tags += strings
        elif code.has(*_PATHS_IN):
            self._includes += _by_path(strings)
            self._may_include_more |= not is_certain
        elif code.has(*_PATHS_OUT) and is_certain:
            self._excludes += _by_path(strings)
        elif code.has(*_PATHS_OUT):
            self._doubts += _by_path(strings)
        elif code.has("includeTestsMatching"):
            self._includes += _by_name(strings)
            may_match_methods = any(name.endswith("*") and "." not in name for name in strings)
            self._may_include_more |= may_match_methods or not is_certain
        elif code.has("excludeTestsMatching"):
            self._excludes += _by_name(name for name in strings if is_certain and not _method_in(name))
            self._doubts += _by_name(strings)

    def share_of(self, class_file: str, tags: set[str]) -> Share | None:
        """None if its patterns leave the class out."""
        if _any_match(self._excludes, class_file):
            return None
        if self._includes and not _any_match(self._includes, class_file):
            return Share.UNSURE if self._may_include_more else None
        by_patterns = Share.UNSURE if _any_match(self._doubts, class_file) else Share.ALL
        return max(by_patterns, Tags.parse(self._included_tags, self._excluded_tags).share_of(tags))


def _any_match(patterns: Iterable[re.Pattern[str]], class_file: str) -> bool:
    return any(pattern.fullmatch(f"{class_file}.class") for pattern in patterns)


def _by_path(globs: Iterable[str]) -> Iterator[re.Pattern[str]]:
    for glob in globs:
        yield re.compile(translate(f"{glob}**" if glob.endswith("/") else glob))


def _by_name(filters: Iterable[str]) -> Iterator[re.Pattern[str]]:
    """For the classes that each filter touches. One that starts with a capital holds in any package."""
    for written in filters:
        name = written.removesuffix(_method_in(written))
        start = "(?:.*/)?" if name[:1].isupper() else ""
        middle = translate("**".join(map(escape, re.split(r"\*+", name)))).replace(r"\.", "[./]")
        yield re.compile(rf"{start}{middle}(?:\.class)?")


def _method_in(name: str) -> str:
    """The end of a filter such as `*.CartTest.adds`."""
    owner, dot, method = name.rpartition(".")
    is_a_class = re.search("[A-Z]", re.split(r"[^\w$*]", owner)[-1])
    return dot + method if is_a_class and re.fullmatch(r"[_*]*[a-z][\w*]*", method) else ""
