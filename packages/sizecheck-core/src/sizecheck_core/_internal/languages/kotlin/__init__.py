"""Kotlin. A file may have any name and lie in any folder, and its functions may have overloads in other files."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.model import Definition, Kind, Outline, Reference, Role, Visibility
from sizecheck_core._internal.languages.jvm import DECLARES, FACADE, JvmLanguage
from sizecheck_core._internal.languages.kotlin.declarations import words_of_types
from sizecheck_core._internal.languages.kotlin.outline import declarations_of, facades_of, outline_of
from sizecheck_core._internal.languages.kotlin.rules import KotlinRules
from sizecheck_core._internal.languages.language import C_LIKE_COMMENTS
from sizecheck_core._internal.projects.jvm.classes import NO_PACKAGE, Fact

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax


class Kotlin(JvmLanguage):
    noise = C_LIKE_COMMENTS  # a string may hold code

    @classmethod
    def syntax(cls, extension: str) -> "Syntax":
        from sizecheck_core._internal.languages.kotlin.syntax import SYNTAX

        return SYNTAX

    @classmethod
    def outline(cls, source: bytes, extension: str) -> Outline:
        return outline_of(source.decode())

    @classmethod
    def import_words(cls, source: bytes) -> Iterable[bytes]:
        text = source.decode()
        outline = declarations_of(text)
        words = [Fact.PACKAGE + (outline.package or NO_PACKAGE), *words_of_types(text)]
        words += [DECLARES + name for name in outline.names]
        words += [FACADE + facade for facade in facades_of(text)]
        return map(str.encode, words)

    def make_rules(self) -> KotlinRules:
        return KotlinRules(self.tree)

    def can_be_imported(self, definition: Definition) -> bool:
        return definition.visibility is not Visibility.PRIVATE

    def hides(self, path: str, name: str) -> bool:
        """Its namesake is likely to be an overload, or what it expects of a platform."""
        return False

    def joins_namesakes(self, definition: Definition) -> bool:
        return definition.kind is Kind.FUNCTION or bool(definition.receivers) or Role.PARTIAL in definition.roles

    def may_mean_any_namesake(self, reference: Reference) -> bool:
        """A lambda may have a receiver, and a call that fits nothing near goes on to what is further out."""
        return not reference.names[0][0].isupper()


LANGUAGE = Kotlin
