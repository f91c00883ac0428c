"""One way in which a project starts a test runner: which files that takes, and what it loads for them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from attrs import frozen

from sizecheck_core._internal.code.markers import HAS_TESTS
from sizecheck_core._internal.code.model import Names
from sizecheck_core._internal.projects.node import files
from sizecheck_core._internal.projects.node.arguments import Arguments, Syntax
from sizecheck_core._internal.projects.node.patterns import NOTHING, Patterns, Verdict
from sizecheck_core._internal.projects.node.scripts import Step, Words
from sizecheck_core._internal.projects.node.values import Regex, locate
from sizecheck_core._internal.projects.node.workspace import Workspace

_PRELOADING = ("--import", "--require", "-r", "--loader", "--experimental-loader", "--preload")


class Alias(NamedTuple):
    """What is imported as `find`, or as something below it, is taken from `replacement`."""

    find: str | Regex
    replacement: str
    root: str  # the folder that the replacement starts from


@frozen(kw_only=True)
class Part:
    """The tests that share their settings. Runners call this a project."""

    root: str
    include: Patterns
    exclude: Patterns = NOTHING
    conditions: tuple[Patterns, ...] = ()  # a test matches each of these too
    marker: str = ""  # and has this word
    config: str | None = None
    loaded: tuple[str, ...] = ()
    aliases: tuple[Alias, ...] = ()
    jsx_sources: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()  # of the variants of a module that come before it
    mocks_everything: bool = False


@frozen(kw_only=True)
class Launch:
    package: str
    step: Step
    wrapper: Words = ()  # what stands before the runner, such as `node --import tsx`
    program: Words = ()
    arguments: Words = ()
    preparation: tuple[Step, ...] = ()  # what the script does first, such as building
    is_alone: bool = True  # the script runs no other tests, and only lints after these


class Suite(ABC):
    programs: ClassVar[tuple[Words, ...]] = ()  # the ways to start the runner, the plain one first
    package_name: ClassVar[str] = ""
    syntax: ClassVar[Syntax] = Syntax()
    marker: ClassVar[str] = ""  # of the files that no other runner can run
    config_names: ClassVar[tuple[str, ...]] = ()  # that it looks for by itself, in order
    config_options: ClassVar[tuple[str, ...]] = ("--config", "-c")
    # For a runner that passes over the files it is given if its settings leave them out: how to make that no failure.
    lenient: ClassVar[Words | None] = None

    def __init__(self, workspace: Workspace, launch: Launch) -> None:
        self.workspace, self.tree = workspace, workspace.tree
        self.launch = launch
        self.folder = launch.step.folder
        self.arguments = Arguments(launch.arguments, self.syntax)
        self._loaded: dict[tuple[int, ...], frozenset[str]] = {}

    @classmethod
    def runs_tests(cls, words: Words, arguments: Words) -> bool:
        """For a command that holds one of `programs`, and what follows that."""
        return True

    @classmethod
    def options_for(cls, config: str) -> Words:
        """Those that make it use a configuration that it would not find."""
        return (f"--config={config}",)

    @abstractmethod
    def read_parts(self) -> Iterator[Part]: ...

    def title_options(self, cases: Sequence[Names]) -> list[str]:
        return []

    def can_name(self, case: Names) -> bool:
        """A second filter would take the place of the project's own."""
        return not self.arguments.has(*self.syntax.by_title)

    def can_name_file(self, path: str) -> bool:
        return self.lenient is not None or self.verdict(path) is Verdict.YES

    def naming(self, paths: Sequence[str]) -> list[str]:
        """The arguments that choose some files."""
        return list(paths)

    def command(self, chosen: Sequence[str], options: Sequence[str]) -> list[str]:
        """The files come first, since an option before them might take them for its values."""
        return [*self.launch.program, *chosen, *options]

    def partial_options(self) -> list[str]:
        """Those that overrule the settings which suit only a run of all tests."""
        return []

    def unattended(self) -> list[str]:
        """What the script lacks for the runner to end when it has run."""
        return []

    @cached_property
    def config_path(self) -> str | None:
        if written := self.arguments.last(*self.config_options):
            location = locate(self.folder, written)
            return self.config_in(f"{location}/") or location
        return self.config_in(self.folder)

    def config_in(self, folder: str) -> str | None:
        return self.tree.first_of(folder + name for name in self.config_names)

    @cached_property
    def parts(self) -> list[Part]:
        return list(self.read_parts())

    def verdict(self, path: str) -> Verdict:
        """Whether a run of the whole suite would run the file."""
        verdict = Verdict.NO
        for part in self.parts:
            verdict = max(verdict, self.verdict_in(part, path))
        return Verdict.NO if verdict and self.is_helper(path) else verdict

    def verdict_in(self, part: Part, path: str) -> Verdict:
        if part.marker and not self.tree.words.has(path, part.marker):
            return Verdict.NO
        may_be_test = part.include.has_unknown and path.startswith(part.root) and self._may_hold_tests(part, path)
        if not (verdict := part.include.match(path, may_fit_unknown=may_be_test)):
            return Verdict.NO
        return min(verdict, part.exclude.match(path).opposite(), *(one.match(path) for one in part.conditions))

    def _may_hold_tests(self, part: Part, path: str) -> bool:
        return bool(part.marker) or files.has_test_name(path) or self.tree.words.has(path, HAS_TESTS)

    def is_helper(self, path: str) -> bool:
        return files.is_helper(self.tree, path)

    def takes_nothing(self) -> bool:
        return not any(files.is_script(path) and self.verdict(path) for path in self.tree.below(self.folder))

    def loaded_for(self, path: str) -> frozenset[str]:
        places = tuple(place for place, part in enumerate(self.parts) if self.verdict_in(part, path))
        if places not in self._loaded:
            loaded = {self.config_path, *self._preloaded()}
            for place in places:
                loaded.update((self.parts[place].config, *self.parts[place].loaded))
            self._loaded[places] = frozenset(path for path in loaded if path and path in self.tree.files)
        return self._loaded[places]

    def _preloaded(self) -> tuple[str, ...]:
        """By Node's own options, by a wrapper, or by a step that the script takes first."""
        step = self.launch.step
        words = [*dict(step.env).get("NODE_OPTIONS", "").split(), *step.words]
        named = Arguments(words, Syntax(valued=frozenset(_PRELOADING))).values(*_PRELOADING)
        for earlier in self.launch.preparation:
            named += filter(files.is_script, earlier.words[:2])
        return self.workspace.files_at(self.folder, [*named, *self.launch.wrapper[1:]])
