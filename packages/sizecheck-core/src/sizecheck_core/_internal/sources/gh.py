"""Read-only requests through `gh api`, which brings the user's login, proxy and Enterprise host with it."""

import json
import os
import re
import subprocess
from typing import Any

from sizecheck_core._internal.basics.errors import GitHubError

TIMEOUT_SECONDS = 60
_NOT_LOGGED_IN = 4  # gh's exit status
_QUIET = {
    "GH_PROMPT_DISABLED": "1",
    "GH_NO_UPDATE_NOTIFIER": "1",
    "NO_COLOR": "1",
    "CLICOLOR_FORCE": "0",
    "GH_PAGER": "",
}
_WITHOUT_GH = "Or fetch the branch and use --base and --head."


class NotFoundError(GitHubError):
    pass


class Gh:
    def __init__(self, folder: str | None, host: str | None) -> None:
        self._folder = folder
        self._host = ("--hostname", host) if host else ()

    def knows_host(self) -> bool:
        return self._run("auth", "token", *self._host).returncode == 0

    def get(self, endpoint: str) -> Any:
        done = self._run("api", "--method", "GET", *self._host, endpoint)
        if done.returncode:
            raise _failure(done, endpoint)
        try:
            return json.loads(done.stdout)
        except (ValueError, RecursionError):
            raise GitHubError(f"the answer to {endpoint} is not JSON", "Check any proxy, and try again.") from None

    def _run(self, *arguments: str) -> "subprocess.CompletedProcess[bytes]":
        environment = {name: value for name, value in os.environ.items() if name != "GH_FORCE_TTY"} | _QUIET
        try:
            return subprocess.run(
                ("gh", *arguments),
                cwd=self._folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
                check=False,
            )
        except FileNotFoundError:
            raise GitHubError("gh is not installed", f"Get it from https://cli.github.com. {_WITHOUT_GH}") from None
        except subprocess.TimeoutExpired:
            problem = f"GitHub did not answer within {TIMEOUT_SECONDS} seconds"
            raise GitHubError(problem, f"Check the network and try again. {_WITHOUT_GH}") from None


def _failure(done: "subprocess.CompletedProcess[bytes]", endpoint: str) -> GitHubError:
    said = " ".join(done.stderr.decode(errors="replace").split()).removeprefix("gh: ")[:300].rstrip(".")
    status = match[1] if (match := re.search(r"HTTP (\d{3})", said)) else ""
    if done.returncode == _NOT_LOGGED_IN or status == "401":
        return GitHubError("gh is not logged in, or its token was refused", "Run `gh auth login`, or set GH_TOKEN.")
    if status == "429" or "rate limit" in said.lower():
        return GitHubError("GitHub's rate limit is used up", f"`gh api rate_limit` shows when it resets. {_WITHOUT_GH}")
    if status == "404":
        hint = "Check the repository and the number, and that `gh auth status` shows an account that may see it."
        return NotFoundError(f"GitHub did not find {endpoint} (HTTP 404)", hint)
    if "placeholder" in said:
        return GitHubError(
            "no GitHub repository is known here", "Name the pull request as owner/repo#N, or by its URL."
        )
    return GitHubError(f"gh failed: {said}", f"Check `gh auth status` and try again. {_WITHOUT_GH}")
