"""The commands for a suite, and for some of its tests.

The runner is started directly, with the script's options and variables. A script that must prepare something first, or
that needs a shell, is run itself: with the tests as further arguments if they would reach the runner, or else whole.
"""

from collections.abc import Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name
from sizecheck_core._internal.projects.build_system import DEFAULT_SUITE, Chosen, Runner, as_argument
from sizecheck_core._internal.projects.node.launches import OtherProgram
from sizecheck_core._internal.projects.node.patterns import Verdict, globs
from sizecheck_core._internal.projects.node.suite import Suite

_EXECUTE = {"npm": ("npx", "--no-install"), "pnpm": ("pnpm", "exec"), "yarn": ("yarn", "run"), "bun": ("bun", "run")}
_ON_THE_PATH = ("bun", "node", "xvfb-run")


class _TitleRunner(Runner):
    """A filter applies to every file of a command, so this is never equal to the runner of whole files."""


class _WholeRunner(Runner):
    """For the files that a command cannot name."""


class Commands:
    def __init__(self, suite: Suite, *, is_main: bool) -> None:
        self._suite, self._launch, self._step = suite, suite.launch, suite.launch.step
        self._is_main = is_main
        self._manager = suite.workspace.manager(suite.launch.package)

    def runner(self, test: Chosen) -> Runner:
        package, whole = self._launch.package, tuple(self._whole)
        env = () if self._needs_script else self._step.env
        if not self._suite.can_name_file(test.path) or (self._needs_script and not self._script_takes_tests):
            return _WholeRunner(package, whole, lambda _: whole, suite=self._name, env=env)
        if test.cases and all(map(self._suite.can_name, test.cases)):
            return _TitleRunner(package, whole, self._for_cases, suite=self._name, env=env)
        return Runner(package, whole, self._for_files, suite=self._name, env=env)

    @cached_property
    def _name(self) -> str:
        scripts = self._step.scripts[:1] if self._needs_script else self._step.scripts
        if self._is_main or (self._needs_script and scripts == ("test",)):
            return DEFAULT_SUITE
        if scripts and scripts[-1] != "test":
            return scripts[-1]
        if self._suite.arguments.has(*self._suite.config_options) and self._suite.config_path:
            return self._suite.config_path.removeprefix(self._launch.package)
        return file_name(self._launch.program[0])

    @cached_property
    def _needs_script(self) -> bool:
        return bool(self._launch.preparation) or self._step.needs_shell or isinstance(self._suite, OtherProgram)

    @cached_property
    def _script_takes_tests(self) -> bool:
        is_plain = self._suite.arguments.can_be_added_to and self._wrapper == list(self._launch.wrapper)
        return is_plain and self._launch.is_alone and self._step.passing is not None

    @cached_property
    def _whole(self) -> list[str]:
        suite = self._suite
        if self._needs_script:
            return self._script(suite.unattended() if self._step.passing is not None else [])
        if self._step.scripts and self._launch.is_alone and not (suite.arguments.is_interactive or suite.unattended()):
            return self._script([])
        paths = [path for written in suite.arguments.paths for path in self._expanded(written)]
        return self._direct(paths, [])

    def _expanded(self, word: str) -> list[str]:
        """As the script's shell would."""
        folder, pattern = self._suite.folder, globs(word, self._suite.folder)
        paths = [path for path in self._suite.tree.below(folder) if pattern.match(path)] if "*" in word else []
        return [as_argument(path, folder) for path in paths] or [word]

    def _for_cases(self, tests: Sequence[Chosen]) -> list[str]:
        """Tests that were widened to their files after they were grouped leave the command unfiltered."""
        if not all(test.cases for test in tests):
            return self._for_files(tests)
        cases = [case for test in tests for case in test.cases or ()]
        return self._for_files(tests, self._suite.title_options(cases))

    def _for_files(self, tests: Sequence[Chosen], titles: Sequence[str] = ()) -> list[str]:
        suite = self._suite
        chosen = suite.naming([as_argument(test.path, suite.folder) for test in tests])
        options = [*titles, *suite.partial_options()]
        if any(suite.verdict(test.path) is Verdict.MAYBE for test in tests):
            options += [option for option in suite.lenient or () if not suite.arguments.has(option)]
        if self._needs_script:
            return self._script([*suite.unattended(), *options, *chosen])
        return self._direct(chosen, options)

    def _script(self, arguments: Sequence[str]) -> list[str]:
        argv = [self._manager, "run", self._step.scripts[0]]
        if not arguments:
            return argv
        if self._manager == "npm":
            argv.append("--")
        return [*argv, *(self._step.passing or ()), *arguments]

    def _direct(self, chosen: Sequence[str], options: Sequence[str]) -> list[str]:
        suite = self._suite
        argv = [*self._wrapper, *suite.command(chosen, [*suite.arguments.kept, *options])]
        return argv if argv[0] in _ON_THE_PATH or "/" in argv[0] else [*_EXECUTE[self._manager], *argv]

    @cached_property
    def _wrapper(self) -> list[str]:
        """A tool that measures coverage stays, since it may load a compiler."""
        wrapper = []
        for word in self._launch.wrapper:
            if word in ("c8", "nyc"):
                wrapper += [word, "--check-coverage=false"]
            elif not word.startswith(("--inspect", "--check-coverage", "--100")):
                wrapper.append(word)
        return wrapper
