"""The commands that a script of package.json comes down to."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from attrs import evolve, frozen

from sizecheck_core._internal.projects.node.values import folder_at
from sizecheck_core._internal.projects.node.workspace import MANAGERS

Words = tuple[str, ...]

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_SETTERS = ("cross-env", "env", "export")
_SEPARATORS = ("&&", "||", ";", "&", "|")
_QUIET = ("-s", "--silent", "--if-present", "--no-install", "--no", "--yes", "-y")
_RUN_SEVERAL = ("run-s", "run-p", "npm-run-all", "npm-run-all2", "concurrently")
_LINTERS = frozenset(
    """attw biome cspell dprint echo eslint exit jshint knip markdownlint oxfmt oxlint prettier publint semistandard
    standard stylelint true tslint xo""".split()
)
_LINTING_SCRIPT = re.compile(r"\b(?:lint|format|fmt)\b")
_MOST_STEPS = 200


@frozen(kw_only=True)
class Step:
    """One program with its arguments, and without whatever only finds it or sets its variables."""

    words: Words
    folder: str
    scripts: Words = ()  # those that lead to it, from the outermost
    env: tuple[tuple[str, str], ...] = ()
    needs_shell: bool = False
    passing: Words | None = ()  # what must stand before more arguments for them to get here; None if none can

    @property
    def only_lints(self) -> bool:
        return self.words[0] in _LINTERS or any(map(_LINTING_SCRIPT.search, self.scripts[1:]))


def steps_of(script: str, scripts: Mapping[str, str], folder: str) -> list[Step]:
    steps: list[Step] = []
    pending = _with_hooks(script, scripts, Step(words=(), folder=folder))
    for _ in range(_MOST_STEPS):  # a few scripts that each call the next twice come to very many
        if not pending:
            break
        step = pending.pop(0)
        if inner := _called_by(step, scripts):
            pending[:0] = inner
        else:
            steps.append(evolve(step, words=_without_launcher(step.words)))
    return [step for step in (*steps, *pending) if step.words]


def _with_hooks(script: str, scripts: Mapping[str, str], caller: Step) -> list[Step]:
    """The caller's words are the arguments that it passes on."""
    hook = evolve(caller, words=(), passing=None)
    steps: list[Step] = []
    for name, its_caller in (f"pre{script}", hook), (script, caller), (f"post{script}", hook):
        steps += _parse(scripts.get(name, ""), evolve(its_caller, scripts=(*caller.scripts, script)))
    return steps


def _parse(text: str, caller: Step) -> list[Step]:
    steps = []
    folder, exported = caller.folder, dict(caller.env)
    for words in _commands(text):
        env = exported if words[0] == "export" else dict(exported)
        rest = list(words)
        while rest and (rest[0] in _SETTERS or _ASSIGNMENT.match(rest[0])):
            name, equals, value = rest.pop(0).partition("=")
            if equals:
                env[name] = value
        if rest:
            needs_shell = caller.needs_shell or any(map(_needs_shell, (*rest, *env.values())))
            step = evolve(caller, words=tuple(rest), folder=folder, env=tuple(env.items()), needs_shell=needs_shell)
            steps.append(evolve(step, passing=None))
        if len(rest) == 2 and rest[0] == "cd":
            folder = folder_at(folder, rest[1])
    if steps:
        steps[-1] = evolve(steps[-1], words=(*steps[-1].words, *caller.words), passing=caller.passing)
    return steps


def _needs_shell(word: str) -> bool:
    return bool(re.search(r"\$[\w{(]|\A\$\Z|`|\A[<>()&]+\Z", word))


def _commands(text: str) -> Iterator[Words]:
    lexer = shlex.shlex(text.replace("\n", ";"), posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        tokens = list(lexer)
    except ValueError:  # a quote that is not closed
        tokens = [text]
    words: list[str] = []
    for token in (*tokens, ";"):
        if token not in _SEPARATORS:
            words.append(token)
        elif words:
            yield tuple(words)
            words = []


def _called_by(step: Step, scripts: Mapping[str, str]) -> list[Step]:
    """The steps of the package's other scripts, if it runs any."""
    program, *arguments = step.words
    if program in _RUN_SEVERAL:
        return _several(arguments, scripts, evolve(step, words=(), passing=None))
    arguments = [word for word in arguments if word not in _QUIET]
    if program not in (*MANAGERS, "node") or not arguments:
        return []
    if arguments[0] in ("run", "run-script", "--run"):
        del arguments[0]
    elif program == "node" or (program, arguments[0]) == ("bun", "test"):
        return []
    if not arguments or arguments[0] not in scripts or arguments[0] in step.scripts:
        return []
    script, *passed = arguments
    passing = step.passing
    if "--" in passed:
        passed.remove("--")
    elif program in ("npm", "node"):
        if any(word.startswith("-") for word in passed):  # such as --workspaces, with which it runs other scripts
            return []
        passing = None if passing is None else (*passing, "--")
    return _with_hooks(script, scripts, evolve(step, words=tuple(passed), passing=passing))


def _several(arguments: Sequence[str], scripts: Mapping[str, str], caller: Step) -> list[Step]:
    steps: list[Step] = []
    for word in arguments:
        manager, _, rest = word.partition(":")
        pattern = rest if manager in MANAGERS else word
        names = [name for name in scripts if fnmatchcase(name, pattern) and name not in caller.scripts]
        for name in names:
            steps += _with_hooks(name, scripts, caller)
        if not names and not word.startswith("-") and not word.isdigit():
            steps += _parse(word, caller)
    return steps


def _without_launcher(words: Words) -> Words:
    """`npx jest`, `pnpm exec jest` and `yarn jest` are all `jest`."""
    if words[0] not in ("npx", "bunx", *MANAGERS) or words[:2] == ("bun", "test"):
        return words
    if words[0] == "npm" and words[1:2] != ("exec",):
        return words
    rest = words[1:]
    while rest and rest[0] in ("exec", "run", "x", "--", *_QUIET):
        rest = rest[1:]
    return rest if rest and not rest[0].startswith("-") else words
