"""The build tags that a Go file needs, by its `//go:build` line and by its name."""

import re
from collections.abc import Collection, Mapping

from sizecheck_core._internal.basics.paths import stem
from sizecheck_core._internal.projects.conditions import fewest_first, inside_out, this_machine

_SYSTEMS = frozenset(
    """aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1 windows
    zos""".split()
)
_PROCESSORS = frozenset(
    """386 amd64 amd64p32 arm arm64 arm64be armbe loong64 mips mips64 mips64le mips64p32 mips64p32le mipsle ppc ppc64
    ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm""".split()
)
_SPELLINGS = {
    "win": "windows",
    "sunos": "solaris",
    "x86_64": "amd64",
    "aarch64": "arm64",
    "i686": "386",
    "armv7l": "arm",
}
_NOT_OURS_TO_SET = _SYSTEMS | _PROCESSORS | {"unix", "gc", "gccgo", "tinygo", "ignore", "boringcrypto"}

_HEADER = re.compile(r"(?:\s+|//.*|/\*(?s:.*?)\*/)*+")
_CONSTRAINT = re.compile(r"^//go:build\s(.*)", re.MULTILINE)
_OLD_CONSTRAINT = re.compile(r"^//\s*\+build\s(.*)", re.MULTILINE)
_TAG = re.compile(r"\w[\w.]*")

WITHOUT_CGO = "no-cgo"  # a switch that no tag can spell


def switches_for(texts: Mapping[str, str]) -> tuple[str, ...] | None:
    """The fewest tags with which this machine builds all of some files. None if there are none that do."""
    parts = []
    for path, text in texts.items():
        parts += [*_in_header(text), *_in_name(path)]
    expression = " && ".join(f"({part})" for part in parts)
    named = set(_TAG.findall(expression))
    given = _tags_of_this_machine() | {tag for tag in named if tag.startswith("go1.")}
    switches = {WITHOUT_CGO if tag == "cgo" else tag for tag in named - _NOT_OURS_TO_SET if "." not in tag}
    for chosen in fewest_first(switches):
        tags = given.union(chosen) if WITHOUT_CGO in chosen else given.union(chosen, ["cgo"])
        if not expression or _holds(expression, tags):
            return chosen
    return None


def _in_header(text: str) -> list[str]:
    header = _HEADER.match(text)
    comments = header[0] if header else ""
    if lines := _CONSTRAINT.findall(comments):
        return lines[:1]
    return [" || ".join(line.split()).replace(",", " && ") for line in _OLD_CONSTRAINT.findall(comments)]


def _in_name(path: str) -> list[str]:
    """As in `poll_linux_arm64_test.go`."""
    endings = stem(path).removesuffix("_test").split("_")[1:]
    tags = []
    for kind in (_PROCESSORS, _SYSTEMS):
        if endings and endings[-1] in kind:
            tags.append(endings.pop())
    return tags


def _tags_of_this_machine() -> set[str]:
    tags = {"gc", *(_SPELLINGS.get(word, word) for word in this_machine())}
    return tags if "windows" in tags else tags | {"unix"}


def _holds(expression: str, tags: Collection[str]) -> bool:
    """Each tag becomes 1 or 0, and then so does each pair of brackets, from the inside out."""
    rest = _TAG.sub(lambda tag: "1" if tag[0] in tags else "0", "".join(expression.split()))
    return _holds_flat(inside_out(rest, lambda _, inside: "1" if _holds_flat(inside) else "0"))


def _holds_flat(expression: str) -> bool:
    return any(set(alternative.split("&&")) <= {"1", "!0"} for alternative in expression.split("||"))
