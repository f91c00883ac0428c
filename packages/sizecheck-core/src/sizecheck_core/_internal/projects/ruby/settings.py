"""How `.rspec` and Rake's tasks set up a run of tests."""

import re
import shlex
from collections.abc import Iterator, Sequence

from attrs import frozen

from sizecheck_core._internal.projects.command_lines import values_of
from sizecheck_core._internal.projects.ruby.literals import strings_in, without_comments

_TASK = re.compile(
    r"^([ \t]*+)(.*?)\b(Rake::TestTask|Minitest::TestTask|RSpec::Core::RakeTask)\.(?:new|create)(.*)", re.M
)
_TASK_NAME = re.compile(r"""[\s(]*(?::?["']([\w:-]+)["']|:(\w+)|(\w+):)""")
_BLOCK = re.compile(r"(?:\bdo|\{)\s*\|\s*(\w+)")
_EXCLUSION = re.compile(r"\.(?:exclude|reject|grep_v)\b|\s-\s|\A\s*-=")
_REQUIRE = re.compile(r"""\brequire[ (]*\\?["']([\w./-]+)""")
_DEFAULT_GLOBS = {
    "Rake::TestTask": ["test/test*.rb"],
    "Minitest::TestTask": ["test/**/test_*.rb", "test/**/*_test.rb"],
    "RSpec::Core::RakeTask": [],
}


@frozen
class Options:
    """Those of `rspec`, or of `ruby`."""

    words: Sequence[str] = ()
    is_understood: bool = True

    def values(self, *names: str) -> list[str]:
        return list(filter(None, values_of(self.words, *names)))

    @property
    def requires(self) -> list[str]:
        return self.values("-r", "--require")

    @property
    def libs(self) -> list[str]:
        return [folder for value in self.values("-I") for folder in value.split(":")]


@frozen(kw_only=True)
class Task:
    name: str
    is_callable: bool  # `rake NAME` is sure to find it
    is_rspec: bool
    globs: Sequence[str]
    libs: Sequence[str]
    requires: Sequence[str]


def read_options(text: str) -> Options:
    """RSpec runs the file as a template, and then splits each line as a shell would."""
    words: list[str] = []
    is_understood = "%>" not in text.partition("<%")[2]
    for line in text.splitlines():
        try:
            if not line.lstrip().startswith("#") and "<%" not in line:
                words += shlex.split(line)
        except ValueError:
            is_understood = False
    return Options(words, is_understood)


def read_tasks(text: str) -> Iterator[Task]:
    code = without_comments(text)
    for start in _TASK.finditer(code):
        indentation, before, kind, arguments = start.groups()
        settings = _settings(code[start.start(4) :], indentation)
        named = _TASK_NAME.match(arguments)
        is_unnamed = re.match(r"\s*+(?:\(\s*\))?\s*+(?:$|do\b|\{)", arguments) is not None
        options = Options(" ".join(strings_in(settings.get("ruby_opts", ""))).split())
        requires = options.requires + _REQUIRE.findall(settings.get("test_prelude", ""))
        if kind == "Minitest::TestTask":
            requires += _REQUIRE.findall(settings.get("framework", 'require "minitest/autorun"'))
        yield Task(
            name="".join(named.groups("")) if named else "test",
            is_callable=not (indentation or before) and (is_unnamed or named is not None),
            is_rspec=kind.startswith("RSpec"),
            globs=_globs(settings, kind),
            libs=strings_in(settings.get("libs", "")) + options.libs,
            requires=requires,
        )


def _settings(code: str, indentation: str) -> dict[str, str]:
    """The code after each `task.setting` in the block that opens on the first line."""
    first_line = code.partition("\n")[0]
    block = _BLOCK.search(first_line)
    if not block:
        return {}
    is_one_line = first_line.rstrip().endswith(("}", " end"))
    body = first_line if is_one_line else re.split(rf"\n{indentation}(?:end\b|\}})", code, maxsplit=1)[0]
    _, *parts = re.split(rf"\b{block[1]}\.(\w+)", body)
    settings: dict[str, str] = {}
    for name, value in zip(parts[::2], parts[1::2], strict=True):
        settings[name] = f"{settings.get(name, '')}\n{value}"
    return settings


def _globs(settings: dict[str, str], kind: str) -> list[str]:
    """A list that is narrowed afterwards gives none, since the task may not run a file that its globs match."""
    values = [settings[name] for name in ("pattern", "test_files", "test_globs") if name in settings]
    if not values:
        return _DEFAULT_GLOBS[kind]
    if any(map(_EXCLUSION.search, values)):
        return []
    return strings_in("\n".join(values))
