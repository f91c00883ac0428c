"""Python."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import file_name, folder_name, folder_of, folders_above
from sizecheck_core._internal.basics.text import split_words
from sizecheck_core._internal.code.model import EVERYTHING, Definition, Facts, Kind, Link, Outline
from sizecheck_core._internal.languages.language import Language
from sizecheck_core._internal.languages.python.export_lists import ExportLists
from sizecheck_core._internal.languages.python.imports import import_text, scan_imports
from sizecheck_core._internal.languages.python.resolve import Resolver
from sizecheck_core._internal.languages.python.rules import PythonRules
from sizecheck_core._internal.projects.python import PythonProjects

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax


class Python(Language):
    family = "python"
    build_system = PythonProjects
    build: PythonProjects
    unread_neighbours = ("pyx", "ipynb")

    @classmethod
    def syntax(cls, extension: str) -> "Syntax":
        from sizecheck_core._internal.languages.python.syntax import SYNTAX

        return SYNTAX

    @classmethod
    def outline(cls, source: bytes, extension: str) -> Outline:
        return Outline(imports=scan_imports(source))

    @classmethod
    def import_words(cls, source: bytes) -> Iterable[bytes]:
        return split_words(import_text(source))

    @classmethod
    def exported_names(cls, definition: Definition, facts: Facts, path: str) -> Sequence[str]:
        """Without `__all__`, a package also exports what it imports from its own modules."""
        is_public_import = definition.kind is Kind.IMPORT and not definition.name.startswith("_")
        if not is_public_import or file_name(path) != "__init__.py" or ("__all__",) in facts.definitions:
            return definition.exported_as
        for imported in facts.outline.imports:
            is_own = imported.spec.startswith(".") or folder_name(path) in imported.spec.split(".")
            if is_own and imported.name and imported.alias == definition.name:
                return definition.names
        return ()

    def make_rules(self) -> PythonRules:
        return PythonRules(self.tree, self.build)

    def links(self, path: str) -> list[Link]:
        links = Resolver(self.tree, self.build.modules).links(path)
        if file_name(path) == "conftest.py" or self.build.is_test(path):
            for folder in folders_above(path):
                conftest = f"{folder}conftest.py"
                if conftest in self.tree.files and conftest != path:
                    links.append(Link(conftest, (), EVERYTHING, 1))
        return links

    def possible_importers(self, target: str) -> Iterable[str]:
        module, _, ending = file_name(target).rpartition(".")
        if ending not in ("py", "pyi"):
            return ()
        importers = set(self._loaders_by_prefix)
        for name in self.build.modules.names_of_package(target) if module == "__init__" else [module]:
            importers |= self.tree.words.files_importing(name)
        if module in ("__init__", "conftest"):
            importers.update(self.tree.below(folder_of(target)))
        return importers

    @cached_property
    def _loaders_by_prefix(self) -> set[str]:
        return self.tree.words.files_with("import_module") | self.tree.words.files_with("__import__")

    def submodule(self, path: str, name: str) -> str | None:
        is_package = file_name(path).startswith("__init__.")
        return self.build.modules.file_at(folder_of(path) + name) if is_package else None

    def brings(self, importer: str, source: str, name: str) -> bool:
        """pytest takes all that a `conftest.py` or a plugin has, whatever it lists."""
        if file_name(source) == "conftest.py" or self.tree.words.has(importer, "pytest_plugins"):
            return True
        return not self._export_lists.leaves_out(source, name)

    @cached_property
    def _export_lists(self) -> ExportLists:
        return ExportLists(self.tree)

    def sees_members(self, user: Definition) -> bool:
        return user.kind in (Kind.TYPE, Kind.FIELD)

    def sees_members_of(self, holder: Definition, user: Definition) -> bool:
        """A class's body does not see into the class around it."""
        return self.sees_members(user) and len(user.names) - len(holder.names) <= 1


LANGUAGE = Python
