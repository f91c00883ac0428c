"""The modules that a script may import, kept among its words. This needs no parser, and finds a few too many."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sizecheck_core._internal.basics.text import split_words
from sizecheck_core._internal.code.markers import PSEUDO

WILDCARD = f"{PSEUDO}wildcard"
ONLY_DOTS = f"{PSEUDO}dots"
JSX = "<jsx>"  # stands for the package whose runtime the project's settings give to markup
_SPEC = f"{PSEUDO}spec"  # then the fields of a `Spec`, and each part of its text between spaces, joined by PSEUDO

_POSSIBLE_SPEC = re.compile(
    rb"(?P<word>from|import|require(?:\.resolve|\.context)?|[mM]ock|Actual|module|src=|URL|path=)(?:<[^()\n]{0,500}>)?"
    rb"""(?:[\s(]|/\*.{0,500}?\*/|//.*)*+["'`](?P<spec>(?:\$\{[^}\n]{0,300}+\}|[^"'`\n])++)["'`]"""
)
_GLOBS = re.compile(rb"import\.meta\.glob\w*(?:<[^()]{0,500}>)?\(([^)]*)")
_RELATIVE_STRING = re.compile(rb"""["'`](\.[^"'`\n]*)""")
_FROM_OWN_FOLDER = re.compile(
    rb"(?:require|import)\(\s*(?:(?:[\w.]|\([^()]*\))*(?:join|resolve)\(\s*)?"
    rb"(?:`\$\{)?(?:__dirname|import\.meta\.dirname)([^()]*)"
)
_PART_OF_PATH = re.compile(r"""["'`]([^"'`]*)["'`]|(,)|[\w$.\[\]]+""")
_JSX_SOURCE = re.compile(rb"@jsxImportSource\s+([^\s*]+)")
_SUBSTITUTION = re.compile(r"\$\{[^}]{0,300}+\}")


class Spec(NamedTuple):
    line: int
    takes_by_name: bool  # as `import {a, b} from` does, so that the file spells all that it takes
    text: str

    @property
    def is_pattern(self) -> bool:
        return "*" in self.text or "{" in self.text


def with_wildcards(template: str) -> str:
    return _SUBSTITUTION.sub("*", template)


def all_below(folder: str) -> str:
    return f"{folder.rstrip('/')}/**"


def import_words(source: bytes) -> Iterator[bytes]:
    for spec in (*_after_keywords(source), *_globs(source), *from_own_folder(source), *_for_markup(source)):
        yield from split_words(spec.text.encode())
        yield PSEUDO.join([_SPEC, str(spec.line), str(int(spec.takes_by_name)), *spec.text.split()]).encode()
        if not spec.text.strip("./"):
            yield ONLY_DOTS.encode()
        if spec.is_pattern:
            yield WILDCARD.encode()


def among(words: Iterable[str]) -> list[Spec]:
    """The specs that `import_words` gave, in order."""
    specs = []
    for word in words:
        if word.startswith(_SPEC):
            line, takes_by_name, *parts = word.removeprefix(_SPEC + PSEUDO).split(PSEUDO)
            specs.append(Spec(int(line), takes_by_name == "1", " ".join(parts)))
    return sorted(specs)


def _after_keywords(source: bytes) -> Iterator[Spec]:
    line, counted_to = 1, 0
    for match in _POSSIBLE_SPEC.finditer(source):
        line_start = source.rfind(b"\n", counted_to, match.start("spec")) + 1 or counted_to
        line += source.count(b"\n", counted_to, line_start)
        counted_to = line_start
        if source[line_start : line_start + 80].lstrip().startswith((b"//", b"* ")):  # an example in a comment
            continue
        text = with_wildcards(match["spec"].decode())
        if match["word"] in (b"URL", b"path=") and not text.startswith("*"):
            text = f"./{text}"
        if match["word"] == b"require.context":
            text = all_below(text)
        if text.startswith(".") or "*" not in text:
            yield Spec(line, source.endswith(b"} from", 0, match.end("word")), text)


def _globs(source: bytes) -> Iterator[Spec]:
    for call in _GLOBS.finditer(source):
        line = source.count(b"\n", 0, call.start()) + 1
        yield from (Spec(line, False, text.decode()) for text in _RELATIVE_STRING.findall(call[1]))


def from_own_folder(source: bytes) -> Iterator[Spec]:
    """`require(path.join(__dirname, "a", name))` is `./a/*`."""
    for call in _FROM_OWN_FOLDER.finditer(source) if b"dirname" in source else ():
        rest = with_wildcards(call[1].decode())
        parts = _PART_OF_PATH.finditer(f"`{rest[1:]}" if rest.startswith("}") else rest)
        text = "".join(map(_as_part_of_path, parts))
        yield Spec(source.count(b"\n", 0, call.start()) + 1, False, f"./{text.strip('/')}")


def _as_part_of_path(part: re.Match[str]) -> str:
    if part[1] is not None:
        return part[1]
    return "/" if part[2] else "*"


def may_have_markup(source: bytes) -> bool:
    return b"/>" in source or b"</" in source


def jsx_runtimes(source: bytes) -> list[str]:
    """What the compiler imports for a file's markup."""
    pragma = _JSX_SOURCE.search(source)
    return [f"{pragma[1].decode() if pragma else JSX}/{name}" for name in ("jsx-runtime", "jsx-dev-runtime")]


def _for_markup(source: bytes) -> list[Spec]:
    return [Spec(1, False, runtime) for runtime in jsx_runtimes(source)] if may_have_markup(source) else []
