"""From selectors to a source, and the settings that apply to it."""

import os
from contextlib import ExitStack
from typing import Literal, NamedTuple

from sizecheck_core._internal.basics.errors import InputError
from sizecheck_core._internal.git.objects import read_files
from sizecheck_core._internal.git.repository import Repository
from sizecheck_core._internal.settings.parsing import FILES, parse_settings, settings_among
from sizecheck_core._internal.settings.values import Settings
from sizecheck_core._internal.sources import local
from sizecheck_core._internal.sources.source import Source

_MOST_SETTINGS_BYTES = 4 * 2**20


class Selectors(NamedTuple):
    root: str | None
    base: str | None
    head: str | None
    since: str | None
    staged: bool
    pushed: bool
    pr: str | None
    reviewed: str | None
    default: Literal["commits", "branch", "uncommitted"]


def select(selectors: Selectors, given: Settings | None, cleanup: ExitStack) -> Source:
    whole = _select_whole(selectors, given, cleanup)
    if not selectors.reviewed:
        return whole
    from sizecheck_core._internal.sources.reviewed import new_since

    return new_since(selectors.reviewed, whole)


def _select_whole(selectors: Selectors, given: Settings | None, cleanup: ExitStack) -> Source:
    root, base, head, since, staged, pushed, pr, reviewed, default = selectors
    if pr is not None:
        from sizecheck_core._internal.sources.github import read_pull_request

        return read_pull_request(pr, root, cleanup)
    repository = Repository.find(root)
    changes = local.LocalChanges(repository, cleanup, given)
    if staged:
        return changes.up_to_index()
    if pushed and not head:
        return changes.being_pushed(base)
    if base or head or (not since and (default == "commits" or not repository.has_working_tree)):
        return changes.between_commits(base, head)
    if since or reviewed or default == "branch":
        return changes.up_to_working_tree(since)
    return changes.up_to_working_tree("HEAD", mention_branch=True)


def read_config(path: str) -> Settings:
    try:
        with open(path, "rb") as file:
            content = file.read(_MOST_SETTINGS_BYTES)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}", "Give --config a TOML file.") from None
    return parse_settings(content, path, shared=os.path.basename(path) == "pyproject.toml")


def settings_on_base(source: Source) -> Settings:
    """The base's settings apply, so that a change cannot loosen its own limits."""
    settings = settings_among(source.base_files(FILES) or {}, "on the base")
    if isinstance(source, local.GitSource):
        try:
            same = settings_among(_local_files(source), "here") == settings
        except InputError as error:
            source.notes.append(f"The base's settings were used. Those here would be refused: {error.problem}.")
        else:
            if not same:
                source.notes.append("The base's settings were used; those here differ. `--config FILE` tries them.")
    return settings


def _local_files(source: local.GitSource) -> dict[str, bytes]:
    repository = source.comparison.repository
    if source.head and (source.head != repository.head or not repository.has_working_tree):
        return read_files(repository.git, source.head, FILES)
    contents = {}
    for name in FILES:
        path = os.path.join(repository.top, name)
        if os.path.isfile(path) and not os.path.islink(path):  # the base's would not be followed either
            with open(path, "rb") as file:
                contents[name] = file.read(_MOST_SETTINGS_BYTES)
    return contents
