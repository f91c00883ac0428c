"""Who uses a definition: in its own file, in its importers, and beyond their re-exports."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from sizecheck_core._internal.graph.graph import Edge, Graph
from sizecheck_core._internal.languages.facts import EVERY_NAME, Link

_MOST_DOTS = 3  # in `package.module.name`, which modules that import each other would lengthen for ever
_MANY_IMPORTERS = 30  # past this, one that never spells the name is not parsed to see if it passes the module around


class Use(NamedTuple):
    path: str
    user: str  # a definition in that file
    line: int
    how: Literal["name", "type", "import", "maybe"]


def uses_of(graph: Graph, path: str, name: str) -> Iterator[Use]:
    """The uses of a file's top-level name. One that is imported but never used there still counts, as an import."""
    scope = graph.scope(path)
    yield from (Use(path, user, line, "name") for user, line in scope.users(name).items())
    level = [(path, public) for public in _offered_as(graph, path, name)]
    seen = set(level)
    while level:
        graph.search(file for file, _ in level)
        steps = [(file, offered, edge) for file, offered in level for edge in _edges_for(graph, file, offered)]
        graph.tree.load_facts(source for _, offered, (source, _) in steps if graph.mentions(source, _last(offered)))
        level = []
        for file, offered, (source, link) in steps:
            local = _local_name(graph, link, file, offered)
            yield from _uses_in(graph, source, link, local, _last(offered))
            for onward in _passed_on_as(graph, source, link, local):
                if (source, onward) not in seen and onward.count(".") <= _MOST_DOTS:
                    seen.add((source, onward))
                    level.append((source, onward))


def _last(dotted: str) -> str:
    return dotted.rpartition(".")[2]


def _offered_as(graph: Graph, path: str, name: str) -> list[str]:
    definition = graph.scope(path).definitions.get(name)
    if definition is None:  # removed, or a type whose members are here and which is declared elsewhere
        return [name]
    if definition.kind == "import" and not any(link.reexported and link.alias == name for link in graph.links(path)):
        return list(definition.public_names)
    return list(dict.fromkeys((name, *definition.public_names)))


def _edges_for(graph: Graph, path: str, name: str) -> list[Edge]:
    first, last = name.partition(".")[0], _last(name)
    edges = [
        (source, link)
        for source, link in graph.edges_to(path, name)
        if (link.alias or link.binding not in ("effect", "parent")) and link.name in ("", EVERY_NAME, first)
    ]
    if len(edges) <= _MANY_IMPORTERS and "." not in name:
        return edges
    return [
        (source, link)
        for source, link in edges
        if link.reexported or link.binding == "opaque" or name == "default" or graph.mentions(source, last)
    ]


def _local_name(graph: Graph, link: Link, target: str, name: str) -> str:
    if link.name == EVERY_NAME:
        return name
    if link.name:
        return link.alias + name.removeprefix(link.name)
    return f"{link.alias or graph.tree.imports(target).package}.{name}"


def _uses_in(graph: Graph, source: str, link: Link, local: str, word: str) -> Iterator[Use]:
    if link.binding == "opaque":
        yield Use(source, graph.scope(source).at_line(link.line), link.line, "maybe")
        return
    if link.reexported and word != "default" and not graph.mentions(source, word):
        return
    scope = graph.scope(source)
    if link.binding == "if used" and link.name == EVERY_NAME and graph.is_shadowed(source, local.partition(".")[0]):
        return
    users = scope.users(local)
    if (
        link.alias
        and graph.language(source).imports_are_scoped
        and (holder := scope.at_line(link.line)) in users
        and holder
    ):
        users = users if "global" in scope.definitions[holder].uses else {holder: users[holder]}
    yield from (Use(source, user, line, "type" if link.binding == "types" else "name") for user, line in users.items())
    if link.name == EVERY_NAME:  # a fixture may be asked for by a string
        yield from (Use(source, user, link.line, "maybe") for user in scope.by_string.get(local, ()))
    elif local == link.alias:
        yield Use(source, local, link.line, "import")
    else:
        module = local.rpartition(".")[0]
        # CommonJS calls its default export by the module's own name.
        holders = scope.users(module) if word == "default" else scope.bare_users(module)
        yield from (Use(source, user, line, "maybe") for user, line in holders.items())


def _passed_on_as(graph: Graph, source: str, link: Link, local: str) -> list[str]:
    if link.reexported:
        return [] if link.name == EVERY_NAME and local == "default" else [local]
    if not link.alias or not graph.mentions(source, link.alias):
        return []
    binding = graph.scope(source).definitions.get(link.alias)  # imported, then exported by another statement
    return [public + local.removeprefix(link.alias) for public in binding.public_names] if binding else []


def origin_of(graph: Graph, path: str, dotted: str) -> tuple[str, str] | None:
    """The file and the definition that a name means, or None if it is from outside the repository."""
    trail = trail_of(graph, path, dotted)
    return trail[-1] if trail else None


def trail_of(graph: Graph, path: str, dotted: str) -> list[tuple[str, str]]:
    """The way from a name to its definition: each file on it, with what the thing is called there."""
    pending: list[tuple[str, str, list[tuple[str, str]]]] = [(path, dotted, [])]
    seen = set()
    for file, name, trail in pending:
        if (file, name) in seen or file not in graph.sources or name.count(".") > 2 * _MOST_DOTS:
            continue
        seen.add((file, name))
        first = name.partition(".")[0]
        if own := graph.scope(file).own_name(first):
            return [*trail, (file, own)]
        pending += [(target, inner, [*trail, (file, first)]) for target, inner in _leads(graph, file, name)]
    return []


def _leads(graph: Graph, path: str, name: str) -> Iterator[tuple[str, str]]:
    """Where a name that the file does not define may come from."""
    first, _, rest = name.partition(".")
    for link in graph.links(path):
        if link.alias:
            if link.alias.startswith(first) and f"{name}.".startswith(f"{link.alias}."):
                inner = (link.name + name.removeprefix(link.alias)).lstrip(".") or "default"
                yield from ((target, inner) for target in graph.files_of(link, path, inner))
        elif link.name == EVERY_NAME:
            if first not in graph.scope(path).definitions:
                yield from ((target, name) for target in graph.files_of(link, path, first))
        elif link.binding == "names" and rest:
            targets = graph.files_of(link, path, rest)
            yield from ((target, rest) for target in targets if graph.tree.imports(target).package == first)
