"""PHP. A name is found among the file's `use` lines and then in its namespace. A function may also be a global one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import folder_of, join, stem
from sizecheck_core._internal.code.model import (
    Binding,
    Definition,
    Form,
    Import,
    Link,
    Namespace,
    Outline,
    Visibility,
)
from sizecheck_core._internal.languages.namespaced import GLOBAL, NamespacedLanguage
from sizecheck_core._internal.languages.php.outline import COMMENTS, SEPARATOR, declarations_of, imports_of
from sizecheck_core._internal.languages.php.rules import PhpRules
from sizecheck_core._internal.projects.composer import ComposerPackages

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax


class Php(NamespacedLanguage):
    family = "php"
    build_system = ComposerPackages
    build: ComposerPackages
    unread_neighbours = ("phtml", "twig")
    application_starters = (
        *("Illuminate Foundation Testing TestCase", "Orchestra Testbench"),
        *("ApiTestCase", "KernelTestCase", "WebTestCase"),
    )
    noise = COMMENTS

    @classmethod
    def syntax(cls, extension: str) -> "Syntax":
        from sizecheck_core._internal.languages.php.syntax import SYNTAX

        return SYNTAX

    @classmethod
    def declarations(cls, text: str) -> Outline:
        return declarations_of(text)

    @classmethod
    def imports(cls, text: str) -> Iterable[Import]:
        return imports_of(text)

    def make_rules(self) -> PhpRules:
        return PhpRules(self.tree, self.build)

    def links(self, path: str) -> list[Link]:
        links = [self.link_to(package) for package in dict.fromkeys([*self.packages_of(path), GLOBAL])]
        imports = self.tree.outline(path).imports
        used = {imported.alias: imported.spec for imported in imports if imported.form is Form.MODULE}
        for imported in imports:
            if imported.form is Form.FILE:
                links += self._included(imported, path)
                continue
            for full_name in self._in_full(imported, used, path):
                package, _, name = full_name.rpartition(SEPARATOR)
                targets = self._defining(name, package or GLOBAL, path)
                links += [Link(target, (name,), imported.alias, imported.line, imported.binding) for target in targets]
        return links

    def _included(self, imported: Import, path: str) -> Iterator[Link]:
        """What it declares is then there for every other file too."""
        folders = (folder_of(path), self.build.root_of(path))
        if target := self.tree.first_of(join(folder, imported.spec) for folder in folders):
            yield Link.to(target, imported)
            yield Link.to(target, imported._replace(binding=Binding.DECLARES))

    def _in_full(self, imported: Import, used: dict[str, str], path: str) -> list[str]:
        first, separator, rest = imported.spec.partition(SEPARATOR)
        if imported.form is Form.MODULE or imported.binding is Binding.OPAQUE or not first:
            return [imported.spec.removeprefix(SEPARATOR)]
        if first in used:
            return [used[first] + separator + rest]
        return [
            f"{package}{SEPARATOR}{imported.spec}".removeprefix(GLOBAL + SEPARATOR)
            for package in self.packages_of(path)
        ]

    def _defining(self, name: str, package: str, user: str) -> Sequence[str]:
        """Of several copies of a class, the one that the autoloader would take."""
        files = super().files_declaring(name, Namespace(self.family, package), user)
        if len(files) < 2:
            return files
        autoloaded = self.build.autoload_paths(f"{package}{SEPARATOR}{name}".removeprefix(GLOBAL + SEPARATOR), user)
        return [path for path in files if path in autoloaded] or files

    def files_declaring(self, name: str, namespace: Namespace, seen_from: str) -> Sequence[str]:
        """From inside a namespace, a global class has to be named in full."""
        is_class = name[0].isupper() and not name.isupper()
        if is_class and namespace.name == GLOBAL and GLOBAL not in self.packages_of(seen_from):
            return ()
        return self._defining(name, namespace.name, seen_from)

    def possible_importers(self, target: str) -> Iterable[str]:
        includers = self.tree.words.files_with(f"{stem(target)} php") if target.endswith(".php") else set()
        return includers.union(super().possible_importers(target))

    def hides(self, path: str, name: str) -> bool:
        return name in self.tree.outline(path).names

    def may_use(self, user: str, path: str, member: Definition) -> bool:
        """A trait and its host share what is private."""
        if member.visibility is not Visibility.PRIVATE or user == path:
            return True
        return self.tree.words.has(path, "trait") or self.tree.words.has(user, "trait")


LANGUAGE = Php
