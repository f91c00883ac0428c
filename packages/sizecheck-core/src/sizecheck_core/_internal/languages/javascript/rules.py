"""What TypeScript's compiler refuses, and the little that JavaScript does."""

import functools
import re
from collections.abc import Callable, Iterable
from itertools import chain
from pkgutil import get_data
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import extension, file_name, folder_of, folders_above, join
from sizecheck_core._internal.code.mistakes import Mistake
from sizecheck_core._internal.code.model import Binding, Definition, Form, Import, Kind, Visibility
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.rules import COMMENTS, QUOTED, Rules
from sizecheck_core._internal.projects.node import NodeProjects

if TYPE_CHECKING:
    from sizecheck_core._internal.code.parsing import Parsed

_TYPED = ("cts", "mts", "ts", "tsx")
_MODULES = ("mjs", "mts", "ts", "tsx")
_EXPORT = re.compile(r"^export\b", re.MULTILINE)
_BETWEEN_TAGS = re.compile(rb"(?<=[^=]>)[^<>{}]*(?=</)")
_LOCAL = re.compile(rb"\b(?:class|const|function|interface|let|type|var) +([\w$]+)")
_MAY_REFUSE_UNUSED = re.compile(r'"noUnusedLocals"\s*:\s*true|"extends"\s*:\s*(?:\[|"(?!\.\.?/(?:\.\./)*tsconfig))')
_BRACKETS = (b"()", b"[]", b"{}")
_PRIMITIVES = frozenset(["bigint", "boolean", "null", "number", "string", "undefined"])
_TEMPLATE = rb"`(?:[^`\\$]|\\.|\$\{(?:[^`}]|`[^`]*`)*+\}|\$)*+`"
_REGULAR_EXPRESSION = rb"(?:(?<=[(\[,=:!&|?{;>])|\breturn)\s*/(?![*/>])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/"
_IMPORTS_BY_ITSELF = re.compile(r"nuxt|nitro|auto-import|unimport|wxt")


class JavaScriptRules(Rules):
    noise = b"|".join((COMMENTS, QUOTED, _TEMPLATE, _REGULAR_EXPRESSION))
    always_inherited = frozenset("constructor hasOwnProperty length name toLocaleString toString valueOf".split())
    is_dynamic = True
    refuses_extra_arguments = False
    passes_instance_first = False
    has_open_namespaces = True

    def __init__(self, tree: Tree, build: NodeProjects, is_substituted: Callable[[str, str], bool]) -> None:
        super().__init__(tree)
        self._is_substituted = is_substituted
        self._build = build

    def mistake_in(self, parsed: "Parsed") -> Mistake | None:
        """Markup and regular expressions can mislead a lexer, so the file's bare counts have to agree with it."""
        mistake = super().mistake_in(parsed)
        code = parsed.syntax.code_in(parsed.source)
        return mistake if _is_uneven(code) and _is_uneven(_BETWEEN_TAGS.sub(b"", code)) else None

    def goes_by_shape(self) -> bool:
        return True

    def refuses(self, wanted: str, given: str) -> bool:
        wanted_kinds, given_kinds = set(wanted.split("|")), set(given.split("|"))
        if wanted_kinds <= _PRIMITIVES and given.startswith("{"):
            return True
        if given_kinds <= _PRIMITIVES and wanted.startswith("{") and wanted.endswith("}"):
            return True
        return wanted_kinds | given_kinds <= _PRIMITIVES and not given_kinds - {"undefined"} <= wanted_kinds

    def refuses_unused(self, definition: Definition, path: str) -> bool:
        is_hidden = (
            not definition.exported_as if definition.is_top_level else definition.visibility is Visibility.PRIVATE
        )
        return is_hidden and definition.kind not in (Kind.TEST, Kind.MODULE) and not self._allows_unused(path)

    def refused_if_unused(self, lines: Iterable[bytes], path: str) -> list[str]:
        return [] if self._allows_unused(path) else [name.decode() for name in _LOCAL.findall(b"\n".join(lines))]

    def _allows_unused(self, path: str) -> bool:
        """Only settings that are all in sight can say so."""
        beside = chain.from_iterable(map(self.tree.directly_in, folders_above(path)))
        configs = self.tree.texts(other for other in beside if file_name(other).startswith("tsconfig"))
        return bool(configs) and not any(map(_MAY_REFUSE_UNUSED.search, configs.values()))

    def requires_of_heirs(self, member: Definition) -> bool:
        return True

    def checks_calls(self, path: str) -> bool:
        return extension(path) in _TYPED

    def denies_access(self, user: str, path: str, visibility: Visibility) -> bool:
        if user == path or not self.checks_calls(user):
            return False
        may_be_heir = self.tree.words.has(user, "extends")
        return visibility is Visibility.PRIVATE or (visibility is Visibility.PROTECTED and not may_be_heir)

    def may_be_ambient(self, name: str, path: str) -> bool:
        build = self._build
        is_a_tag = name.islower() and f"<{name}" in self.tree.text(path)
        if name in _globals() or is_a_tag:
            return True
        has_imports = any(imported.form is not Form.INLINE for imported in self.tree.outline(path).imports)
        if not has_imports or _IMPORTS_BY_ITSELF.search(build.manifest_text(build.root_of(path))):
            return True  # a script that is no module shares its names with the others
        return any(".d." in other or "global" in self.tree.text(other) for other in self._declaring(name))

    def _declaring(self, name: str) -> set[str]:
        return self.tree.words.files_with(f"declare {name}")

    def may_be_foreign(self, written: str, path: str) -> bool:
        """A bundler's loader may turn a file into another module altogether, and an alias may put one in its place."""
        return "?" in written or ".worker" in written or self._is_substituted(written, path)

    def has_all_its_names(self, path: str) -> bool:
        """A declaration file offers even what it does not export, and a component gains more when it is compiled."""
        if ".d." in path or extension(path) in ("mdx", "svelte", "vue"):
            return False
        return extension(path) in _MODULES or bool(_EXPORT.search(self.tree.text(path)))

    def location_of(self, imported: Import, path: str) -> str | None:
        """A bundler's settings may give any meaning to a name that is not relative."""
        if not imported.spec.startswith(("./", "../")) or imported.binding is Binding.OPAQUE:
            return None
        config = self.tree.nearest(path, "tsconfig.json")
        return None if config and "rootDirs" in self.tree.text(config) else join(folder_of(path), imported.spec)


def _is_uneven(code: bytes) -> bool:
    return code.count(b'"') % 2 == 1 or any(code.count(pair[:1]) != code.count(pair[1:]) for pair in _BRACKETS)


@functools.cache
def _globals() -> frozenset[str]:
    lines = (get_data(__package__, "globals.txt") or b"").decode().splitlines()
    return frozenset(" ".join(line for line in lines if not line.startswith("#")).split())
