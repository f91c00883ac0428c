"""How a project starts pytest: from where, with which flags, and on which paths."""

import re
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from sizecheck_core._internal.basics.paths import in_test_folder
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import DEFAULT_SUITE, as_argument
from sizecheck_core._internal.projects.command_lines import options_among
from sizecheck_core._internal.projects.python.collection import existing
from sizecheck_core._internal.projects.python.pytest_settings import PytestSettings
from sizecheck_core._internal.projects.python.scripts import Command, Program, Scripts

# Those that decide which tests run, or whether they pass. The rest are about reports and speed.
_OPTIONS = ("-m", "-k", "-p", "-W", "-o", "--deselect", "--ds", "--ignore", "--ignore-glob", "--import-mode")
# Any other option may take the next word for its value.
_SWITCH = re.compile(r"-[qsvx]+|-r\w+|--(?:doctest-modules|strict.*|verbose|quiet|pyargs|.*=.*)")
_OTHER_NAMES = "test_*.py tests*.py test.py *_test.py *_tests.py"


@frozen
class Invocation:
    settings: PytestSettings
    folder: str
    starts: Sequence[str] = ()  # the paths or globs that it collects from; with none, everything
    flags: Sequence[str] = ()
    arguments: Sequence[str] = ()  # what else it takes to run the whole suite
    env: tuple[tuple[str, str], ...] = ()
    suite: str = DEFAULT_SUITE


def invocations_in(root: str, settings: PytestSettings, scripts: Scripts, tree: Tree) -> Iterator[Invocation]:
    """For the files of a project that have these settings. Each file goes to the first that collects it.

    A declared command takes no path away from the usual run, since the project's CI may well run others.
    """
    for folder in _folders(root, settings):
        commands = scripts.commands(folder, Program.PYTEST)
        plain = _plain(tree, settings, folder)
        yield _with_usual_flags(plain, commands)
        for command in commands:
            if other := _of_command(tree, plain, command):
                yield other


def _folders(root: str, settings: PytestSettings) -> list[str]:
    if len(settings.folder) > len(root) and not in_test_folder(settings.folder):
        return [settings.folder]
    if len(settings.folder) < len(root) and settings.words("testpaths"):
        return [settings.folder, root]  # a workspace may run its members' tests from the top
    return [root]


def _plain(tree: Tree, settings: PytestSettings, folder: str) -> Invocation:
    if len(settings.folder) > len(folder):  # pytest finds these settings only when it is pointed at their folder
        tests = as_argument(settings.folder[:-1], folder)
        return Invocation(settings, folder, starts=existing(tree, folder, [tests]), arguments=[tests])
    testpaths = settings.words("testpaths") if settings.folder == folder else []
    starts = existing(tree, folder, testpaths)
    if starts:
        starts += existing(tree, folder, _paths_among(settings.words("addopts")))
    return Invocation(settings, folder, starts)


def _with_usual_flags(plain: Invocation, commands: Sequence[Command]) -> Invocation:
    """Only where the usual commands agree on them."""
    usual = set()
    for command in commands:
        if command.is_usual:
            usual.add((tuple(options_among(command.arguments, *_OPTIONS)), command.env))
    if len(usual) != 1:
        return plain
    flags, env = usual.pop()
    return evolve(plain, flags=flags, env=env)


def _of_command(tree: Tree, plain: Invocation, command: Command) -> Invocation | None:
    """For one that names paths of its own, or asks for doctests."""
    words = _paths_among(command.arguments)
    paths = [word for word in words if "*" not in word and existing(tree, plain.folder, [word])]
    doctests = options_among(command.arguments, "--doctest-glob")
    if "--doctest-modules" in command.arguments:
        doctests.append("--doctest-modules")
    if not (paths or doctests):
        return None
    return evolve(
        plain,
        starts=existing(tree, plain.folder, paths) or plain.starts,
        flags=[*options_among(command.arguments, *_OPTIONS), *doctests],
        arguments=paths or plain.arguments,
        env=command.env,
        suite=DEFAULT_SUITE if command.is_usual else command.name,
    )


def _paths_among(arguments: Sequence[str]) -> list[str]:
    """The words of a command line that are neither options nor their values."""
    paths = []
    for before, word in zip(["", *arguments], arguments, strict=False):
        is_value = before.startswith("-") and not _SWITCH.fullmatch(before)
        if not is_value and not word.startswith(("-", "@")):
            paths.append(word)
    return paths


def with_other_names(usual: Invocation) -> Invocation:
    """For a project with no file that pytest would find by itself, which must be naming them."""
    settings = evolve(usual.settings, values={**usual.settings.values, "python_files": _OTHER_NAMES})
    return evolve(usual, settings=settings, arguments=["-o", f"python_files={_OTHER_NAMES}", *usual.arguments])
