"""Playwright's test runner."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from attrs import evolve

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import Names
from sizecheck_core._internal.projects.node import files
from sizecheck_core._internal.projects.node.arguments import Syntax, flags
from sizecheck_core._internal.projects.node.patterns import EVERYTHING, UNKNOWN_PATTERNS, Patterns, filters, globs
from sizecheck_core._internal.projects.node.suite import Part, Suite
from sizecheck_core._internal.projects.node.titles import inert, title_expression
from sizecheck_core._internal.projects.node.values import (
    as_list,
    folder_at,
    get,
    is_known,
    or_default,
    possible,
    possible_strings,
    spread,
)
from sizecheck_core._internal.projects.node.workspace import SCRIPT_ENDINGS

_DEFAULT = "**/*.@(spec|test).?(c|m)[jt]s?(x)"


class Playwright(Suite):
    programs = (("playwright", "test"),)
    package_name = "@playwright/test"
    marker = files.USES_PLAYWRIGHT
    config_names = tuple(f"playwright.config{ending}" for ending in SCRIPT_ENDINGS)
    lenient = ("--pass-with-no-tests",)
    syntax = Syntax(
        switches=flags(
            """--headed --debug --ui --quiet --forbid-only --fully-parallel --ignore-snapshots --pass-with-no-tests -x
            --list --last-failed --fail-on-flaky-tests"""
        ),
        lists=flags("--project"),
        interactive=flags("--ui --debug --headed --update-snapshots -u --list --last-failed --only-changed"),
        whole_only=("--shard",),
        by_title=flags("--grep -g"),
    )

    def read_parts(self) -> Iterator[Part]:
        config = self.workspace.config(self.config_path)
        listed = get(config, "projects")
        projects = [spread(config, project) for project in as_list(listed) or [{}]]
        if not is_known(listed):
            projects += [spread(config, project) for project in possible(listed)]
        by_name = {str(get(project, "name")): project for project in projects}
        for project in filter(self._is_chosen, projects):
            part = self._part(project)
            needed = walk(_needs(project), lambda name: _needs(by_name.get(name)))
            setting_up = [path for name in needed if name in by_name for path in self._files_of(by_name[name])]
            yield evolve(part, loaded=(*part.loaded, *setting_up))

    def _is_chosen(self, project: object) -> bool:
        wanted, name = self.arguments.values("--project"), get(project, "name")
        return not wanted or not isinstance(name, str) or any(fnmatchcase(name.lower(), one.lower()) for one in wanted)

    def _part(self, project: object) -> Part:
        folder = folder_of(self.config_path or self.folder)
        root = folder_at(folder, get(project, "testDir"))
        is_by_title = get(project, "grep") or get(project, "grepInvert") or self.arguments.has("-g", "--grep")
        is_in_doubt = is_by_title or self.arguments.has("--grep-invert") or not is_known(get(project, "testDir"))
        return Part(
            root=root,
            include=_anywhere(or_default(get(project, "testMatch"), _DEFAULT)),
            exclude=_anywhere(get(project, "testIgnore")),
            conditions=(
                globs("**", root),
                filters(self.arguments.paths, self.folder),
                UNKNOWN_PATTERNS if is_in_doubt else EVERYTHING,
            ),
            loaded=self.workspace.files_at(folder, [get(project, "globalSetup"), get(project, "globalTeardown")]),
        )

    def _files_of(self, project: object) -> list[str]:
        part = evolve(self._part(project), conditions=())
        return [path for path in self.tree.below(part.root) if files.is_script(path) and self.verdict_in(part, path)]

    def naming(self, paths: Sequence[str]) -> list[str]:
        """Its arguments are regular expressions."""
        return ["/".join(map(inert, path.split("/"))) for path in paths]

    def title_options(self, cases: Sequence[Names]) -> list[str]:
        return [f"--grep={title_expression(cases)}"]


def _needs(project: object) -> list[str]:
    """The projects that run before and after it."""
    return possible_strings([get(project, "dependencies"), get(project, "teardown")])


def _anywhere(setting: object) -> Patterns:
    """A glob may match the end of any path."""
    return globs([f"**/{item}" if isinstance(item, str) else item for item in as_list(setting)], "")
