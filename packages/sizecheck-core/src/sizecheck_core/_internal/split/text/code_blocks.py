"""The blocks of a source file: its definitions and imports, and those inside its types and its groups of tests."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from sizecheck_core._internal.basics.text import split_words
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import Definition, Facts, Kind, Span
from sizecheck_core._internal.code.parsing import Parsed
from sizecheck_core._internal.code.syntax import Syntax, has_token, named_children
from sizecheck_core._internal.split.text.blocks import Block, Lines, NameList, Sort

if TYPE_CHECKING:
    from tree_sitter import Node

_HOLD_DEFINITIONS = (Kind.TYPE, Kind.EXTENSION, Kind.NAMESPACE)


class _Statement(NamedTuple):
    """Whole lines: some code, with the comments and attributes above it."""

    lines: range
    code: "list[Node]"  # several, where they share a line


def code_blocks(source: bytes, syntax: Syntax, facts: Facts) -> Block | None:
    """None if the grammar does not account for all of the file."""
    parsed = Parsed(source, syntax)
    if parsed.root.has_error or parsed.syntax.code_in(source) != source:
        return None
    return _Reader(parsed, facts).file()


class _Reader:
    def __init__(self, parsed: Parsed, facts: Facts) -> None:
        self._parsed, self._syntax, self._lines = parsed, parsed.syntax, Lines(parsed.source)
        self._imports = facts.outline.imports
        tests = {names for names, definition in facts.definitions.items() if definition.kind is Kind.TEST}
        self._groups = tests.intersection(names[:-1] for names in tests)
        self._ending_at: defaultdict[int, list[tuple[Span, Definition]]] = defaultdict(list)
        for definition in sorted(facts.definitions.values(), key=lambda definition: len(definition.names)):
            if definition.kind not in (Kind.MODULE, Kind.IMPORT, Kind.ATTRIBUTE):
                for span in definition.spans:
                    self._ending_at[span.end_line].append((span, definition))

    def file(self) -> Block:
        """What stands above the first code is the file's head, unless it is the comment on a definition."""
        nodes = self._top_level()
        head = 0
        while head < len(nodes) and nodes[head].is_extra:
            head += 1
        if head < len(nodes) and self._definition(_Statement(self._lines_of(nodes[head]), [nodes[head]])):
            while head and self._lines_of(nodes[head - 1]).stop == self._lines_of(nodes[head]).start:
                head -= 1
        everything = self._lines.numbers
        start = self._lines_of(nodes[head]).start if head < len(nodes) else everything.stop
        inside = range(start, everything.stop)
        return Block(sort=Sort.FILE, key="", lines=everything, inside=inside, children=self._blocks(nodes[head:]))

    def _top_level(self) -> "list[Node]":
        """A namespace that is written as one line stands beside what it holds."""
        nodes = []
        for node in self._parsed.root.named_children:
            is_one_line = node.type in self._syntax.enclosures and has_token(node, ";")
            nodes += node.named_children if is_one_line else [node]
        return nodes

    def _lines_of(self, node: "Node") -> range:
        span = self._parsed.span(*node.byte_range)
        return range(span.line, span.end_line + 1)

    def _blocks(self, nodes: "Sequence[Node]") -> tuple[Block, ...]:
        return tuple(map(self._block, self._joined(self._statements(nodes))))

    def _joined(self, statements: Iterable[_Statement]) -> Iterator[_Statement]:
        """All from a line that opens a stretch to the one that closes it is one statement."""
        joined = None
        for statement in statements:
            if joined:
                statement = _Statement(range(joined.lines.start, statement.lines.stop), joined.code + statement.code)
            joined = statement if self._stretches_opened(statement.lines) > 0 else None
            if not joined:
                yield statement
        if joined:
            yield joined

    def _stretches_opened(self, lines: range) -> int:
        marks = self._syntax.paired.finditer(self._lines.text(lines)) if self._syntax.paired else ()
        return sum(1 if mark["opens"] else -1 for mark in marks)

    def _statements(self, nodes: "Sequence[Node]") -> Iterator[_Statement]:
        lines, code = range(0), list["Node"]()
        for node in nodes:
            own = self._lines_of(node)
            if code and own.start >= lines.stop:
                yield _Statement(lines, code)
                lines, code = range(0), []
            lines = range(lines.start if lines else own.start, own.stop)
            if not node.is_extra and node.type not in self._syntax.prefixes:
                code.append(node)
        if lines:
            yield _Statement(lines, code)

    def _block(self, statement: _Statement) -> Block:
        lines, code = statement
        if len(code) == 1:
            if definition := self._definition(statement):
                return self._definition_block(statement, definition)
            if block := self._enclosure(statement) or self._import_group(statement) or self._import(statement):
                return block
        return Block(sort=Sort.STATEMENT, key=self._lines.text(lines), lines=lines)

    def _definition(self, statement: _Statement) -> Definition | None:
        """The one that fills it. A helper inside a group of tests is a local variable, so it stays with the group."""
        own = self._lines_of(statement.code[0])
        for span, definition in self._ending_at.get(own[-1], ()):
            if statement.lines.start <= span.line <= own.start:
                is_helper = definition.kind is not Kind.TEST and definition.names[:-1] in self._groups
                return None if is_helper else definition
        return None

    def _definition_block(self, statement: _Statement, definition: Definition) -> Block:
        node = statement.code[0]
        key: object = definition.name
        names = definition.names
        if definition.kind is Kind.EXTENSION:  # a type may have many
            key, names = self._lines[self._lines_of(node).start], names[:-1]
        elif node.parent == self._parsed.root:  # a method may be written outside its type
            key = names
        is_container = definition.kind in _HOLD_DEFINITIONS or definition.names in self._groups
        inside, nodes = self._body(node) if is_container else (None, [])
        return Block(
            sort=Sort.DEFINITION,
            key=(key,),
            lines=statement.lines,
            name=(" > " if definition.kind is Kind.TEST else ".").join(names),
            inside=inside,
            children=self._blocks(nodes),
        )

    def _body(self, node: "Node") -> "tuple[range | None, list[Node]]":
        """The lines and the nodes of the list that a statement ends with, if that has its lines to itself."""
        while node.type not in self._syntax.bodies:
            if not (children := named_children(node)):
                return None, []
            node = children[-1]
        lines = self._lines_of(node)
        if node.children and not node.children[0].is_named:  # a bracket
            if len(lines) == 1:
                return None, []
            lines = lines[1:-1]
        elif self._parsed.source[self._parsed.span_of_line(lines.start).start : node.start_byte].strip():
            return None, []
        nodes = [child for child in node.named_children if not child.is_extra or self._lines_of(child).start in lines]
        if not all(self._lines_of(child).start in lines and self._lines_of(child)[-1] in lines for child in nodes):
            return None, []
        return lines, nodes

    def _enclosure(self, statement: _Statement) -> Block | None:
        node = statement.code[0]
        inside, nodes = self._body(node) if node.type in self._syntax.enclosures else (None, [])
        if inside is None:
            return None
        name = self._parsed.text(node.child_by_field_name("name"))
        children = self._blocks(nodes)
        return Block(sort=Sort.DEFINITION, key=name, lines=statement.lines, name=name, inside=inside, children=children)

    def _is_import(self, node: "Node") -> bool:
        return node.type in self._syntax.imports and self._syntax.is_import(node, self._parsed)

    def _import_group(self, statement: _Statement) -> Block | None:
        node = statement.code[0]
        inside, nodes = self._body(node)
        if not nodes or not all(child.is_extra or self._is_import(child) for child in nodes):
            return None
        key = self._lines[self._lines_of(node).start]
        return Block(sort=Sort.IMPORT, key=key, lines=statement.lines, inside=inside, children=self._blocks(nodes))

    def _import(self, statement: _Statement) -> Block | None:
        node = statement.code[0]
        if not self._is_import(node):
            return None
        source = self._parsed.source
        name_list = None
        if names := self._listed_names(statement):
            rest = split_words(
                source[node.start_byte : names[0].start_byte] + source[names[-1].end_byte : node.end_byte]
            )
            if len(rest) > 1:  # more than a keyword
                name_list = self._name_list(statement.lines, names, origin=tuple(rest))
        key = tuple(split_words(source[node.start_byte : node.end_byte]))
        return Block(sort=Sort.IMPORT, key=key, lines=statement.lines, name_list=name_list)

    def _listed_names(self, statement: _Statement) -> "list[Node]":
        """Nothing if the list holds a comment, or the statement binds a name outside it."""
        inner = walk(statement.code, lambda node: node.named_children)
        holder = next((node for node in inner if node.type in self._syntax.import_lists), None)
        if holder is None or any(node.is_extra for node in inner):
            return []
        module = holder.child_by_field_name("module_name")
        names = [node for node in holder.named_children if node != module]
        listed = set(split_words(" ".join(map(self._parsed.text, names)).encode()))
        bound = {one.alias.encode() for one in self._imports if one.line in statement.lines and one.alias}
        return names if bound <= listed else []

    def _name_list(self, lines: range, names: "Sequence[Node]", origin: tuple[bytes, ...]) -> NameList:
        source = self._parsed.source
        text, start = self._lines.text(lines), self._parsed.span_of_line(lines.start).start
        before, after = text[: names[0].start_byte - start], text[names[-1].end_byte - start :]
        space = before[len(before.rstrip()) :]
        return NameList(
            origin=origin,
            before=before,
            names=tuple(source[name.start_byte : name.end_byte] for name in names),
            separator=b"," + (space if b"\n" in space else b" "),
            after=after,
        )
