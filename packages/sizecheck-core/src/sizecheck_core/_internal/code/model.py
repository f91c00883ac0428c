"""What one file says, whatever its language.

Nothing here knows the file's path, so that it can be cached by content. The small values are named tuples because
there are hundreds of thousands of them, and they are hashed all the time. The others have no slots, with which
they would take twice as long to pickle.
"""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import Any, NamedTuple

from attrs import frozen

Names = tuple[str, ...]  # `a.b.c` is ("a", "b", "c")

MODULE: Names = ()  # the names of the code that is in no definition
EVERYTHING = "*"  # the alias of an import that binds all of a module's names
DEFAULT = "default"  # the name of what a file offers as itself


class Choice(StrEnum):
    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        """Pickled by value in every version of Python, so that loading one calls nothing but its class."""
        return type(self), (self.value,)


class Kind(Choice):
    """Where one name is defined as several kinds, the earliest of these counts."""

    METHOD = auto()
    FUNCTION = auto()
    INTERFACE = auto()
    TYPE = auto()  # a class, a struct or an enum
    ALIAS = auto()  # another name for a type
    EXTENSION = auto()  # a block that adds members to a type
    NAMESPACE = auto()
    TEST = auto()  # a test or a group of tests that is written as a call
    CONSTANT = auto()
    VARIABLE = auto()
    VARIANT = auto()
    FIELD = auto()
    ATTRIBUTE = auto()  # a field that a method makes, by assigning to it
    IMPORT = auto()
    MODULE = auto()


CALLABLES = frozenset([Kind.METHOD, Kind.FUNCTION])
TYPES = frozenset([Kind.TYPE, Kind.INTERFACE, Kind.ALIAS])
MEMBERS = frozenset([Kind.METHOD, Kind.FIELD, Kind.ATTRIBUTE, Kind.VARIANT, Kind.EXTENSION])


class Role(Choice):
    """What a name cannot say."""

    CONSTRUCTOR = auto()
    IMPLICIT = auto()  # called by the language or its library without being named, as an operator is
    ON_SUBCLASSING = auto()  # runs when its class is extended
    ABSTRACT = auto()
    APART = auto()  # a member that is written outside its type
    STAND_IN = auto()  # a field that only names something else, and makes nothing
    TEST = auto()
    NAMELESS = auto()  # a test that cannot be asked for by the title that is written for it
    FIXTURE = auto()  # a test runner calls it for the tests that ask for it by name
    AMBIENT = auto()  # affects everything that loads its file, as an automatic fixture does
    ENTRY_POINT = auto()  # runs only when the file is run as a program
    EXPORT_LIST = auto()  # holds the names of the file's exports, which is no use of them
    REGISTRY = auto()  # a container that starts empty
    REQUIRED = auto()  # a member that its type's heirs, or whatever builds its type, must supply
    OVERRIDE = auto()  # says that a base has it too
    FINAL = auto()  # cannot be extended, overridden or assigned to
    STATIC = auto()
    PROPERTY = auto()  # a method that is read like a field
    RECORD = auto()  # a type that is built by giving its fields
    PARTIAL = auto()  # a type that may have more of its members in other files
    MIXIN = auto()  # a type whose methods become those of another, where they may hide any of their names


class Visibility(Choice):
    """From the widest to the narrowest."""

    PUBLIC = auto()
    PROJECT = auto()
    PROTECTED = auto()
    INTERNAL = auto()  # to its package
    PRIVATE = auto()

    def is_narrower_than(self, other: "Visibility") -> bool:
        return list(Visibility).index(self) > list(Visibility).index(other)


class Duty(Choice):
    """What a caller has to do or have, beside its arguments."""

    AWAIT = auto()
    NOT_AWAIT = auto()
    UNSAFE = auto()
    INSTANCE = auto()
    NO_INSTANCE = auto()
    MUTABLE = auto()  # an instance that it may change
    OWNED = auto()  # an instance that it gives up
    IN_ORDER = auto()  # named arguments in the order of the parameters


class Passing(Choice):
    """How a parameter takes its argument."""

    POSITIONAL = auto()
    EITHER = auto()
    KEYWORD = auto()
    REST = auto()
    KEYWORD_REST = auto()


class Binding(Choice):
    """What an import does."""

    NAMES = auto()  # binds a module, one of its names, or all of them
    TYPES = auto()  # the same, but only for a type checker
    IMPLIED = auto()  # binds all of them, and is a dependency only if one is used
    DECLARES = auto()  # makes a file part of the build, without depending on it
    OPAQUE = auto()  # whatever holds the line may use anything in the target
    EFFECT = auto()  # only runs the target
    PARENT = auto()  # runs the package around what was imported


class Form(Choice):
    """How an import's `spec` is to be read."""

    MODULE = auto()
    INLINE = auto()  # a full name in the middle of code, which may turn out to be no import
    PATTERN = auto()  # it stands for many files
    FILE = auto()  # a path from the importer's folder
    PROJECT_FILE = auto()  # a path from the project's folder
    SUBMODULE = auto()


class Span(NamedTuple):
    start: int  # in bytes of UTF-8
    end: int
    line: int
    end_line: int


class Parameter(NamedTuple):
    name: str
    passing: Passing
    required: bool
    type: str


class Call(NamedTuple):
    positional: int
    keywords: tuple[str, ...] = ()
    spread: bool = False  # it has more arguments than can be counted
    is_literal: bool = False  # it builds a type by naming its fields
    has_trailing: bool = False  # a function is written after the brackets, as one more argument
    keywords_may_be_one: bool = False  # what takes no keywords gets them all as one more argument


