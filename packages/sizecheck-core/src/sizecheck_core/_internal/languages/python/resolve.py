"""Where a Python file's imports lead."""

from collections.abc import Iterator

from sizecheck_core._internal.basics.paths import as_folder
from sizecheck_core._internal.code.model import EVERYTHING, Binding, Form, Import, Link
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.python.modules import Modules


class Resolver:
    def __init__(self, tree: Tree, modules: Modules) -> None:
        self._tree = tree
        self._modules = modules

    def links(self, path: str) -> list[Link]:
        links: list[Link] = []
        for imported in self._tree.outline(path).imports:
            # Whatever a module binds, others can import from it.
            passes_on = bool(imported.alias) and "." not in imported.alias
            links += self._resolve(imported._replace(reexported=passes_on), path)
        return links + list(self._parents(path, links))

    def _parents(self, path: str, links: list[Link]) -> Iterator[Link]:
        """Loading a module runs the `__init__.py` of each package above it."""
        loaded = {path: 1}
        for link in links:
            if isinstance(link.target, str) and link.target and link.binding is not Binding.TYPES:
                loaded.setdefault(link.target, link.line)
        parents: dict[str, int] = {}
        for module, line in loaded.items():
            for parent in self._modules.packages_above(module):
                parents.setdefault(parent, line)
        for parent, line in parents.items():
            if parent not in loaded:
                yield Link(parent, (), "", line, Binding.PARENT)

    def _resolve(self, imported: Import, path: str) -> Iterator[Link]:
        location = self._modules.locate(imported.spec, path)
        if location is None:
            if imported.binding is not Binding.OPAQUE and self._modules.is_local(imported.spec, path):
                yield Link.nowhere(imported)
        elif imported.form is Form.PATTERN:
            yield from self._starting_with(imported, location)
        elif imported.name:
            yield from self._one_name(imported, location, path)
        elif module := self._modules.file_at(location):
            yield Link.to(module, imported)
            if imported.alias == imported.spec:
                yield from self._outer_packages(imported, location)

    def _starting_with(self, imported: Import, location: str) -> Iterator[Link]:
        prefix = f"{location}/" if imported.spec.endswith(".") else location
        for target in self._tree.below(prefix):
            if target.endswith(".py") and "/" not in target.removeprefix(prefix).removesuffix("/__init__.py"):
                yield Link.to(target, imported)

    def _one_name(self, imported: Import, location: str, path: str) -> Iterator[Link]:
        module = self._modules.file_at(location)
        submodule = self._modules.file_at(as_folder(location) + imported.name)
        if submodule and submodule != path:
            yield Link.to(submodule, imported._replace(name=""))
            if module and module != path and self._rebinds(module, imported.name):
                yield Link.to(module, imported)
        elif module:
            yield Link.to(module, imported)
        else:
            yield Link.nowhere(imported._replace(spec=f"{imported.spec.rstrip('.')}.{imported.name}"))

    def _rebinds(self, package: str, name: str) -> bool:
        """Whether a package binds a submodule's name to something in it, as `from .main import main` does."""
        imports = self._tree.outline(package).imports
        return any(other.alias in (name, EVERYTHING) and other.spec.endswith(f".{name}") for other in imports)

    def _outer_packages(self, imported: Import, location: str) -> Iterator[Link]:
        """`import a.b` also makes everything in `a` usable."""
        alias = imported.alias
        while "." in alias:
            alias, location = alias.rpartition(".")[0], location.rpartition("/")[0]
            if package := self._modules.file_at(location):
                yield Link(package, (), alias, imported.line, Binding.PARENT)
