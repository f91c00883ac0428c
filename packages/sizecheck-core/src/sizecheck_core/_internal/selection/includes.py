"""Files that are no code and yet load each other, as templates, stylesheets and schemas do."""

import re

from sizecheck_core._internal.basics.paths import extension, file_name, stem
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.files import names
from sizecheck_core._internal.index.index import Index

_MOST_READ = 500  # files; a project with more of one kind keeps them as data


def including(index: Index, path: str) -> list[str]:
    """The files of its own kind and project that spell its name, or that of one which does."""
    ending = extension(path)
    if not ending or names.is_prose(path):
        return []
    kin = [other for other in index.tree.below(index.sources.root_of(path)) if other.endswith(f".{ending}")]
    texts = index.tree.texts(kin) if len(kin) <= _MOST_READ else {}

    def spelling(included: str) -> list[str]:
        pattern, bare_name = _pattern_for(included), stem(included).lstrip("_")
        return [other for other, text in texts.items() if bare_name in text and pattern.search(text)]

    return list(walk([path], spelling))[1:]


def _pattern_for(path: str) -> re.Pattern[str]:
    """A stylesheet or a template may go without its extension, and a partial without its underscore."""
    name = re.escape(file_name(path))
    if names.is_configuration(path):
        return re.compile(name)
    return re.compile(rf"""{name}|["'/]_?{re.escape(stem(path).lstrip("_"))}["']""")
