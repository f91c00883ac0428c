"""Which file a Python import means. `sys.path` is not known, so the importer's own project is tried first."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from sizecheck_core._internal.basics.paths import as_folder, closest, file_name, folder_of, folders_above, join
from sizecheck_core._internal.languages.facts import EVERY_NAME, Import, Link, link_to, unresolved
from sizecheck_core._internal.languages.tree import Tree

MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_FORMS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
# Where setuptools, poetry, maturin, pytest and mypy are told that the sources are.
_ROOT_SETTING = re.compile(
    r"""(?:\b(?:where|from|python-source|pythonpath|mypy_path)|["']{2})\s*[=:]\s*(\[[^\]\[]*|["'][^"'\n]*|[\w./ ]+)"""
)


class Resolver:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._roots: dict[str, list[str]] = {}
        self._offered: dict[str, list[str]] = {}
        self._absolute: dict[tuple[str, str], str | None] = {}
        self._modules: dict[str, str | None] = {}
        self._parents: dict[str, list[str]] = {}

    def links(self, path: str) -> list[Link]:
        folder = folder_of(path)
        links = [link for found in self._tree.imports(path).imports for link in self._resolve(found, path, folder)]
        targets = {link.target: link.line for link in reversed(links) if link.target and link.binding != "types"} | {
            path: 1
        }
        parents = {parent: line for target, line in targets.items() for parent in self._packages_above(target)}
        return links + [
            Link(parent, "", "", line, "parent") for parent, line in parents.items() if parent not in targets
        ]

    def _resolve(self, found: Import, path: str, folder: str) -> Iterator[Link]:
        location = self._locate(found.spec, folder)
        if location is None:
            if found.binding != "opaque" and (found.spec[0] == "." or self._is_local_package(found.spec, folder)):
                yield unresolved(found)
        elif found.form == "prefix":
            prefix = location + ("/" if found.spec.endswith(".") else "")
            for target in self._tree.below(prefix):
                if target.endswith(".py") and "/" not in target.removeprefix(prefix).removesuffix("/__init__.py"):
                    yield link_to(target, found)
        elif found.name and (submodule := self._module(as_folder(location) + found.name)) and submodule != path:
            yield link_to(submodule, found)._replace(name="")
            # The package may bind the same name to something else, as in `from .main import main`.
            package = self._module(location)
            if package and package != path and self._rebinds(package, found.name):
                yield link_to(package, found)
        elif module := self._module(location):
            yield link_to(module, found)
            if not found.name and found.alias == found.spec:
                yield from self._outer_packages(found, location)
            if path.endswith("__init__.py") and folder_of(location) == folder and found.name != EVERY_NAME:
                submodule_name = location.removeprefix(folder)
                if submodule_name != found.alias:  # importing from a submodule also binds the submodule
                    yield Link(module, "", submodule_name, found.line, found.binding, reexported=True)
        elif found.name:
            yield unresolved(found._replace(spec=f"{found.spec.rstrip('.')}.{found.name}"))

    def _rebinds(self, package: str, name: str) -> bool:
        imports = self._tree.imports(package).imports
        return any(found.alias == name and found.spec.endswith(f".{name}") for found in imports)

    def _outer_packages(self, found: Import, location: str) -> Iterator[Link]:
        """`import a.b` also makes everything in `a` usable."""
        alias = found.alias
        while "." in alias:
            alias, location = alias.rpartition(".")[0], location.rpartition("/")[0]
            if package := self._module(location):
                yield Link(package, "", alias, found.line, "parent")

    def _locate(self, spec: str, folder: str) -> str | None:
        """The module's path without its extension. It may be a folder with no `__init__.py`."""
        if spec.startswith("."):
            name = spec.lstrip(".")
            location = join(folder, "../" * (len(spec) - len(name) - 1) + name.replace(".", "/"))
            return location if location is not None and self._exists(location) else None
        if (folder, spec) not in self._absolute:
            self._absolute[folder, spec] = self._search(spec.rstrip(".").replace(".", "/"), folder)
        return self._absolute[folder, spec]

    def _search(self, relative: str, folder: str) -> str | None:
        top = relative.partition("/")[0]
        roots = self._roots_for(folder)
        if top in sys.stdlib_module_names:
            # Only a script's neighbour, or a package that is there to be imported, hides the standard library.
            beside = folder in roots[:1] and not any(
                f"{above}__init__.py" in self._tree.files for above in folders_above(folder)
            )
            return folder + relative if beside and self._module(folder + relative) else None
        for root in roots:
            if self._module(root + relative):
                return root + relative
        elsewhere = [root for root in self._roots_with(top) if self._module(root + relative)]
        if elsewhere:
            return closest(elsewhere, folder)[0] + relative
        namespaces = (root + relative for root in (*roots, *self._roots_with(top)))
        return next((location for location in namespaces if self._exists(location)), None)

    def _is_local_package(self, spec: str, folder: str) -> bool:
        top = spec.partition(".")[0]
        is_ours = any(f"{root}{top}/__init__.py" in self._tree.files for root in self._roots_for(folder))
        return is_ours and top not in sys.stdlib_module_names

    def _exists(self, location: str) -> bool:
        return bool(self._module(location)) or self._holds_python(as_folder(location))

    def _module(self, location: str) -> str | None:
        if location not in self._modules:
            paths = ((location + form).lstrip("/") for form in _FORMS)
            self._modules[location] = next((path for path in paths if path in self._tree.files), None)
        return self._modules[location]

    def _packages_above(self, path: str) -> list[str]:
        folder = folder_of(path)
        if folder not in self._parents:
            packages = (f"{above}__init__.py" for above in folders_above(path))
            self._parents[folder] = [package for package in packages if package in self._tree.files]
        return self._parents[folder]

    def _roots_for(self, folder: str) -> list[str]:
        """Each folder above the importer that is not a package, and the source folders of each project there."""
        if folder not in self._roots:
            roots = self._roots[folder] = []
            for above in folders_above(folder):
                if above in self._projects:
                    roots += self._projects[above]
                elif f"{above}__init__.py" not in self._tree.files:
                    roots.append(above)
        return self._roots[folder]

    def _holds_python(self, folder: str) -> bool:
        return any(path.endswith((".py", ".pyi")) for path in self._tree.below(folder))

    @cached_property
    def _projects(self) -> dict[str, list[str]]:
        projects = {"": ["", "src/"]}
        for path, text in self._tree.texts(self._tree.named(*MANIFESTS, "pytest.ini")).items():
            folder = folder_of(path)
            declared = [word for value in _ROOT_SETTING.findall(text) for word in re.findall(r"[\w./-]+", value)]
            roots = (as_folder(root) for name in ("", "src", *declared) if (root := join(folder, name)) is not None)
            projects.setdefault(folder, []).extend(roots)
        return {
            folder: [root for root in dict.fromkeys(roots) if self._holds_python(root)]
            for folder, roots in projects.items()
        }

    def _roots_with(self, top: str) -> list[str]:
        """Where other projects in the repository, and packages that belong to none, offer a top-level name."""
        if top not in self._offered:
            roots = {root for found in self._projects.values() for root in found}
            own = {root for root in roots if self._exists(root + top)}
            for package in self._packages_by_name.get(top, ()):
                if self._packages_above(package) == [package]:
                    own.add(folder_of(folder_of(package)[:-1]))
            self._offered[top] = sorted(own)
        return self._offered[top]

    @cached_property
    def _packages_by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._tree.named("__init__.py"):
            index[file_name(folder_of(path)[:-1])].append(path)
        return index