class Reference(NamedTuple):
    """A dotted name in use.

    `receiver` is None if the first name is looked up in scope. Otherwise the names are members of a value, and it holds
    the names that give that value's type: a type, a variable, or a function for its result. Empty is unknown.
    """

    names: Names
    line: int
    receiver: Names | None = None
    call: Call | None = None
    is_annotation: bool = False  # only a type checker reads it


class Import(NamedTuple):
    spec: str  # the module, as written
    name: str  # one name in it, or "" for the module itself
    alias: str  # what this file calls that; "" if nothing is bound
    line: int
    binding: Binding = Binding.NAMES
    form: Form = Form.MODULE
    reexported: bool = False


@frozen(kw_only=True, slots=False)
class Signature:
    """One way to call a definition. A receiver such as `self` is no parameter."""

    text: str
    line: int
    parameters: tuple[Parameter, ...]
    result: str
    duties: frozenset[Duty] = frozenset()
    raises: frozenset[str] = frozenset()  # what a caller must catch or declare
    roles: frozenset[Role] = frozenset()  # of this overload
    visibility: Visibility = Visibility.PUBLIC
    is_strict: bool = False  # a compiler holds callers to exactly these types


@frozen(kw_only=True, slots=False)
class Definition:
    """Everything in a file that has the same names: overloads have a span and a signature each."""

    names: Names
    kind: Kind
    spans: tuple[Span, ...]
    visibility: Visibility = Visibility.PRIVATE
    exported_as: tuple[str, ...] = ()  # what importers call a top-level definition
    roles: frozenset[Role] = frozenset()
    signatures: tuple[Signature, ...] = ()
    type: Names = ()  # of its value or its result, as for a reference's receiver
    written_type: str = ""  # of a field or a variable
    bases: tuple[Names, ...] = ()  # of a type; or, of a member, the interfaces that it was written for
    receivers: tuple[Names, ...] = ()  # of a function that is called as a member of types which it is not written in
    aliases: tuple[str, ...] = ()  # what the other languages of its family call it
    entries: frozenset[str] | None = None  # of a variable that holds an object as it is written
    derives: tuple[str, ...] = ()  # the interfaces that the compiler implements for it
    decorators: tuple[Names, ...] = ()  # only those that may hand it to something
    references: tuple[Reference, ...] = ()  # the first of each, without those of definitions inside it
    strings: tuple[str, ...] = ()  # literals that could be a name or a path

    @property
    def name(self) -> str:
        return self.names[-1] if self.names else ""

    @property
    def line(self) -> int:
        return self.spans[0].line

    @property
    def is_top_level(self) -> bool:
        return len(self.names) == 1

    def holds_line(self, line: int) -> bool:
        return any(span.line <= line <= span.end_line for span in self.spans)


@frozen(kw_only=True, slots=False)
class Outline:
    """What is known of a file far from the change. It is much cheaper to get than the facts."""

    imports: tuple[Import, ...] = ()
    exports: tuple[tuple[str, str], ...] = ()  # a name here and its name to importers, where a statement pairs them
    package: str = ""  # several, where a file may have them, with spaces between
    names: frozenset[str] = frozenset()  # at least those that other files can use with no import of this one
    additions: frozenset[tuple[str, str]] = frozenset()  # each a type from elsewhere, and a name that this gives it


class Digest(NamedTuple):
    """Stands for a definition's own tokens and their nesting."""

    whole: bytes
    behaviour: bytes  # without what only a type checker reads
    children: tuple[tuple[Names, int], ...] = ()  # the definitions inside it, each after so many of its tokens


@frozen(kw_only=True, slots=False)
class Digests:
    file: bytes
    definitions: Mapping[Names, Digest]


@frozen(kw_only=True, slots=False)
class Facts:
    outline: Outline = Outline()
    definitions: Mapping[Names, Definition]
    unparsed: tuple[Span, ...] = ()  # what the grammar could not make sense of
    was_read: bool = True  # False for a blob that is missing, binary, minified or too large
    digests: Digests | None = None  # only of the two versions of an edited file


NO_CODE = Facts(definitions={})
UNREAD = Facts(definitions={}, was_read=False)


class Symbol(NamedTuple):
    """A definition in a file, or with no names the file itself."""

    path: str
    names: Names = MODULE

    @property
    def name(self) -> str:
        return self.names[-1] if self.names else ""

    @property
    def dotted(self) -> str:
        return ".".join(self.names)

    @property
    def parent(self) -> "Symbol":
        return Symbol(self.path, self.names[:-1])

    @property
    def outermost(self) -> "Symbol":
        return Symbol(self.path, self.names[:1])

    def child(self, name: str) -> "Symbol":
        return Symbol(self.path, (*self.names, name))


class Namespace(NamedTuple):
    """Files that share their top-level names. Languages that can call each other have one family."""

    family: str
    name: str


class Link(NamedTuple):
    """An import, resolved."""

    target: str | Namespace  # "" for a local import that leads nowhere
    names: Names  # what is imported from the target; or, with no target, the import as written
    alias: str
    line: int
    binding: Binding = Binding.NAMES
    passes_on: bool = False  # other files can import it from this one

    @classmethod
    def to(cls, target: str | Namespace, imported: Import) -> "Link":
        names = (imported.name,) if imported.name else ()
        return cls(target, names, imported.alias, imported.line, imported.binding, imported.reexported)

    @classmethod
    def nowhere(cls, imported: Import) -> "Link":
        return cls("", (imported.spec,), imported.alias, imported.line)
