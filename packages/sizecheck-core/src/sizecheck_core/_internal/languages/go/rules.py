"""What Go's compiler refuses."""

from sizecheck_core._internal.code.model import Import
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.rules import COMMENTS, QUOTED, Rules
from sizecheck_core._internal.projects.go import GoModules

_BUILT_IN = """any append bool byte cap clear close comparable complex complex128 complex64 copy delete error float32
    float64 imag int int16 int32 int64 int8 iota len make max min new panic print println real recover rune string uint
    uint16 uint32 uint64 uint8 uintptr _"""


class GoRules(Rules):
    noise = rb"%s|%s|`[^`]*`" % (COMMENTS, QUOTED)
    conversions = (("any", ".*"), (r"io\.\w+|Reader|Writer", r"\*?\w*(?:File|Buffer|Reader|Writer|Closer)"))
    built_in = frozenset(_BUILT_IN.split())
    has_constructors = False
    has_literals_by_position = True
    refuses_unused_imports = True

    def __init__(self, tree: Tree, build: GoModules) -> None:
        super().__init__(tree)
        self._build = build

    def is_public(self, path: str, name: str) -> bool:
        return "/internal/" not in f"/{path}" and self.tree.outline(path).package != "main"

    def is_built(self, path: str) -> bool:
        return "//go:build ignore" not in self.tree.text(path)

    def may_be_ambient(self, name: str, path: str) -> bool:
        """A package from outside may have any name that its path hints at."""
        return name in self.built_in or any(name in imported.spec for imported in self.tree.outline(path).imports)

    def location_of(self, imported: Import, path: str) -> str | None:
        """Another module may have a path below this one's."""
        root = self._build.root_of(path)
        manifest = self._build.manifest_text(root)
        for module in self._build.names_of(root):
            if imported.spec.startswith(f"{module}/") and f"{module}/" not in manifest:
                return root + imported.spec.removeprefix(f"{module}/")
        return None
