"""What one blob says, whatever its language, and what its imports turn out to mean."""

from typing import Any, Literal, NamedTuple

MODULE = ""  # the name of the code that is in no definition
MAIN = "__main__"  # the code that runs only when the file is run as a program
EVERY_NAME = "*"

Kind = Literal["module", "import", "function", "class", "member", "value"]
Trait = Literal[
    "implicit",  # runs without being named: a constructor, an operator, a well-known interface's method
    "ambient",  # affects everything that loads its file: an autouse fixture, TestMain
    "test",  # a test inside a source file
    "apart",  # a member that is declared outside its type, as in Go and Rust
]
Binding = Literal[
    "names",  # binds a module, one of its names, or all of them
    "types",  # the same, but only for a type checker
    "if used",  # like names, but is no dependency unless a name is used
    "opaque",  # whatever holds the line may use anything in the target
    "effect",  # only runs the target
    "parent",  # runs the target, which is not written down: a package's `__init__.py`
]


# What a call depends on: the kind of result, then each parameter. One that can be left out ends in `=`.
Shape = tuple[str, ...]
PRIVATE = "private"  # in place of the result, for an overload that no other file can call


class Import(NamedTuple):
    spec: str  # the module, as written
    name: str  # one name in it, EVERY_NAME, or "" for the module itself
    alias: str  # what this file calls that
    line: int
    binding: Binding = "names"
    reexported: bool = False
    form: str = ""  # the language's own word for an unusual import


class Definition(NamedTuple):
    name: str  # `f`, `C`, `C.m` or MODULE
    kind: Kind
    line: int
    end_line: int
    public_names: tuple[str, ...]  # empty unless it is exported
    signatures: tuple[str, ...]  # one for each overload
    shapes: tuple[Shape, ...]  # the same
    digest: int  # changes with anything but its name, comments, docstrings and layout
    behaviour: int  # the same, without annotations that only a type checker reads
    uses: dict[str, int]  # dotted names, each with its first line; `.x` follows a call or an index
    annotations: tuple[str, ...]  # names that only a type checker reads
    strings: tuple[str, ...]  # string literals that could be a name or a path
    bases: tuple[str, ...]
    decorators: tuple[str, ...]
    traits: tuple[Trait, ...]

    @property
    def owner(self) -> str:
        return self.name.partition(".")[0]

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]


class Facts(NamedTuple):
    imports: tuple[Import, ...] = ()
    definitions: tuple[Definition, ...] = ()
    package: str = ""
    has_errors: bool = False
    was_read: bool = True  # False for a blob that is missing, binary, minified or too large

    def plain(self) -> tuple[Any, ...]:
        return (tuple(map(tuple, self.imports)), tuple(map(tuple, self.definitions)), *self[2:])

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> "Facts":
        return cls(tuple(map(Import._make, plain[0])), tuple(map(Definition._make, plain[1])), *plain[2:])


UNREAD = Facts(was_read=False)


class Link(NamedTuple):
    """An import, resolved."""

    target: str  # a file, a `package_key`, or "" for a local import that leads nowhere
    name: str
    alias: str  # "" with no name: the target's package name
    line: int
    binding: Binding = "names"
    reexported: bool = False


def link_to(target: str, source: Import) -> Link:
    return Link(target, source.name, source.alias, source.line, source.binding, source.reexported)


def unresolved(source: Import) -> Link:
    return Link("", source.spec, source.alias, source.line)


def package_key(folder: str, language: str) -> str:
    """Stands for all of a folder's files in one language."""
    return f"{folder}\0{language}"
