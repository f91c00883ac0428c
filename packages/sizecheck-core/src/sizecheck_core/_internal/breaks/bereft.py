"""The files that may have lost something which they import, so that all of their imports have to be checked."""

import re
from collections.abc import Mapping, Sequence

from sizecheck_core._internal.basics.text import split_words
from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Finding
from sizecheck_core._internal.breaks.shifts import Shift
from sizecheck_core._internal.code.model import DEFAULT, Binding, Form, Import, Symbol
from sizecheck_core._internal.index.index import Manner

_NAME = re.compile(r"[\w$]+")


def bereft_files(context: Context, findings: Mapping[Shift, Sequence[Finding]]) -> set[str]:
    bereft = _importers_of_gone_files(context)
    for shift, its_findings in findings.items():
        bereft.update(finding.path for finding in its_findings if finding.is_import)
        if shift.old and shift.old.is_top_level:
            bereft |= _changed_importers_by_other_names(context, shift)
        elif shift.old and not shift.new:
            bereft |= _importers_of_member(context, shift.was)
    return bereft


def names_in_spec(imported: Import) -> tuple[str, ...]:
    return tuple(_NAME.findall(imported.spec))


def _importers_of_gone_files(context: Context) -> set[str]:
    code = context.code
    files = (delta.file for delta in code.live)
    gone = [file.path_before for file in files if file.old_mode and file.path_before not in code.sides.listing]
    if not gone:
        return set()
    code.before.imports.search(gone)
    importers: set[str] = set()
    for path in gone:
        importers.update(code.before.imports.importers_of(path, ignoring=[Binding.PARENT]))
    return {path for path in importers if path in code.after.sources}


def _changed_importers_by_other_names(context: Context, shift: Shift) -> set[str]:
    """Their words do not show that they lost it, if it was a default, had another public name, or was `$`."""
    name, lost = shift.was.name, shift.lost_exports
    is_a_word = name != DEFAULT and bool(split_words(name.encode()))
    if not lost or (lost == {name} and is_a_word):
        return set()
    uses = context.code.before.users_of(shift.was, among=context.changed_sources)
    return {use.user.path for use in uses if use.manner is Manner.IMPORT}


def _importers_of_member(context: Context, member: Symbol) -> set[str]:
    """Those that import it by itself, as Java can a static method and Rust a variant."""
    tree = context.after.tree
    spellers = tree.words.files_with(member.dotted)
    tree.load_outlines(spellers)
    importers = set()
    for path in spellers:
        for imported in tree.outline(path).imports:
            if imported.form is Form.MODULE and names_in_spec(imported)[-2:] == member.names[-2:]:
                importers.add(path)
    return importers
