"""What digests do not tell about a definition, and the text on its two sides does."""

from collections.abc import Iterator

from sizecheck_core._internal.basics.paths import extension
from sizecheck_core._internal.code.comparing import Difference
from sizecheck_core._internal.code.model import Definition, Signature, Symbol
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.deltas.files import Delta, State
from sizecheck_core._internal.index.index import Index
from sizecheck_core._internal.languages.catalog import PLAIN_DERIVES, READABLE_DOCUMENTATION


def redocumented(code: ChangedCode, delta: Delta) -> Iterator[Symbol]:
    """The definitions that are handed to something with other documentation than before."""
    pattern = READABLE_DOCUMENTATION.get(extension(delta.path))
    if pattern is None or delta.state is not State.COMPARED or code.is_test(delta.path):
        return
    for new in delta.new.definitions.values():
        old = delta.old.definitions.get(new.names)
        if old and (new.decorators or not PLAIN_DERIVES.issuperset(new.derives)):
            was = pattern.findall("".join(_texts_of(old, delta.file.path_before, code.before)))
            now = pattern.findall("".join(_texts_of(new, delta.path, code.after)))
            if " ".join(was).split() != " ".join(now).split():
                yield Symbol(delta.path, new.names)


def edited_overloads(code: ChangedCode, delta: Delta, difference: Difference) -> list[Signature]:
    """Empty unless the bodies of some were edited and others were left alone."""
    old, new = difference.old, difference.new
    if not (old and new and difference.how == "body" and 1 < len(new.signatures) == len(new.spans)):
        return []
    old_texts = _texts_of(old, delta.file.path_before, code.before)
    new_texts = _texts_of(new, delta.path, code.after)
    edited = [one for one, text in zip(new.signatures, new_texts, strict=True) if text not in old_texts]
    return edited if len(edited) < len(new_texts) and new.signatures[0].is_strict else []


def _texts_of(definition: Definition, path: str, index: Index) -> list[str]:
    """The whole lines of each overload."""
    lines = index.tree.text(path).split("\n")
    return ["\n".join(lines[span.line - 1 : span.end_line]) for span in definition.spans]
