"""A changed file that can be written with only some of its changes."""

import codecs
from collections.abc import Container

from attrs import frozen

from sizecheck_core._internal import languages
from sizecheck_core._internal.basics.paths import extension
from sizecheck_core._internal.change import FileChange, Patch
from sizecheck_core._internal.deltas.files import Delta, State
from sizecheck_core._internal.files import names
from sizecheck_core._internal.split.text.blocks import Block, Lines
from sizecheck_core._internal.split.text.code_blocks import code_blocks
from sizecheck_core._internal.split.text.page_blocks import page_blocks
from sizecheck_core._internal.split.text.weave import Stretch, Weave


@frozen
class CutFile:
    old: bytes
    new: bytes
    weave: Weave
    changed: list[Stretch]

    def text(self, applied: Container[Stretch]) -> bytes:
        """With none of its stretches applied, or all, that is the base or the head, byte for byte."""
        landed = [stretch in applied for stretch in self.changed]
        if all(landed):
            return self.new
        if not any(landed):
            return self.old
        mark = codecs.BOM_UTF8 if self.new.startswith(codecs.BOM_UTF8) else b""
        return mark + self.weave.text(applied)


def may_be_cut(delta: Delta) -> bool:
    file = delta.file
    stays_in_place = file.status == "A" or (file.status == "M" and file.old_mode == file.new_mode)
    is_understood = delta.state is State.COMPARED or names.is_page(file.path)
    return stays_in_place and is_understood and file.is_regular and not file.binary


def cut_file(delta: Delta, old: bytes, new: bytes, patch: Patch) -> CutFile | None:
    """None where a text could not be trusted, as when a filter of git's rewrites the file."""
    if not _gives(patch, old, new):
        return None
    old_text, new_text = old.removeprefix(codecs.BOM_UTF8), new.removeprefix(codecs.BOM_UTF8)
    if delta.state is State.COMPARED:
        syntax = languages.load(languages.language_of(delta.path)).syntax(extension(delta.path))
        old_file, new_file = code_blocks(old_text, syntax, delta.old), code_blocks(new_text, syntax, delta.new)
    else:
        old_file, new_file = _page(old_text, delta.file), _page(new_text, delta.file)
    if not (old_file and new_file):
        return None
    weave = Weave(Lines(old_text), Lines(new_text), old_file if delta.file.old_mode else None, new_file)
    changed = [stretch for stretch in weave.stretches if stretch.is_changed]
    return CutFile(old, new, weave, changed) if changed and weave.gives_both_versions(changed) else None


def _page(text: bytes, file: FileChange) -> Block:
    return page_blocks(text, has_entries=names.is_changelog(file.path))


def _gives(patch: Patch, old: bytes, new: bytes) -> bool:
    """Whether the patch has the very lines of these versions."""
    for sign, text in (b"-", old), (b"+", new):
        lines = text.split(b"\n")
        for hunk in patch.hunks:
            start, wanted = hunk.old_start if sign == b"-" else hunk.new_start, hunk.side(sign)
            if wanted and lines[start - 1 : start - 1 + len(wanted)] != wanted:
                return False
    return True
