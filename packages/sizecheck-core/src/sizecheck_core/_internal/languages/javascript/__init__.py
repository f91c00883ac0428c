"""JavaScript and TypeScript, with the scripts of Vue and Svelte components."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import file_name, folder_name, folder_of, stem
from sizecheck_core._internal.basics.text import split_words
from sizecheck_core._internal.code.markers import HAS_PATTERN, Marker
from sizecheck_core._internal.code.model import Definition, Form, Link
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.languages.javascript.resolve import Resolver
from sizecheck_core._internal.languages.language import Language
from sizecheck_core._internal.projects.node import NodeProjects

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax

# A string that stands where a module's name can: after `from` or `import`, as a first argument, or as an attribute.
_POSSIBLE_SPEC = re.compile(rb"""["'`](?:(?<=[mte] .)|(?<=[mt(=].)|(?<=[ \t\n]{2}.))([^"'`\s]+)["'`]""")
_ONLY_DOTS = "<dots>"


class JavaScript(Language):
    family = "javascript"
    build_system = NodeProjects
    build: NodeProjects
    markers = (
        Marker(HAS_PATTERN, b"import.meta.glob"),
        Marker(HAS_PATTERN, b"`.", rb"`\.[^`\n]*\$\{"),
        Marker(HAS_PATTERN, b"*", rb"""\(\s*["'`]\.[^"'`\n]*\*"""),
    )
    unread_neighbours = ("astro",)

    @classmethod
    def syntax(cls, extension: str) -> "Syntax":
        from sizecheck_core._internal.languages.javascript import components, syntax

        if extension in ("vue", "svelte"):
            return components.ComponentSyntax()
        if extension == "tsx":
            return syntax.TsxSyntax()
        return syntax.TypeScriptSyntax() if extension.endswith("ts") else syntax.JavaScriptSyntax()

    @classmethod
    def import_words(cls, source: bytes) -> Iterable[bytes]:
        specs = _POSSIBLE_SPEC.findall(source)
        words = split_words(b" ".join(specs))
        if any(not spec.strip(b"./") for spec in specs):
            words.append(_ONLY_DOTS.encode())
        return words

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self.tree, self.build)

    def links(self, path: str) -> list[Link]:
        links = []
        for imported in self.tree.outline(path).imports:
            find = self._resolver.matching if imported.form is Form.PATTERN else self._resolver.resolve
            targets = find(imported.spec, folder_of(path))
            links += [Link.to(target, imported) for target in targets]
            if not targets and imported.form is Form.MODULE and imported.spec.startswith((".", "#", "@/", "~/")):
                links.append(Link.nowhere(imported))
        return links

    def possible_importers(self, target: str) -> Iterable[str]:
        if language_of(target) not in ("", self.family):
            return ()
        importers = set(self.tree.words.files_with(HAS_PATTERN))
        # A wildcard in a map may stand for any one part of a script's name. Other files go by their whole names.
        is_script = language_of(target) or target.endswith(".json")
        other_names = self._resolver.other_names.get(target, [])
        for name in [*stem(target).split("-"), *other_names] if is_script else [file_name(target), *other_names]:
            importers |= self._files_importing(name)
        if other_names:
            importers |= self._importers_of_folder(self.build.root_of(target))
        if other_names or stem(target) == "index":
            importers |= self._importers_of_folder(folder_of(target))
        return importers

    def _files_importing(self, name: str) -> set[str]:
        """Those with a possible import of every word in the name."""
        holders = [self.tree.words.files_importing(word.decode()) for word in split_words(name.encode(errors="ignore"))]
        return set.intersection(*holders) if holders else self.tree.words.files_with("")

    def _importers_of_folder(self, folder: str) -> set[str]:
        """`../folder` does not name the file, and `..` does not even name the folder."""
        if not folder:
            return self.tree.words.files_importing(_ONLY_DOTS)
        from_inside = self.tree.words.files_importing(_ONLY_DOTS).intersection(self.tree.below(folder))
        return from_inside | self._files_importing(folder_name(folder))

    def can_be_imported(self, definition: Definition) -> bool:
        return bool(definition.exported_as)

    def may_use(self, user: str, path: str, member: Definition) -> bool:
        return user == path or not member.name.startswith("#")


LANGUAGE = JavaScript
