"""JavaScript and TypeScript, with the scripts of Vue and Svelte components."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import file_name, folder_name, folder_of, stem
from sizecheck_core._internal.basics.text import split_words
from sizecheck_core._internal.code.model import DEFAULT, Binding, Definition, Form, Kind, Link
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.languages.javascript import specs
from sizecheck_core._internal.languages.javascript.resolve import Resolver
from sizecheck_core._internal.languages.javascript.rules import JavaScriptRules
from sizecheck_core._internal.languages.javascript.substitutes import Substitutes
from sizecheck_core._internal.languages.javascript.tsconfig import Configs
from sizecheck_core._internal.languages.language import Language
from sizecheck_core._internal.projects.build_system import BuildSystem
from sizecheck_core._internal.projects.node import NodeProjects

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax


class JavaScript(Language):
    family = "javascript"
    build_system = NodeProjects
    build: NodeProjects
    unread_neighbours = ("astro",)

    def __init__(self, tree: Tree, build: BuildSystem) -> None:
        super().__init__(tree, build)
        self._targets: dict[str, dict[str, list[specs.Spec]]] = {}

    @classmethod
    def syntax(cls, extension: str) -> "Syntax":
        from sizecheck_core._internal.languages.javascript import components, syntax

        if extension in ("vue", "svelte"):
            return components.ComponentSyntax()
        if extension == "mdx":
            return components.PageSyntax()
        if extension == "tsx":
            return syntax.TsxSyntax()
        return syntax.TypeScriptSyntax() if extension.endswith("ts") else syntax.JavaScriptSyntax()

    @classmethod
    def import_words(cls, source: bytes) -> Iterable[bytes]:
        return specs.import_words(source)

    def make_rules(self) -> JavaScriptRules:
        return JavaScriptRules(self.tree, self.build, self._is_substituted)

    @cached_property
    def _configs(self) -> Configs:
        return Configs(self.tree, self.build.workspace.folders_by_name)

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self.tree, self.build, self._configs)

    @cached_property
    def _substitutes(self) -> Substitutes:
        return Substitutes(self.tree, self.build, self._configs, self._resolver)

    def _is_substituted(self, spec: str, path: str) -> bool:
        return bool(self._substitutes.replacing(spec, folder_of(path)))

    def links(self, path: str) -> list[Link]:
        links = []
        for imported in self.tree.outline(path).imports:
            find = self._resolver.matching if imported.form is Form.PATTERN else self._resolver.resolve
            targets = find(imported.spec, folder_of(path))
            links += [Link.to(target, imported) for target in targets]
            others = self._substitutes.of(imported.spec, path, may_mock=imported.binding is Binding.OPAQUE)
            links += [Link(other, (), "", imported.line, Binding.OPAQUE) for other in others if other not in targets]
            is_local = imported.form is Form.MODULE and imported.spec.startswith((".", "#", "@/", "~/"))
            if is_local and not targets and not others:
                links.append(Link.nowhere(imported))
        return links

    def rough_links(self, path: str) -> list[Link]:
        targets = self._possible_targets(path)
        return [Link(target, (), "", its_specs[0].line, Binding.OPAQUE) for target, its_specs in targets.items()]

    def _possible_targets(self, path: str) -> dict[str, list[specs.Spec]]:
        if path not in self._targets:
            by_target = self._targets[path] = {}
            for spec in specs.among(self.tree.words.import_words(path)):
                find = self._resolver.matching if spec.is_pattern else self._resolver.resolve
                for target in find(spec.text, folder_of(path)):
                    by_target.setdefault(target, []).append(spec)
                for target in self._substitutes.of(spec.text, path, may_mock=True):
                    by_target.setdefault(target, []).append(spec._replace(takes_by_name=False))
        return self._targets[path]

    def may_take(self, importer: str, target: str, names: Collection[str]) -> bool:
        if DEFAULT in names or any(self.tree.words.has(importer, name) for name in names):
            return True
        return not all(spec.takes_by_name for spec in self._possible_targets(importer).get(target, ()))

    def possible_importers(self, target: str) -> Iterable[str]:
        if language_of(target) not in ("", self.family):
            return ()
        return [path for path in self._spelling_its_name(target) if target in self._possible_targets(path)]

    def _spelling_its_name(self, target: str) -> set[str]:
        importers = set(self.tree.words.files_importing(specs.WILDCARD))
        # A wildcard in a map may stand for any one part of a script's name. Other files go by their whole names.
        is_script = language_of(target) or target.endswith(".json")
        other_names = self._resolver.other_names.get(target, [])
        for name in [*stem(target).split("-"), *other_names] if is_script else [file_name(target), *other_names]:
            importers |= self._files_importing(name)
        for name in set(self._substitutes.names_for(target)):
            importers |= self._files_importing(name)
        if other_names:
            importers |= self._importers_of_folder(self.build.root_of(target))
        if other_names or stem(target) == "index":
            importers |= self._importers_of_folder(folder_of(target).removesuffix("__mocks__/"))
        return importers

    def _files_importing(self, name: str) -> set[str]:
        """Those with a possible import of every word in the name."""
        holders = [self.tree.words.files_importing(word.decode()) for word in split_words(name.encode(errors="ignore"))]
        return set.intersection(*holders) if holders else self.tree.words.files_with("")

    def _importers_of_folder(self, folder: str) -> set[str]:
        """`../folder` does not name the file, and `..` does not even name the folder."""
        if not folder:
            return self.tree.words.files_importing(specs.ONLY_DOTS)
        from_inside = self.tree.words.files_importing(specs.ONLY_DOTS).intersection(self.tree.below(folder))
        return from_inside | self._files_importing(folder_name(folder))

    def is_test_code(self, outermost: Definition, path: str) -> bool:
        """With vitest, tests may share a file with the code that they test."""
        return outermost.kind is Kind.TEST or not self.build.has_tests_in_source(path)

    def can_be_imported(self, definition: Definition) -> bool:
        return bool(definition.exported_as)

    def may_use(self, user: str, path: str, member: Definition) -> bool:
        return user == path or not member.name.startswith("#")


LANGUAGE = JavaScript
