"""What a project file says, with all that it imports.

Conditions are not evaluated. Whatever may be added counts, and only what is surely removed does not.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from sizecheck_core._internal.basics.globs import translate
from sizecheck_core._internal.basics.paths import file_name, folder_of, join
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.manifests import parse_xml

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_TOP = "\x02/"  # starts an absolute path, in place of wherever the repository is checked out
_UNKNOWN = "\x03"  # stands for a value that only MSBuild could tell
_INNERMOST = re.compile(r"[$@%]\(((?:[^()]|(?<![$@%])\([^()]*\))*)\)")
_FILE_ABOVE = re.compile(r"GetPathOfFileAbove\(\W*([\w.]+)|GetDirectoryNameOfFileAbove\(.{0,500},\W{0,50}([\w.]+)")
_DEEPEST_IMPORT = 30
_DEEPEST_EXPRESSION = 30
_LONGEST_VALUE = 2000  # a property that repeats itself doubles each time


class Files:
    """The files that project files name. As on Windows, letter case does not matter."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.xml = cache(lambda path: parse_xml(tree.text(path)))
        self.find = cache(self._find)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self.tree.files:
            by_name.setdefault(file_name(path).lower(), []).append(path)
        return by_name

    def _find(self, folder: str, written: str) -> list[str] | None:
        """For a path or a glob. One with an unknown start is matched by its end. None if that says nothing."""
        if _UNKNOWN in written:
            end = written.rpartition(_UNKNOWN)[2].rpartition("../")[2].lstrip("/")
            if not re.search(r"\w", end.rpartition(".")[0]):
                return None
            glob = f"**/{end}"
        else:
            glob = join("" if written.startswith(_TOP) else folder, written.removeprefix(_TOP)) or ""
        if "*" in file_name(glob):
            candidates = self.tree.below(folder_of(glob.partition("*")[0]))
        else:
            candidates = self._by_name.get(file_name(glob).lower(), [])
        pattern = re.compile(translate(glob), re.IGNORECASE)
        return list(filter(pattern.fullmatch, candidates))


class Item(NamedTuple):
    value: str
    metadata: Mapping[str, str]  # by names in lower case


class ProjectFile:
    """Names of properties and of kinds of item are in lower case."""

    def __init__(self, path: str, files: Files) -> None:
        self.path = path
        self.folder = folder_of(path)
        self.name = file_name(path).rpartition(".")[0]
        self.parts: list[str] = []  # itself, and the files that it imports
        self.sdks: list[str] = []
        self._files = files
        self._values: dict[str, list[str]] = {}  # all that each property may have
        self._certain: set[str] = set()
        self._items: dict[str, list[tuple[Element, str, bool]]] = {}  # each with its file, and whether it is certain
        for part in self._above("Directory.Build.props", "Directory.Packages.props"):
            self._read(part, is_certain=True)
        for part in path, *self._above("Directory.Build.targets"):
            self._read(part, is_certain=True)

    def may_be(self, name: str, value: str) -> bool:
        return value in map(str.lower, self._values.get(name, ()))

    def surely_is(self, name: str, value: str) -> bool:
        return name in self._certain and set(map(str.lower, self._values[name])) == {value}

    def values(self, name: str) -> list[str]:
        return [value for value in self._values.get(name, ()) if value]

    @cached_property
    def broken_parts(self) -> list[str]:
        return [part for part in self.parts if self._files.xml(part).tag == "broken"]

    def included(self, *kinds: str) -> Iterator[Item]:
        for kind in kinds:
            for element, part, _ in self._items.get(kind, ()):
                written = element.attrib | {child.tag: child.text or "" for child in element}
                metadata = {name.lower(): self._expand(value, part) for name, value in written.items()}
                yield from (Item(value, metadata) for value in split_list(metadata.get("include", "")))

    def removed(self, kind: str) -> Iterator[str]:
        for element, part, is_certain in self._items.get(kind, ()):
            if is_certain:
                yield from filter(is_known, split_list(self._expand(element.get("Remove", ""), part)))

    def _above(self, *names: str) -> list[str]:
        return [path for name in names if (path := self._files.tree.nearest(self.path, name))]

    def _read(self, part: str, *, is_certain: bool, depth: int = 0) -> None:
        if part in self.parts or depth > _DEEPEST_IMPORT:
            return
        self.parts.append(part)
        pending = [(self._files.xml(part), "", is_certain)]
        while pending:
            element, parent, is_sure = pending.pop()
            is_sure = is_sure and "Condition" not in element.attrib and element.tag != "Otherwise"
            if sdk := element.get("Name" if element.tag == "Sdk" else "Sdk"):
                self.sdks.append(sdk)
            elif element.tag == "Import":
                for imported in self._imports(element, part):
                    self._read(imported, is_certain=is_sure, depth=depth + 1)
            if parent == "PropertyGroup":
                self._set(element.tag.lower(), self._expand(element.text or "", part), is_certain=is_sure)
            elif parent == "ItemGroup":
                self._items.setdefault(element.tag.lower(), []).append((element, part, is_sure))
            elif element.tag != "Target":
                pending += [(child, element.tag, is_sure) for child in reversed(element)]

    def _imports(self, element: "Element", part: str) -> list[str]:
        """One with an unknown start is most likely of the SDK or of a package, unless the repository has its like."""
        written = self._expand(element.get("Project", ""), part)
        return sorted(self._files.find(folder_of(part), written) or ())

    def _set(self, name: str, value: str, *, is_certain: bool) -> None:
        if is_certain:
            self._certain.add(name)
            self._values[name] = [value]
        elif value not in self._values.setdefault(name, []):
            self._values[name].append(value)

    def _expand(self, text: str, part: str) -> str:
        for _ in range(_DEEPEST_EXPRESSION):
            text, count = _INNERMOST.subn(lambda match: self._evaluate(match[1], part), text)
            if not count:
                return text.replace("\\", "/").strip()
        return _UNKNOWN

    def _evaluate(self, expression: str, part: str) -> str:
        if above := _FILE_ABOVE.search(expression):
            start = folder_of(part)[:-1] if ".." in expression else part
            path = self._files.tree.nearest(start, above[1] or above[2]) or _UNKNOWN
            return _TOP + (path if above[1] else folder_of(path))
        reserved = {
            "msbuildthisfiledirectory": _TOP + folder_of(part),
            "msbuildprojectdirectory": _TOP + self.folder[:-1],
            "projectdir": _TOP + self.folder,
            "msbuildprojectname": self.name,
        }
        name = expression.strip().lower()
        values = [reserved[name]] if name in reserved else self._values.get(name, [])
        is_plain = len(values) == 1 and len(values[0]) < _LONGEST_VALUE and "(" not in values[0]
        return values[0] if is_plain else _UNKNOWN


def split_list(text: str) -> list[str]:
    return [value.strip() for value in text.split(";") if value.strip()]


def is_known(value: str) -> bool:
    return _UNKNOWN not in value
