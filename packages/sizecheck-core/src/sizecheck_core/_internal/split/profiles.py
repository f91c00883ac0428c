"""What each unit is like, as far as that decides where it goes in a line."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum

from attrs import frozen

from sizecheck_core._internal.basics.paths import shared_folder
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.files.roles import Role
from sizecheck_core._internal.split.units import Unit

Theme = tuple[str, ...]  # from the broad to the narrow, like a path

_WIRING_LINES = 100
_MECHANICAL_SHARE = 0.25  # at most this much of such a unit needs reading


class Content(IntEnum):
    """In the order of landing."""

    CONFIG = 0
    CODE = 1
    TESTS = 2
    DOCS = 3


def content_of(role: Role) -> Content:
    if role.is_test:
        return Content.TESTS
    if role.bucket == "Docs":
        return Content.DOCS
    return Content.CODE if role.bucket == "Code" or role.origin == "generated" else Content.CONFIG


@frozen(kw_only=True)
class Profile:
    content: Content
    folder: Theme  # that its files of that content share
    to_read: int
    is_mechanical: bool
    depth: int  # the longest chain of units that it needs


def profiles_of(
    units: Sequence[Unit], roles: Mapping[str, Role], to_read: Mapping[str, int], lines: Mapping[str, int]
) -> list[Profile]:
    profiles: list[Profile] = []
    for unit in units:
        contents = {path: content_of(roles[path]) for path in unit.paths}
        content = Content.CODE if Content.CODE in contents.values() else min(contents.values())
        folder = shared_folder([path for path in unit.paths if contents[path] is content])
        size = sum(to_read[path] for path in unit.paths)
        profile = Profile(
            content=content,
            folder=tuple(folder.split("/")[:-1]),
            to_read=size,
            is_mechanical=size < _MECHANICAL_SHARE * sum(lines[path] for path in unit.paths),
            depth=max((profiles[other].depth + 1 for other in unit.needs), default=0),
        )
        profiles.append(profile)
    return profiles


def find_wiring(units: Sequence[Unit], profiles: Sequence[Profile]) -> set[int]:
    """Small code that is the only user of several other folders, and the small code above it."""
    code = [number for number, profile in enumerate(profiles) if profile.content is Content.CODE]
    users_by_folder: defaultdict[Theme, set[int]] = defaultdict(set)
    for number in code:
        for other in units[number].needs:
            if profiles[other].content is Content.CODE and profiles[other].folder != profiles[number].folder:
                users_by_folder[profiles[other].folder].add(number)
    folders_served = Counter(min(users) for users in users_by_folder.values() if len(users) == 1)
    wiring: set[int] = set()
    for number in code:
        joins_things = folders_served[number] >= 2 or wiring & units[number].needs
        if joins_things and profiles[number].to_read <= _WIRING_LINES:
            wiring.add(number)
    return wiring


def find_clusters(units: Sequence[Unit], profiles: Sequence[Profile]) -> list[int]:
    """Units that are connected by constraints share a number, and so do loose ones in one folder.

    Configuration and pages touch everything, so they connect nothing. They come first and last.
    """
    neighbours = defaultdict(list)
    for number, unit in enumerate(units):
        for other in unit.needs:
            if profiles[other].content is not Content.CONFIG and profiles[number].content is not Content.DOCS:
                neighbours[number].append(other)
                neighbours[other].append(number)
    clusters: dict[int, int] = {}
    loose_by_folder: dict[Theme, int] = {}
    for number, profile in enumerate(profiles):
        if not neighbours[number]:
            clusters[number] = loose_by_folder.setdefault(profile.folder, number)
        elif number not in clusters:
            clusters |= dict.fromkeys(walk([number], neighbours.__getitem__), number)
    fixed = {Content.CONFIG: -1, Content.DOCS: len(units)}
    return [fixed.get(profile.content, clusters[number]) for number, profile in enumerate(profiles)]
