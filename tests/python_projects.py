"""Many small Python projects in one repository, and what sizecheck makes of each."""

import os
import shlex
import subprocess
import sys

from sizecheck_core._internal.projects.build_system import Chosen
from sizecheck_core._internal.selection.commands import Entry, commands_for

TEST = "def test_it():\n    pass\n"
TEST_CASE = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n    def test_b(self): pass\n"


class Sample:
    """One project. Its paths are relative to its own folder."""

    def __init__(self, repo, sources, folder):
        self._repo, self._sources, self._folder = repo, sources, folder
        self.build = sources.build("any.py")

    def _own(self, paths):
        return sorted(path.removeprefix(self._folder) for path in paths if path.startswith(self._folder))

    @property
    def tests(self):
        return self._own(self._sources.tests)

    @property
    def with_examples(self):
        return self._own(self._sources.with_examples)

    def loaded_for(self, test):
        return self._own(self.build.loaded_for(self._folder + test))

    def cases(self, path):
        path = self._folder + path
        definitions = self._sources.tree.facts(path).definitions.values()
        return sorted("::".join(one.names) for one in definitions if self.build.is_case(path, one))

    def commands(self, *ids):
        """For files, or for `file::Class::test`."""
        entries = []
        for path, *names in (one.split("::") for one in ids):
            test = Chosen(self._folder + path, (tuple(names),) if names else None)
            entries.append(Entry(test, "", self._sources.runners(test)))
        return commands_for(entries, whole=())

    def line(self, command, argv):
        """As a shell would take it in the project's folder."""
        cwd = f"{command.cwd}/".removeprefix(self._folder)
        variables = [f"{name}={value}" for name, value in command.env.items()]
        return " ".join([*([f"cd {cwd} &&"] if cwd else []), *variables, shlex.join(argv)])

    def run(self, command, argv):
        """With this Python, and with none of the plug-ins that it has."""
        assert argv[0] == "python"
        env = os.environ | dict(command.env) | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        cwd = self._repo.path / command.cwd
        return subprocess.run([sys.executable, *argv[1:]], cwd=cwd, env=env, capture_output=True, text=True)


def open_samples(new_repo, projects):
    """For a fixture to yield from. It gives each project under its name."""
    folders = {name: f"p{number}/" for number, name in enumerate(projects)}
    files = {}
    for name, its_files in projects.items():
        files |= {folders[name] + path: text for path, text in ({"setup.py": ""} | its_files).items()}
    repo = new_repo({}, files)
    with repo.open() as change:
        sources = change._analysis.code.after.sources
        yield {name: Sample(repo, sources, folder) for name, folder in folders.items()}
