"""What the search could not follow, and the tests that make up for it."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from sizecheck_core._internal.basics.paths import extension, file_name, folder_of, is_fixture
from sizecheck_core._internal.basics.text import some
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.deltas.changed_code import ChangedCode
from sizecheck_core._internal.files import names
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.languages.catalog import PROGRAM_EXTENSIONS
from sizecheck_core._internal.languages.language import Language
from sizecheck_core._internal.languages.unread import SCHEMA_EXTENSIONS, TESTS_BY_MANIFEST, kindred
from sizecheck_core._internal.projects.build_system import EXAMPLES, Chosen
from sizecheck_core._internal.selection.commands import folder_in_report
from sizecheck_core._internal.selection.selection import Pick, Selection


class Gaps:
    """There are two kinds: a changed file with unknown effects, and a test that we cannot read."""

    def __init__(self, code: ChangedCode, selection: Selection, inputs: Collection[str]) -> None:
        self._code, self._selection = code, selection
        self._sources = code.after.sources
        self.unseen = [path for path in selection.unseen if path not in inputs and folder_of(path)[:-1] not in inputs]

    @cached_property
    def unread(self) -> list[str]:
        """The test files that the change may affect, in languages that we cannot read."""
        return sorted({*self._unread_of_programs(), *self._unread_of_sources(), *self._unread_of_unseen()})

    def _unread_of_programs(self) -> Iterator[str]:
        endings: set[str] = set()
        for delta in self._code.live:
            if not language_of(delta.path) and names.is_program(delta.path):
                endings.update(kindred(extension(delta.path)))
        return self._tests_ending_in(endings)

    def _unread_of_sources(self) -> Iterator[str]:
        roots: dict[Language, set[str]] = {}
        for delta in self._code.live:
            if language_of(delta.path):
                language = self._sources.language(delta.path)
                roots.setdefault(language, set()).add(language.build.root_of(delta.path))
        for language, changed in roots.items():
            tests = self._tests_ending_in(language.unread_neighbours)
            yield from (test for test in tests if not changed.isdisjoint(_projects_used_by(test, language)))

    def _unread_of_unseen(self) -> Iterator[str]:
        for manifests, endings in TESTS_BY_MANIFEST.items():
            nearest = {self._sources.tree.nearest(path, *manifests) for path in self.unseen}
            if folders := tuple(folder_of(manifest) for manifest in nearest if manifest):
                yield from (test for test in self._tests_ending_in(endings) if test.startswith(folders))

    def _tests_ending_in(self, endings: Iterable[str]) -> Iterator[str]:
        """A template may use code, but is never a test."""
        dotted = tuple(f".{ending}" for ending in PROGRAM_EXTENSIONS.intersection(endings))
        for path in self._code.sides.listing if dotted else ():
            if not path.endswith(dotted) or language_of(path) or is_fixture(path) or names.is_vendored(path):
                continue
            if self._code.is_test(file_name(path) if extension(path) in SCHEMA_EXTENSIONS else path):
                yield path

    @cached_property
    def _hosts(self) -> dict[str, list[str]]:
        """For each unread test, those that we can read and whose whole suites run it too, as Java's do Kotlin's."""
        by_project: dict[tuple[Language, str], list[str]] = {}
        hosts = {}
        for language in self._sources.languages:
            for test in self.unread:
                if extension(test) in language.unread_neighbours:
                    root = language.build.root_of(test)
                    if (language, root) not in by_project:
                        by_project[language, root] = self._sources.tests_of(root, language.build)
                    hosts[test] = by_project[language, root]
        return hosts

    @cached_property
    def hosts(self) -> set[str]:
        """The tests whose suites have to run whole, since no list of files would hold the unread tests."""
        return set().union(*self._hosts.values())

    def is_hosted(self, test: str) -> bool:
        return bool(self._hosts.get(test))

    @cached_property
    def _around(self) -> dict[str, list[Chosen]]:
        """By the first unseen file of each project, all that could notice a change there."""
        first_by_root = {self._sources.root_of(path): path for path in reversed(self.unseen)}
        around = {}
        for root, path in sorted(first_by_root.items()):
            tests = self._selection.tests_around(path)
            roots = {root, *map(self._sources.root_of, tests)}
            documented = sorted(one for one in self._sources.with_examples if self._sources.root_of(one) in roots)
            around[path] = list(map(self._all_in, dict.fromkeys([*tests, *documented])))
        return around

    def _all_in(self, path: str) -> Chosen:
        has_only_examples = path in self._sources.with_examples and path not in self._sources.tests
        return Chosen(path, (EXAMPLES,) if has_only_examples else None)

    @cached_property
    def whole_suites(self) -> dict[str, Pick]:
        """By path, every test of the modules in which there is a gap."""
        picks: dict[str, Pick] = {}
        for path, tests in self._around.items():
            for test in tests:
                picks.setdefault(test.path, Pick(test, f"{path} changed, and could not be followed"))
        for path in sorted(self.hosts):
            picks.setdefault(path, Pick(Chosen(path), "its suite has tests that cannot be read"))
        return picks

    def beyond_whole_suites(self) -> Iterator[str]:
        """In words, what even those would leave untested."""
        if bare := [self._sources.root_of(path) for path, tests in self._around.items() if not tests]:
            yield f"No test command is known for the module in {some([folder_in_report(root) for root in bare])}"
        if stranded := [test for test in self.unread if not self.is_hosted(test)]:
            yield f"No test command is known for {some(stranded)}, which cannot be read"


def _projects_used_by(path: str, language: Language) -> Iterable[str]:
    """Its own too."""
    return walk([language.build.root_of(path)], lambda root: language.build.project(root).depends_on)
