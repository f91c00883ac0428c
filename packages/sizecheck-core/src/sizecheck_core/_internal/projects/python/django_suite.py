"""The tests that Django's runner discovers, and the commands that run them."""

from collections.abc import Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name, folder_of, join
from sizecheck_core._internal.projects.build_system import Chosen, Runner, as_argument
from sizecheck_core._internal.projects.command_lines import options_among, values_of
from sizecheck_core._internal.projects.python.discovery import (
    DEFAULT_PATTERN,
    DiscoveredSuite,
    dotted_names,
    has_module_name,
)
from sizecheck_core._internal.projects.python.markers import MAY_SKIP_ITSELF
from sizecheck_core._internal.projects.python.roots import Mount
from sizecheck_core._internal.projects.python.scripts import Command, django_settings_in
from sizecheck_core._internal.projects.python.suite import Code

DJANGO_SCRIPTS = ("manage.py", "runtests.py")

_OPTIONS = ("--settings", "--configuration", "--pythonpath", "--testrunner", "--exclude-tag")


class DjangoSuite(DiscoveredSuite):
    """`script` is empty where the project runs `django-admin`."""

    def __init__(self, code: Code, folder: str, script: str, command: Command | None = None) -> None:
        super().__init__(code, folder)
        self._script = script
        self._arguments = command.arguments if command else ()
        self._env = command.env if command else ()
        self._wholes: dict[tuple[str, str], tuple[str, ...]] = {}
        self.declared_pattern = next(iter(values_of(self._arguments, "-p", "--pattern")), "")

    @classmethod
    def declared_by(cls, command: Command, code: Code, folder: str) -> "DjangoSuite | None":
        script = join(folder, command.script) if command.script else ""
        if script is None or (script and not (script in code.tree.files and script.startswith(folder))):
            return None
        return cls(code, folder, script, command)

    def claims(self, path: str) -> bool:
        return self.pattern_for(path) is not None

    def loaded_for(self, test: str) -> list[str]:
        return self._set_up_files

    @cached_property
    def _set_up_files(self) -> list[str]:
        """The script and the settings. The script's own choice of those is only a default."""
        chosen = values_of(self._arguments, "--settings") or [module for _, module in self._env]
        modules = chosen or django_settings_in(self.tree.text(self._script))
        return [*filter(None, [self._script]), *self.modules.files_of(modules, self._script or self.folder)]

    def runner(self, test: Chosen) -> Runner:
        return Runner(self.folder, self._whole_for(test.path), self._some, env=self._env)

    @cached_property
    def _start(self) -> tuple[str, ...]:
        program = [as_argument(self._script, self.folder)] if self._script else ["-m", "django"]
        subcommand = [] if self._is_own_runner else ["test"]
        return (*self.python, *program, *subcommand, *options_among(self._arguments, *_OPTIONS))

    @property
    def _is_own_runner(self) -> bool:
        return file_name(self._script) == "runtests.py"

    def _whole_for(self, path: str) -> tuple[str, ...]:
        """Tests that discovery does not come to have to be named, and are taken for a suite of their own."""
        if self._is_own_runner or not self.claims(path):
            return self._start
        top, pattern = self.top_of(path), self.pattern_for(path) or DEFAULT_PATTERN
        if top == self.folder:
            return (*self._start, *_pattern_option(pattern))
        if (top, pattern) not in self._wholes:
            beside = (other for other in self.tree.below(top) if other.endswith(".py") and self.top_of(other) == top)
            tests = [Chosen(other) for other in beside if self.pattern_for(other) == pattern and self.collects(other)]
            self._wholes[top, pattern] = tuple(self._some(tests))
        return self._wholes[top, pattern]

    def _some(self, tests: Sequence[Chosen]) -> list[str]:
        labels: list[str] = []
        for test in tests:
            top = self._imported_from(test.path)
            if top is not None:
                labels += dotted_names(test, top)
            elif self._is_own_runner:
                return list(self._start)
            else:
                folder = as_argument(folder_of(test.path), self.folder).removesuffix("/") or "."
                labels += [folder, *_pattern_option(self.pattern_for(test.path) or DEFAULT_PATTERN)]
        options_first = sorted(dict.fromkeys(labels), key=lambda label: not label.startswith("-"))
        return [*self._start, *options_first]

    def _imported_from(self, path: str) -> str | None:
        """The folder that its name starts from. None if it loads only by the discovery of its own folder."""
        top = self.top_of(path)
        if Mount("", top) not in self.modules.search_path.mounts_for(self._script or self.folder):
            if self.imports_from(top, path):
                return None
            top = self.folder
        is_on_path = top != self.folder or folder_of(self._script) in (self.folder, "")
        can_name = is_on_path and has_module_name(path, top) and not self.tree.words.has(path, MAY_SKIP_ITSELF)
        return top if can_name else None


def _pattern_option(pattern: str) -> list[str]:
    return [] if pattern == DEFAULT_PATTERN else [f"--pattern={pattern}"]
