"""What Java and Kotlin share. A name is found among the importer's imports and then in its own package, in either."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from sizecheck_core._internal.basics.paths import folder_of, stem
from sizecheck_core._internal.code.model import (
    EVERYTHING,
    Binding,
    Definition,
    Form,
    Import,
    Link,
    Names,
    Namespace,
    Visibility,
)
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.language import Language
from sizecheck_core._internal.projects.build_system import BuildSystem
from sizecheck_core._internal.projects.jvm import JvmProjects
from sizecheck_core._internal.projects.jvm.classes import NO_PACKAGE, Fact

# Among a file's `import_words`.
DECLARES = "jvm="  # before each top-level name
FACADE = "jvm-facade:"  # before the name of the class that Java sees its functions in, unless that is the usual one


@lru_cache(maxsize=2**16)  # the same few are imported everywhere
def parted(spec: str) -> tuple[str, Names]:
    """The package is what comes before the first capital, or else before the last name."""
    parts = [part for part in spec.split(".") if part != "Companion"] or [spec]
    start = next((at for at, part in enumerate(parts) if at and part[:1].isupper()), len(parts) - 1)
    return ".".join(parts[:start]) or NO_PACKAGE, tuple(parts[start:])


class JvmLanguage(Language):
    family = "jvm"
    build_system = JvmProjects
    unread_neighbours = ("scala", "groovy")
    application_starters = (
        *("SpringBootTest", "WebMvcTest", "WebFluxTest", "ContextConfiguration", "SpringJUnitConfig"),
        *("MicronautTest", "QuarkusTest", "testApplication ktor"),
    )

    def __init__(self, tree: Tree, build: BuildSystem) -> None:
        super().__init__(tree, build)
        self._names_in = cache(self._find_names)
        self._facades_in = cache(self._find_facades)
        self._nearest_by_folder: dict[tuple[str, ...], Sequence[str]] = {}

    def links(self, path: str) -> list[Link]:
        links = [Link(self.namespace_of(path), (), EVERYTHING, 1, Binding.IMPLIED)]
        for imported in self.tree.outline(path).imports:
            links += self._resolve(imported, path)
        packages = [link.target.name for link in links if isinstance(link.target, Namespace)]
        return links + [link for package in packages for link in self._to_facades(package, path)]

    def _resolve(self, imported: Import, path: str) -> Iterator[Link]:
        if imported.alias == EVERYTHING and self._files_of(imported.spec):
            yield Link(Namespace(self.family, imported.spec), (), EVERYTHING, imported.line, Binding.IMPLIED)
            return
        package, names = parted(imported.spec)
        targets = self._declaring(names[0], package, path)
        for target in targets:
            yield Link(target, names, imported.alias, imported.line, imported.binding)
        facades = self._facades_in(package).get(names[0], [])
        for target in facades:
            yield Link(target, names[1:], imported.alias, imported.line, imported.binding)
        if not (targets or facades) and imported.form is Form.MODULE and package == self.tree.outline(path).package:
            yield Link.nowhere(imported)

    def _to_facades(self, package: str, user: str) -> Iterator[Link]:
        for facade, targets in self._facades_in(package).items() if user.endswith(".java") else ():
            if self.tree.words.has(user, facade):
                yield from (Link(target, (), facade, 1, Binding.IMPLIED) for target in targets)

    def _files_of(self, package: str) -> set[str]:
        return self.tree.words.files_importing(Fact.PACKAGE + package)

    def _declared_in(self, path: str) -> list[str]:
        return self.tree.words.import_words(path, after=DECLARES)

    def _find_names(self, package: str) -> dict[str, list[str]]:
        """The package's files, by their top-level names. One in Java goes by the class that it is named after."""
        by_name: dict[str, list[str]] = {}
        for path in sorted(self._files_of(package)):
            for name in [stem(path)] if path.endswith(".java") else self._declared_in(path):
                by_name.setdefault(name, []).append(path)
        return by_name

    def _find_facades(self, package: str) -> dict[str, list[str]]:
        by_facade: dict[str, list[str]] = {}
        for path in sorted(self._files_of(package)):
            if not path.endswith(".java"):
                by_facade.setdefault(self._facade_of(path), []).append(path)
        return by_facade

    def _facade_of(self, path: str) -> str:
        chosen = self.tree.words.import_words(path, after=FACADE)
        name = stem(path).replace("-", "_")
        return chosen[0] if chosen else f"{name[:1].upper()}{name[1:]}Kt"

    def _declaring(self, name: str, package: str, user: str) -> Sequence[str]:
        """A function may have overloads in any project."""
        namesakes = self._names_in(package).get(name, [])
        return self._nearest(namesakes, user) if name[:1].isupper() else self._in_sight(namesakes, user)

    def _in_sight(self, namesakes: Sequence[str], user: str) -> Sequence[str]:
        if len(namesakes) < 2:
            return namesakes
        return [path for path in namesakes if self.build.can_use(user, path)] or namesakes

    def _nearest(self, namesakes: Sequence[str], user: str) -> Sequence[str]:
        if len(namesakes) < 2:
            return namesakes
        question = (folder_of(user), *namesakes)
        if question not in self._nearest_by_folder:
            self._nearest_by_folder[question] = self._find_nearest(namesakes, user)
        return self._nearest_by_folder[question]

    def _find_nearest(self, namesakes: Sequence[str], user: str) -> Sequence[str]:
        """Where several projects have the class: the user's own, or else those that its manifest names."""
        namesakes = self._in_sight(namesakes, user)
        if len(namesakes) < 2:
            return namesakes
        project = self.build.project(self.build.root_of(user))
        beside = [path for path in namesakes if folder_of(path) == folder_of(user) and path.endswith(".java")]
        own = [path for path in namesakes if self.build.root_of(path) == project.root]
        needed = [path for path in namesakes if self.build.root_of(path) in project.depends_on]
        return beside or own or needed or namesakes

    def possible_importers(self, target: str) -> Iterable[str]:
        if not target.endswith((".java", ".kt")):
            return ()
        importers: set[str] = set()
        for name in self.names_offered(target):
            importers |= self.tree.words.files_with(name)
        return importers

    def names_offered(self, path: str) -> Iterable[str]:
        outline = self.tree.outline(path)
        own = stem(path) if path.endswith(".java") else self._facade_of(path)
        return {own, *outline.names, *(extended for extended, _ in outline.additions)}

    def namespace_of(self, path: str) -> Namespace:
        return Namespace(self.family, self.tree.outline(path).package or NO_PACKAGE)

    def sees(self, user: str, path: str) -> bool:
        namesakes = self._names_in(self.namespace_of(path).name).get(stem(path), [])
        return path not in namesakes or path in self._nearest(namesakes, user)

    def files_in(self, namespace: Namespace, seen_from: str) -> Sequence[str]:
        return sorted(self._files_of(namespace.name))

    def files_declaring(self, name: str, namespace: Namespace, seen_from: str) -> Sequence[str]:
        """A file in Java may hold more classes than the one that it is named after."""
        known = self._declaring(name, namespace.name, seen_from)
        if known or not name[0].isupper():
            return known
        return self._nearest(super().files_declaring(name, namespace, seen_from), seen_from)

    def may_use(self, user: str, path: str, member: Definition) -> bool:
        return member.visibility is not Visibility.PRIVATE or user == path

    def sees_members(self, user: Definition) -> bool:
        return True

    def checks_calls_on_loading(self) -> bool:
        return True
