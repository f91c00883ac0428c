"""What the tests of Maven and Gradle share."""

import os
import subprocess
from contextlib import contextmanager

from sizecheck_core._internal.projects.build_system import Chosen
from sizecheck_core._internal.selection.commands import Entry, commands_for
from support import require

QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
# Asked for the options that its own process has, Gradle starts no other.
_OPTIONS = f"{QUICK_START} -Xms64m -Xmx1g"
GRADLE_IN_ONE_PROCESS = {"GRADLE_OPTS": f'{_OPTIONS} -Dorg.gradle.daemon=false "-Dorg.gradle.jvmargs={_OPTIONS}"'}


def java(name, body="@Test void a() {} @Test void b() {}", *, head="class {}", package="x"):
    return f"package {package};\n{head.format(name)} {{\n  {body}\n}}\n"


def classes(*names, folder="src/test/java"):
    return {f"{folder}/x/{name}.java": java(name) for name in names}


def printing(method, annotations="@Test", parameters=""):
    """A test that says when it runs."""
    return f'{annotations} public void {method}({parameters}) {{ System.out.println("RAN {method}"); }}\n'


@contextmanager
def sources_of(repo):
    with repo.open() as change:
        yield change._analysis.code.after.sources


def commands_in(repo, cases=None):
    """For all the tests, or for those of `cases`: by a class's name, its cases as in reports, or None for all."""
    with sources_of(repo) as sources:
        chosen = []
        for path in sorted(sources.tests):
            name = path.rpartition("/")[2].partition(".")[0]
            if cases is None or name in cases:
                ids = cases and cases[name]
                chosen.append(Chosen(path, ids and tuple((name, *one.split("::")) for one in ids)))
        return commands_for([Entry(test, "", sources.runners(test)) for test in chosen], whole=())


def lines_of(commands):
    """Each with its suite and its folder, unless those are the usual ones."""
    lines = []
    for command in commands:
        notes = [f"{note}:" for note in (command.suite, command.cwd) if note not in ("default", ".")]
        lines.append(" ".join([*notes, *command.argv]))
    return lines


def what_runs(repo, command, **env):
    """The names that the tests print."""
    argv = [require(command.argv[0]), *command.argv[1:]]
    done = subprocess.run(argv, cwd=repo.path / command.cwd, env=os.environ | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return sorted(line.partition("RAN ")[2] for line in done.stdout.splitlines() if "RAN " in line)
