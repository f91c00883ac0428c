"""Java."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sizecheck_core._internal.code.model import Outline
from sizecheck_core._internal.languages.java.declarations import words_of_types
from sizecheck_core._internal.languages.java.outline import outline_of, package_of
from sizecheck_core._internal.languages.java.rules import JavaRules
from sizecheck_core._internal.languages.jvm import JvmLanguage
from sizecheck_core._internal.projects.jvm.classes import NO_PACKAGE, Fact

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax


class Java(JvmLanguage):
    @classmethod
    def syntax(cls, extension: str) -> "Syntax":
        from sizecheck_core._internal.languages.java.syntax import SYNTAX

        return SYNTAX

    @classmethod
    def outline(cls, source: bytes, extension: str) -> Outline:
        return outline_of(source)

    @classmethod
    def import_words(cls, source: bytes) -> Iterable[bytes]:
        """A file imports its own package. The rest is for telling test classes."""
        package = Fact.PACKAGE + (package_of(source) or NO_PACKAGE)
        return map(str.encode, [package, *words_of_types(source.decode())])

    def make_rules(self) -> JavaRules:
        return JavaRules(self.tree)


LANGUAGE = Java
