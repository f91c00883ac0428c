"""What Python refuses."""

import ast
import re
import sys
import warnings
from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import file_name, folder_of, folders_above, stem
from sizecheck_core._internal.code.mistakes import Mistake, unbalanced
from sizecheck_core._internal.code.model import Binding, Import
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.rules import QUOTED, Rules
from sizecheck_core._internal.projects.python import PythonProjects

if TYPE_CHECKING:
    from sizecheck_core._internal.code.parsing import Parsed

# Spelt out, so that the answer does not depend on the version of Python that we run on.
_BUILT_IN = """abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile
    complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format frozendict frozenset
    getattr globals hasattr hash help hex id input int isinstance issubclass iter len license list locals map max
    memoryview min next object oct open ord pow print property quit range repr reversed round sentinel set setattr slice
    sorted staticmethod str sum super tuple type vars zip Ellipsis GeneratorExit KeyboardInterrupt NotImplemented
    StopAsyncIteration StopIteration SystemExit"""
_WAYS_TO_ADD_MODULES = ("__path__", "declare_namespace", "meta_path", "sys modules")
_PRIVATE_MODULE = re.compile(r"(?:^|/)_(?!_)")
_LASTING_ERRORS = re.compile(r"forgot a comma|Maybe you meant|cannot assign to|unterminated")
_BUILT_IN_ENDINGS = ("Error", "Exception", "ExceptionGroup", "Warning", "_")


class PythonRules(Rules):
    noise = rb"#[^\n]*|(?P<quotes>'{3}|\"{3})(?:[^\\]|\\.)*?(?P=quotes)|%s" % QUOTED
    built_in = frozenset(_BUILT_IN.split())
    always_inherited = frozenset(["count", "index", "mro", "name", "value"])
    is_dynamic = True
    checks_types = False

    def __init__(self, tree: Tree, build: PythonProjects) -> None:
        super().__init__(tree)
        self._build = build

    def mistake_in(self, parsed: "Parsed") -> Mistake | None:
        """Python's own parser is the second opinion. The grammar forgives wrong indentation, which no version will."""
        error = _python_says(parsed.source)
        if isinstance(error, IndentationError):
            return Mistake(error.lineno or 1, "the indentation is wrong")
        if error is None or not parsed.root.has_error:
            return None
        if error.msg == "expected ':'":
            return Mistake(error.lineno or 1, "a `:` is missing")
        for span in parsed.unparsed():
            if span.line <= (error.lineno or 0) <= span.end_line and _LASTING_ERRORS.search(error.msg):
                return Mistake(error.lineno or 1, "this is not valid Python")
        return unbalanced(parsed, self.noise)

    def may_hide_a_mistake(self, text: str) -> bool:
        return isinstance(_python_says(text.encode()), IndentationError)

    def is_public(self, path: str, name: str) -> bool:
        """What is in a private module is public only if a package above it passes it on."""
        if not _PRIVATE_MODULE.search(path):
            return True
        packages = (f"{folder}__init__.py" for folder in folders_above(path) if not _PRIVATE_MODULE.search(folder))
        for text in self.tree.texts(packages).values():
            if name in text or (f".{stem(path)} import *" in text and "__all__" not in text):
                return True
        return False

    def checks_calls(self, path: str) -> bool:
        """A stub may say less than its module does."""
        return not path.endswith(".pyi")

    def checks_heirs(self, path: str) -> bool:
        return False

    def may_be_ambient(self, name: str, path: str) -> bool:
        return name in self.built_in or name.endswith(_BUILT_IN_ENDINGS)

    def may_be_foreign(self, written: str, path: str) -> bool:
        return written.partition(".")[0] in sys.stdlib_module_names and self._imports_absolutely(written, path)

    def _imports_absolutely(self, module: str, path: str) -> bool:
        return any(imported.spec == module for imported in self.tree.outline(path).imports)

    def has_all_its_names(self, path: str) -> bool:
        return self.checks_calls(path)

    def location_of(self, imported: Import, path: str) -> str | None:
        """Only in a package of the usual kind, since others may go on in another distribution."""
        if imported.binding is not Binding.NAMES:
            return None
        modules = self._build.modules
        spec, missing = imported.spec, imported.name
        while (package := modules.locate(spec, path)) is None:
            dots = spec[: len(spec) - len(spec.lstrip("."))]
            above, _, missing = spec.removeprefix(dots).rpartition(".")
            spec = dots + above
            if not (missing and spec):
                return None
        module = modules.file_at(package)
        if module is None or any(self.tree.words.has(module, word) for word in _WAYS_TO_ADD_MODULES):
            return None
        return self.location_of_member(module, missing)

    def location_of_member(self, module: str, name: str) -> str | None:
        return folder_of(module) + name if file_name(module).startswith("__init__.") else None


def _python_says(source: bytes) -> SyntaxError | None:
    """Parsing runs nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source.decode())
    except SyntaxError as error:
        return error
    except (MemoryError, RecursionError, ValueError):
        return None
    return None
