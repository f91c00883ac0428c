"""What Python's query cannot say."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from attrs import evolve

from sizecheck_core._internal.code.model import (
    EVERYTHING,
    Call,
    Definition,
    Duty,
    Kind,
    Names,
    Outline,
    Parameter,
    Passing,
    Role,
    Visibility,
)
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import (
    Grammar,
    Mend,
    Syntax,
    blank,
    field,
    has_token,
    named_children,
    node_around,
    without_escaped_quotes,
)
from sizecheck_core._internal.languages.python.imports import scan_imports
from sizecheck_core._internal.languages.python.indentation import indentation_of

if TYPE_CHECKING:
    from tree_sitter import Node

# These wrap a function or a class without handing it to anything.
_INERT_DECORATORS = """abstractmethod asynccontextmanager cache cached_property classmethod contextmanager dataclass
    define deleter deprecated final fixture frozen getter lru_cache overload override property runtime_checkable setter
    staticmethod total_ordering wraps"""
# These add no methods that call those of a subclass.
_INERT_BASES = """ABC Exception Generic KeyError NamedTuple OSError Protocol RuntimeError TypedDict TypeError ValueError
    dict int list object set str tuple"""
_ROLES_BY_NAME = {
    "__init__": {Role.CONSTRUCTOR},
    "__init_subclass__": {Role.ON_SUBCLASSING},
    "__all__": {Role.EXPORT_LIST},
    "pytestmark": {Role.AMBIENT},
    "collect_ignore": {Role.AMBIENT},
}
_ROLES_BY_DECORATOR = {
    "abstractmethod": Role.REQUIRED,
    "override": Role.OVERRIDE,
    **dict.fromkeys(["cached_property", "property", "setter"], Role.PROPERTY),
}
_RECORD_DECORATORS = frozenset(["dataclass", "define", "frozen"])
_TYPE_PARAMETERS_WITH_DEFAULTS = rb"\b(?:class|def|type) +\w+(\[[^\n]*?=[^\n]*?\])(?=\s*[(:=])"
_BARE_TUPLE_THAT_UNPACKS = rb"(?m)^[ \t]*+((?:async |for |return |yield |[\w., ]++=)[^(\n]*?\*[(\[{].*)"
_STAR_BEFORE_A_BRACKET = re.compile(rb"((?:[,=]|\b(?:in|return|yield)) ?)\*(?=[(\[{])")
_FIXTURE = re.compile(r"@[\w.]*fixture\b.*?\n\s*(?:@|(?:async )?def )", re.DOTALL)
_FIXTURE_NAME = re.compile(r"""\bname\s*=\s*["'](\w+)""")
_AUTOUSE = re.compile(r"autouse\s*=\s*True")


