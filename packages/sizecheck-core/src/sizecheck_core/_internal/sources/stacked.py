"""The branch below one that `split --apply` made. Its reflog is the only record, so nothing outlives the branch."""

import re

from sizecheck_core._internal.git.repository import Repository

MADE_BY_SPLIT = "sizecheck split"

_NUMBERED = re.compile(r"(refs/heads/.+/)([1-9]\d{0,5})")


def part_below(repository: Repository, head: str | None) -> str | None:
    """Its full name, which may no longer exist."""
    branch = repository.git.lookup(
        "rev-parse", "-q", "--verify", "--symbolic-full-name", "--end-of-options", head or "HEAD"
    )
    numbered = _NUMBERED.fullmatch(branch or "")
    if not numbered or numbered[2] == "1":
        return None
    entries = repository.git.line("log", "--walk-reflogs", "--no-show-signature", "--format=%gs", numbered[0], "--")
    return f"{numbered[1]}{int(numbered[2]) - 1}" if MADE_BY_SPLIT in entries.splitlines() else None
