"""Maven's modules and Gradle's projects."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from sizecheck_core._internal.basics.paths import file_name, folder_of, folders_above, stem
from sizecheck_core._internal.code.markers import HAS_TESTS, Marker
from sizecheck_core._internal.projects.build_system import BuildSystem, Chosen, Runner

_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_GRADLE_BUILDS = ("build.gradle", "build.gradle.kts")
_TEST_NAME = re.compile(r"Test\w*|\w*(?:Tests?|TestCase|IT)")
_PARENT = re.compile(r"<parent>.*?</parent>", re.DOTALL)
_ARTIFACT = re.compile(r"<artifactId>([^<]+)")
# What the top build file says of one project: `project(':a:b') {`, up to the brace that ends a line by itself.
_PROJECT_BLOCK = re.compile(r"""^project\(["']:([\w:.-]+)["']\)\s*\{(.*?)^\}""", re.MULTILINE | re.DOTALL)
_NAME = re.compile(r"[\w-]+")


class JvmProjects(BuildSystem):
    manifests = ("pom.xml", *_GRADLE_BUILDS)
    build_files = re.compile(r"pom\.xml|.*\.gradle(?:\.kts)?|gradle\.(?:properties|lockfile)|libs\.versions\.toml")
    markers = (
        Marker(HAS_TESTS, b"Test", rb"@\w*Test(?:Factory|Template)?\b"),
        Marker(HAS_TESTS, b"Test", rb"extends \w*Test"),
    )

    def _find_root(self, folder: str) -> str:
        """A Gradle project needs no build file of its own."""
        with_manifest = super()._find_root(folder)
        before_sources, has_sources, _ = f"/{folder}".rpartition("/src/")
        if not has_sources or not self.tree.nearest(folder, *_GRADLE_SETTINGS):
            return with_manifest
        return max(with_manifest, f"{before_sources}/"[1:], key=len)

    def roots(self) -> Iterable[str]:
        return {*super().roots(), *self._blocks}

    def names_of(self, root: str) -> Iterable[str]:
        own_part = _PARENT.sub("", self.manifest_text(root))
        return [file_name(root[:-1]), *_ARTIFACT.findall(own_part)[:1]]

    def names_needed_by(self, root: str) -> Iterable[str]:
        return [*super().names_needed_by(root), *_NAME.findall(self._blocks.get(root, ""))]

    @cached_property
    def _blocks(self) -> dict[str, str]:
        blocks = {}
        for settings in self.tree.named(*_GRADLE_SETTINGS):
            top = folder_of(settings)
            for name, block in _PROJECT_BLOCK.findall(self.manifest_text(top)):
                blocks[f"{top}{name.replace(':', '/')}/"] = block
        return blocks

    def is_test(self, path: str) -> bool:
        name = stem(path)
        if "/src/main/" in f"/{path}" or "/resources/" in path or name.startswith("Abstract"):
            return False
        return bool(_TEST_NAME.fullmatch(name)) and self.tree.words.has(path, HAS_TESTS)

    def runners(self, test: Chosen) -> Sequence[Runner]:
        runner = self._runner(test.path)
        return [runner] if runner else []

    def _runner(self, path: str) -> Runner | None:
        root = self.root_of(path)
        if f"{root}pom.xml" in self.tree.files:
            return self._maven(root)
        if build := self.tree.nearest(path, *_GRADLE_SETTINGS) or self.tree.nearest(path, *_GRADLE_BUILDS):
            return self._gradle(root, top=folder_of(build))
        return None

    def _maven(self, root: str) -> Runner:
        top = [folder for folder in folders_above(root) if f"{folder}pom.xml" in self.tree.files][-1]
        start = ["./mvnw" if f"{top}mvnw" in self.tree.files else "mvn"]
        if root != top:
            start += ["-pl", f"./{root[len(top) : -1]}", "-am"]

        def some(chosen: Sequence[Chosen]) -> list[str]:
            tests = [test.path for test in chosen]
            # -am builds the modules that this one needs, which then have no test of the given names.
            return [*start, "test", f"-Dtest={','.join(map(stem, tests))}", "-Dsurefire.failIfNoSpecifiedTests=false"]

        return Runner(top, (*start, "test"), some)

    def _gradle(self, root: str, top: str) -> Runner:
        start = ["./gradlew" if f"{top}gradlew" in self.tree.files else "gradle"]
        if len(root) > len(top):
            start += ["-p", f"./{root[len(top) : -1]}"]

        def some(chosen: Sequence[Chosen]) -> list[str]:
            tests = [test.path for test in chosen]
            argv = [*start, "test"]
            for test in tests:
                argv += ["--tests", stem(test)]
            return argv

        return Runner(top, (*start, "test"), some)
