"""Python's definitions."""

import re
from typing import TYPE_CHECKING

from sizecheck_core._internal.languages.facts import MAIN, Facts, Trait
from sizecheck_core._internal.languages.python.imports import scan_imports
from sizecheck_core._internal.languages.syntax import Grammar, Syntax, children, field, first_name, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMAR = Grammar(
    "tree_sitter_python",
    """(comment) @comment (expression_statement . (string) @comment .) (string_content) @string
    (type) @annotation [(block) (tuple)] @shape""",
)
_IMPORTS = ("import_statement", "import_from_statement")
_BRANCHES = (
    *("block", "if_statement", "elif_clause", "else_clause"),
    *("try_statement", "except_clause", "finally_clause", "with_statement"),
)
_MAIN_GUARD = re.compile(r"""__name__\s*==\s*["']__main__["']""")
# `request_class = Request` makes nothing; whoever reads the attribute does.
_CLASS_ALIAS = re.compile(r"([a-z_]\w*)(?::[^=]*)?\s*=\s*_?[A-Z]\w*[a-z]\w*(?<!True)(?<!False)(?<!None)")
# These wrap a function or class without handing it to anything, and add no methods that call it.
_INERT_DECORATORS = frozenset(
    """abstractmethod asynccontextmanager cache cached_property classmethod contextmanager dataclass define deleter
    deprecated final fixture frozen getter lru_cache overload override property runtime_checkable setter staticmethod
    total_ordering wraps""".split()
)
_INERT_BASES = frozenset(
    """ABC Exception Generic KeyError NamedTuple OSError Protocol RuntimeError TypedDict TypeError ValueError dict int
    list object set str tuple""".split()
)


def extract(source: bytes) -> Facts:
    syntax = Syntax(source, _GRAMMAR)
    imports = scan_imports(source)
    import_lines: set[int] = set()
    _statements(syntax, syntax.root, import_lines)
    syntax.bind(found._replace(reexported=False) for found in imports if found.alias and found.line in import_lines)
    if fallback := syntax.definitions.get("__getattr__"):  # it supplies the names that it spells out
        for name in fallback.strings:
            if name.isidentifier() and name not in syntax.definitions:
                syntax.alias(name, "__getattr__")
    listed = syntax.definitions.get("__all__")
    for name, definition in syntax.definitions.items():
        if definition.kind == "member":
            public = not definition.short_name.startswith("_")
        elif listed:
            public = name in listed.strings
        else:
            public = not name.startswith("_") and definition.kind != "import"
        if public:
            syntax.definitions[name] = definition._replace(public_names=(name, *definition.public_names))
    return syntax.finish(imports)


def _statements(syntax: Syntax, parent: "Node", import_lines: set[int]) -> None:
    for node in children(parent):
        inner = field(node, "definition") or node
        if inner.type == "function_definition":
            _function(syntax, node, inner, "")
        elif inner.type == "class_definition":
            _class(syntax, node, inner)
        elif node.type in _IMPORTS:
            import_lines.add(syntax.line_at(node.start_byte))
            syntax.discard(*node.byte_range)
        elif node.type == "if_statement" and _MAIN_GUARD.search(text_of(field(node, "condition"))):
            syntax.define(MAIN, "value", node.byte_range)
        elif node.type in _BRANCHES:
            _statements(syntax, node, import_lines)
        elif names := _assigned_names(node):
            is_alias = node.type == "type_alias_statement"
            ambient: list[Trait] = ["ambient"] if names[0] in ("pytestmark", "collect_ignore") else []
            syntax.define(names[0], "value", node.byte_range, traits=ambient, annotations_run=is_alias)
            for name in names[1:]:
                syntax.alias(name, names[0])
        else:
            syntax.amend(node)


def _assigned_names(node: "Node") -> list[str]:
    if node.type == "type_alias_statement":
        return [first_name(text_of(field(node, "left")))]
    assignment: Node | None = children(node)[0] if node.type == "expression_statement" and children(node) else node
    names: list[str] = []
    while assignment and assignment.type in ("assignment", "augmented_assignment"):
        target = text_of(field(assignment, "left"))
        if not re.fullmatch(r"[\w\s,()*]+", target):  # an attribute or an item: a change to something else
            return []
        names += re.findall(r"\w+", target)
        assignment = field(assignment, "right")
    return list(dict.fromkeys(names))


def _decorators(outer: "Node") -> list[str]:
    return [text_of(decorator) for decorator in children(outer, "decorator")]


def _active(decorators: list[str]) -> list[str]:
    return [name for name in map(first_name, decorators) if name.rpartition(".")[2] not in _INERT_DECORATORS]


def _function(syntax: Syntax, outer: "Node", node: "Node", owner: str) -> None:
    name, decorators = text_of(field(node, "name")), _decorators(outer)
    fixture = next((text for text in decorators if first_name(text).endswith("fixture")), "")
    traits: list[Trait] = []
    if owner and name.startswith("__") and name.endswith("__"):
        traits.append("implicit")
    if not owner and (name.startswith("pytest_") or re.search(r"autouse\s*=\s*True", fixture)):
        traits.append("ambient")
    syntax.define(
        f"{owner}.{name}" if owner else name,
        "member" if owner else "function",
        outer.byte_range,
        named_at=field(node, "name"),
        public_names=re.findall(r"""\bname\s*=\s*["'](\w+)""", fixture),
        signature=syntax.header(node, field(node, "body")),
        parameters=_parameters(node),
        decorators=_active(decorators),
        traits=traits,
        annotations_run=bool(_active(decorators)),  # frameworks read the annotations of what they are handed
    )


def _parameters(function: "Node") -> list[str]:
    found = ["async" if text_of(function.children[0]) == "async" else "def"]
    for parameter in children(field(function, "parameters")):
        name = re.split(r"[\s:=]", text_of(parameter), maxsplit=1)[0]
        if name != "/":  # few callers pass the leading arguments by name
            found.append(f"{name}=" if field(parameter, "value") or name.startswith("*") else name)
    return found


def _class(syntax: Syntax, outer: "Node", node: "Node") -> None:
    name, body = text_of(field(node, "name")), field(node, "body")
    for member in children(body):
        inner = field(member, "definition") or member
        if inner.type == "function_definition":
            _function(syntax, member, inner, name)
        elif outer == node and (alias := _CLASS_ALIAS.fullmatch(text_of(member))):
            syntax.define(f"{name}.{alias[1]}", "member", member.byte_range, annotations_run=False)
    arguments = [base for base in children(field(node, "superclasses")) if base.type != "keyword_argument"]
    bases = [first_name(text_of(base)) for base in arguments]
    syntax.define(
        name,
        "class",
        outer.byte_range,
        named_at=field(node, "name"),
        signature=syntax.header(node, body),
        parameters=["class"],
        bases=[base for base in bases if base.rpartition(".")[2] not in _INERT_BASES],
        decorators=_active(_decorators(outer)),
    )
