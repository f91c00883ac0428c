"""What Swift's compiler refuses."""

from sizecheck_core._internal.code.model import Definition, Visibility
from sizecheck_core._internal.languages.rules import Rules
from sizecheck_core._internal.languages.swift.outline import NOISE

_OF_THE_LIBRARY = """Array Character Data Date Dictionary Duration Error Identifiable Logger Mutex Never Optional
    Process Range Regex Result Sendable Set String Task URL abs assert dump exit fatalError max min precondition print
    readLine stride swap type zip"""
_WITHOUT_DEFAULTS = """AnyObject Comparable CustomDebugStringConvertible CustomStringConvertible Equatable Error
    Hashable Identifiable Sendable"""


class SwiftRules(Rules):
    noise = NOISE.encode()
    conversions = (
        (r"Any\??", ".*"),
        (r"(.+)\?", r"\1"),
        (r"(?:any |some )?(.+)", r"(?:any |some )?\1"),
    )
    built_in = frozenset(_OF_THE_LIBRARY.split())
    always_inherited = frozenset("Type hash hashValue id init localizedDescription rawValue self".split())
    bare_interfaces = frozenset(_WITHOUT_DEFAULTS.split())
    constructor_name = "init"
    inherits_overloads = True
    extends_from_afar = True
    has_open_overloads = True
    has_open_namespaces = True

    def requires_of_heirs(self, member: Definition) -> bool:
        return True

    def denies_access(self, user: str, path: str, visibility: Visibility) -> bool:
        return visibility is Visibility.PRIVATE and user != path
