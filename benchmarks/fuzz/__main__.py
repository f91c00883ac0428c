"""Fuzz sizecheck's own parsers, guided by coverage. It needs atheris, on Linux or macOS.

Usage: python benchmarks/fuzz seed FOLDER TESTS           TESTS is what `pytest --basetemp=TESTS` leaves behind
       python benchmarks/fuzz mutate FOLDER TARGET [SECONDS]    look for exceptions and hangs
       python benchmarks/fuzz repeat FOLDER TARGET [SECONDS]    look for time that grows faster than the input
       python benchmarks/fuzz replay TARGET FILE...

Seconds are of CPU time. One input for each distinct finding is kept in FOLDER/findings. A busy machine or the
garbage collector can make `repeat` blame linear code, so replay what it finds.
"""

import os
import random
import re
import signal
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

Target = Callable[[bytes], None]

TOKEN = re.compile(rb"\w+|.", re.DOTALL)
VALUE = re.compile(rb""""[^"\n]*"|'[^'\n]*'|\[[^\[\]]*\]|\{[^{}]*\}|(?<=>)[^<>]*(?=</)|\w+""")
ODD_VALUES = [
    b"",
    *b'"" ".." "/" "*" "-" "{" "\\u0000" "\\ud800" [] {} [[]] [{}] [1] [null] null true 0 -1 1e999'.split(),
]
HANG_SECONDS = 3
REPEATED_BYTES = 20_000
WORTH_TIMING_SECONDS = 0.03
MOST_GROWTH = 9  # for four times the input: linear time grows 4 times, and quadratic 16


class Hang(BaseException):
    """No parser catches this by mistake."""


class Trial:
    def __init__(self, folder: Path, name: str, seconds: float) -> None:
        from targets import TARGETS

        self.name, self.target, self.seconds = name, TARGETS[name], seconds
        self.findings = folder / "findings"
        self.findings.mkdir(exist_ok=True)
        self.seen: set[str] = set()
        self.executions = 0
        self.started = time.process_time()
        signal.signal(signal.SIGPROF, self.interrupt)

    def interrupt(self, *_: object) -> None:
        raise Hang

    def run(self, data: bytes, limit: float = HANG_SECONDS) -> float:
        """How long it took."""
        from sizecheck_core import SizecheckError

        self.executions += 1
        started = time.thread_time()
        try:
            signal.setitimer(signal.ITIMER_PROF, limit)
            try:
                self.target(data)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
        except SizecheckError:
            pass
        except (Exception, Hang) as error:
            self.keep(error, data)
        return time.thread_time() - started

    def keep(self, error: BaseException, data: bytes) -> None:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "sizecheck_core" in frame.filename] or frames
        place = Path(ours[-1].filename)
        finding = f"{self.name}-{type(error).__name__}-{place.parent.name}-{place.stem}-{ours[-1].name}"
        if finding not in self.seen:
            self.seen.add(finding)
            (self.findings / finding).write_bytes(data)
            print("Found", finding, flush=True)

    def end_if_spent(self) -> None:
        spent = time.process_time() - self.started
        if spent > self.seconds:
            print(f"{self.name}: {spent:.0f} s, {self.executions:,} executions, {len(self.seen)} findings", flush=True)
            os._exit(bool(self.seen))  # libFuzzer itself can only stop by the wall clock


def mutate(folder: Path, name: str, seconds: float) -> None:
    import atheris

    with atheris.instrument_imports(include=["sizecheck_core"]):
        trial = Trial(folder, name, seconds)

    def run(data: bytes) -> None:
        trial.run(data)
        trial.end_if_spent()

    def mutated(data: bytes, most_bytes: int, seed: int) -> bytes:
        """Half of the time a whole value is replaced, since a changed byte mostly leaves no JSON, TOML or XML."""
        chance = random.Random(seed)
        values = list(VALUE.finditer(data)) if seed % 2 else []
        if not values:
            return atheris.Mutate(data, most_bytes)
        old, new = chance.choice(values), chance.choice([chance.choice(ODD_VALUES), chance.choice(values)[0]])
        return (data[: old.start()] + new + data[old.end() :])[:most_bytes]

    options = [f"-dict={folder / name}.dict", "-max_len=4096", "-verbosity=0", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], *options, str(folder / name)], run, custom_mutator=mutated)
    atheris.Fuzz()


def repeat(folder: Path, name: str, seconds: float) -> None:
    """Coverage cannot guide this, since a regular expression's backtracking has none."""
    trial = Trial(folder, name, seconds)
    corpus = [TOKEN.findall(path.read_bytes()) for path in sorted((folder / name).iterdir()) if path.stat().st_size]
    while True:
        tokens = random.choice(corpus)
        start = random.randrange(len(tokens))
        end = start + random.choice([1, 1, 2, 3, 4, 6, 10])
        before, run, after = (b"".join(part) for part in (tokens[:start], tokens[start:end], tokens[end:]))
        if random.random() < 0.5:  # what is never closed is searched for again and again
            after = b"?" + b"".join(after.partition(b"\n--- ")[1:])
        count = REPEATED_BYTES // len(run) + 1
        short = trial.run(before + run * count + after)
        if WORTH_TIMING_SECONDS < short < HANG_SECONDS:
            trial.run(before + run * count * 4 + after, limit=short * MOST_GROWTH)
        trial.end_if_spent()


def main(action: str, *arguments: str) -> None:
    if action == "seed":
        from seeds import write_seeds

        write_seeds(*map(Path, arguments))
    elif action == "replay":
        from targets import TARGETS

        for file in arguments[1:]:
            TARGETS[arguments[0]](Path(file).read_bytes())
    else:
        folder, name, seconds = [*arguments, "600"][:3]
        {"mutate": mutate, "repeat": repeat}[action](Path(folder), name, float(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
