"""AVA."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from sizecheck_core._internal.code.model import Names
from sizecheck_core._internal.projects.node.arguments import Syntax, flags
from sizecheck_core._internal.projects.node.patterns import EVERYTHING, globs, has_wildcard
from sizecheck_core._internal.projects.node.scripts import Words
from sizecheck_core._internal.projects.node.suite import Part, Suite
from sizecheck_core._internal.projects.node.titles import title_wildcard
from sizecheck_core._internal.projects.node.values import as_list, get, is_known, possible, spread

_DEFAULT = [
    "?(src/|source/)test.*",
    "**/{__tests__,test,tests}/**/*",
    "**/*.{spec,test}.*",
    "**/test-*",
    "!**/__tests__/**/__{helper,fixture}?(s)__",
    "!**/test?(s)/**/{helper,fixture}?(s)",
]


class Ava(Suite):
    programs = (("ava",),)
    package_name = "ava"
    config_names = ("ava.config.js", "ava.config.cjs", "ava.config.mjs")
    config_options = ("--config",)
    syntax = Syntax(
        valued=flags("--config --concurrency -c --match -m --node-arguments --timeout -T"),
        interactive=flags("--watch -w --update-snapshots -u"),
        by_title=flags("--match -m"),
    )

    @classmethod
    def runs_tests(cls, words: Words, arguments: Words) -> bool:
        return arguments[:1] not in [("debug",), ("reset-cache",)]

    @cached_property
    def _config(self) -> object:
        in_package = get(self.workspace.packages.get(self.launch.package), "ava")
        return spread(in_package, self.workspace.config(self.config_path))

    def read_parts(self) -> Iterator[Part]:
        written = as_list(get(self._config, "files"))
        if all(isinstance(glob, str) and glob.startswith("!") for glob in written):
            written = [*_DEFAULT, *written]
        paths = list(self.arguments.paths)
        node_arguments = [str(word).partition("=")[2] or word for word in possible(get(self._config, "nodeArguments"))]
        yield Part(
            root=self.folder,
            include=globs(written, self.folder),
            exclude=globs("**/_*", self.folder),
            conditions=(
                globs(self._endings(), self.folder),
                globs(paths, self.folder, with_contents=True) if paths else EVERYTHING,
            ),
            loaded=self.workspace.files_at(self.folder, [get(self._config, "require"), node_arguments]),
        )

    def _endings(self) -> object:
        setting = get(self._config, "extensions")
        endings = list(setting) if isinstance(setting, dict) else as_list(setting)
        if not is_known(endings):
            return setting
        if get(self._config, "typescript"):
            endings = [*(endings or ["js", "cjs", "mjs"]), "ts", "cts", "mts", "tsx"]
        return [f"**/*.{ending}" for ending in endings or ["js", "cjs", "mjs"]]

    def can_name_file(self, path: str) -> bool:
        """Its arguments are globs."""
        return super().can_name_file(path) and not has_wildcard(path.removeprefix(self.folder))

    def can_name(self, case: Names) -> bool:
        return super().can_name(case) and not get(self._config, "match")

    def title_options(self, cases: Sequence[Names]) -> list[str]:
        return [f"--match={title}" for title in dict.fromkeys(map(title_wildcard, cases))]
