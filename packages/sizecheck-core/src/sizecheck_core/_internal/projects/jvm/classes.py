"""Which files hold classes with tests, told by the index of words alone."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache, cached_property
from itertools import product, starmap

from sizecheck_core._internal.basics.paths import stem
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.markers import HAS_TESTS, PSEUDO, Marker
from sizecheck_core._internal.code.tree import Tree

# Of JUnit, TestNG, jqwik and those that build on them. `@BeforeTest` and `@VisibleForTest` make no test,
# nor does a label such as `return@runTest`. Kotlin may list several, as in `@[JsName("a") Test]`.
TEST_ANNOTATION = (
    r"@(?<!\w@)(?:\[(?:[^\]\n]{0,300}\s)?)?"
    r"(?:\w+\.)*(?!Before|After|\w*ForTest)(?:\w*Test|TestFactory|TestTemplate|Theory)\b"
)
TEST_NAME = re.compile(r"\w*(?:Tests?|TestCase|TestBase|IT|ITCase|Contract)")
IS_SPEC = f"{PSEUDO}spec"  # of Kotest or Spek, whose tests are no methods
_KOTEST_STYLES = rb":\s*[\w.]*\b(?:Annotation|Behavior|Describe|Expect|Feature|Free|Fun|Should|String|Word)Spec\s*\("
MARKERS = (
    Marker(HAS_TESTS, b"@", TEST_ANNOTATION.encode()),
    Marker(HAS_TESTS, b"jqwik", rb"@(?:Property|Example)\b"),
    Marker(HAS_TESTS, b"@Suite"),
    Marker(HAS_TESTS, b"@RunWith", rb"@RunWith\(\w*(?:Suite|Enclosed|Categories|Cucumber|AllTests|JUnitPlatform)"),
    Marker(HAS_TESTS, b" suite()", rb"\bstatic [\w.]*Test\w* suite\(\)"),
    Marker(HAS_TESTS, b"fun suite()", rb"@JvmStatic\s+fun suite\(\)"),
    Marker(HAS_TESTS, b".Test as "),
    Marker(IS_SPEC, b"io.kotest", _KOTEST_STYLES),
    Marker(IS_SPEC, b"io.kotlintest", _KOTEST_STYLES),
    Marker(IS_SPEC, b"Spek", rb":\s*[\w.]*Spek\b[^(\n]{0,300}+\("),
)


class Fact(StrEnum):
    """What a language says of a file among its `import_words`. Each is followed by a name."""

    PACKAGE = "jvm:"
    TYPE = "jvm-type:"  # any that it declares, by its own name
    CLASS = "jvm-class:"  # one that a runner could make: a top-level one, or `Outer$Inner` if that has tests
    BASE = "jvm-base:"  # a type that one of its own extends or implements
    TAG = "jvm-tag:"  # a word of a tag, a category or a group, in lower case
    ANNOTATION = "jvm-annotation:"  # one that it declares, and that stands for a test or a tag


NO_PACKAGE = "."


def annotation_words(name: str) -> list[str]:
    """The one without a name is for finding all such files."""
    return [Fact.ANNOTATION, Fact.ANNOTATION + name]


def as_pattern(name: str) -> str:
    """A class's name as facts and commands have it. Between backticks, Kotlin allows what they do not."""
    return re.sub(r"[^\w$]+", "*", name)


class Classes:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._facts_of = cache(self._read_facts)
        self._lineages: dict[str, list[str]] = {}

    def facts(self, path: str, fact: Fact) -> list[str]:
        return self._facts_of(path).get(fact, [])

    def _read_facts(self, path: str) -> dict[str, list[str]]:
        facts: dict[str, list[str]] = {}
        for rest in self.tree.words.import_words(path, after="jvm"):
            kind, _, name = rest.partition(":")
            facts.setdefault(f"jvm{kind}:", []).append(name)
        return facts

    def package(self, path: str) -> str:
        return "".join(self.facts(path, Fact.PACKAGE)).removeprefix(NO_PACKAGE)

    def class_files(self, path: str) -> dict[str, str]:
        """Where the compiler puts each class that could be run, without the extension."""
        folders = self.package(path).split(".")
        return {name: "/".join([*folders, name]).lstrip("/") for name in self.facts(path, Fact.CLASS)}

    def has_namesake(self, name: str) -> bool:
        return len(self.tree.words.files_importing(Fact.TYPE + name.partition("$")[0])) > 1

    def has_tests(self, path: str) -> bool:
        """Its own, or those of a base. A base from outside the repository is judged by the names."""
        if not self.facts(path, Fact.CLASS):
            return False
        if self.mentions(path, HAS_TESTS, IS_SPEC):
            return True
        outside = self.bases_outside(path)
        return bool(outside) and any(map(TEST_NAME.fullmatch, [stem(path), *outside]))

    def mentions(self, path: str, *words: str) -> bool:
        """Whether the file or one that it inherits from holds any of the words."""
        return any(starmap(self.tree.words.has, product(self._lineage(path), words)))

    def tags(self, path: str) -> set[str]:
        return {tag for file in self._lineage(path) for tag in self.facts(file, Fact.TAG)}

    def bases_outside(self, path: str) -> list[str]:
        outside = []
        for file in self._lineage(path):
            outside += [base for base in self.facts(file, Fact.BASE) if not self._declaring(base, file)]
        return outside

    def _lineage(self, path: str) -> list[str]:
        """The file, and those of its bases and of the repository's own test annotations, however far up."""
        if path not in self._lineages:
            self._lineages[path] = list(walk([path], self._parents))
        return self._lineages[path]

    def _parents(self, path: str) -> Iterator[str]:
        for base in self.facts(path, Fact.BASE):
            yield from self._declaring(base, path)
        for name, file in self._annotations:
            if path in self.tree.words.files_with(name):
                yield file

    def _declaring(self, name: str, user: str) -> list[str]:
        files = self.tree.words.files_importing(Fact.TYPE + name)
        if user in files:
            return [user]
        return [file for file in files if self._may_see(user, file)]

    def _may_see(self, user: str, file: str) -> bool:
        """From another package, it takes spelling out the package, and the type that a Java file is named after."""
        package = self.package(file)
        outermost = stem(file) if file.endswith(".java") else ""
        return package == self.package(user) or self.tree.words.has(user, f"{package}.{outermost}")

    @cached_property
    def _annotations(self) -> list[tuple[str, str]]:
        files = self.tree.words.files_importing(Fact.ANNOTATION)
        return [(name, file) for file in files for name in self.facts(file, Fact.ANNOTATION) if name]
