"""Java."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import stem
from sizecheck_core._internal.code.model import EVERYTHING, Outline
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.java.declarations import words_of_types
from sizecheck_core._internal.languages.java.outline import outline_of
from sizecheck_core._internal.languages.java.rules import JavaRules
from sizecheck_core._internal.languages.jvm import DECLARES, JvmLanguage, parted
from sizecheck_core._internal.projects.build_system import BuildSystem
from sizecheck_core._internal.projects.jvm.classes import NO_PACKAGE, Fact

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax


class Java(JvmLanguage):
    def __init__(self, tree: Tree, build: BuildSystem) -> None:
        super().__init__(tree, build)
        self._users_without_import = cache(self._find_users_without_import)

    @classmethod
    def syntax(cls, extension: str) -> "Syntax":
        from sizecheck_core._internal.languages.java.syntax import SYNTAX

        return SYNTAX

    @classmethod
    def outline(cls, source: bytes, extension: str) -> Outline:
        return outline_of(source.decode())

    @classmethod
    def import_words(cls, source: bytes) -> Iterable[bytes]:
        text = source.decode()
        return map(str.encode, [*_words_of_outline(outline_of(text)), *words_of_types(text)])

    def make_rules(self) -> JavaRules:
        return JavaRules(self.tree)

    def surely_offers(self, path: str, name: str) -> bool:
        return name in self._declared_in(path)

    def possible_importers(self, target: str) -> Iterable[str]:
        return self.importers_by_words(target) if target.endswith(".java") else super().possible_importers(target)

    def importers_by_words(self, target: str) -> Collection[str]:
        package, name = "".join(self.tree.words.import_words(target, after=Fact.PACKAGE)), stem(target)
        importers = self.tree.words.files_importing(f"{package}.{name}")
        importers = importers.union(self._users_without_import(package)[target]) - {target}
        namesakes = self._names_in(package).get(name, [])
        if len(namesakes) < 2:
            return importers
        return [importer for importer in importers if target in self._nearest(namesakes, importer)]

    def _find_users_without_import(self, package: str) -> defaultdict[str, list[str]]:
        """For each file of a package: those that see all of the package, and spell one of the file's classes."""
        files = self._files_of(package)
        files_by_class = defaultdict(list)
        for path in files:
            for name in {stem(path), *self._declared_in(path)}:
                files_by_class[name].append(path)
        users = defaultdict(list)
        spelt_in = self.tree.words.spotter(files_by_class)
        for user in files | self.tree.words.files_importing(f"{package}.{EVERYTHING}"):
            for name in spelt_in(user):
                for path in files_by_class[name]:
                    users[path].append(user)
        return users


def _words_of_outline(outline: Outline) -> Iterator[str]:
    """Its package, its classes, and the full name of each class or package that it imports."""
    yield Fact.PACKAGE + (outline.package or NO_PACKAGE)
    for name in outline.names:
        yield DECLARES + name
    for imported in outline.imports:
        package, names = parted(imported.spec)
        yield f"{package}.{names[0]}"
        if imported.alias == EVERYTHING:
            yield f"{imported.spec}.{EVERYTHING}"


LANGUAGE = Java
