"""The files that Rails and the test libraries load for every test, with no `require` to show it."""

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.ruby.literals import matches_any

_OF_AN_APPLICATION = (
    "config/*.{rb,yml}",
    "config/environments/test.rb",
    "config/{initializers,routes,locales}/**/*.{rb,yml}",
    "db/{schema.rb,structure.sql}",
    "{test,spec}/fixtures/**/*.yml",
)
_FACTORIES = ("{,test/,spec/}factories{,/**/*}.rb", "{test,spec}/fabricators/**/*.rb")


def loaded_by_rails(tree: Tree, root: str) -> list[str]:
    """A gem or an engine is tested in an application that lies among its tests."""
    places = (f"{root}config/", f"{root}test/", f"{root}spec/")
    applications = []
    for path in tree.named("application.rb"):
        if path.startswith(places) and f"/{path}".endswith("/config/application.rb"):
            applications.append(folder_of(path).removesuffix("config/"))
    loaded = []
    for folder in dict.fromkeys([root, *applications]) if applications else ():
        loaded += _matching(tree, folder, _OF_AN_APPLICATION)
    return loaded


def factories(tree: Tree, root: str) -> list[str]:
    return _matching(tree, root, _FACTORIES)


def configuring_rspec(tree: Tree, folder: str) -> list[str]:
    """A helper loads all of `support` by a pattern, and the hooks in it then run around every example."""
    support = tree.below(f"{folder}support/")
    return [path for path in support if tree.words.has(path, "RSpec") and tree.words.has(path, "configure")]


def _matching(tree: Tree, folder: str, globs: tuple[str, ...]) -> list[str]:
    return [path for path in tree.below(folder) if matches_any(globs, path.removeprefix(folder))]
