"""Maven's model: a POM with what it inherits, under some profiles."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import as_folder, folder_of, join
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.manifests import parse_xml

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_PROPERTY = re.compile(r"\$\{([^}]*)\}")
_OPTION = re.compile(r"(?<!\S)(?:-D\s*([\w.-]+)(?:=(\S*))?|(?:-P\s*|--activate-profiles[=\s]+)(\S+))")
_MOST_ROUNDS = 5  # of properties that name others
_LONGEST_VALUE = 10_000


def text_at(element: "Element", path: str) -> str:
    return element.findtext(path, "").strip()


class Pom:
    def __init__(self, root: str, text: str) -> None:
        self.root = root
        self.xml = parse_xml(text)
        self.is_broken = self.xml.tag != "project"
        self.artifact = text_at(self.xml, "artifactId")
        self.profiles = {text_at(profile, "id"): profile for profile in self.xml.iterfind("profiles/profile")}

    def folder_at(self, relative: str) -> str | None:
        """Of another POM, which may be given by its folder or its file."""
        path = join(self.root, relative.replace("\\", "/"))
        if path is None:
            return None
        return folder_of(path) if path.endswith(".xml") else as_folder(path)

    def sections(self, asked_for: Collection[str]) -> list["Element"]:
        """The project and its active profiles."""
        active = [profile for name, profile in self.profiles.items() if name in asked_for or _is_on_unless_set(profile)]
        by_default = [one for one in self.profiles.values() if text_at(one, "activation/activeByDefault") == "true"]
        return [self.xml, *(active or by_default)]


def _is_on_unless_set(profile: "Element") -> bool:
    negated = ("activation/property/name", "activation/property/value")
    return not depends_on_machine(profile) and any(text_at(profile, path).startswith("!") for path in negated)


def depends_on_machine(profile: "Element") -> bool:
    by_variable = text_at(profile, "activation/property/name").lstrip("!").startswith("env.")
    return by_variable or any(profile.find(f"activation/{kind}") is not None for kind in ("jdk", "os", "file"))


class Model:
    def __init__(self, lineage: Sequence[Pom], options: str, profiles: Collection[str] = ()) -> None:
        """`lineage` starts with the module's own POM. `options` are those that Maven always gets."""
        self.pom = lineage[0]
        self.has_outside_parent = lineage[-1].xml.find("parent") is not None
        self._defined: dict[str, str] = {}
        asked_for = set(profiles)
        for name, value, listed in _OPTION.findall(options):
            asked_for.update(listed.split(","))
            self._defined[name] = value or "true"
        asked_for.discard("")
        # The weakest first, each with whether it is inherited.
        self.sections = [(part, pom is not self.pom) for pom in reversed(lineage) for part in pom.sections(asked_for)]

    @cached_property
    def properties(self) -> dict[str, str]:
        properties = {"basedir": ".", "project.basedir": ".", "project.artifactId": self.pom.artifact}
        for element in self.find("properties/*"):
            properties[element.tag] = element.text or ""
        return properties | self._defined

    @cached_property
    def test_folders(self) -> tuple[str, ...]:
        elements = list(self.find("build/testSourceDirectory"))
        for execution in self.find("build//execution"):
            if execution.find("goals[goal='add-test-source']") is not None:
                elements += execution.iterfind("configuration/sources/*")
        written = ["src/test", *(self.expand(element.text) for element in elements)]
        folders = (join(self.pom.root, path) for path in written)
        return tuple(as_folder(folder) for folder in folders if folder is not None)

    def find(self, path: str) -> Iterator["Element"]:
        for section, _ in self.sections:
            yield from section.iterfind(path)

    def expand(self, text: str | None) -> str:
        """A property that is not known stays as it is written."""
        text = text or ""
        for _ in range(_MOST_ROUNDS):
            if "${" in text and len(text) < _LONGEST_VALUE:
                text = _PROPERTY.sub(self._value_of, text)
        return text.strip()

    def _value_of(self, reference: re.Match[str]) -> str:
        value = self.properties.get(reference[1], reference[0])
        return value if len(value) < _LONGEST_VALUE else reference[0]

    def plugins(self, artifact: str, *, managed: bool) -> Iterator["Element"]:
        path = "build/pluginManagement/plugins/plugin" if managed else "build/plugins/plugin"
        for section, is_inherited in self.sections:
            for plugin in section.iterfind(path):
                is_withheld = is_inherited and text_at(plugin, "inherited") == "false"
                if text_at(plugin, "artifactId") == artifact and not is_withheld:
                    yield plugin


class Poms:
    """All those of a tree, by their folders."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @cached_property
    def by_root(self) -> dict[str, Pom]:
        texts = self._tree.texts(self._tree.named("pom.xml"))
        return {folder_of(path): Pom(folder_of(path), text) for path, text in texts.items()}

    @cached_property
    def by_artifact(self) -> dict[str, Pom]:
        return {pom.artifact: pom for pom in self.by_root.values() if pom.artifact}

    def lineage(self, root: str) -> list[Pom]:
        lineage = [self.by_root[root]]
        while (parent := self._parent(lineage[-1])) and parent not in lineage:
            lineage.append(parent)
        return lineage

    def _parent(self, pom: Pom) -> Pom | None:
        return self.parent_by_path(pom) or self.by_artifact.get(text_at(pom.xml, "parent/artifactId"))

    def parent_by_path(self, pom: Pom) -> Pom | None:
        folder = pom.folder_at(text_at(pom.xml, "parent/relativePath") or "..")
        parent = None if folder is None else self.by_root.get(folder)
        is_named = parent and parent.artifact and parent.artifact == text_at(pom.xml, "parent/artifactId")
        return parent if is_named else None

    def model(self, root: str, *profiles: str) -> Model:
        config = self._tree.nearest(root, ".mvn/maven.config")
        return Model(self.lineage(root), self._tree.text(config) if config else "", profiles)

    def reactor_of(self, root: str) -> tuple[str, tuple[str, ...]]:
        """The folder of the outermost build that has the module, and the profiles that it takes to have it."""
        passed, profiles = [root], []
        while root in self._aggregators and self._aggregators[root][0] not in passed:
            root, profile = self._aggregators[root]
            passed.append(root)
            profiles.append(profile)
        return root, tuple(filter(None, profiles))

    @cached_property
    def _aggregators(self) -> dict[str, tuple[str, str]]:
        """For each module, the POM that lists it and the profile that does, if that is not active anyway."""
        always: dict[str, tuple[str, str]] = {}
        on_request: dict[str, tuple[str, str]] = {}
        for root, pom in self.by_root.items():
            for section, is_inherited in self.model(root).sections:
                if not is_inherited:
                    always |= dict.fromkeys(_modules(pom, section), (root, ""))
            for name, profile in reversed(pom.profiles.items()):
                on_request |= dict.fromkeys(_modules(pom, profile), (root, name))
        return on_request | always


def _modules(pom: Pom, section: "Element") -> Iterator[str]:
    for module in (*section.iterfind("modules/module"), *section.iterfind("subprojects/subproject")):
        if (folder := pom.folder_at((module.text or "").strip())) is not None:
            yield folder
