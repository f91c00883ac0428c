"""What a Package.swift declares, read without running it. Every branch of an `#if` counts."""

import re
from collections.abc import Iterator
from functools import cached_property

from attrs import frozen

_STRING = r'"""(?s:.*?)"""|"(?<!\\")(?:[^"\\\n]|\\.)*+"'
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//.*|/\*(?s:(?:/\*.*?(?:\*/|\Z)|.)*?(?:\*/|\Z))")
_STRUCTURE = re.compile(rf"{_STRING}|[(\[{{}}\]),;]|\n(?![+?:.])")  # an operator continues the line before
_DEPTHS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_PLAIN_STRING = re.compile(r'"([^"\\\n]*)"')
_LIST_OF_STRINGS = re.compile(rf"\[(?:\s|,|{_PLAIN_STRING.pattern})*+\]")
_LABELLED = re.compile(r"\s*(\w+)\s*:(.*)", re.DOTALL)
_CALL = re.compile(rf"{_STRING}|\.(target|testTarget|executableTarget|macro|plugin|package)\s*\(")
_CONSTANT = re.compile(r"\blet\s+(\w+)\s*(?::[^=\n]{1,300})?=\s*")
_EDITS_DEPENDENCIES = re.compile(r"(?<!\bpackage)\.dependencies\b")
# All that a list of dependencies may hold beside the names of constants.
_UNDERSTOOD = re.compile(
    rf"{_PLAIN_STRING.pattern}|\.when\([^()]*\)|\b\w++:|\b(?:target|product|byName|plugin)\(|\b(?:Target|Dependency|nil)\b"
)


@frozen(kw_only=True)
class Declaration:
    name: str
    kind: str  # the function that makes it, such as `testTarget`
    path: str | None
    sources: tuple[str, ...]  # with none, all of its folder
    exclude: tuple[str, ...]
    dependencies: frozenset[str] | None  # None if only running the manifest would tell


class Manifest:
    def __init__(self, text: str) -> None:
        uncommented = _STRING_OR_COMMENT.sub(lambda match: match[1] or " ", text.replace("\r", "\n"))
        self._code = re.sub(r"\n\s+", "\n", uncommented)
        self.targets: list[Declaration] = []
        self.local_packages: list[str | None] = []  # their paths; None for one that is computed
        self.has_unread_targets = self.is_broken
        for function, arguments in self._calls():
            if function == "package":
                self._add_package(arguments)
            elif "name" in arguments and "targets" not in arguments:  # which a plug-in has as a product
                self._add_target(function, arguments)

    @cached_property
    def is_broken(self) -> bool:
        bare = re.sub(_STRING, "", self._code)
        is_balanced = all(bare.count(opening) == bare.count(closing) for opening, closing in ("()", "[]", "{}"))
        return not is_balanced or not re.search(r"\bPackage\b", bare)

    def _calls(self) -> Iterator[tuple[str, dict[str, str]]]:
        """With their arguments by label. One inside another only names a dependency."""
        place = 0
        while call := _CALL.search(self._code, place):
            place = call.end()
            arguments = {}
            while call[1] and self._code[place - 1 : place] in ("(", ","):
                end = self._end_of_expression(place, ",")
                if labelled := _LABELLED.match(self._code, place, end):
                    arguments[labelled[1]] = labelled[2].strip()
                place = end + 1
            yield call[1], arguments

    def _end_of_expression(self, start: int, separators: str) -> int:
        depth = 0
        for token in _STRUCTURE.finditer(self._code, start):
            depth += _DEPTHS.get(token[0], 0)
            if depth < 0 or (depth == 0 and token[0] in separators):
                return token.start()
        return len(self._code)

    @cached_property
    def _constants(self) -> dict[str, str]:
        """One that is defined several times has all of its values, and so is no plain string."""
        constants: dict[str, str] = {}
        for match in _CONSTANT.finditer(self._code):
            value = self._code[match.end() : self._end_of_expression(match.end(), "\n;")]
            constants[match[1]] = f"{constants.get(match[1], '')} {value}".strip()
        return constants

    def _string(self, expression: str) -> str | None:
        match = _PLAIN_STRING.fullmatch(self._constants.get(expression, expression))
        return match[1] if match else None

    def _strings(self, expression: str) -> tuple[str, ...]:
        """There are none unless it is a plain list."""
        value = self._constants.get(expression, expression)
        return tuple(_PLAIN_STRING.findall(value)) if _LIST_OF_STRINGS.fullmatch(value) else ()

    def _add_package(self, arguments: dict[str, str]) -> None:
        if "path" in arguments:
            self.local_packages.append(self._string(arguments["path"]))
        elif (url := self._string(arguments.get("url", ""))) and url.startswith("."):
            self.local_packages.append(url)

    def _add_target(self, kind: str, arguments: dict[str, str]) -> None:
        name, path = self._string(arguments["name"]), self._string(arguments.get("path", ""))
        if not name or (path is None and "path" in arguments):
            self.has_unread_targets = True
            return
        declaration = Declaration(
            name=name,
            kind=kind,
            path=path,
            sources=self._strings(arguments.get("sources", "")),
            exclude=self._strings(arguments.get("exclude", "")),
            dependencies=self._names_in(f"{arguments.get('dependencies', '')} {arguments.get('plugins', '')}"),
        )
        self.targets.append(declaration)

    def _names_in(self, expression: str) -> frozenset[str] | None:
        """Every string in it, and in the constants that it uses. One too many only costs some precision."""
        if self._edits_dependencies or self.is_broken:
            return None
        names: set[str] = set()
        followed: set[str] = set()
        pending = [expression]
        while pending:
            text = pending.pop()
            names.update(_PLAIN_STRING.findall(text))
            words = set(re.findall(r"\w+", _UNDERSTOOD.sub(" ", text))) - followed
            if not words <= self._constants.keys():
                return None
            followed |= words
            pending += [self._constants[word] for word in words]
        return frozenset(names)

    @cached_property
    def _edits_dependencies(self) -> bool:
        return _EDITS_DEPENDENCIES.search(self._code) is not None
