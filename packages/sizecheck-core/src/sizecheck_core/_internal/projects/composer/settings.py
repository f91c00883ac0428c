"""PHPUnit's XML configuration, which Pest reads too."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from sizecheck_core._internal.basics.globs import translate
from sizecheck_core._internal.basics.paths import as_folder, folder_of
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.composer.packages import place
from sizecheck_core._internal.projects.manifests import parse_xml

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

USUAL_NAMES = ("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")  # PHPUnit takes the first that is there
ANY_NAME = r"phpunit[\w.-]*\.xml(?:\.dist)?"
USUAL_SUFFIX = "Test.php"

_VISIBLE_FOLDERS = r"(?:[^./][^/]*/)*"
_HOOKS = ("extension", "listener", "bootstrap")


class Entry(NamedTuple):
    """A `directory` or a `file` of a test suite."""

    pattern: re.Pattern[str]
    suite: str  # "" if it runs without being asked for by name
    is_conditional: bool  # it has attributes that a path on the command line would go around


class Settings:
    def __init__(self, tree: Tree, path: str) -> None:
        self.path = path
        self._folder = folder_of(path)
        self._top = parse_xml(tree.text(path))
        self.is_broken = self._top.tag == "broken"
        self.entries = [entry for suite in self._top.iter("testsuite") for entry in self._entries_of(suite)]
        self.entries.sort(key=lambda entry: bool(entry.suite))
        self.included_groups = [_text(group) for group in self._top.findall("groups/include/group")]
        self.excluded_groups = [_text(group) for group in self._top.findall("groups/exclude/group")]

    def entry_for(self, path: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.pattern.fullmatch(path)), None)

    def loaded_files(self) -> Iterator[str | None]:
        for element in self._top.iter():
            written = element.get("file" if element.tag in _HOOKS else "bootstrap")
            if written:
                yield place(self._folder, written)

    def loaded_classes(self) -> list[str]:
        names = [element.get("class") for element in self._top.iter() if element.tag in _HOOKS]
        return [name.lstrip("\\") for name in (*names, self._top.get("printerClass")) if name]

    def _entries_of(self, suite: "Element") -> Iterator[Entry]:
        name = suite.get("name", "")
        is_default = name in (self._top.get("defaultTestSuite") or name).split(",")
        exclusions = "".join(map(self._exclusion, suite.findall("exclude")))
        for element in suite:
            path = place(self._folder, _text(element))
            if path is None or not _text(element) or element.tag not in ("file", "directory"):
                continue
            pattern = re.escape(path) if element.tag == "file" else exclusions + _files_below(path, element)
            is_conditional = "phpVersion" in element.attrib or "groups" in element.attrib
            yield Entry(re.compile(pattern), "" if is_default else name, is_conditional)

    def _exclusion(self, element: "Element") -> str:
        """PHPUnit compares only the starts of paths, so `tests/Slow` also leaves out `tests/Slower`."""
        path = place(self._folder, _text(element))
        if not path or not _text(element):
            return ""
        end = "/" if _text(element).endswith("/") or "*" in path else ""
        return f"(?!{translate(path)}{end})"


def _files_below(folder: str, directory: "Element") -> str:
    prefix, suffix = directory.get("prefix", ""), directory.get("suffix") or USUAL_SUFFIX
    return f"{translate(as_folder(folder))}{_VISIBLE_FOLDERS}(?={re.escape(prefix)})[^/]*{re.escape(suffix)}"


def _text(element: "Element") -> str:
    return (element.text or "").strip()
