"""Every state that the constraints allow is accepted by the language's own tool."""

import subprocess
import sys

import pytest

import split_cases
from sizecheck_core._internal.split.stack.steps import Steps
from split_support import states
from support import posix_only, require

pytestmark = [pytest.mark.tools, posix_only]

BUILDS = {
    "go": (split_cases.GO, "go", "go build ./..."),
    "rust": (split_cases.RUST, "rustc", "rustc --edition 2021 --crate-type lib --emit metadata src/lib.rs"),
    "java": (split_cases.JAVA, "javac", "javac -J-XX:TieredStopAtLevel=1 -d out *.java"),
    "ts": (split_cases.TYPESCRIPT, "npm", "{tsc} --noEmit --strict --noUnusedLocals --skipLibCheck --lib es5 *.ts"),
    "ruby": (split_cases.RUBY, "ruby", "ruby test_a.rb"),
    "php": (split_cases.PHP, "php", "php test_a.php"),
    "python": (split_cases.PYTHON, "git", f"'{sys.executable}' -B -m unittest discover -q"),
}
CASES = {f"{name}: {title}": (name, *case) for name, (cases, _, _) in BUILDS.items() for title, case in cases.items()}


@pytest.fixture(scope="session")
def tsc(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typescript")
    install = [require("npm"), "install", "--silent", "--no-audit", "--no-fund", "--prefix", folder, "typescript@5"]
    subprocess.run(install, check=True)
    return folder / "node_modules/.bin/tsc"


@pytest.mark.parametrize(("language", "base", "head"), CASES.values(), ids=CASES)
def test_every_allowed_state_builds(new_repo, request, language, base, head):
    _, program, command = BUILDS[language]
    require(program)
    if language == "ts":
        command = command.format(tsc=request.getfixturevalue("tsc"))
    repo = new_repo(base, head)
    with repo.open() as change:
        groundwork = change._analysis.groundwork
        steps = Steps(change._analysis.comparison.git, groundwork)
        commits = {steps.trial(landed): [piece.address for piece in landed] for landed in states(groundwork)}
    for commit, addresses in (commits | {"work": ["everything"]}).items():
        repo.git("checkout", "-qf", "--detach", commit)
        done = subprocess.run(command, shell=True, cwd=repo.path, capture_output=True, text=True)
        assert done.returncode == 0, f"with {addresses}: {done.stdout}{done.stderr}"
