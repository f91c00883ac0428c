"""What Maven and Gradle have in common."""

from sizecheck_core._internal.basics.paths import folder_of
from sizecheck_core._internal.code.tree import Tree

_JUNIT_SETTINGS = ("junit-platform.properties", "META-INF/services/org.junit.jupiter.api.extension.Extension")


def wrapper_or(program: str, wrapper: str, tree: Tree, folder: str) -> str:
    """How to start a build in a folder. One that lies within another uses the outer one's wrapper."""
    found = tree.nearest(folder, wrapper)
    if found is None:
        return program
    levels = folder.count("/") - folder_of(found).count("/")
    return ("../" * levels or "./") + wrapper


def settings_of_junit(tree: Tree, root: str) -> list[str]:
    paths = (f"{root}src/test/resources/{name}" for name in _JUNIT_SETTINGS)
    return [path for path in paths if path in tree.files]
