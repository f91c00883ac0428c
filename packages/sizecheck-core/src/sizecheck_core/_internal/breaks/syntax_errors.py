"""New syntax errors. A grammar's complaint is never enough, since grammars lag their languages."""

import json

from sizecheck_core._internal.basics.paths import extension, file_name, in_test_folder
from sizecheck_core._internal.breaks.context import Context
from sizecheck_core._internal.breaks.findings import Broken
from sizecheck_core._internal.code.mistakes import Mistake
from sizecheck_core._internal.deltas.files import Delta, State
from sizecheck_core._internal.projects.manifests import without_extras

_STRICT_JSON = ("composer.json", "package-lock.json", "package.json")
_MOST_JSON = 2**19  # characters; a longer file may have been cut when it was read


def syntax_error_in(context: Context, delta: Delta) -> Broken | None:
    path = delta.path
    if path not in context.after.tree.files or not context.may_be_blamed(path):
        return None
    if delta.state is State.DATA:
        mistake = _in_json(context, delta) if extension(path) == "json" else None
    else:
        mistake = _in_code(context, delta) if delta.new.definitions else None
    return mistake and Broken(path, mistake.line, "syntax", "", mistake.problem)


def _in_code(context: Context, delta: Delta) -> Mistake | None:
    after, path = context.after, delta.path
    is_sample = in_test_folder(path) and path not in after.index.sources.tests
    if path not in after.index.sources or (is_sample and not delta.old.definitions):
        return None
    rules = after.rules(path)
    if not delta.new.unparsed and not rules.may_hide_a_mistake(after.tree.text(path)):
        return None
    mistake = rules.mistake_in(after.parse(path))
    if mistake and delta.old.definitions and rules.mistake_in(context.before.parse(delta.file.path_before)):
        return None
    return mistake


def _in_json(context: Context, delta: Delta) -> Mistake | None:
    """A new file with this extension may be anything, so only one that was valid counts."""
    if in_test_folder(delta.path) or not delta.file.old_mode:
        return None
    mistake = _json_mistake(context.after.tree.text(delta.path), delta.path)
    if mistake and _json_mistake(context.before.tree.text(delta.file.path_before), delta.path):
        return None
    return mistake


def _json_mistake(text: str, path: str) -> Mistake | None:
    """Many programs allow comments and trailing commas."""
    try:
        json.loads(text if file_name(path) in _STRICT_JSON else without_extras(text), strict=False)
    except json.JSONDecodeError as error:
        return Mistake(error.lineno, "this is no longer valid JSON") if 0 < len(text) < _MOST_JSON else None
    except (RecursionError, ValueError):
        return None
    return None
