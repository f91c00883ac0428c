"""The constraints that follow from both sides' symbols."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from sizecheck_core._internal.analysis import Subject
from sizecheck_core._internal.basics.paths import file_name, folders_above
from sizecheck_core._internal.graph.graph import Graph
from sizecheck_core._internal.graph.usage import trail_of
from sizecheck_core._internal.impact.deltas import Delta, Difference, codebase_of, find_deltas, is_constructor
from sizecheck_core._internal.languages import language_of
from sizecheck_core._internal.languages.facts import EVERY_NAME, MODULE, Definition
from sizecheck_core._internal.split.constraints import Constraints, EditedWords

_HOPS_TO_A_CLASS = 3  # how far through imports a file may be from a class whose method it calls
_MOST_NAMESAKES = 20


class SymbolRules:
    def __init__(self, constraints: Constraints, subject: Subject, words: Mapping[str, EditedWords]) -> None:
        self._constraints, self._subject, self._words = constraints, subject, words
        self._code, self._deltas = codebase_of(subject), subject.shared(find_deltas)
        self._now_at = {delta.file.path_before: path for path, delta in self._deltas.items()}
        self._differences = {
            (path, found.definition.name): found for path, delta in self._deltas.items() for found in delta.differences
        }
        self._members: defaultdict[str, list[tuple[str, Difference]]] = defaultdict(list)
        for (path, _), found in self._differences.items():
            owner = self._differences.get((path, found.definition.owner))
            goes_with_owner = owner is not None and owner.how == "removed"
            if found.definition.kind == "member" and "implicit" not in found.definition.traits and not goes_with_owner:
                self._members[found.definition.short_name].append((path, found))
        self._data: defaultdict[str, list[str]] = defaultdict(list)
        for path in self._deltas:
            self._data[file_name(path)].append(path)
        self._near: dict[tuple[int, str], set[str]] = {}

    def apply(self) -> None:
        after, before = self._code.after, self._code.before
        after.link(self._deltas)
        before.link(path for path, now in self._now_at.items() if self._deltas[now].file.old_mode)
        imported = {link.target for path in self._deltas for link in after.links(path) if link.binding != "parent"}
        after.tree.load_facts(path for path in imported if path in after.sources)  # in one batch, not one by one
        for path, delta in self._deltas.items():
            self._whole_files(delta)
            self._dependencies(delta)
            for difference in delta.differences:
                if difference.new:
                    self._new_uses(path, difference, difference.new)
                if difference.old:
                    self._old_uses(delta, difference.old)
        self._moved_definitions()

    def _was_edited_for(self, path: str, name: str) -> bool:
        return path not in self._words or self._words[path].hold(name)

    def _whole_files(self, delta: Delta) -> None:
        """A file lands no later than its first importer, and goes no earlier than its last."""
        path, file = delta.file.path, delta.file
        for other in self._imported(self._code.after, path):
            if other in self._deltas and (self._deltas[other].file.status != "M" or not language_of(other)):
                self._constraints.need(path, other, f"{path} imports {other}")
        for old in self._imported(self._code.before, file.path_before) if file.old_mode else ():
            if old in self._now_at and old not in self._code.listing:
                self._constraints.need(self._now_at[old], path, f"{path} used to import {old}")

    def _imported(self, graph: Graph, path: str) -> Iterator[str]:
        for link in graph.links(path):
            is_package = "\0" in link.target  # whose names are followed one by one
            if (link.binding == "effect" or not is_package) and not (
                link.binding == "if used" and link.name == EVERY_NAME
            ):
                yield from graph.files_of(link, path)

    def _new_uses(self, path: str, user: Difference, definition: Definition) -> None:
        for other, name in self._used(self._code.after, path, definition):
            for difference in self._differences_of(other, name):
                self._use(path, user, other, difference, name)
            if other in self._deltas and (self._deltas[other].file.status != "M" or self._passes_on_anew(other, name)):
                self._constraints.need(path, other, f"{path} uses {name} from {other}")
        for other, difference in self._members_used(self._code.after, path, definition):
            if difference.new and self._was_edited_for(path, difference.new.short_name):
                self._use(path, user, other, difference, difference.new.name)
        for other in self._named_files(definition):
            if self._deltas[other].file.status != "D":
                self._constraints.need(path, other, f"{path} names {other}")

    def _passes_on_anew(self, path: str, name: str) -> bool:
        """Whether the name comes through a star import, which only one side of the file may have."""
        return (path, MODULE) in self._differences and name not in self._code.after.scope(path).definitions

    def _differences_of(self, path: str, name: str) -> list[Difference]:
        """To use a class is to call its constructor."""
        keys = ((path, name), (path, f"{name}.__init__"), (path, f"{name}.constructor"))
        return [self._differences[key] for key in keys if key in self._differences]

    def _use(self, path: str, user: Difference, other: str, used: Difference, name: str) -> None:
        if used.is_types_only or (user.is_types_only and used.old and not used.breaks_callers):
            return
        self._constraints.need(path, other, f"{path} uses {name} from {other}")
        is_new = used.old is None or used.new is None or (used.old.kind == "import" and used.new.kind == "import")
        if is_new or user.old is None or user.old.kind == "import":
            return
        is_compatible = used.how == "signature" and not used.breaks_callers
        spelling = used.definition.owner if is_constructor(used) else used.definition.short_name
        if used.breaks_callers or (
            not is_compatible and used.definition.kind != "class" and self._was_edited_for(path, spelling)
        ):
            self._constraints.tie(path, other, f"{path} was edited for the change to {name} in {other}")

    def _old_uses(self, delta: Delta, definition: Definition) -> None:
        path, before = delta.file.path, self._code.before
        for old_path, name in self._used(before, delta.file.path_before, definition):
            if other := self._now_at.get(old_path):
                found = self._differences_of(other, name)
                is_hidden = any(
                    one.old and one.new and set(one.old.public_names) - set(one.new.public_names) for one in found
                )
                is_hidden = is_hidden or self._passes_on_anew(other, name)
                if old_path not in self._code.listing or is_hidden or any(self._was_left(path, one) for one in found):
                    self._constraints.need(other, path, f"{path} used the old {name} from {old_path}")
        for other, difference in self._members_used(before, delta.file.path_before, definition):
            if self._was_left(path, difference) and self._was_edited_for(path, difference.definition.short_name):
                self._constraints.need(other, path, f"{path} used the old {difference.definition.name} from {other}")
        for other in self._named_files(definition):
            if self._deltas[other].file.status != "A":
                self._constraints.need(other, path, f"{path} named the old {other}")

    def _was_left(self, path: str, difference: Difference) -> bool:
        """Whether an old use could not stay: the thing is gone or re-signed, or changed and was dropped for that."""
        words, name = self._words.get(path, EditedWords()), difference.definition.short_name
        is_changed = difference.definition.kind in ("function", "member") and not difference.is_types_only
        return difference.breaks_callers or (is_changed and name in words.removed and name not in words.added)

    def _used(self, graph: Graph, path: str, definition: Definition) -> list[tuple[str, str]]:
        """The names in other files that a definition relies on, those of re-exports on the way included."""
        chains = [definition.name] if definition.kind == "import" else [*definition.uses, *definition.annotations]
        if "apart" in definition.traits:
            chains.append(definition.owner)
        steps = {step for chain in chains if chain[0] != "." for step in trail_of(graph, path, chain)}
        return sorted(step for step in steps if step[0] != path)

    def _members_used(self, graph: Graph, path: str, definition: Definition) -> Iterator[tuple[str, Difference]]:
        if path not in graph.sources:
            return
        language = graph.language(path)
        # An interface names the methods that its implementers must have, whether or not it knows of them.
        is_interface = language.compiles_by_folder and definition.kind == "class"
        skip = 0 if language.calls_members_bare or is_interface else 1
        spelt = {word for chain in definition.uses for word in chain.split(".")[skip:]}
        overridden = {definition.short_name} if definition.kind == "member" else set()
        for word in sorted((spelt | overridden | set(definition.strings)) & self._members.keys()):
            for other, difference in self._members[word][:_MOST_NAMESAKES]:
                home = other if graph is self._code.after else self._deltas[other].file.path_before
                if language_of(other) != language.name or home == path:
                    continue
                if word in overridden - spelt:
                    is_related = self._inherits(graph, path, definition.owner, home) or self._inherits(
                        graph, home, difference.definition.owner, path
                    )
                    if is_related and difference.how != "body":
                        yield other, difference
                elif is_interface or home in self._near_files(graph, path):
                    yield other, difference

    def _inherits(self, graph: Graph, path: str, owner: str, other: str) -> bool:
        bases = {base for found in graph.scope(path).own_definitions if found.owner == owner for base in found.bases}
        return any(file == other for base in bases for file, _ in trail_of(graph, path, base))

    def _near_files(self, graph: Graph, path: str) -> set[str]:
        if (id(graph), path) not in self._near:
            found = level = {path}
            for _ in range(_HOPS_TO_A_CLASS):
                graph.link(level)
                links = {link.target: link for file in level for link in graph.links(file) if link.binding != "parent"}
                level = {other for link in links.values() for other in graph.files_of(link, path)} - found
                found = found | level
            self._near[id(graph), path] = found
        return self._near[id(graph), path]

    def _named_files(self, definition: Definition) -> Iterator[str]:
        for text in definition.strings:
            endings = (path for path in self._data.get(file_name(text), ()) if "." in text)
            yield from [path for path in endings if f"/{path}".endswith("/" + text.lstrip("./"))][:_MOST_NAMESAKES]

    def _dependencies(self, delta: Delta) -> None:
        """An import from outside goes with the edit to the manifest that provides it."""
        path = delta.file.path
        if path not in self._code.sources and delta.file.path_before not in self._code.before.sources:
            return
        old = self._outside_imports(self._code.before, delta.file.path_before)
        new = self._outside_imports(self._code.after, path)
        graph = self._code.graph_with(path)
        for manifest in (
            folder + name
            for folder in folders_above(path)
            for name in (*graph.language(path).manifests, "requirements.txt")
        ):
            if manifest not in self._deltas or manifest == path:
                continue
            words = self._words.get(manifest, EditedWords())
            added, removed = ({word.lower() for word in side} for side in words)
            if added and (new.keys() - old.keys() or self._subject.roles[path].is_test):
                self._constraints.need(path, manifest, f"{path} may use what {manifest} adds")
            dropped = {word for spec in old.keys() - new.keys() for word in re.findall(r"\w+", spec.lower())}
            if dropped & (removed - added):
                self._constraints.need(manifest, path, f"{path} used what {manifest} removes")
            for spec in sorted(old.keys() & new.keys()):
                name = re.findall(r"\w+", spec.lower())[-1 if "/" in spec else 0 :][:1]
                if added & removed & set(name) and any(self._was_edited_for(path, alias) for alias in new[spec]):
                    self._constraints.tie(path, manifest, f"{path} was edited for the new version of {spec}")

    @staticmethod
    def _outside_imports(graph: Graph, path: str) -> dict[str, list[str]]:
        """The imports that lead out of the repository, each with the names that it binds."""
        inside = {
            link.line
            for link in graph.links(path)
            if link.binding not in ("parent", "if used") and link.name != EVERY_NAME
        }
        found = defaultdict(list)
        for one in graph.tree.imports(path).imports if path in graph.sources else ():
            if one.line not in inside and one.form != "path":
                found[one.spec].append(one.alias or file_name(one.spec))
        return found

    def _moved_definitions(self) -> None:
        gone = defaultdict(list)
        for (path, name), difference in self._differences.items():
            if difference.how == "removed" and difference.definition.kind in ("function", "class"):
                gone[name, language_of(path)].append(path)
        for (path, name), difference in self._differences.items():
            origins = gone.get((name, language_of(path)), [])
            if difference.how == "added" and difference.definition.kind != "import" and len(origins) == 1:
                self._constraints.tie(path, origins[0], f"{name} moves from {origins[0]} to {path}")
