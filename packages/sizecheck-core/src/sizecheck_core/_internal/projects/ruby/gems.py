"""What a project's Gemfile and gemspecs say."""

import re
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name, folder_of, folders_above
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.ruby.literals import strings_in, without_comments

_GEMFILE_LINE = re.compile(r"^[ \t]*(?:source|gem|gemspec|eval_gemfile)\b", re.MULTILINE)
_NAME = re.compile(r"""(?:\.name\s*=|Specification\.new)[\s(]*["']([\w.-]+)["']""")
_REQUIRE_PATHS = re.compile(r"\.require_paths?\s*(?:\+?=|<<)\s*((?:%w)?\[[^\]]*|.*)")
_NAMED_GEM = re.compile(r"""(?:\bgem|_dependency)[\s(]*(?:["']|%q.)([\w.-]+)""")
_LOCKED_GEM = re.compile(r"^ +([\w.-]+)", re.MULTILINE)
# From another file, or from a variable.
_UNSEEN_GEMS = re.compile(r"(?:\b|_)eval[ (_]|(?:\bgem|_dependency)[ (]+[a-z*]")
_LOCKFILES = {"Gemfile": "Gemfile.lock", "gems.rb": "gems.locked"}


def is_manifest(tree: Tree, path: str) -> bool:
    """Ordinary code may be called `gems.rb` too."""
    if file_name(path) == "gems.rb":
        return _GEMFILE_LINE.search(tree.text(path)) is not None
    return file_name(path) == "Gemfile" or path.endswith(".gemspec")


class Gems:
    def __init__(self, tree: Tree, root: str) -> None:
        self._tree, self._root = tree, root
        self.manifests = [path for path in tree.directly_in(root) if is_manifest(tree, path)]
        self.gemspecs = [path for path in self.manifests if path.endswith(".gemspec")]

    @cached_property
    def code(self) -> str:
        return self._code_of(self.manifests)

    @property
    def names(self) -> list[str]:
        return [file_name(path).removesuffix(".gemspec") for path in self.gemspecs] + _NAME.findall(self.code)

    @property
    def require_paths(self) -> list[str]:
        return [*strings_in("\n".join(_REQUIRE_PATHS.findall(self.code))), "lib"]

    @cached_property
    def gemfile(self) -> str | None:
        """The one that Bundler finds from the project's folder."""
        for folder in folders_above(self._root):
            path = self._tree.first_of([f"{folder}Gemfile", f"{folder}gems.rb"])
            if path and is_manifest(self._tree, path):
                return path
        return None

    def has(self, gem: re.Pattern[str]) -> bool:
        return any(map(gem.fullmatch, self._needed))

    def command(self, program: str, gem: re.Pattern[str]) -> tuple[str, ...]:
        """Under `bundle exec`, a gem that is outside the bundle cannot be loaded."""
        if self.gemfile and (self.has(gem) or _UNSEEN_GEMS.search(self._bundle)):
            return ("bundle", "exec", program)
        return (program,)

    @cached_property
    def _bundle(self) -> str:
        """The Gemfile, with the gemspecs that it may take in."""
        if not self.gemfile:
            return self.code
        beside = [path for path in self._tree.directly_in(folder_of(self.gemfile)) if path.endswith(".gemspec")]
        return self._code_of([self.gemfile, *beside, *self.gemspecs])

    @cached_property
    def _needed(self) -> set[str]:
        needed = set(_NAMED_GEM.findall(self._bundle))
        if self.gemfile:
            lockfile = folder_of(self.gemfile) + _LOCKFILES[file_name(self.gemfile)]
            needed.update(_LOCKED_GEM.findall(self._tree.text(lockfile)))
        return needed

    def _code_of(self, paths: list[str]) -> str:
        return "\n".join(map(without_comments, self._tree.texts(paths).values()))
