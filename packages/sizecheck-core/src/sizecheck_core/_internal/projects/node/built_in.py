"""The runners that come with a runtime: `node --test` and `bun test`."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import as_folder
from sizecheck_core._internal.code.model import Names
from sizecheck_core._internal.projects.manifests import parse_toml
from sizecheck_core._internal.projects.node import files
from sizecheck_core._internal.projects.node.arguments import Syntax, flags
from sizecheck_core._internal.projects.node.patterns import NOTHING, Patterns, filters, globs, has_wildcard
from sizecheck_core._internal.projects.node.scripts import Words
from sizecheck_core._internal.projects.node.suite import Part, Suite
from sizecheck_core._internal.projects.node.titles import title_expression
from sizecheck_core._internal.projects.node.values import folder_at, get, locate


class NodeTest(Suite):
    programs = (("node",), ("tsx",))
    marker = files.USES_NODE
    config_options = ()
    syntax = Syntax(
        valued=flags(
            """--import --require -r --loader --experimental-loader --conditions -C --env-file --test-reporter
            --test-reporter-destination --test-name-pattern --test-skip-pattern --test-concurrency --test-timeout
            --test-shard --test-isolation --test-global-setup --test-coverage-include --test-coverage-exclude
            --test-coverage-lines --test-coverage-branches --test-coverage-functions --tsconfig --disable-warning"""
        ),
        interactive=flags("--watch --test-update-snapshots --test-only --inspect --inspect-brk"),
        whole_only=("--experimental-test-coverage", "--test-coverage", "--test-shard"),
        by_title=flags("--test-name-pattern"),
    )

    @classmethod
    def runs_tests(cls, words: Words, arguments: Words) -> bool:
        return "--test" in arguments

    def read_parts(self) -> Iterator[Part]:
        include = NOTHING
        for written in self.arguments.paths or ["."]:
            location = locate(self.folder, written)
            is_folder = location is not None and self.tree.below(as_folder(location))
            include |= self._found_in(as_folder(location or "")) if is_folder else globs(written, self.folder)
        named = self.arguments.values("--test-global-setup", "--env-file")
        yield Part(root=self.folder, include=include, loaded=self.workspace.files_at(self.folder, named))

    def _found_in(self, folder: str) -> Patterns:
        """TypeScript that the script compiles first is run in that form."""
        ending = "?(c|m)js" if self.launch.preparation else "?(c|m)[jt]s"
        anywhere = "**/*" if "test" in folder.removeprefix(self.folder).split("/") else "**/test/**/*"
        return globs([f"{anywhere}.{ending}", f"**/{{test,test-*,*[._-]test}}.{ending}"], folder)

    def can_name_file(self, path: str) -> bool:
        """Only some versions take their arguments for globs, so no way of escaping suits all."""
        return super().can_name_file(path) and not has_wildcard(path.removeprefix(self.folder))

    def can_name(self, case: Names) -> bool:
        """Versions differ in whether they look for a test inside a group that does not match."""
        return super().can_name(case) and len(case) == 1

    def title_options(self, cases: Sequence[Names]) -> list[str]:
        return [f"--test-name-pattern={title_expression(cases)}"]

    def command(self, chosen: Sequence[str], options: Sequence[str]) -> list[str]:
        return [*self.launch.program, *options, *chosen]


class BunTest(Suite):
    programs = (("bun", "test"),)
    marker = files.USES_BUN
    config_names = ("bunfig.toml",)
    syntax = Syntax(
        switches=flags("--watch --coverage --bail --todo --only --update-snapshots -u --concurrent --randomize --smol"),
        interactive=flags("--watch --update-snapshots -u --only --inspect --inspect-brk"),
        whole_only=("--coverage", "--shard"),
        by_title=flags("-t --test-name-pattern"),
    )

    @cached_property
    def _settings(self) -> object:
        return get(parse_toml(self.tree.text(self.config_path or "")), "test")

    def read_parts(self) -> Iterator[Part]:
        root = folder_at(self.folder, get(self._settings, "root"))
        yield Part(
            root=root,
            include=globs("**/*[._]{test,spec}.?(c|m)[jt]s?(x)", root),
            exclude=globs(get(self._settings, "pathIgnorePatterns"), self.folder, with_contents=True),
            conditions=(filters(self.arguments.paths, self.folder),),
            loaded=self.workspace.files_at(self.folder, [get(self._settings, "preload")]),
        )

    def can_name_file(self, path: str) -> bool:
        """No option overrules a threshold that is set here."""
        return not (get(self._settings, "coverage") and get(self._settings, "coverageThreshold"))

    def naming(self, paths: Sequence[str]) -> list[str]:
        return [f"./{path.removeprefix('./')}" for path in paths]

    def title_options(self, cases: Sequence[Names]) -> list[str]:
        return [f"--test-name-pattern={title_expression(cases)}"]
