"""What PHP refuses as it runs."""

import re

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.code.calls import may_take
from sizecheck_core._internal.code.model import Call, Form, Import, Signature, Visibility
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.php.outline import NOISE, SEPARATOR
from sizecheck_core._internal.languages.rules import Rules
from sizecheck_core._internal.projects.composer import ComposerPackages

_PLAIN_TYPES = frozenset(["array", "bool", "float", "int", "string"])


class PhpRules(Rules):
    noise = NOISE.encode()
    needs_semicolons = True
    always_inherited = frozenset(["cases", "from", "name", "tryFrom", "value"])
    bare_interfaces = frozenset(
        SEPARATOR * count + name
        for name in ("ArrayAccess", "Countable", "Iterator", "IteratorAggregate", "JsonSerializable", "Stringable")
        for count in (0, 1)
    )
    is_dynamic = True
    calls_fields = False
    passes_instance_first = False
    has_open_namespaces = True

    def __init__(self, tree: Tree, build: ComposerPackages) -> None:
        super().__init__(tree)
        self._build = build

    def refuses(self, wanted: str, given: str) -> bool:
        return wanted != given and {wanted, given} <= _PLAIN_TYPES and (wanted, given) != ("float", "int")

    def tolerates(self, signature: Signature, call: Call) -> bool:
        """Arguments that are left over are passed over."""
        return may_take(signature, call._replace(positional=min(call.positional, len(signature.parameters))))

    def is_built(self, path: str) -> bool:
        """A hidden file is for some tool, as `.phpstorm.meta.php` is, and may never be run."""
        return "/." not in f"/{path}"

    def denies_access(self, user: str, path: str, visibility: Visibility) -> bool:
        may_be_shared = any(self.tree.words.has(one, word) for one in (user, path) for word in ("trait", "__call"))
        return visibility is Visibility.PRIVATE and user != path and not may_be_shared

    def may_be_foreign(self, written: str, path: str) -> bool:
        """A `use` loads nothing, so it is wrong only if the code goes on to build, call or extend what it names."""
        aliases = [
            one.alias for one in self.tree.outline(path).imports if one.spec == written and one.form is Form.MODULE
        ]
        name = "|".join(aliases)
        loading = rf"(?:\b(?:new|extends|implements)|[ \t]use)\s+(?:{name})\b(?!\\)|\b(?:{name})(?:\(|::(?!class\b))"
        return bool(aliases) and not re.search(loading, self.tree.text(path))

    def location_of(self, imported: Import, path: str) -> str | None:
        """Only in a folder that we have: a dependency may share the start of our namespace."""
        is_class = imported.form is Form.MODULE and imported.spec.rpartition(SEPARATOR)[2][:1].isupper()
        for location in self._build.autoload_paths(imported.spec, path) if is_class else ():
            if self.tree.directly_in(folder_of(location)):
                return location.removesuffix(".php")
        return None
