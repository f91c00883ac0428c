"""The test commands that a project declares for tox, hatch, pdm, poe or make, where they are simple."""

import re
import shlex
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import file_name
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.command_lines import words_of
from sizecheck_core._internal.projects.manifests import at, parse_toml, string, strings, table
from sizecheck_core._internal.projects.python.ini import parse_ini

_SCRIPT_FILES = ("pyproject.toml", "tox.ini", "tox.toml", "hatch.toml", "Makefile")
_USUAL_NAMES = ("test", "tests", "testenv", "env_run_base")
_EXTRA_ARGUMENTS = re.compile(r"\{(?:pos)?args(?::([^{}]*))?\}|\[\]")  # the user's, with what stands for none
_OWN_FOLDER = re.compile(r"\{(?:toxinidir|tox_root|root)\}")
_SHELL_OPERATORS = frozenset(["&&", "||", "|", ";", ">", "cd"])
_MAKE_RULE = re.compile(r"^([\w.-]+) *:.*\n((?:\t.*\n)+)", re.MULTILINE)
_SETTINGS_MODULE = re.compile(r"""DJANGO_SETTINGS_MODULE["'\]\s]*[=,][\s"']*(\w[\w.]*+)(?!\{)""")


class Program(Enum):
    PYTEST = auto()
    UNITTEST = auto()
    DJANGO = auto()


class Command(NamedTuple):
    name: str  # of its script, its target or its environment
    program: Program
    arguments: tuple[str, ...]
    script: str  # a manage.py, as the command writes it
    env: tuple[tuple[str, str], ...]  # of its variables, only the one that names Django's settings

    @property
    def is_usual(self) -> bool:
        return self.name in _USUAL_NAMES


class _Task(NamedTuple):
    name: str
    lines: list[str]
    environment: str = ""


class Scripts:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._by_folder: dict[str, list[Command]] = {}

    def commands(self, folder: str, *programs: Program) -> list[Command]:
        """The usual ones first."""
        if folder not in self._by_folder:
            self._by_folder[folder] = sorted(self._read(folder), key=lambda command: not command.is_usual)
        return [command for command in self._by_folder[folder] if command.program in programs]

    def _read(self, folder: str) -> Iterator[Command]:
        for path, text in self._tree.texts(folder + name for name in _SCRIPT_FILES).items():
            for task in _tasks(file_name(path), text.replace("\r\n", "\n")):
                for line in task.lines:
                    if run := _test_run(_words(line)):
                        modules = django_settings_in(f"{line}\n{task.environment}")[:1]
                        yield Command(task.name, *run, tuple(("DJANGO_SETTINGS_MODULE", one) for one in modules))


def django_settings_in(text: str) -> list[str]:
    return _SETTINGS_MODULE.findall(text)


def _tasks(name: str, text: str) -> Iterator[_Task]:
    if name == "Makefile":
        for target, recipe in _MAKE_RULE.findall(f"{text}\n"):
            yield _Task(target, [line.lstrip("\t@") for line in _lines(recipe)])
    elif name == "tox.ini":
        yield from _of_tox_ini(text)
    elif name == "pyproject.toml":
        yield from _of_tools(parse_toml(text).get("tool"))
    else:
        yield from _of_tools({name.removesuffix(".toml"): parse_toml(text)})


def _of_tox_ini(text: str) -> Iterator[_Task]:
    for name, section in parse_ini(text).items():
        if name.startswith("testenv") and section.keys().isdisjoint(["changedir", "change_dir"]):
            environment = string(section.get("setenv") or section.get("set_env"))
            yield _Task(name.removeprefix("testenv:"), _lines(string(section.get("commands"))), environment)


def _of_tools(tools: object) -> Iterator[_Task]:
    yield from _of_tox_ini(string(at(tools, "tox", "legacy_tox_ini")))
    for name, tox in {"env_run_base": at(tools, "tox", "env_run_base"), **table(at(tools, "tox", "env"))}.items():
        commands = at(tox, "commands")
        if isinstance(commands, list) and not at(tox, "change_dir"):
            yield _Task(name, list(map(_line_of_tox, commands)), _assignments(at(tox, "set_env")))
    for hatch in table(at(tools, "hatch", "envs")).values():
        for name, script in table(at(hatch, "scripts")).items():
            yield _Task(name, strings(script), _assignments(at(hatch, "env-vars")))
    for name, task in (table(at(tools, "pdm", "scripts")) | table(at(tools, "poe", "tasks"))).items():
        yield _Task(name, [string(at(task, "cmd") or task)], _assignments(at(task, "env")))


def _line_of_tox(command: object) -> str:
    words = []
    for word in command if isinstance(command, list) else ():
        words += strings(word.get("default") if isinstance(word, dict) else word)
    return shlex.join(words)


def _assignments(variables: object) -> str:
    return "\n".join(f"{name}={value}" for name, value in table(variables).items())


def _lines(text: str) -> list[str]:
    return text.replace("\\\n", " ").splitlines()


def _words(line: str) -> list[str]:
    words = words_of(_OWN_FOLDER.sub(".", _EXTRA_ARGUMENTS.sub(r"\1", line.partition(" #")[0])))
    return [word for word in words if word] if _SHELL_OPERATORS.isdisjoint(words) else []


def _test_run(words: list[str]) -> tuple[Program, tuple[str, ...], str] | None:
    """The program, its arguments and its script. What starts it, such as `coverage run`, does not matter."""
    for place, word in enumerate(words):
        before = words[place - 1] if place else ""
        is_started = before in ("", "-m", "run") or before.endswith(":") or before.partition("=")[0].isupper()
        if word in ("pytest", "py.test") and is_started:
            return Program.PYTEST, tuple(words[place + 1 :]), ""
        if (before, word) == ("-m", "unittest"):
            return Program.UNITTEST, tuple(words[place + 1 :]), ""
        if word == "test" and file_name(before) == "manage.py":
            return Program.DJANGO, tuple(words[place + 1 :]), before
        if word == "test" and (file_name(before) == "django-admin" or words[place - 2 : place] == ["-m", "django"]):
            return Program.DJANGO, tuple(words[place + 1 :]), ""
    return None
