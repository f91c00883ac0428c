"""Settings, of which some may be known only when the configuration runs."""

from collections.abc import Iterator

from attrs import frozen

from sizecheck_core._internal.basics.paths import as_folder, join

TOP = "/repository/"  # stands for the checkout, in absolute paths
REST = "..."  # the key under which an object keeps what it got from an unknown one


@frozen
class Unknown:
    hints: tuple[object, ...] = ()  # values that it is made from


@frozen
class Regex:
    source: str


UNKNOWN = Unknown()


def get(value: object, *keys: str) -> object:
    """None if it is not set."""
    for key in keys:
        if isinstance(value, Unknown):
            hints = (get(hint, key) for hint in value.hints)
            value = Unknown(tuple(hint for hint in hints if hint is not None))
        elif isinstance(value, dict):
            value = value[key] if key in value else get(value.get(REST), key)
        else:
            return None
    return value


def or_default(value: object, default: object) -> object:
    if isinstance(value, Unknown):
        return Unknown((*value.hints, default))
    return default if value is None else value


def as_list(value: object) -> list[object]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def possible(value: object) -> Iterator[object]:
    """The items that a list has, or may have. Any other value is a list of one."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, Unknown | list):
            pending += reversed(item.hints if isinstance(item, Unknown) else item)
        elif item is not None:
            yield item


def possible_strings(value: object) -> list[str]:
    return [item for item in possible(value) if isinstance(item, str)]


def entries(value: object) -> Iterator[tuple[str, object]]:
    """Those that an object has, or may have."""
    for item in possible(value):
        for key, entry in item.items() if isinstance(item, dict) else ():
            yield from entries(entry) if key == REST else [(key, entry)]


def is_known(value: object) -> bool:
    return not any(isinstance(item, Unknown) for item in as_list(value))


def spread(base: object, over: object) -> dict[str, object]:
    """`{...base, ...over}`."""
    below, above = _as_object(base), _as_object(over)
    if REST not in above:
        return below | above
    return {key: Unknown((value, get(above, key))) for key, value in below.items()} | above


def merged(base: object, over: object) -> object:
    """As vite merges configurations: at every depth, and joining lists."""
    if base is None or over is None:
        return over if base is None else base
    if isinstance(base, list) or isinstance(over, list):
        return [*as_list(base), *as_list(over)]
    if not isinstance(base, dict) and not isinstance(over, dict):
        return Unknown((base, over)) if isinstance(base, Unknown) or isinstance(over, Unknown) else over
    below, above = _as_object(base), _as_object(over)
    both = {key: merged(get(below, key), get(above, key)) for key in below | above if key != REST}
    if REST in below or REST in above:
        both[REST] = Unknown((below.get(REST), above.get(REST)))
    return both


def _as_object(value: object) -> dict[str, object]:
    if isinstance(value, Unknown):
        return {REST: value}
    return value if isinstance(value, dict) else {}


def locate(folder: str, written: str) -> str | None:
    """The path in the repository that a setting names. `<rootDir>` is jest's way to write `folder`."""
    if f"{written}/".startswith(TOP):
        return join("", written[len(TOP) :])
    return join(folder, written.removeprefix("<rootDir>"))


def folder_at(folder: str, setting: object) -> str:
    """The folder that a setting names, or else `folder` itself."""
    location = locate(folder, setting) if isinstance(setting, str) else None
    return folder if location is None else as_folder(location)
