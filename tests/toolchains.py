"""Asking a build system for its commands directly, and running them."""

import os
import subprocess
from contextlib import contextmanager

import sizecheck_core
from sizecheck_core._internal.projects.build_system import Chosen
from support import require


@contextmanager
def sources_of(repo):
    with repo.open() as change:
        yield change._analysis.code.after.sources


def commands(sources, path, *cases):
    """Each runner of a file, or of some cases in it, with its argv."""
    test = Chosen(path, tuple(tuple(case.split("::")) for case in cases) or None)
    return [(runner, list(runner.some([test]))) for runner in sources.runners(test)]


def described(sources, path, *cases):
    """As `suite: VARIABLE=value command`."""
    lines = []
    for runner, argv in commands(sources, path, *cases):
        lines.append(" ".join([f"{runner.suite}:", *map("=".join, runner.env), *argv]))
    return lines


def output_of(repo, sources, path, *cases, env=()):
    """Of the real commands, all of which have to succeed."""
    output = ""
    for runner, (program, *arguments) in commands(sources, path, *cases):
        variables = os.environ | dict(runner.env) | dict(env)
        folder = repo.path / runner.folder
        done = subprocess.run([require(program), *arguments], cwd=folder, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        output += done.stdout
    return output


def selected(repo):
    return sorted(test.path for test in repo.ask(sizecheck_core.select_tests).tests)
