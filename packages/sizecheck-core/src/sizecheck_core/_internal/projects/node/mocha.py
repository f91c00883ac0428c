"""Mocha, which runs whatever files it is given, and all those that its configuration names as well."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import as_folder
from sizecheck_core._internal.code.markers import HAS_TESTS
from sizecheck_core._internal.code.model import Names
from sizecheck_core._internal.projects.build_system import as_argument
from sizecheck_core._internal.projects.node import files
from sizecheck_core._internal.projects.node.arguments import Syntax, flags
from sizecheck_core._internal.projects.node.patterns import NOTHING, Patterns, expressions, globs
from sizecheck_core._internal.projects.node.suite import Part, Suite
from sizecheck_core._internal.projects.node.titles import title_expression
from sizecheck_core._internal.projects.node.values import (
    TOP,
    UNKNOWN,
    as_list,
    get,
    is_known,
    locate,
    merged,
    possible,
    possible_strings,
)
from sizecheck_core._internal.projects.node.workspace import SCRIPT_ENDINGS

_HOOK = re.compile(
    r"^(?:before|after)(?:Each)?\(|^(?:global|globalThis|process\.env)\.\w+ =|^chai\.use\(", re.MULTILINE
)
_MORE_THAN_SETTINGS = re.compile(r"process|global|require\(|import|__dirname")


class Mocha(Suite):
    programs = (("mocha",), ("_mocha",), ("ts-mocha",))
    package_name = "mocha"
    config_names = tuple(f".mocharc.{ending}" for ending in ("cjs", "js", "mjs", "yaml", "yml", "jsonc", "json"))
    config_options = ("--config",)
    syntax = Syntax(
        switches=flags(
            """--recursive --bail -b --exit --check-leaks --color --colors -c -C --parallel -p --forbid-only --sort -S
            --forbid-pending --full-trace --inline-diffs --diff --async-only -A --allow-uncaught --delay --invert -i
            --watch -w --fail-zero --enable-source-maps --expose-gc --trace-warnings --trace-deprecation --paths
            --throw-deprecation --inspect --inspect-brk --dry-run"""
        ),
        interactive=flags("--watch -w --inspect --inspect-brk --dry-run"),
        whole_only=("--spec",),
        by_title=flags("--grep -g --fgrep -f --invert -i"),
    )

    @cached_property
    def _config(self) -> object:
        if self.arguments.has("--opts") or f"{self.folder}test/mocha.opts" in self.tree.files:  # before version 8
            return UNKNOWN
        in_package = get(self.workspace.packages.get(self.launch.package), "mocha")
        in_file = self.workspace.config(self.config_path)
        return merged(None if self.arguments.has("--no-package") else in_package, in_file)

    def config_in(self, folder: str) -> str | None:
        return None if self.arguments.has("--no-config") else self.tree.nearest(folder, *self.config_names)

    def _setting(self, name: str, *other_options: str) -> list[object]:
        """From the script and the configuration together."""
        return [*self.arguments.values(f"--{name}", *other_options), *as_list(get(self._config, name))]

    def read_parts(self) -> Iterator[Part]:
        loaded = self.workspace.files_at(self.folder, [self._setting("require"), self._setting("file")])
        yield Part(
            root=self.folder,
            include=self._included,
            exclude=self._excluded,
            loaded=(*loaded, *self._setting_up),
        )

    @cached_property
    def _included(self) -> Patterns:
        patterns = NOTHING
        for spec in [*self.arguments.paths, *self._setting("spec")] or ["test"]:
            patterns |= self._at(spec) if isinstance(spec, str) else globs(spec, self.folder)
        return patterns

    @cached_property
    def _excluded(self) -> Patterns:
        return globs([*self._setting("ignore"), *self._setting("exclude")], self.folder)

    def _at(self, spec: str) -> Patterns:
        """A folder, a file with or without its ending, or a glob."""
        location = locate(self.folder, spec)
        if location is None or not self.tree.below(as_folder(location)):
            file = self.workspace.file_at(self.folder, spec)
            return expressions(f"^{re.escape(TOP + file)}$") if file else globs(spec, self.folder)
        endings = ",".join(possible_strings(self._setting("extension"))) or "js,cjs,mjs"
        depth = "**/" if self.arguments.has("--recursive") or get(self._config, "recursive") else ""
        patterns = globs([f"{depth}*.{ending.lstrip('.')}" for ending in endings.split(",")], as_folder(location))
        return patterns if is_known(self._setting("extension")) else patterns | globs(self._config, self.folder)

    @cached_property
    def _setting_up(self) -> list[str]:
        """All its files share a process, so one that has hooks or globals and no tests is there for the others."""
        named = (path for path in self.tree.below(self.folder) if files.is_script(path) and self._included.match(path))
        others = [path for path in named if not self._excluded.match(path) and not self.tree.words.has(path, HAS_TESTS)]
        return [
            path for path, text in self.tree.texts(others).items() if _HOOK.search(text) or not self.is_helper(path)
        ]

    def is_helper(self, path: str) -> bool:
        return "exports" not in self._setting("ui", "-u") and super().is_helper(path)

    def naming(self, paths: Sequence[str]) -> list[str]:
        """In the order of a whole run, since a file may need what an earlier one sets up."""
        return sorted({*paths, *(as_argument(path, self.folder) for path in self._setting_up)})

    def can_name(self, case: Names) -> bool:
        has_own_filter = any(list(possible(get(self._config, key))) for key in ("grep", "fgrep", "invert"))
        return super().can_name(case) and not has_own_filter

    def title_options(self, cases: Sequence[Names]) -> list[str]:
        return [f"--grep={title_expression(cases)}"]

    def partial_options(self) -> list[str]:
        """The only way round a configuration's `spec` is to give all its other settings as options."""
        if not isinstance(self._config, dict) or "spec" not in self._config or not self._can_do_without_config():
            return []
        options = ["--no-config", "--no-package"]
        for key, setting in self._config.items():
            name = re.sub("[A-Z]", lambda capital: f"-{capital[0].lower()}", key)
            if name in ("spec", "watch", "$schema") or (self.arguments.has(f"--{name}") and name != "require"):
                continue
            for value in as_list(setting):
                if not isinstance(value, str | int):
                    return []
                options.append(_as_option(name, value))
        return options

    def _can_do_without_config(self) -> bool:
        """One that is code may do more than export settings, such as set a variable."""
        path = self.config_path or ""
        has_effects = path.endswith(SCRIPT_ENDINGS) and bool(_MORE_THAN_SETTINGS.search(self.tree.text(path)))
        return not has_effects and not self.arguments.has("--config")


def _as_option(name: str, value: str | int) -> str:
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name}={value}"
