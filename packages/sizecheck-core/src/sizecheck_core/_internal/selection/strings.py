"""Definitions that name a file or a definition in a string, which is how frameworks and commands load code."""

import re
from collections.abc import Iterator

from sizecheck_core._internal.basics.paths import closest, folder_of, in_test_folder, stem
from sizecheck_core._internal.code.model import Symbol
from sizecheck_core._internal.index.exposure import files_spelling, module_name
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.languages import language_of


def naming_definition(index: Index, symbol: Symbol) -> Iterator[Symbol]:
    """As `"app.views.index"` and `"app.cli:main"` do."""
    module = module_name(symbol.path)
    for holder, text in _strings_with(index, module, symbol.name):
        if f".{module}.{symbol.name}." in f".{text.replace(':', '.')}.":
            yield holder


def naming_file(index: Index, path: str, *, by_bare_name: bool = True) -> Iterator[Symbol]:
    """Those with a string that is the end of the file's path, or of its module's name."""
    module = module_name(path) if language_of(path) else stem(path)
    location = (path.rpartition(".")[0] or path) if module == stem(path) else folder_of(path)[:-1]
    for holder, text in _strings_with(index, module):
        written = text.lstrip("./")
        is_module = f"/{location}".endswith("/" + written.replace(".", "/")) and (by_bare_name or "." in written)
        is_named = is_module or _is_path_to(index, written, path, seen_from=holder.path)
        # What lies in a test folder is there for the tests, unless a path leads into it.
        is_visible = (
            not in_test_folder(path)
            or in_test_folder(holder.path)
            or holder.path in index.sources.tests
            or "/" in written
        )
        if is_named and is_visible and holder.path != path:
            yield holder


def _is_path_to(index: Index, written: str, path: str, seen_from: str) -> bool:
    """A bare file name means the one close by, not every one."""
    if not f"/{path}".endswith(f"/{written}"):
        return False
    return "/" in written or path in closest(index.tree.named(written) or [path], seen_from)


def _strings_with(index: Index, module: str, name: str = "") -> Iterator[tuple[Symbol, str]]:
    """Strings that hold the module's name, and `name` just after it. Each comes with a definition that holds it."""
    files = files_spelling(index.sources, module, name, separators=".:")
    if not files:
        return
    # The closing quote tells most strings from imports, without parsing.
    after_module = rf"[.:]{re.escape(name)}" if name else ""
    quoted = re.compile(rf"""{re.escape(module)}{after_module}[\w.-]*["'`]""")
    for path in files:
        if not any(_may_be_no_import(index, path, match) for match in quoted.finditer(index.tree.text(path))):
            continue
        for text, holders in index.scopes[path].by_string.items():
            if module in text:
                yield from ((holder, text) for holder in holders)


def _may_be_no_import(index: Index, path: str, match: re.Match[str]) -> bool:
    """Where imports are strings too, the outline shows which."""
    before = match.string[max(0, match.start() - 200) : match.end() - 1]
    return not any(before.endswith(match[0][-1] + imported.spec) for imported in index.tree.outline(path).imports)
