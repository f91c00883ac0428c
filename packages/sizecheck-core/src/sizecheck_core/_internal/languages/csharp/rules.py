"""What the C# compiler refuses."""

from sizecheck_core._internal.code.model import Definition, Visibility
from sizecheck_core._internal.languages.csharp.outline import NOISE
from sizecheck_core._internal.languages.rules import Rules

# Those that a project is likeliest to have had a copy of.
_OF_THE_LIBRARY = """Action Array Convert DateOnly Dictionary Enumerable File Func Guid HashCode Index Lazy List Lock
    Math Memory Path Range Span Stream Task TimeOnly TimeProvider Timer Tuple Type ValueTask Version nameof"""
_OF_EVERY_VALUE = "Deconstruct Dispose Equals GetHashCode GetType HasFlag MemberwiseClone ReferenceEquals ToString"


class CSharpRules(Rules):
    noise = NOISE.encode()
    needs_semicolons = True
    conversions = (
        (r"(?:object|dynamic)\??", ".*"),
        (r"(.+)\?", r"\1"),
        (r"(?!(?:bool|byte|char|decimal|double|float|int|long)\b)(.+)", r"\1\?"),  # that is only a warning
        ("long|double|decimal", "int|short|byte"),
        (r"ReadOnlySpan<char>", r"string\??"),
        (r"(?:I\w+|ReadOnlySpan)<(.*)>\??", r"(?:\w+<\1>|\1\[\])\??"),
    )
    built_in = frozenset(_OF_THE_LIBRARY.split())
    always_inherited = frozenset(_OF_EVERY_VALUE.split())
    bare_interfaces = frozenset(["IAsyncDisposable", "IComparable", "IDisposable", "IEquatable"])
    inherits_constructors = False
    inherits_overloads = True
    passes_instance_first = False
    has_open_overloads = True
    has_open_namespaces = True

    def may_be_ambient(self, name: str, path: str) -> bool:
        return name in self.built_in or name.endswith(("Attribute", "Exception"))

    def requires_of_heirs(self, member: Definition) -> bool:
        return True

    def denies_access(self, user: str, path: str, visibility: Visibility) -> bool:
        return visibility is Visibility.PRIVATE and user != path and not self.tree.words.has(user, "partial")
