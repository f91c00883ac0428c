"""pytest's settings, from the file that pytest would take them from."""

from collections.abc import Mapping

from attrs import frozen

from sizecheck_core._internal.basics.paths import file_name, folder_of
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.command_lines import values_of, words_of
from sizecheck_core._internal.projects.manifests import at, parse_toml, table
from sizecheck_core._internal.projects.python.ini import parse_ini

# In one folder, the first that has settings wins. pytest's own files win even when they are empty.
_OWN_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")
_SHARED_FILES = ("pyproject.toml", "tox.ini", "setup.cfg")
_DEFAULTS = {
    "python_files": "test_*.py *_test.py",
    "python_classes": "Test",
    "python_functions": "test",
    "norecursedirs": "*.egg .* _darcs build CVS dist node_modules venv {arch}",
}


@frozen
class PytestSettings:
    path: str  # empty for pytest's defaults
    values: Mapping[str, object]

    @property
    def folder(self) -> str:
        return folder_of(self.path)

    def words(self, name: str) -> list[str]:
        return words_of(self.values.get(name, _DEFAULTS.get(name)))


NO_SETTINGS = PytestSettings("", {})


def settings_by_folder(tree: Tree) -> dict[str, PytestSettings]:
    by_folder: dict[str, PytestSettings] = {}
    for path, text in tree.texts(tree.named(*_OWN_FILES, *_SHARED_FILES)).items():
        folder = folder_of(path)
        if folder not in by_folder and (values := _section(file_name(path), text)) is not None:
            by_folder[folder] = PytestSettings(path, _with_overrides(values))
    return by_folder


def _section(name: str, text: str) -> Mapping[str, object] | None:
    if name in _OWN_FILES:
        return table(at(parse_toml(text) if name.endswith(".toml") else parse_ini(text), "pytest"))
    if "pytest" not in text:
        return None
    if name != "pyproject.toml":
        return parse_ini(text).get("pytest" if name == "tox.ini" else "tool:pytest")
    native = at(parse_toml(text), "tool", "pytest")
    return None if native is None else table(table(native).get("ini_options", native))


def _with_overrides(values: Mapping[str, object]) -> dict[str, object]:
    overridden = dict(values)
    for override in values_of(words_of(values.get("addopts")), "-o", "--override-ini"):
        name, _, value = override.partition("=")
        overridden[name] = value
    return overridden
