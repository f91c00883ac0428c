"""Ruby. A constant is found by its name wherever it is written, since `require` and autoloading both lead there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.globs import translate
from sizecheck_core._internal.basics.paths import folder_of, join, stem
from sizecheck_core._internal.code.markers import HAS_PATTERN, PSEUDO, Marker
from sizecheck_core._internal.code.model import Binding, Definition, Form, Import, Link, Outline, Reference, Symbol
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.namespaced import GLOBAL, NamespacedLanguage
from sizecheck_core._internal.languages.ruby.constants import Constants, words_of_constants
from sizecheck_core._internal.languages.ruby.outline import COMMENTS, declarations_of, imports_of
from sizecheck_core._internal.languages.ruby.rules import RubyRules
from sizecheck_core._internal.projects.build_system import BuildSystem
from sizecheck_core._internal.projects.ruby import RubyProjects

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax

_MAKES_REQUESTS = f"{PSEUDO}ruby:requests"


class Ruby(NamespacedLanguage):
    """Its one namespace holds the methods that are defined outside any class."""

    family = "ruby"
    build_system = RubyProjects
    build: RubyProjects
    markers = (
        Marker(HAS_PATTERN, b"Dir", rb"\b(?:require|load)"),
        Marker(HAS_PATTERN, b"#{", rb"\brequire.*#\{"),
        Marker(_MAKES_REQUESTS, b"", rb"(?m)(?:^|\{)[ \t]*+(?:get|head|post|put|patch|delete|visit)[ (]++[^=]"),
    )
    application_starters = (_MAKES_REQUESTS, "ActionDispatch", "ActionCable", "Capybara")
    unread_neighbours = ("erb", "haml", "slim", "jbuilder", "rake")
    noise = COMMENTS

    def __init__(self, tree: Tree, build: BuildSystem) -> None:
        super().__init__(tree, build)
        self._constants = Constants(tree)
        self._matching = cache(self._find_matching)

    @classmethod
    def syntax(cls, extension: str) -> "Syntax":
        from sizecheck_core._internal.languages.ruby.syntax import SYNTAX

        return SYNTAX

    @classmethod
    def declarations(cls, text: str) -> Outline:
        return declarations_of(text)

    @classmethod
    def imports(cls, text: str) -> Iterable[Import]:
        return imports_of(text)

    @classmethod
    def import_words(cls, source: bytes) -> Iterable[bytes]:
        return [*super().import_words(source), *map(str.encode, words_of_constants(source.decode()))]

    def make_rules(self) -> RubyRules:
        return RubyRules(self.tree)

    def links(self, path: str) -> list[Link]:
        named: list[Link] = []
        required: list[Link] = []
        matched: list[Link] = []
        for imported in self.tree.outline(path).imports:
            if imported.form is Form.INLINE:
                named += self._constants.links(imported, path)
            elif imported.form is Form.PATTERN:
                targets = self._matching(imported.spec, self.build.root_of(path))
                matched += [Link.to(target, imported) for target in targets]
            else:
                required += self._required(imported, path)
        return [self.link_to(GLOBAL), *required, *matched, *named, *_for_others(required, named)]

    def _required(self, imported: Import, path: str) -> Iterator[Link]:
        folders = [folder_of(path)] if imported.form is Form.FILE else self.build.load_path(path)
        if target := self.tree.first_of(join(folder, f"{imported.spec}.rb") for folder in folders):
            yield Link.to(target, imported)
        elif imported.form is Form.FILE:
            yield Link.nowhere(imported)

    def _find_matching(self, glob: str, root: str) -> list[str]:
        """What the pattern starts from is worked out as the code runs, so it may be any folder of the project."""
        pattern = re.compile(f"(?:.*/)?{translate(glob)}")
        return [
            path
            for path in self.tree.below(root)
            if path.endswith(".rb") and pattern.fullmatch(path) and not self.build.is_test(path)
        ]

    def possible_importers(self, target: str) -> Iterable[str]:
        if not target.endswith(".rb"):
            return ()
        importers = set(super().possible_importers(target))
        for word in (
            HAS_PATTERN,
            f"require {stem(target)}",
            f"require_relative {stem(target)}",
            f"load {stem(target)}",
            f"autoload {stem(target)}",
            *self._constants.last_names_in(target),
        ):
            importers |= self.tree.words.files_with(word)
        return importers

    def sees(self, user: str, path: str) -> bool:
        """One test's helpers are not there for another."""
        return user == path or not self.build.is_test(path)

    def files_with_parts_of(self, partial: Symbol) -> Sequence[str]:
        return self._constants.files_with_parts_of(partial)

    def may_only_amend(self, partial: Symbol) -> bool:
        return not self._constants.is_at_home(partial)

    def may_mean_any_namesake(self, reference: Reference) -> bool:
        """A block may be run on any object."""
        return not reference.names[0][0].isupper()

    def sees_members(self, user: Definition) -> bool:
        return True


def _for_others(required: Iterable[Link], named: Iterable[Link]) -> list[Link]:
    """A file that is required and not used is there for other files, which would not find its constants otherwise."""
    used = {link.target for link in named}
    unused = (link for link in required if link.binding is Binding.EFFECT and link.target and link.target not in used)
    return [link._replace(binding=Binding.DECLARES) for link in unused]


LANGUAGE = Ruby
