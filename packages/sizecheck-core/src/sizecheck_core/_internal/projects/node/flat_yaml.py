"""YAML's keys with a scalar or a list of scalars each, which is all that mocha's settings need."""

from sizecheck_core._internal.projects.node.values import UNKNOWN, Unknown


def parse_flat_yaml(text: str) -> object:
    """Anything more is unknown."""
    settings: dict[str, object] = {}
    items: list[object] = []
    for line in text.splitlines():
        content = line.partition(" #")[0].strip()
        key, colon, value = content.partition(":")
        if content in ("", "---") or content.startswith("#"):
            continue
        if content.startswith("- "):
            items.append(_scalar(content[2:]))
        elif not colon or line[0].isspace():
            return Unknown((settings,))
        elif value.strip().startswith("[") and value.endswith("]") and "{" not in value:
            settings[key] = [_scalar(item) for item in value.strip()[1:-1].split(",") if item.strip()]
        else:
            items = []
            settings[key] = _scalar(value) if value else items
    return settings


def _scalar(written: str) -> object:
    text = written.strip()
    if text.startswith(("'", '"')):
        return text[1:-1] if text.endswith(text[0]) and "\\" not in text else UNKNOWN
    if text.startswith(tuple("[{&*|>!")):
        return UNKNOWN
    return {"true": True, "false": False, "null": None}.get(text, text)
