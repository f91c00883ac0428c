"""What a language has to tell the index."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar

from sizecheck_core._internal.code.markers import Marker
from sizecheck_core._internal.code.model import Definition, Facts, Link, Namespace, Outline, Reference, Symbol
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.rules import Rules
from sizecheck_core._internal.languages.skimming import first_in_code
from sizecheck_core._internal.projects.build_system import BuildSystem

if TYPE_CHECKING:
    from sizecheck_core._internal.code.syntax import Syntax

C_LIKE_COMMENTS = r"//[^\n]*|/\*.*?\*/"
C_LIKE_NOISE = C_LIKE_COMMENTS + r"""|"{3}.*?"{3}|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*`"""


class Language(ABC):
    """The class methods see one blob, and their results are cached. An instance belongs to one tree."""

    family: ClassVar[str]  # languages that can call each other share one
    build_system: ClassVar[type[BuildSystem]]
    markers: ClassVar[tuple[Marker, ...]] = ()
    unread_neighbours: ClassVar[tuple[str, ...]] = ()  # extensions of languages that can use this one's code
    # Each holds words, all of which stand in a test that starts an application, by a framework or as a program.
    application_starters: ClassVar[tuple[str, ...]] = ()
    noise: ClassVar[str] = C_LIKE_NOISE  # a pattern for comments and strings

    def __init__(self, tree: Tree, build: BuildSystem) -> None:
        self.tree = tree
        self.build = build
        self.rules = self.make_rules()

    @classmethod
    @abstractmethod
    def syntax(cls, extension: str) -> "Syntax": ...

    @abstractmethod
    def make_rules(self) -> Rules: ...

    @classmethod
    def outline(cls, source: bytes, extension: str) -> Outline:
        """Where a lexer can give this, it should: most files are never asked for more."""
        from sizecheck_core._internal.code.parsing import Parsed

        syntax = cls.syntax(extension)
        return syntax.outline(Parsed(source, syntax))

    @classmethod
    def import_words(cls, source: bytes) -> Iterable[bytes]:
        """The words under which `files_importing` is to find the file. This runs on every file, so must be quick."""
        return ()

    @classmethod
    def exported_names(cls, definition: Definition, facts: Facts, path: str) -> Sequence[str]:
        return definition.exported_as

    @abstractmethod
    def links(self, path: str) -> list[Link]:
        """Where a file's imports lead, as the toolchain would resolve them."""

    def rough_links(self, path: str) -> list[Link] | None:
        """Links to at least all that a file imports, by its words alone. None where the outline has to answer."""
        return None

    @abstractmethod
    def possible_importers(self, target: str) -> Iterable[str]:
        """At least every file of this language that links to `target`, which may be any file. Parses nothing."""

    def importers_by_words(self, target: str) -> Collection[str] | None:
        """For a file of this language, where the words tell its importers so well that no link need be resolved."""
        return None

    def may_take(self, importer: str, target: str, names: Collection[str]) -> bool:
        """False if a possible importer's words show that it takes none of these names. It need not be outlined then."""
        return True

    def namespace_of(self, path: str) -> Namespace | None:
        return None

    def namespaces_of(self, path: str) -> Sequence[Namespace]:
        """That one, and any others that the file adds to."""
        namespace = self.namespace_of(path)
        return [namespace] if namespace else []

    def sees(self, user: str, path: str) -> bool:
        """Whether a link from the file `user` to the namespace of `path` reaches that file."""
        return True

    def files_in(self, namespace: Namespace, seen_from: str) -> Sequence[str]:
        return ()

    def files_declaring(self, name: str, namespace: Namespace, seen_from: str) -> Sequence[str]:
        holders = [path for path in self.files_in(namespace, seen_from) if self.tree.words.has(path, name)]
        self.tree.load_outlines(holders)
        return [path for path in holders if name in self.tree.outline(path).names]

    def surely_offers(self, path: str, name: str) -> bool:
        """Whether a file's words already show that the name can be imported from it."""
        return False

    def alias_of(self, link: Link, path: str) -> str:
        """What the importer calls a link's target, where only the target can say."""
        return link.alias

    def submodule(self, path: str, name: str) -> str | None:
        """A file that can be reached as a member of this one without being imported by it."""
        return None

    def compiled_with(self, path: str) -> Sequence[str]:
        """The files that load this one without importing it."""
        return ()

    def files_extending(self, path: str) -> Sequence[str]:
        """The other files that may give members to the types in this one."""
        return ()

    def files_adding(self, name: str, seen_from: str) -> Sequence[str]:
        """Those whose types hold a function of this name that the file `seen_from` may call as a member of others."""
        return ()

    def files_with_parts_of(self, partial: Symbol) -> Sequence[str]:
        """Those whose type of the same names, if they have one, is this very type."""
        return ()

    def may_only_amend(self, partial: Symbol) -> bool:
        """Whether the type may be one from outside the repository, to which all of its parts here only add."""
        return False

    def hides(self, path: str, name: str) -> bool:
        """Whether a file has its own top-level definition of a name, and so cannot mean that of its namespace."""
        return name in self.tree.outline(path).names

    def joins_namesakes(self, definition: Definition) -> bool:
        """Whether a top-level one is only one more meaning of its name in its own file, as an overload is."""
        return False

    def may_mean_any_namesake(self, reference: Reference) -> bool:
        """Whether its first name may be of something other than what the scopes around it show."""
        return False

    def can_be_imported(self, definition: Definition) -> bool:
        """For a top-level one. In most languages, some other file can use even what is private."""
        return True

    def brings(self, importer: str, source: str, name: str) -> bool:
        """Whether an import of everything from `source` would bring this name, if that file has it."""
        return True

    def may_use(self, user: str, path: str, member: Definition) -> bool:
        """Whether the file `user` is allowed to use a member that is defined in `path`."""
        return True

    def sees_members(self, user: Definition) -> bool:
        """Whether a bare name in this definition may be a member of the type around it."""
        return False

    def sees_members_of(self, holder: Definition, user: Definition) -> bool:
        """The same, for any one of the types around it."""
        return self.sees_members(user)

    def implements_unawares(self) -> bool:
        """Whether the compiler holds a type to an interface that the type does not name."""
        return False

    def checks_calls_on_loading(self) -> bool:
        """Whether a call that does not fit stops its whole file, even if it is never made."""
        return False

    def is_test_code(self, outermost: Definition, path: str) -> bool:
        """For a top-level definition in a file that holds tests."""
        return True

    def names_offered(self, path: str) -> Iterable[str]:
        """At least the names by which a file is used from those that need not import it."""
        return self.tree.outline(path).names

    def first_mention(self, path: str, names: Iterable[str]) -> int | None:
        """The first line on which one of the names stands in code. This is far cheaper than parsing the file."""
        text = self.tree.text(path)
        offset = first_in_code(text, names, self.noise)
        return None if offset is None else text.count("\n", 0, offset) + 1
