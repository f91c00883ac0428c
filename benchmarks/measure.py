"""Timing a command, with the peak memory of its largest process. POSIX only."""

import os
import subprocess
import sys
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float  # with that of its children

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_maxrss, usage.ru_utime + usage.ru_stime)
sys.exit(bool(status))
"""


def measure(*command: object, cwd: str | None = None, env: dict[str, str] | None = None) -> Cost:
    launch = [sys.executable, "-I", "-S", "-c", _LAUNCHER, *map(str, command)]
    done = subprocess.run(launch, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed: {done.stderr}")
    seconds, peak, cpu_seconds = map(float, done.stdout.split())
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), cpu_seconds)


def median(costs: list[Cost]) -> Cost:
    return sorted(costs)[len(costs) // 2]
