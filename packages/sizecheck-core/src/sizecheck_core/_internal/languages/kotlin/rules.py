"""What Kotlin's compiler refuses."""

from sizecheck_core._internal.code.model import Definition, Visibility
from sizecheck_core._internal.languages.java.rules import JavaRules
from sizecheck_core._internal.languages.kotlin.outline import NOISE

_IMPORTED_BY_DEFAULT = """Any Array ArrayDeque ArrayList Collection Comparator Function HashMap HashSet Int Iterator
    Lazy LinkedHashMap List Map Nothing Pair Regex Result Sequence Set Triple Unit arrayOf assert buildList buildMap
    buildString check checkNotNull emptyList emptyMap error lazy listOf mapOf maxOf minOf print println repeat require
    requireNotNull run runCatching sequence setOf synchronized with"""
_OF_EVERY_VALUE = "also apply copy entries invoke javaClass let takeIf takeUnless to use"
_OPERATORS = """compareTo contains dec div get getValue inc invoke iterator minus minusAssign not plus plusAssign
    provideDelegate rangeTo rem set setValue times unaryMinus unaryPlus"""


class KotlinRules(JavaRules):
    noise = NOISE.encode()
    needs_semicolons = False
    conversions = (
        (r"Any\?", ".*"),
        ("Any", r".*[^?]"),
        (r"(.+)\?", r"\1"),
        (r"CharSequence\??", "String"),
        (r"(?:Iterable|Collection)(<.*>)\??", r"\w*(?:Collection|List|Set)\1"),
        (r"(List|Map|Set)(<.*>)\??", r"\w+\1\2"),
        ("", ".*"),  # the type is left to be inferred, on either side
        (".*", ""),
    )
    built_in = JavaRules.built_in | frozenset(_IMPORTED_BY_DEFAULT.split())
    always_inherited = JavaRules.always_inherited | frozenset(_OF_EVERY_VALUE.split())
    calls_fields = True
    has_open_overloads = True

    def may_act_unnamed(self, alias: str, text: str) -> bool:
        return alias in _OPERATORS.split() or alias.startswith("component")

    def requires_of_heirs(self, member: Definition) -> bool:
        return True

    def denies_access(self, user: str, path: str, visibility: Visibility) -> bool:
        return visibility is Visibility.PRIVATE and user != path
