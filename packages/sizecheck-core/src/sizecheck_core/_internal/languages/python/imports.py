"""Python's imports, from a lexer that only has to pass over strings and comments.

Most files are only ever asked for their imports. This is twenty times faster than parsing them, and cannot be
thrown by syntax that is newer than the grammar.
"""

import re
from collections.abc import Iterator

from sizecheck_core._internal.code.model import EVERYTHING, Binding, Form, Import

_GAP = rb"(?:[ \t]|\\\n)"
_REST_OF_STATEMENT = rb"(?:[^\n;#\\]|\\\n)*+"
_LEXER = re.compile(
    b"|".join(
        (
            rb"#[^\n]*",
            rb'"""(?:[^"\\]++|\\.|"(?!""))*+(?:"""|\Z)',
            rb"'''(?:[^'\\]++|\\.|'(?!''))*+(?:'''|\Z)",
            rb'"(?:[^"\\\n]++|\\.)*+"?',
            rb"'(?:[^'\\\n]++|\\.)*+'?",
            rb"f(?<![\w.]f)rom\b%s*(?P<module>[\w.\x80-\xff]+)%s*\bimport\b%s*(?P<names>\((?:[^()#]|#[^\n]*)*+\)|%s)"
            % (_GAP, _GAP, _GAP, _REST_OF_STATEMENT),
            rb"i(?<![\w.]i)mport%s+(?P<modules>%s)" % (_GAP, _REST_OF_STATEMENT),
            rb"import(?:_module|__|orskip)\(\s*(?:name=)?f?[\"'](?P<loaded>[\w.]++)(?P<cut>[%{]?)[^\"'\n]*[\"']"
            rb"(?:\s*,\s*(?:package=)?[\"'](?P<anchor>[\w.]+)[\"'])?",
            rb"pytest_plugins\s*=\s*(?P<plugins>[\[(][^\])=]*|[^\n]*)",
        )
    ),
    re.DOTALL,
)
_TYPING_BLOCK = re.compile(rb"\nif (?:\w+\.)?TYPE_CHECKING:[^\n]*(?:\n(?![^\s#])[^\n]*)*+")
_AFTER_FROM = re.compile(rb"from(?<![\w.]from)%s*([\w.\x80-\xff]+)%s*import" % (_GAP, _GAP))
_AFTER_IMPORT = re.compile(rb"import\w*(%s*\((?:[^()#]++|#[^\n]*)*+|(?:[^\n\\]++|\\\n)*+)" % _GAP)
_PLUGINS = re.compile(rb"pytest_plugins\s*=\s*([\[(][^\])=]*|[^\n]*)")
_QUOTED_MODULE = re.compile(rb"[\"']([\w.]+)[\"']")
_COMMENT = re.compile(rb"#[^\n]*")
_NAME = re.compile(r"([\w.]+|\*)(?:\s+as\s+(\w+))?")


def import_text(source: bytes) -> bytes:
    """Text that holds at least every word of the file's imports."""
    return b" ".join([*_AFTER_FROM.findall(source), *_AFTER_IMPORT.findall(source), *_PLUGINS.findall(source)])


def scan_imports(source: bytes) -> tuple[Import, ...]:
    last = max(source.rfind(b"import"), source.rfind(b"pytest_plugins"))
    typing_blocks = [range(*block.span()) for block in _TYPING_BLOCK.finditer(source)]
    imports: list[Import] = []
    line, counted_to = 1, 0
    for match in _LEXER.finditer(source):
        if match.start() > last:
            break
        if not match.lastgroup:  # a string or a comment
            continue
        line += source.count(b"\n", counted_to, match.start())
        counted_to = match.start()
        is_for_types = any(match.start() in block for block in typing_blocks)
        for imported in _imports(match, line):
            imports.append(imported._replace(binding=Binding.TYPES) if is_for_types else imported)
    return tuple(imports)


def _imports(match: re.Match[bytes], line: int) -> Iterator[Import]:
    if match.lastgroup == "names":
        module = match["module"].decode()
        for name, alias in _names(match["names"]):
            if name == "*":
                yield Import(module, "", EVERYTHING, line)
            else:
                yield Import(module, name, alias or name, line)
    elif match.lastgroup == "modules":
        for module, alias in _names(match["modules"]):
            yield Import(module, "", alias or module, line)
    elif match.lastgroup == "plugins":
        for plugin in _QUOTED_MODULE.findall(match["plugins"]):
            yield Import(plugin.decode(), "", EVERYTHING, line)
    else:
        yield _loaded_by_name(match, line)


def _loaded_by_name(match: re.Match[bytes], line: int) -> Import:
    module = match["loaded"].decode()
    if match["anchor"] and module.startswith("."):
        dots = len(module) - len(module.lstrip("."))
        module = f"{match['anchor'].decode().rsplit('.', dots - 1)[0]}.{module[dots:]}"
    is_prefix = match["cut"] or module.endswith(".")
    return Import(module, "", "", line, Binding.OPAQUE, Form.PATTERN if is_prefix else Form.MODULE)


def _names(text: bytes) -> list[tuple[str, str]]:
    """Each name, with its alias if it has one."""
    return _NAME.findall(_COMMENT.sub(b"", text).decode().replace("\\", " "))
