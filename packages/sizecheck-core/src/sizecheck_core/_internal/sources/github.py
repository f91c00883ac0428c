"""A pull request on GitHub: from the local clone when that has its commits, otherwise from the API."""

import base64
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from attrs import evolve, frozen

from sizecheck_core._internal.basics.errors import GitError, GitHubError, InputError, SizecheckError
from sizecheck_core._internal.change import Change, FileChange, Patch
from sizecheck_core._internal.git.comparison import Comparison
from sizecheck_core._internal.git.objects import attributes_from_text
from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.plain.structuring import structure
from sizecheck_core._internal.sources.gh import Gh, NotFoundError
from sizecheck_core._internal.sources.github_json import REST_LIMIT, disagreement, read_rest_files
from sizecheck_core._internal.sources.local import GitSource
from sizecheck_core._internal.sources.source import Source

_PAGE_SIZES = (100, 20, 5, 1)
_MOST_REQUESTS = 300
_NAME = r"(?!\.\.?[/#])[\w.-]+"
_FORMS = (
    re.compile(rf"(?:(?P<repo>{_NAME}/{_NAME})#|#)?(?P<number>\d{{1,12}})", re.ASCII),
    re.compile(
        rf"(?:https?://)?(?:www\.)?(?P<host>\w[\w.-]*)/(?P<repo>{_NAME}/{_NAME})/pull/(?P<number>\d{{1,12}})(?:[/?#].*)?",
        re.ASCII,
    ),
)
_REMOTE_HOST = re.compile(r"^remote\.(?:upstream|github|origin)\.url (?:\w+://)?(?:[^@/\s]+@)?(\w[\w.-]*)[:/]", re.M)


@frozen
class _Repo:
    full_name: str | None = None
    clone_url: str | None = None


@frozen
class _End:
    sha: str
    repo: _Repo = _Repo()


@frozen
class _Pull:
    additions: int
    deletions: int
    changed_files: int
    commits: int
    base: _End
    head: _End
    body: str = ""
    state: str = "open"
    merged: bool = False

    def differs_from(self, files: Sequence[FileChange]) -> str | None:
        return disagreement(files, self.changed_files, self.additions, self.deletions)


def read_pull_request(name: str, root: str | None, cleanup: ExitStack) -> Source:
    parts = next(filter(None, (form.fullmatch(name.strip()) for form in _FORMS)), None)
    if not parts:
        raise InputError(f"{name!r} is not a pull request", "Give its number, owner/repo#N, or its URL.")
    repository = None
    try:
        repository = Repository.find(root)
    except GitError:
        if root is not None:
            raise
    host = parts.groupdict().get("host") or (_host_of(repository) if repository and not parts["repo"] else None)
    request = _PullRequest(Gh(root, host), parts["repo"] or "{owner}/{repo}", int(parts["number"]))
    pull = request.pull
    local = _from_clone(repository, cleanup, request) if repository else None
    source: Source
    if local and (local.change.commits == pull.commits or not pull.differs_from(local.change.files)):
        source = local
    else:
        try:
            source = _ApiSource(request)
        except GitHubError:
            if not local:
                raise
            source = local
    if pull.state != "open":
        source.notes.append(f"This pull request is {'merged' if pull.merged else 'closed'}.")
    source.change = evolve(source.change, description=pull.body)
    return source


def _host_of(repository: Repository) -> str | None:
    """`gh api` takes the repository from the remotes, but not its host."""
    for host in _REMOTE_HOST.findall(repository.git.lookup("config", "--get-regexp", r"^remote\..*\.url$") or ""):
        if Gh(repository.top, host).knows_host():
            return str(host)
    return None


class _PullRequest:
    def __init__(self, gh: Gh, repo: str, number: int) -> None:
        self.gh, self.repo, self.number = gh, repo, number
        try:
            self.pull = structure(gh.get(f"repos/{repo}/pulls/{number}"), _Pull)
        except InputError as error:
            raise GitHubError(f"GitHub's answer is not a pull request: {error.problem}", "Try again.") from None
        self.name = f"{self.pull.base.repo.full_name or ('' if '{' in repo else repo)}#{number}"
        remote = self.pull.base.repo.clone_url or "origin"
        self.fetch = f"`git fetch {remote} pull/{number}/head {self.pull.base.sha}`"

    def files(self) -> tuple[list[FileChange], dict[str, Patch]]:
        """GitHub zeroes the counts on a page whose patches are large, so doubtful pages are reread, smaller."""
        count = self.pull.changed_files
        problem: str | None = f"it has {count:,} files, and GitHub lists at most {REST_LIMIT:,}"
        entries: dict[int, Any] = {}
        requests = 0
        for size in _PAGE_SIZES if count <= REST_LIMIT else ():
            pages = sorted({at // size for at in range(count) if _is_doubtful(entries.get(at))})
            if (requests := requests + len(pages)) > _MOST_REQUESTS:
                break
            for page in pages:
                listed = self.gh.get(f"repos/{self.repo}/pulls/{self.number}/files?per_page={size}&page={page + 1}")
                entries.update(enumerate(listed if isinstance(listed, list) else (), page * size))
            files, patches = read_rest_files(list(entries.values()))
            if not (problem := self.pull.differs_from(files)):
                return files, patches
        raise GitHubError(
            f"the files of {self.name} cannot all be read: {problem}", f"In a clone, run {self.fetch} and try again."
        )

    def base_file(self, path: str) -> bytes | None:
        with suppress(NotFoundError):
            answer = self.gh.get(f"repos/{self.repo}/contents/{path}?ref={self.pull.base.sha}")
            try:
                return base64.b64decode(answer["content"])
            except (TypeError, KeyError, ValueError):
                raise GitHubError(f"GitHub gave no content for {path}", "Check that it is a plain file.") from None
        return None


def _is_doubtful(entry: Any) -> bool:
    return not (isinstance(entry, dict) and (entry.get("additions") or entry.get("deletions")))


def _from_clone(repository: Repository, cleanup: ExitStack, request: _PullRequest) -> GitSource | None:
    tip, head = map(repository.find_commit, (request.pull.base.sha, request.pull.head.sha))
    if not tip or not head:
        return None
    try:
        base = repository.merge_base("its base", tip, [head])
    except GitError:
        return None
    comparison = Comparison(repository, cleanup, tip=tip, base=base, kind="commit", head=head)
    return GitSource(comparison, request.name, f"pull request {request.name} ({base[:10]} to {head[:10]})", ())


class _ApiSource(Source):
    def __init__(self, request: _PullRequest) -> None:
        files, patches = request.files()
        super().__init__(Change(files, request.pull.commits), request.name, f"pull request {request.name}", patches)
        self.base, self.head = request.pull.base.sha, request.pull.head.sha
        self._request = request

    def base_files(self, paths: Sequence[str]) -> Mapping[str, bytes]:
        found = {}
        for path in paths:
            try:
                if (content := self._request.base_file(path)) is not None:
                    found[path] = content
            except GitHubError as error:  # a token may be allowed to read pull requests but not code
                self.notes.append(f"The base's {path} could not be read, so it was not applied: {error.problem}.")
        return found

    def attributes(self, names: Sequence[str]) -> Mapping[str, Mapping[str, str]]:
        rules = self.base_files([".gitattributes"]).get(".gitattributes")
        return attributes_from_text(rules, self._all_paths(), names) if rules else {}

    def code(self) -> SizecheckError:
        return GitError(
            f"the commits of {self.selector} are not in a clone here",
            f"In a clone, run {self._request.fetch} and try again.",
        )
