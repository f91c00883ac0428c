"""What Java's compiler refuses."""

from typing import ClassVar

from sizecheck_core._internal.code.model import Visibility
from sizecheck_core._internal.languages.rules import COMMENTS, QUOTED, Rules

_IN_JAVA_LANG = """Appendable AutoCloseable Boolean Byte Character CharSequence Class ClassLoader Cloneable Comparable
    Deprecated Double Enum Float IO Integer Iterable Long Math Module Number Object Override Package Process
    ProcessBuilder Readable Record Runnable Runtime Short String StringBuffer StringBuilder System Thread ThreadLocal
    Throwable Void FunctionalInterface SafeVarargs SuppressWarnings"""
_OF_COMMON_BASES = """call clone close compareTo equals finalize getClass hashCode name notify notifyAll ordinal
    run toString valueOf values wait"""


class JavaRules(Rules):
    noise = rb'%s|"{3}(?:[^\\]|\\.)*?"{3}|%s' % (COMMENTS, QUOTED)
    needs_semicolons = True
    conversions: ClassVar[tuple[tuple[str, str], ...]] = (
        ("Object", ".*"),
        ("CharSequence", "String"),
        ("(?i:(int|long|short|byte|float|double|boolean|char)(?:eger|acter)?)", "(?i:\\1(?:eger|acter)?)"),
        ("long|double", "int|short|byte"),
        (r"(?:Iterable|Collection)(<.*>)?", r"\w*(?:Collection|List|Queue|Set)\1?"),
        (r"(List|Map|Queue|Set)(<.*>)?", r"\w+\1\2?"),
        (r"(\w+)<.*\?.*>", r"\1(?:<.*>)?"),
        (r"(\w+)(?:<.*>)?", r"\1"),
        (r"(\w+)", r"\1<.*>"),
    )
    built_in = frozenset(_IN_JAVA_LANG.split())
    always_inherited = frozenset(_OF_COMMON_BASES.split())
    bare_interfaces = frozenset(["AutoCloseable", "Callable", "Closeable", "Comparable", "Runnable"])
    inherits_constructors = False
    inherits_overloads = True
    has_nameless_heirs = True
    calls_fields = False
    passes_instance_first = False
    has_open_namespaces = True

    def is_public(self, path: str, name: str) -> bool:
        return "internal" not in self.tree.outline(path).package.split(".")

    def may_be_ambient(self, name: str, path: str) -> bool:
        return name in self.built_in or name.endswith(("Error", "Exception"))

    def denies_access(self, user: str, path: str, visibility: Visibility) -> bool:
        if visibility is Visibility.PRIVATE:
            return user != path
        if visibility is Visibility.PUBLIC or self.tree.outline(user).package == self.tree.outline(path).package:
            return False
        may_be_heir = self.tree.words.has(user, "extends")
        return visibility is Visibility.INTERNAL or not may_be_heir
