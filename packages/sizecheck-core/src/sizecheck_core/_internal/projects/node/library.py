"""What configurations commonly import, as far as we can do the same without running it."""

import posixpath

from sizecheck_core._internal.projects.node.values import REST, TOP, UNKNOWN, Unknown, merged, spread

VITEST_INCLUDE = ["**/*.{test,spec}.?(c|m)[jt]s?(x)"]
VITEST_EXCLUDE = ["**/node_modules/**", "**/.git/**"]


def settled(config: object) -> object:
    """A configuration may be a function that gives one."""
    return config() if callable(config) else config


def as_path(*parts: object) -> object:
    """`path.join`. A file's URL is kept as its path."""
    strings = [part for part in parts if isinstance(part, str)]
    if not parts or len(strings) < len(parts):
        return UNKNOWN
    return posixpath.normpath("/".join(strings))


def beside(relative: object = UNKNOWN, file: object = UNKNOWN, *_: object) -> object:
    """`new URL(relative, file)`."""
    return as_path(file, "..", relative)


def _resolve(*parts: object) -> object:
    absolute = [place for place, part in enumerate(parts) if isinstance(part, str) and f"{part}/".startswith(TOP)]
    return as_path(*parts[max(absolute, default=0) :])


def _define(*configs: object) -> object:
    if len(configs) == 1:
        return settled(configs[0])
    whole: object = {}
    for config in configs:
        whole = spread(whole, config)
    return whole


def _merge(base: object = UNKNOWN, over: object = UNKNOWN, *_: object) -> object:
    return merged(base, over)


_VITEST = {
    "configDefaults": {"include": VITEST_INCLUDE, "exclude": VITEST_EXCLUDE, REST: UNKNOWN},
    "defaultExclude": VITEST_EXCLUDE,
    "defaultInclude": VITEST_INCLUDE,
    "defineConfig": _define,
    "defineProject": _define,
    "defineWorkspace": _define,
    "mergeConfig": _merge,
}
_PATH = {"dirname": lambda *path: as_path(*path, ".."), "join": as_path, "resolve": _resolve}
_MODULES: dict[str, object] = {
    "@playwright/test": {"defineConfig": _define},
    "jest": {"defineConfig": _define},
    "path": _PATH,
    "pathe": _PATH,
    "url": {"fileURLToPath": as_path},
    "vite": _VITEST,
    "vitest/config": _VITEST,
}


def module_called(name: str) -> dict[str, object] | Unknown:
    known = _MODULES.get(name.removeprefix("node:"))
    return spread(UNKNOWN, known) if known else UNKNOWN
