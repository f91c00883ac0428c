"""Saying where the analysis stopped, so that silence never passes for safety."""

from collections import Counter
from collections.abc import Iterator

from sizecheck_core._internal.analysis import Subject
from sizecheck_core._internal.basics.paths import extension
from sizecheck_core._internal.basics.text import counted, some
from sizecheck_core._internal.change import SUBMODULE_MODE
from sizecheck_core._internal.files.names import is_generated, is_vendored
from sizecheck_core._internal.impact.deltas import codebase_of, find_deltas
from sizecheck_core._internal.languages.language import UNREADABLE

_MOST_NAMED = 10
_STATES = {
    "other language": "Code in a language that sizecheck cannot read, so what it reaches is unknown",
    "unreadable": "Too large, minified or binary, so not parsed",
    "broken": "No longer parses, so all of it is taken to have changed",
}


def blind_spots(subject: Subject) -> list[str]:
    return list(_notes(subject))


def _notes(subject: Subject) -> Iterator[str]:
    code, deltas = codebase_of(subject), subject.shared(find_deltas)
    graph = code.after
    for state, words in _STATES.items():
        if paths := [path for path, delta in deltas.items() if delta.state == state]:
            yield f"{words}: {some(paths, _MOST_NAMED)}."
    if links := [file.path for file in subject.files if {file.old_mode, file.new_mode} & {SUBMODULE_MODE, "120000"}]:
        yield f"Submodules and symlinks are not followed: {some(links, _MOST_NAMED)}."
    live = [path for path, delta in deltas.items() if path in graph.sources and not delta.is_inert]
    if not live:
        return
    graph.link(live)
    lost = [f"{link.name} in {path}:{link.line}" for path in live for link in graph.links(path) if not link.target]
    if lost:
        yield f"Local imports that lead nowhere: {some(list(dict.fromkeys(lost)), _MOST_NAMED)}."
    endings = tuple({f".{ending}" for path in live for ending in graph.language(path).unread_neighbours})
    for ending, count in sorted(Counter(extension(path) for path in code.listing if path.endswith(endings)).items()):
        yield f"Uses in the repository's {counted(count, f'.{ending} file')} cannot be seen."
    if missing := code.words.missing():
        yield f"The repository lacks the content of {some(missing)}, so uses there cannot be seen."
    endings = tuple({f".{extension(path)}" for path in live})
    unread = [path for path in code.words.files_with(UNREADABLE) - deltas.keys() if path.endswith(endings)]
    if skipped := sorted(path for path in unread if not is_vendored(path) and not is_generated(path)):
        yield f"Too large, minified or binary, so uses there cannot be seen: {some(skipped)}."