class PythonSyntax(Syntax):
    grammar = Grammar("tree_sitter_python", __package__)
    mends = (
        Mend(_TYPE_PARAMETERS_WITH_DEFAULTS, lambda text: text.replace(b"=", b"|")),
        Mend(rb"(?m)^[ \t]*(lazy (?:import|from)) ", lambda text: text.removeprefix(b"lazy ") + blank(b"lazy ")),
        Mend(rb"[(\[{]\s*(\*\*?)(?=[^\n]*\bfor\b)", blank),  # unpacking in a comprehension
        Mend(_BARE_TUPLE_THAT_UNPACKS, lambda text: _STAR_BEFORE_A_BRACKET.sub(rb"\1 ", text)),
    )
    wrappers = frozenset(["decorated_definition", "expression_statement", "assignment"])
    inert_names = frozenset(f"{_INERT_DECORATORS} {_INERT_BASES}".split())
    type_prefix = re.compile(rb"(?:await\s+)?")
    verbatim = frozenset(["string_start", "string_content", "string_end", "interpolation", "line_continuation"])
    strings = frozenset(["string"])
    optional_tokens = frozenset([b";"])
    optional_nodes = Syntax.optional_nodes | {"import_from_statement", "with_clause"}
    variables = frozenset(["assignment"])
    headed = variables | {"class_definition", "function_definition"}
    imports = import_lists = frozenset(["import_from_statement", "import_statement"])
    bodies = frozenset(["block"])

    def outline(self, parsed: Parsed) -> Outline:
        return Outline(imports=scan_imports(parsed.source))

    def name_of(self, name: "Node", parsed: Parsed) -> str:
        text = parsed.text(name)
        return "__main__" if text == "__name__" else text

    def visibility(self, definition: "Node", name: str, parsed: Parsed) -> Visibility:
        return Visibility.PRIVATE if name.startswith("_") else Visibility.PUBLIC

    def parameters(self, function: "Node", parsed: Parsed) -> Iterator[Parameter]:
        nodes = named_children(field(function, "parameters"))
        is_before_slash = any(node.type == "positional_separator" for node in nodes)
        passing = Passing.POSITIONAL if is_before_slash else Passing.EITHER
        has_receiver = _is_method(function) and "staticmethod" not in _decorators(function, parsed)
        for position, node in enumerate(nodes):
            name = parsed.compact(node).partition(":")[0].partition("=")[0]
            its_type = self.type_text(field(node, "type"), parsed)
            if name == "/":
                passing = Passing.EITHER
            elif name.startswith("**"):
                yield Parameter(name, Passing.KEYWORD_REST, False, its_type)
            elif name.startswith("*"):
                passing = Passing.KEYWORD
                if name != "*":
                    yield Parameter(name, Passing.REST, False, its_type)
            elif position or not has_receiver:
                yield Parameter(name, passing, field(node, "value") is None, its_type)

    def duties(self, function: "Node", parsed: Parsed) -> Iterator[Duty]:
        yield Duty.AWAIT if has_token(function, "async") else Duty.NOT_AWAIT
        if _is_method(function) and _decorators(function, parsed).isdisjoint(["classmethod", "staticmethod"]):
            yield Duty.INSTANCE

    def roles(self, definition: "Node", parsed: Parsed) -> Iterator[Role]:
        for decorator in _decorators(definition, parsed) & _ROLES_BY_DECORATOR.keys():
            yield _ROLES_BY_DECORATOR[decorator]
        if definition.type == "class_definition" and _is_record(definition, parsed):
            yield Role.RECORD
        if definition.type == "assignment" and field(definition, "right") is None:
            holder = node_around(definition, "class_definition")
            if holder and _is_record(holder, parsed) and "ClassVar" not in parsed.text(definition):
                yield Role.REQUIRED

    def has_strict_types(self) -> bool:
        return False

    def has_inert_annotations(self) -> bool:
        return True

    def call(self, arguments: "Node", parsed: Parsed) -> Call:
        if arguments.type == "generator_expression":
            return Call(1)
        positional, keywords, spread = 0, [], False
        for argument in named_children(arguments):
            if argument.type == "keyword_argument":
                keywords.append(parsed.text(field(argument, "name")))
            elif argument.type in ("list_splat", "dictionary_splat"):
                spread = True
            else:
                positional += 1
        return Call(positional, tuple(keywords), spread)

    def token(self, node: "Node", text: bytes) -> bytes:
        if node.type in ("string_start", "string_end"):
            return text.rstrip(b"\"'").lower() + b'"'
        if node.type == "line_continuation":
            return b""
        if node.type == "string_content" and named_children(node, "escape_sequence"):
            text = without_escaped_quotes(text)
        if node.type == "string_content" and b"\n" in text and node.parent and self.is_docstring(node.parent):
            return text.replace(b"\n" + b" " * node.parent.start_point.column, b"\n")
        return text

    def needs(self, punctuation: "Node", parent: "Node") -> bool:
        """A comma makes a tuple of one item."""
        if parent.type == "subscript":
            return len(parent.children_by_field_name("subscript")) == 1
        return parent.type == "tuple_pattern" and len(named_children(parent)) == 1

    def indentation(self, nodes: "Sequence[Node]") -> bytes:
        return indentation_of(nodes)

    def is_docstring(self, string: "Node") -> bool:
        statement = string.parent
        return statement is not None and statement.type == "expression_statement" and statement.child_count == 1

    def is_sortable(self, node: "Node", parsed: Parsed) -> bool:
        return parsed.line_of(node) not in _imports_that_may_hide_names(parsed)

    def finish(self, definitions: dict[Names, Definition], outline: Outline, parsed: Parsed) -> None:
        listed = definitions.get(("__all__",))
        for names, definition in definitions.items():
            fixture = _fixture_decorator(definition, parsed)
            roles = definition.roles | _roles_of(definition, fixture)
            exported_as = definition.exported_as
            if listed and definition.is_top_level:
                exported_as = names if definition.name in listed.strings else ()
            exported_as += tuple(_FIXTURE_NAME.findall(fixture))
            if names == ("__getattr__",):  # it supplies the names that it spells out
                exported_as = tuple(name for name in definition.strings if _is_supplied(name, definitions))
                definitions[names] = evolve(definition, exported_as=exported_as, signatures=())
            elif roles != definition.roles or exported_as != definition.exported_as:
                definitions[names] = evolve(definition, roles=roles, exported_as=exported_as)


