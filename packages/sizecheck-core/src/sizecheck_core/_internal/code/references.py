"""The names that each definition uses, with their receivers and their calls.

The query only marks names, dots and lists of arguments. One pass joins them up, in the order in which they end: what
stands before a dot, or before arguments, is whatever ended there. So it works as well inside a macro, or an error.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from attrs import define

from sizecheck_core._internal.code.model import Call, Names, Reference
from sizecheck_core._internal.code.nesting import Draft, Nesting, covered_by
from sizecheck_core._internal.code.parsing import Match, Parsed, captured

if TYPE_CHECKING:
    from tree_sitter import Node

_SPACE = frozenset(b" \t\n\r\f\\")
_LONGEST_RECEIVER = 6  # names; past this, a type is taken to be unknown
_LONGEST_CHAIN = 12
_PLACEHOLDER = re.compile(rb"(?:\$|\{(?=\w+[:}]))([A-Za-z_]\w*)")

# An end, minus the start, an order among equals; then what to do, and to what.
_Step = tuple[int, int, int, Callable[[Any], None], Any]


@define(eq=False)
class _Expression:
    """A chain of names so far. With none, it is a value that is known only by its type."""

    start: int
    names: Names
    receiver: Names | None
    named_at: int = 0
    call: Call | None = None

    @property
    def type(self) -> Names:
        if self.receiver is None:
            return self.names
        if not self.receiver or len(self.receiver) + len(self.names) > _LONGEST_RECEIVER:
            return ()
        return self.receiver + self.names


@define
class _Local:
    scope: tuple[int, int]
    type: Names


def read_references(parsed: Parsed, nesting: Nesting) -> None:
    """Give each draft its references, and the types, bases and decorators that are made of them."""
    _Pass(parsed, nesting).run()


class _Pass:
    def __init__(self, parsed: Parsed, nesting: Nesting) -> None:
        self._parsed, self._nesting = parsed, nesting
        self._source, captures = parsed.source, parsed.captures
        self._ending_at: dict[int, _Expression] = {}
        self._used: list[_Expression] = []
        self._locals: defaultdict[str, list[_Local]] = defaultdict(list)
        self._dots = {node.end_byte: node.start_byte for node in captures.nodes("dot")}
        self._comments = {node.end_byte: node.start_byte for node in captures.nodes("comment") if node.is_extra}
        self._selves, self._supers = captures.starts("self"), captures.starts("super")
        self._own_types, self._owners = captures.starts("own_type"), captures.starts("owner")
        self._callees = captures.starts("callee")
        self._not_uses = set(captures.starts("label") | captures.starts("local"))
        for draft in nesting.with_tokens():
            if "extended" not in draft.match:
                self._not_uses.update(node.start_byte for node in draft.name_nodes)
        self._methods = {match["name"][0].start_byte for match in captures.matches("definition.method")}

    def run(self) -> None:
        for *_, act, subject in sorted(self._steps(), key=itemgetter(0, 1, 2)):
            act(subject)
        annotations = covered_by(self._parsed.captures.nodes("annotation"))
        unread = covered_by([*self._parsed.captures.nodes("unread"), *self._parsed.captures.nodes("import")])
        for used in self._used:
            if unread.at(used.named_at):
                continue
            draft = self._nesting.at(used.named_at)
            # A framework reads the annotations of what it is handed.
            is_annotation = annotations.at(used.named_at) and not draft.decorators
            line = self._parsed.line_at(used.named_at)
            draft.references.append(Reference(used.names, line, used.receiver, used.call, is_annotation))

    def _steps(self) -> Iterator[_Step]:
        captures = self._parsed.captures
        actions = {
            "reference": self._name,
            "member": self._member,
            "request": self._request,
            "suffix": self._suffix,
            "bare_call": self._bare_call,
            "arguments": self._call,
            "template": self._template,
            "base": self._base,
            "receiver": self._receiver,
        }
        for order, (capture, act) in enumerate(actions.items()):
            yield from [(node.end_byte, -node.start_byte, order, act, node) for node in captures.nodes(capture)]
        last = len(actions)
        for node in captures.nodes("decorator"):
            yield node.end_byte, -node.start_byte, last, self._decorator, node
        for match in captures.matches("local"):
            yield _end_of(match), 0, last, self._local, match
        for match in captures.matches("literal"):
            yield match["literal"][0].end_byte, 0, last, self._literal, match
        for draft in self._nesting.drafts:
            if written := self._written_type(draft):
                yield written.end_byte, 0, last, self._typed, (draft, written)

    def _before(self, offset: int) -> int:
        """Where the token before this offset ends."""
        while offset:
            if offset in self._comments:
                offset = self._comments[offset]
            elif self._source[offset - 1] in _SPACE:
                offset -= 1
            else:
                break
        return offset

    def _name(self, node: "Node") -> None:
        start, end = node.byte_range
        if start in self._not_uses:
            return
        if start in self._methods:  # of a type with no name, where it may override any namesake
            self._member(node)
            return
        name = self._source[start:end].decode(errors="replace")
        dot = self._dots.get(self._before(start))
        if dot is None:
            self._ending_at[end] = self._head(name, start)
            return
        before = self._ending_at.get(self._before(dot))
        if before is None:
            self._ending_at[end] = self._use(_Expression(start, (name,), (), start))
        elif 0 < len(before.names) < _LONGEST_CHAIN and before.call is None:
            before.names += (name,)
            before.named_at = start
            self._ending_at[end] = before
        else:
            self._ending_at[end] = self._use(_Expression(before.start, (name,), before.type, start))

    def _member(self, node: "Node") -> None:
        """One that is named with no receiver before it, as in taking an object apart."""
        name = self._parsed.syntax.name_of(node, self._parsed)
        self._use(_Expression(node.start_byte, (name,), (), node.start_byte))

    def _request(self, node: "Node") -> None:
        """A name that is declared here and yet may ask for something, as a test's parameter asks for a fixture."""
        self._use(_Expression(node.start_byte, (self._parsed.text(node),), None, node.start_byte))

    def _head(self, name: str, start: int) -> _Expression:
        """The first name of a chain."""
        if start in self._owners:
            return _Expression(start, (name,), None)
        if start in self._selves or start in self._supers:
            own_type = self._own_type(start)
            if own_type and start in self._own_types:
                return self._use(_Expression(start, own_type, None, start))
            return _Expression(start, (), own_type)
        visible = self._locals.get(name)
        while visible and visible[-1].scope[1] <= start:
            visible.pop()
        if visible and start not in self._callees:
            return _Expression(start, (), visible[-1].type)
        return self._use(_Expression(start, (name,), None, start))

    def _own_type(self, start: int) -> Names:
        enclosing = self._nesting.at(start).enclosing_type()
        if enclosing is None:
            return ()
        if start in self._supers:
            return enclosing.bases[0] if enclosing.bases else ()
        return enclosing.inner_names

    def _use(self, expression: _Expression) -> _Expression:
        self._used.append(expression)
        return expression

    def _call(self, arguments: "Node") -> None:
        callee = self._ending_at.get(self._before(arguments.start_byte))
        if callee is None:
            return
        if callee.names:
            callee.call = self._parsed.syntax.call(arguments, self._parsed)
        is_known = callee.names or callee.start in self._selves or callee.start in self._supers
        self._ending_at[arguments.end_byte] = _Expression(callee.start, (), callee.type if is_known else ())

    def _bare_call(self, node: "Node") -> None:
        """A name that is a call even if no arguments follow it."""
        callee = self._ending_at.get(node.end_byte)
        if callee and callee.names:
            callee.call = Call(0)

    def _literal(self, match: Match) -> None:
        """It is a call of its type, and a use of each field that it names."""
        literal = match["literal"][0]
        its_type = self._type_of(match["literal.type"][0])
        if not its_type:
            return
        entries = self._parsed.syntax.keys(literal)
        keys = {self._parsed.text(key): key.start_byte for key in entries if key}
        call = Call(0, tuple(keys), spread=None in entries, is_literal=True)
        self._use(_Expression(literal.start_byte, its_type, None, literal.start_byte, call))
        for name, start in keys.items():
            self._use(_Expression(start, (name,), its_type, start))

    def _suffix(self, node: "Node") -> None:
        """Something that leaves the type before it as it is, as type arguments do."""
        before = self._before(node.start_byte)
        if expression := self._ending_at.get(self._before(self._dots.get(before, before))):
            self._ending_at[node.end_byte] = expression

    def _template(self, node: "Node") -> None:
        for placeholder in _PLACEHOLDER.finditer(self._source, *node.byte_range):
            self._head(placeholder[1].decode(), placeholder.start(1))

    def _type_of(self, node: "Node | None") -> Names:
        expression = self._ending_at.get(node.end_byte) if node else None
        if node is None or expression is None or expression.start < node.start_byte:
            return ()
        is_all_of_it = self._parsed.syntax.type_prefix.fullmatch(self._source, node.start_byte, expression.start)
        return expression.type if is_all_of_it else ()

    def _active_name(self, node: "Node") -> Names | None:
        """None if it is known to be inert. One that cannot be read is spelt out, and so leads nowhere."""
        names = self._type_of(node) or (self._parsed.compact(node)[:80],)
        return None if names[-1] in self._parsed.syntax.inert_names else names

    def _base(self, node: "Node") -> None:
        if names := self._active_name(node):
            self._nesting.at(node.start_byte).bases.append(names)

    def _receiver(self, node: "Node") -> None:
        self._nesting.at(node.start_byte).receivers.append(self._type_of(node))

    def _decorator(self, node: "Node") -> None:
        if names := self._active_name(node):
            self._nesting.at(node.start_byte).decorators.append(names)

    def _local(self, match: Match) -> None:
        name = match["local"][0]
        scope = self._nesting.scopes.at(name.start_byte)
        if scope[1] < 0 or self._nesting.imports.at(name.start_byte):
            return
        if scope[0] < self._nesting.at(name.start_byte).start:  # a field, of a class inside a function
            return
        its_type = self._type_of(captured(match, "type")) or self._type_of(captured(match, "value"))
        visible = self._locals[self._parsed.text(name)]
        if visible and visible[-1].scope == scope:
            if visible[-1].type != its_type:  # which assignment ran last is not known
                visible[-1].type = ()
        else:
            visible.append(_Local(scope, its_type))

    def _written_type(self, draft: Draft) -> "Node | None":
        function = captured(draft.match, "function") or draft.node
        result = self._parsed.syntax.result_node(function)
        return captured(draft.match, "type") or result or captured(draft.match, "value")

    def _typed(self, subject: "tuple[Draft, Node]") -> None:
        draft, written = subject
        draft.type = self._type_of(written)


def _end_of(match: Match) -> int:
    """A local variable can be used once its declaration is over."""
    return max(nodes[0].end_byte for nodes in match.values())
