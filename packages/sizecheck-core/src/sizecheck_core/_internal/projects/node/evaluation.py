"""What a configuration in JavaScript or TypeScript exports, as far as that shows without running it."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.syntax import Grammar, field, has_token, named_children, text_of
from sizecheck_core._internal.projects.node import library
from sizecheck_core._internal.projects.node.values import TOP, UNKNOWN, Regex, Unknown, as_list, get, spread

if TYPE_CHECKING:
    from tree_sitter import Node

Scope = dict[str, Callable[[], object]]  # a name's value is worked out only if it is needed

_GRAMMAR = Grammar("tree_sitter_typescript", __package__, "language_typescript")
_TRANSPARENT = (
    "as_expression await_expression non_null_expression parenthesized_expression satisfies_expression".split()
)
_FUNCTIONS = ("arrow_function", "function_declaration", "function_expression")
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_CHARACTERS_IN_A_STEP = 100
_MUTATORS = (".push", ".unshift", ".splice", ".pop", ".shift")


class Module:
    """`require` gives what another module exports. `step` is called for each expression, and may raise to stop."""

    def __init__(self, path: str, text: str, require: Callable[[str], object], step: Callable[[], None]) -> None:
        from tree_sitter import Parser

        self._require, self._step = require, step
        self._root = Parser(_GRAMMAR.language).parse(text.encode(errors="replace")).root_node
        self._changed = set(_changed_names(self._root))
        file, folder = TOP + path, (TOP + folder_of(path)).rstrip("/")
        built_in: Scope = {
            "__dirname": lambda: folder,
            "__filename": lambda: file,
            "import.meta": lambda: spread(UNKNOWN, {"dirname": folder, "filename": file, "url": file}),
            "process.cwd": lambda: lambda *_: ".",
            "require": lambda: lambda name="", *_: require(name) if isinstance(name, str) else UNKNOWN,
            "require.resolve": lambda: lambda name="", *_: library.beside(name, file),
            "URL": lambda: library.beside,
        }
        self._scope = self._scope_of(self._root, built_in)

    def exports(self) -> object:
        """The default export, with the named ones in it."""
        default: list[object] = []
        named = {}
        for statement in named_children(self._root, "export_statement", "expression_statement"):
            first = _first(statement)
            if has_token(statement, "default") or has_token(statement, "="):
                default.append(self._value(first, self._scope))
            elif text_of(field(first, "left")) == "module.exports":
                default.append(self._value(field(first, "right"), self._scope))
            for declarator in named_children(field(statement, "declaration"), "variable_declarator"):
                name = field(declarator, "name")
                named[text_of(name)] = self._value(name, self._scope)
        exported = default[0] if len(default) == 1 else Unknown(tuple(default))
        if self._root.has_error or "module" in self._changed:
            return Unknown((exported, named))
        return spread(exported, named) if named and isinstance(exported, dict | Unknown) else exported

    def _scope_of(self, block: "Node", outer: Scope) -> Scope:
        scope = dict(outer)
        for child in named_children(block):
            statement = field(child, "declaration") or child
            if statement.type == "import_statement":
                self._bind_import(statement, scope)
            elif statement.type == "function_declaration":
                self._bind(field(statement, "name"), partial(self._value, statement, scope), scope)
            for declarator in named_children(statement, "variable_declarator"):
                self._bind(field(declarator, "name"), partial(self._value, field(declarator, "value"), scope), scope)
        return scope

    def _bind_import(self, statement: "Node", scope: Scope) -> None:
        module = partial(self._require, text_of(field(statement, "source"))[1:-1])
        for clause in named_children(statement, "import_clause"):
            for part in named_children(clause):
                self._bind(_first(part) if part.type == "namespace_import" else part, module, scope)

    def _bind(self, target: "Node | None", value: Callable[[], object], scope: Scope) -> None:
        if target and target.type in ("object_pattern", "named_imports"):
            for part in named_children(target):
                key = field(part, "key") or field(part, "name") or field(part, "left") or part
                alias = field(part, "value") or field(part, "alias") or key
                self._bind(alias, partial(_member, value, text_of(key)), scope)
        elif text_of(target) in self._changed:
            scope[text_of(target)] = lambda: Unknown((library.settled(value()),))
        else:
            scope[text_of(target)] = value

    def _value(self, node: "Node | None", scope: Scope) -> object:
        self._step()
        if node is None:
            return UNKNOWN
        if node.type in _CONSTANTS:
            return _CONSTANTS[node.type]
        if node.type in _TRANSPARENT:
            return self._value(_first(node), scope)
        if node.type in _FUNCTIONS:
            return partial(self._result, node, scope)
        if text_of(node) in scope:
            return scope[text_of(node)]()
        return self._compound(node, scope)

    def _compound(self, node: "Node", scope: Scope) -> object:
        match node.type:
            case "string" | "template_string":
                return _joined([self._piece(piece, scope) for piece in named_children(node)])
            case "number":
                return text_of(node).replace("_", "")
            case "regex":
                return Regex(text_of(field(node, "pattern"))) if field(node, "flags") is None else UNKNOWN
            case "array" | "arguments":
                return self._items(node, scope)
            case "object":
                return self._object(node, scope)
            case "member_expression":
                return _member(partial(self._value, field(node, "object"), scope), text_of(field(node, "property")))
            case "call_expression" | "new_expression":
                function = self._value(field(node, "function") or field(node, "constructor"), scope)
                arguments = as_list(self._value(field(node, "arguments"), scope))
                return function(*arguments) if callable(function) else Unknown((function, *arguments))
            case "binary_expression" if has_token(node, "+"):
                return _joined([self._value(side, scope) for side in named_children(node)])
            case "binary_expression" | "ternary_expression":
                return Unknown(tuple(self._value(side, scope) for side in named_children(node)[-2:]))
        return UNKNOWN

    def _piece(self, piece: "Node", scope: Scope) -> object:
        if piece.type == "template_substitution":
            return self._value(_first(piece), scope)
        if piece.type != "escape_sequence":
            return text_of(piece)
        try:
            return json.loads(f'"{text_of(piece)}"')
        except ValueError:
            return text_of(piece)[1:]

    def _items(self, array: "Node", scope: Scope) -> list[object]:
        items = []
        for item in named_children(array):
            if item.type == "spread_element":
                items += as_list(self._value(_first(item), scope))
            else:
                items.append(self._value(item, scope))
        return items

    def _object(self, literal: "Node", scope: Scope) -> dict[str, object]:
        whole: dict[str, object] = {}
        for entry in named_children(literal):
            key = field(entry, "key") or field(entry, "name") or entry
            name = self._value(key, scope) if key.type == "string" else text_of(key)
            if entry.type == "spread_element":
                whole = spread(whole, self._value(_first(entry), scope))
            elif key.type != "computed_property_name" and isinstance(name, str):
                whole[name] = self._value(field(entry, "value") or entry, scope)
        return whole

    def _result(self, function: "Node", outer: Scope, *arguments: object) -> object:
        scope = dict(outer)
        lone, given = field(function, "parameter"), iter(arguments)
        for parameter in [lone] if lone else named_children(field(function, "parameters")):
            self._bind(field(parameter, "pattern") or parameter, partial(self._argument, next(given, UNKNOWN)), scope)
        body = field(function, "body")
        if body is None or body.type != "statement_block":
            return self._value(body, scope)
        scope = self._scope_of(body, scope)
        statements = walk([body], lambda node: () if node.type in _FUNCTIONS else node.named_children)
        results = [self._value(_first(node), scope) for node in statements if node.type == "return_statement"]
        return results[0] if len(results) == 1 else Unknown(tuple(results))

    def _argument(self, value: object) -> object:
        """Each use costs as many steps as it has parts, or a function that doubles it would soon fill the memory."""
        pending = [value]
        while pending:
            self._step()
            match pending.pop():
                case str(text):
                    pending += [None] * (len(text) // _CHARACTERS_IN_A_STEP)
                case list(parts) | Unknown(parts):
                    pending += parts
                case dict(entries):
                    pending += entries.values()
        return value


def _first(node: "Node | None") -> "Node | None":
    return next(iter(named_children(node)), None)


def _member(holder: Callable[[], object], name: str) -> object:
    value = holder()
    if isinstance(value, str):
        return value if name == "pathname" else UNKNOWN
    return get(value, name) if isinstance(value, dict | Unknown) else Unknown((value,))


def _joined(pieces: list[object]) -> object:
    strings = [piece for piece in pieces if isinstance(piece, str)]
    return "".join(strings) if len(strings) == len(pieces) else UNKNOWN


def _changed_names(root: "Node") -> Iterator[str]:
    """The variables that are altered after they are declared."""
    for node in walk([root], lambda parent: parent.named_children):
        target, callee = None, text_of(field(node, "function"))
        if node.type.endswith("assignment_expression"):
            is_the_export = text_of(field(node, "left")) == "module.exports" and node.parent in root.children
            target = None if is_the_export else field(node, "left")
        elif callee.endswith(_MUTATORS):
            target = field(node, "function")
        elif callee == "Object.assign":
            target = _first(field(node, "arguments"))
        elif has_token(node, "delete"):
            target = field(node, "argument")
        if target:
            yield text_of(target).replace("[", ".").partition(".")[0]