@functools.lru_cache(maxsize=2)  # each import of a run asks in turn
def _imports_that_may_hide_names(parsed: Parsed) -> set[int]:
    """Their lines."""
    imports = scan_imports(parsed.source)
    origins = defaultdict(set)
    for imported in imports:
        origins[imported.alias].add((imported.spec, imported.name))
    return {imported.line for imported in imports if imported.alias == EVERYTHING or len(origins[imported.alias]) > 1}


def _is_method(function: "Node") -> bool:
    around = node_around(function, "class_definition", "function_definition")
    return around is not None and around.type == "class_definition"


def _is_record(definition: "Node", parsed: Parsed) -> bool:
    is_tuple = "NamedTuple" in parsed.text(field(definition, "superclasses"))
    return is_tuple or bool(_decorators(definition, parsed) & _RECORD_DECORATORS)


def _decorators(definition: "Node", parsed: Parsed) -> set[str]:
    """The last name of each."""
    if definition.parent is None or definition.parent.type != "decorated_definition":
        return set()
    written = (parsed.text(node)[1:].partition("(")[0] for node in named_children(definition.parent, "decorator"))
    return {text.partition("#")[0].rpartition(".")[2].strip() for text in written}


def _fixture_decorator(definition: Definition, parsed: Parsed) -> str:
    start, end, *_ = definition.spans[0]
    if definition.kind is not Kind.FUNCTION or not parsed.source.startswith(b"@", start):
        return ""
    fixture = _FIXTURE.search(parsed.source[start:end].decode(errors="replace"))
    return fixture[0] if fixture and definition.is_top_level else ""


def _roles_of(definition: Definition, fixture: str) -> set[Role]:
    name, kind = definition.name, definition.kind
    roles = set(_ROLES_BY_NAME.get(name, ()))
    if kind is Kind.METHOD and name.startswith("__") and name.endswith("__"):
        roles.add(Role.IMPLICIT)
    if kind in (Kind.FUNCTION, Kind.METHOD) and name.startswith("test"):
        roles.add(Role.TEST)
    if kind is Kind.TYPE and "test" in name.lower():
        roles.add(Role.TEST)
    if fixture:
        roles.add(Role.FIXTURE)
    if kind is Kind.FUNCTION and (name.startswith("pytest_") or _AUTOUSE.search(fixture)):
        roles.add(Role.AMBIENT)
    return roles


def _is_supplied(name: str, definitions: dict[Names, Definition]) -> bool:
    return name.isidentifier() and not name.startswith("_") and (name,) not in definitions


SYNTAX = PythonSyntax()
