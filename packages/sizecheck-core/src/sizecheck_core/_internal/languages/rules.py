"""What a language's toolchain refuses. The defaults are those of a compiled language."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, ClassVar

from sizecheck_core._internal.code.mistakes import Mistake, missing_semicolon, unbalanced
from sizecheck_core._internal.code.model import Call, Definition, Import, Kind, Signature, Visibility
from sizecheck_core._internal.code.tree import Tree

if TYPE_CHECKING:
    from sizecheck_core._internal.code.parsing import Parsed

COMMENTS = rb"//[^\n]*|/\*.*?\*/"
QUOTED = rb"""\"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""


class Rules:
    noise: ClassVar[bytes]  # a pattern for exactly the comments and the strings
    needs_semicolons: ClassVar[bool] = False
    # Pairs of patterns: a type, and one that can be given for it. The second may use the first's groups.
    conversions: ClassVar[tuple[tuple[str, str], ...]] = ()
    built_in: ClassVar[frozenset[str]] = frozenset()  # names that need no import
    always_inherited: ClassVar[frozenset[str]] = frozenset()  # members that any type may have without saying so
    # Interfaces from outside that bring no method but those, and those that their heirs write.
    bare_interfaces: ClassVar[frozenset[str]] = frozenset()
    # Patterns for code that relies on a base without calling a method that is named after it.
    signs_of_use: ClassVar[Mapping[str, str]] = {}
    # Any code may give an object a member, a decorator may change anything, and a value may be of an heir of its type.
    is_dynamic: ClassVar[bool] = False
    checks_types: ClassVar[bool] = True  # a wrong type stops a file from building
    has_constructors: ClassVar[bool] = True  # to call a type is to build it
    constructor_name: ClassVar[str] = ""  # where one may be written apart from its type
    has_literals_by_position: ClassVar[bool] = False
    inherits_constructors: ClassVar[bool] = True
    inherits_overloads: ClassVar[bool] = False
    refuses_extra_arguments: ClassVar[bool] = True  # at run time
    refuses_unused_imports: ClassVar[bool] = False  # whatever the settings
    has_nameless_heirs: ClassVar[bool] = False  # a lambda, or a body after a constructor's call
    calls_fields: ClassVar[bool] = True  # `a.b()` may call what the field `b` holds
    passes_instance_first: ClassVar[bool] = True  # `Type.method(instance)` is a way to call a method
    extends_from_afar: ClassVar[bool] = False  # an interface may give its methods to types that do not name it
    has_open_overloads: ClassVar[bool] = False  # a call that fits none of a function's overloads may fit one elsewhere
    # A build step or a dependency may add names to the repository's own namespaces.
    has_open_namespaces: ClassVar[bool] = False

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def mistake_in(self, parsed: "Parsed") -> Mistake | None:
        """A fault of syntax that the grammar finds, and that a second opinion proves."""
        if not parsed.root.has_error:
            return None
        return unbalanced(parsed, self.noise) or (missing_semicolon(parsed) if self.needs_semicolons else None)

    def may_hide_a_mistake(self, text: str) -> bool:
        """For a file in which the grammar found none."""
        return False

    def takes(self, wanted: str, given: str) -> bool:
        """Whether the language's own types make one do for the other."""
        return any(re.fullmatch(f"(?:{one})\n(?:{other})", f"{wanted}\n{given}") for one, other in self.conversions)

    def refuses(self, wanted: str, given: str) -> bool:
        """Where most changes of type are harmless, whether this one is plainly not."""
        return False

    def tolerates(self, signature: Signature, call: Call) -> bool:
        """Whether a call that does not fit runs all the same."""
        return False

    def refuses_unused(self, definition: Definition, path: str) -> bool:
        """Whether the compiler may be set to stop at this definition if its file does not use it."""
        return False

    def refused_if_unused(self, lines: Iterable[bytes], path: str) -> list[str]:
        """The same, of the local variables that these lines declare."""
        return []

    def may_act_unnamed(self, alias: str, text: str) -> bool:
        """Whether code in a file with this text may need one of its imports without naming it."""
        return False

    def goes_by_shape(self) -> bool:
        """Whether a checker takes one type for another that has the same members, though no code names both."""
        return False

    def requires_of_heirs(self, member: Definition) -> bool:
        """For a required member, which may be required only of whatever builds its type."""
        return member.kind is Kind.METHOD

    def is_public(self, path: str, name: str) -> bool:
        """False for an exported name that is in a file which other projects must not import."""
        return True

    def is_built(self, path: str) -> bool:
        """False for a file that the toolchain leaves out."""
        return True

    def checks_calls(self, path: str) -> bool:
        """Whether a wrong count of arguments, or a member that is not there, is an error in this file."""
        return True

    def checks_heirs(self, path: str) -> bool:
        """Whether a type that lacks what its base requires is an error, even if it is never built."""
        return self.checks_calls(path)

    def denies_access(self, user: str, path: str, visibility: Visibility) -> bool:
        """True only if the file `user` cannot use something of this visibility in `path`."""
        return False

    def may_be_ambient(self, name: str, path: str) -> bool:
        """Whether a file may use the name with no import of it."""
        return name in self.built_in

    def may_be_foreign(self, written: str, path: str) -> bool:
        """Whether an import or a path that we have followed into the repository may mean something outside it."""
        return False

    def has_all_its_names(self, path: str) -> bool:
        """Whether a module offers only what its source shows."""
        return True

    def location_of(self, imported: Import, path: str) -> str | None:
        """Where an import's file would have to be, without its extension. None if it may be outside the repository."""
        return None

    def location_of_member(self, module: str, name: str) -> str | None:
        """The same, of a file that could be imported as a name in another."""
        return None
