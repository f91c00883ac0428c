"""One step outwards from a definition: what else changes when it does."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import closest, file_name, folder_of, in_test_folder, stem
from sizecheck_core._internal.graph.graph import Graph
from sizecheck_core._internal.graph.usage import origin_of, uses_of
from sizecheck_core._internal.impact.deltas import CONSTRUCTORS
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.languages.facts import MAIN, MODULE, Definition

_MOST_SEARCHED = 200  # files whose text is read to look for one string
_EMPTY = re.compile(r"[\w.]*(?:[dD]ict|list|[sS]et|Map|deque)|const|export|let|new|var")
_SELF = ("self", "cls", "this")
_PACKAGE_FILES = ("__init__", "__main__", "index", "mod")


class Budget(NamedTuple):
    files: int  # past this many, the rest of the search goes by imports alone
    common_word: int  # a name that more files hold says too little to be followed by its spelling alone


# In a large project, a search that spreads seldom stops before it has reached nearly everything.
BUDGET, LARGE_PROJECT_BUDGET, LARGE_PROJECT = Budget(250, 60), Budget(40, 12), 2000


def budget_for(graph: Graph) -> Budget:
    return BUDGET if len(graph.sources) < LARGE_PROJECT else LARGE_PROJECT_BUDGET


class Node(NamedTuple):
    path: str
    name: str


class Step(NamedTuple):
    users: tuple[Node, ...] = ()
    callers: tuple[Node, ...] = ()  # use a member of this name, which matters only where `owner` is used as well
    owner: Node | None = None
    doubts: tuple[float, float] = (0.2, 0)  # that a user, and that a caller, really runs it: -log of a rough chance
    widens: bool = False  # its uses cannot be followed, so whatever loads its file counts


def step_from(graph: Graph, node: Node, removed: Definition | None = None) -> Step:
    definition = graph.scope(node.path).definitions.get(node.name) or removed
    if graph.sets_up_tests(node.path) or (definition and "ambient" in definition.traits):
        return Step(widens=True)
    if node.name == MODULE:
        if node.path in graph.tests and not graph.dependents(node.path):
            return Step(widens=graph.language(node.path).compiles_by_folder)
        named = naming_file(graph, node.path, bare_too=not _is_imported(graph, node.path))
        return Step(tuple(sorted(set(named))), widens=True)
    if definition and definition.kind == "member":
        return _member_step(graph, node.path, definition)
    users = {Node(use.path, use.user) for use in uses_of(graph, *node) if use.how in ("name", "maybe")} - {node}
    users = {user for user in users if not _is_only_decorated_by(graph, user, node.name)}
    if node.path in graph.tests:
        return Step(tuple(sorted(users)))
    has_own_users = any(user.path not in graph.tests for user in users)
    users.update(_naming_it_in_strings(graph, node, has_own_users=has_own_users))
    if not definition or not definition.decorators:
        return Step(tuple(sorted(users)))
    # `@app.route(...)` hands the function to `app`. If nothing else names it, a framework finds it by loading its file.
    return Step(tuple(sorted(users.union(_holders(graph, node.path, definition)))), widens=not has_own_users)


def _is_only_decorated_by(graph: Graph, user: Node, name: str) -> bool:
    """A function under `@app.route` does not run the other routes."""
    found = graph.scope(user.path).definitions.get(user.name)
    if not found or not found.decorators or found.kind != "function" or user.path in graph.tests:
        return False
    chains = [chain for chain in found.uses if name in chain.split(".")]
    return bool(chains) and all(chain in found.decorators and not chain.endswith(name) for chain in chains)


def _holders(graph: Graph, path: str, definition: Definition) -> Iterator[Node]:
    for decorator in definition.decorators:
        receiver = decorator.rpartition(".")[0]
        if receiver and (origin := origin_of(graph, path, receiver)):
            yield Node(*origin)
        elif origin := origin_of(graph, path, decorator):
            yield from _registries(graph, *origin)


def _registries(graph: Graph, path: str, decorator: str) -> Iterator[Node]:
    """The containers, empty where they are defined, that a decorator may put a function into."""
    definitions = graph.scope(path).definitions
    for name in {chain.partition(".")[0] for chain in definitions[decorator].uses} & definitions.keys():
        found = definitions[name]
        if found.kind == "value" and not found.strings and all(map(_EMPTY.fullmatch, found.uses.keys() - {name})):
            yield Node(path, name)


def _member_step(graph: Graph, path: str, member: Definition) -> Step:
    name, language = member.short_name, graph.language(path)
    owner = Node(*(origin_of(graph, path, member.owner) or (path, member.owner)))
    files = [file for file in graph.files_mentioning(name) if language_of(file) == language.name]
    if name == "__init_subclass__":  # runs for a class statement, not for an instance
        return Step(tuple(sorted(set(_subclassers(graph, owner)))))
    if "implicit" in member.traits or len(files) > budget_for(graph).common_word:
        return Step((owner,), doubts=(0.1 if name in CONSTRUCTORS else 1.2, 0))
    graph.tree.load_facts(files)
    lineage = _lineage(graph, owner, member.bases)
    callers = {Node(file, user) for file in files for user in _callers_in(graph, file, name, owner, lineage)}
    callers.discard(Node(path, member.name))
    is_aliased = member.owner in graph.scope(path).users(name)  # `__call__ = run`, in the class's own body
    # A base class, a trait or a decorator from outside the repository may call it without naming it here.
    is_hook = (None in lineage and not name.startswith("_")) or not all(
        origin_of(graph, path, decorator) for decorator in member.decorators
    )
    is_unseen = not callers or is_aliased or is_hook or _is_dispatched(graph, name, lineage)
    namesakes = sum(found.short_name == name for file in files for found in graph.scope(file).own_definitions)
    doubts = (1.2, 0.2 + 0.4 * math.log(max(1, namesakes)))
    return Step((owner,) if is_unseen else (), tuple(sorted(callers)), owner, doubts)


def _subclassers(graph: Graph, owner: Node) -> Iterator[Node]:
    for path, name, _, how in uses_of(graph, *owner):
        user = graph.scope(path).definitions.get(name)
        if (
            how == "name"
            and user
            and "class" in user.uses
            and (user.kind != "class" or owner in _lineage(graph, Node(path, name)))
        ):
            yield Node(path, name)


def _is_dispatched(graph: Graph, name: str, lineage: set[Node | None]) -> bool:
    """Whether the class or an ancestor builds the name, as in `getattr(self, f"visit_{kind}")`."""
    prefixes = [name[: at + 1] for at, letter in enumerate(name) if letter == "_" and at]
    scopes = (graph.scope(path) for path in {found.path for found in lineage if found})
    return any(prefix in scope.by_string for scope in scopes for prefix in prefixes)


def _callers_in(graph: Graph, path: str, name: str, owner: Node, lineage: set[Node | None]) -> Iterator[str]:
    """Types are not inferred, so any `.name` counts unless it is plainly on something else."""
    scope = graph.scope(path)
    for user in scope.by_string.get(name, ()):
        if scope.definitions[user].kind != "class" or Node(path, user) in lineage:  # another class's data is just data
            yield user
    for chain, user, _ in scope.chains_with(name):
        receiver, is_member, _ = f"{chain}.".partition(f".{name}.")
        if not is_member:
            if graph.language(path).calls_members_bare:
                yield user
        elif receiver in _SELF:
            holder = Node(path, user.partition(".")[0])
            if holder in lineage or not _has_its_own(graph, holder, name, owner):
                yield user
        elif not _is_module(graph, path, receiver):
            yield user


def _has_its_own(graph: Graph, holder: Node, name: str, owner: Node) -> bool:
    """Whether a class that does not descend from `owner` has another member of the name."""
    lineage = _lineage(graph, holder)
    return owner not in lineage and any(
        f"{found.name}.{name}" in graph.scope(found.path).definitions for found in lineage if found
    )


def _is_module(graph: Graph, path: str, name: str) -> bool:
    imports = graph.tree.imports(path).imports
    is_whole = any(found.alias == name and not found.name and not found.form for found in imports)
    return (
        is_whole
        and not graph.language(path).calls_members_bare
        and name[:1].islower()
        and not origin_of(graph, path, name)
    )


def _lineage(graph: Graph, start: Node, traits: tuple[str, ...] = ()) -> set[Node | None]:
    """A class and its ancestors. None stands for any from outside the repository."""
    found: list[Node | None] = [start]
    for node in found:
        definition = graph.scope(node.path).definitions.get(node.name) if node else None
        for base in (*(traits if node == start else ()), *(definition.bases if definition else ())):
            origin = origin_of(graph, node.path, base) if node else None
            if (ancestor := Node(*origin) if origin else None) not in found:
                found.append(ancestor)
    return set(found)


def _naming_it_in_strings(graph: Graph, node: Node, *, has_own_users: bool) -> Iterator[Node]:
    """`"app.views.index"` and `"app.cli:main"`. What no code outside the tests names may go by a looser string."""
    module = _module_name(node.path)
    for file, text, users in _strings_with(graph, module, node.name):
        if f".{module}.{node.name}." in f".{text.replace(':', '.')}.":
            yield from (Node(file, user) for user in users)
    beside = graph.scope(node.path).by_string.get(node.name, ())
    yield from (Node(node.path, user) for user in beside if user not in ("__all__", node.name, MODULE))
    if node.name == MAIN:
        yield from (user for user in naming_file(graph, node.path) if user.path in graph.tests)
    elif not has_own_users and not graph.language(node.path).compiles_by_folder:
        yield from naming_file(graph, node.path, bare_too=not _is_imported(graph, node.path))
    elif node.name == module:  # a Java class, loaded by reflection
        yield from naming_file(graph, node.path, bare_too=False)


def _is_imported(graph: Graph, path: str) -> bool:
    return not graph.tests.issuperset(graph.dependents(path, through_parents=False))


def naming_file(graph: Graph, path: str, *, bare_too: bool = True) -> Iterator[Node]:
    """The definitions with a string that is the end of the file's path or module name."""
    is_source = bool(language_of(path))
    module = _module_name(path) if is_source else stem(path)
    location = "/" + (folder_of(path)[:-1] if module != stem(path) else path.rpartition(".")[0] or path)
    for file, text, users in _strings_with(graph, module):
        written = text.lstrip("./")
        # A bare `package.json` means the one close by, not every one.
        is_path = f"/{path}".endswith(f"/{written}") and (
            "/" in written or path in closest(graph.tree.named(written) or [path], file)
        )
        is_module = location.endswith("/" + written.replace(".", "/")) and (bare_too or "." in written)
        is_visible = in_test_folder(file) or not in_test_folder(path) or file in graph.tests or "/" in written
        if file != path and is_visible and (is_path or is_module):
            yield from (Node(file, user) for user in users)


def _module_name(path: str) -> str:
    return file_name(folder_of(path)[:-1]) or stem(path) if stem(path) in _PACKAGE_FILES else stem(path)


def _strings_with(graph: Graph, module: str, name: str = "") -> Iterator[tuple[str, str, list[str]]]:
    """Strings that hold the module's name, and `name` just after it: each with its file and its users there."""
    files = graph.files_mentioning(f"{module} {name}")
    if not module or len(files) > _MOST_SEARCHED:
        return
    # The closing quote tells most strings from imports, without parsing.
    quoted = re.compile(re.escape(module) + (rf"[.:]{re.escape(name)}" if name else "") + r"""[\w.-]*["'`]""")
    for file, source in sorted(graph.tree.texts(files).items()):
        if quoted.search(source):
            yield from ((file, text, users) for text, users in graph.scope(file).by_string.items() if module in text)
