"""Definitions that name a file or a definition in a string, which is how frameworks and commands load code."""

import re
from collections.abc import Callable, Iterator

from sizecheck_core._internal.basics.paths import closest, file_name, folder_of, in_test_folder, join, stem
from sizecheck_core._internal.code.model import Kind, Symbol
from sizecheck_core._internal.files import names
from sizecheck_core._internal.index.exposure import files_spelling, module_name
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.languages.catalog import MODULE_STARTERS, PROGRAM_STARTERS, PROGRAM_STEMS

_ONLY_TYPES = (Kind.ALIAS, Kind.INTERFACE)  # a string in one of these loads nothing
_LONGEST_STRING = 160
_STRING_BACKWARDS = re.compile(r"[\w./:@-]*")


def naming_definition(index: Index, symbol: Symbol) -> Iterator[Symbol]:
    """As `"app.views.index"` and `"app.cli:main"` do."""
    module = module_name(symbol.path)

    def names_it(text: str, _holder: str) -> bool:
        return f".{module}.{symbol.name}." in f".{text.replace(':', '.')}."

    return _holders(index, files_spelling(index.sources, module, symbol.name, separators=".:"), module, names_it)


def naming_file(index: Index, path: str, *, by_bare_name: bool = True) -> Iterator[Symbol]:
    """Those with a string that is the end of the file's path, or of its module's name."""
    module = module_name(path) if language_of(path) else stem(path)
    location = (path.rpartition(".")[0] or path) if module == stem(path) else folder_of(path)[:-1]

    def names_it(text: str, holder: str) -> bool:
        written = text.lstrip("./")
        # What lies in a test folder is there for the tests, unless a path leads into it.
        if in_test_folder(path) and not (in_test_folder(holder) or holder in index.sources.tests or "/" in written):
            return False
        if f"/{location}".endswith("/" + written.replace(".", "/")) and (by_bare_name or "." in written):
            is_qualified = "." in written or "/" in written
        elif _is_path_to(index, written, path, seen_from=holder):
            is_qualified = "/" in written
        else:
            return False
        return is_qualified or not _is_in_unrelated_project(index, path, holder)

    files = [other for other in files_spelling(index.sources, module, "", separators="") if other != path]
    holders = _holders(index, files, module, names_it)
    if stem(path) in PROGRAM_STEMS:  # a package's name is said for many reasons other than to run it
        return (holder for holder in holders if _starts_a_program(index, holder))
    return holders


def _starts_a_program(index: Index, holder: Symbol) -> bool:
    definition = index.scopes[holder.path].definitions[holder.names]
    words = set(definition.strings)
    for reference in definition.references:
        words.update(reference.names)
    return not words.isdisjoint(MODULE_STARTERS)


def naming_program(index: Index, symbol: Symbol) -> Iterator[Symbol]:
    """The tests and their helpers that may start a definition as a program, by its name or by its folder."""
    if symbol.path not in index.sources:
        return
    program_names = index.sources.build(symbol.path).program_names(symbol)
    if not program_names:
        return
    starters = list(_tests_that_start_programs(index))
    index.scopes.load(starters)
    for path in starters:
        for text, holders in index.scopes[path].by_string.items():
            is_its_folder = text.startswith(".") and join(folder_of(path), text) == folder_of(symbol.path)[:-1]
            if is_its_folder or file_name(text) in program_names:
                yield from holders


def _tests_that_start_programs(index: Index) -> Iterator[str]:
    likely = set().union(*map(index.tree.words.files_with, PROGRAM_STARTERS))
    for path in sorted(path for path in likely if path in index.sources.tests or names.is_test(path)):
        if any(one.spec.removeprefix("node:") in PROGRAM_STARTERS for one in index.tree.outline(path).imports):
            yield path


def _is_in_unrelated_project(index: Index, path: str, holder: str) -> bool:
    sources = index.sources
    if path not in sources or sources.build(path) is not sources.build(holder):
        return False
    return not index.projects.can_reach(holder, path)


def _is_path_to(index: Index, written: str, path: str, seen_from: str) -> bool:
    """A bare file name means the one close by, not every one."""
    if not f"/{path}".endswith(f"/{written}"):
        return False
    return "/" in written or path in closest(index.tree.named(written) or [path], seen_from)


def _holders(index: Index, files: list[str], module: str, names_it: Callable[[str, str], bool]) -> Iterator[Symbol]:
    """A file is parsed only if its text shows such a string, and its outline does not show that to be an import."""
    texts_by_file = {}
    for path in files:
        texts = {text for text in _strings_with(module, index.tree.text(path)) if names_it(text, path)}
        if texts:
            texts -= {one.spec for one in index.tree.outline(path).imports if "/" in one.spec}
        if texts:
            texts_by_file[path] = texts
    index.scopes.load(texts_by_file)
    for path, texts in texts_by_file.items():
        for text in sorted(texts):
            for holder in index.scopes[path].by_string.get(text, ()):
                if index.scopes[path].definitions[holder.names].kind not in _ONLY_TYPES:
                    yield holder


def _strings_with(module: str, source: str) -> Iterator[str]:
    """What look like strings that hold the module's name in their last part."""
    for end in re.finditer(rf"""{re.escape(module)}[\w.:-]*(?=["'`])""", source):
        before = source[max(0, end.start() - _LONGEST_STRING) : end.start()]
        start = _STRING_BACKWARDS.match(before[::-1])
        yield (start[0][::-1] if start else "") + end[0]
