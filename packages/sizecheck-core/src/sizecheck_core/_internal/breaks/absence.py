"""Proofs that a name is not there. That we cannot find it is never enough."""

import re

from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.breaks.side import Side
from sizecheck_core._internal.breaks.supply import Supply
from sizecheck_core._internal.code.model import (
    DEFAULT,
    EVERYTHING,
    Binding,
    Form,
    Import,
    Kind,
    Namespace,
    Role,
    Symbol,
)
from sizecheck_core._internal.index.exposure import module_name
from sizecheck_core._internal.index.top_level import Place


class Absence:
    """Each question is of a name that the index has failed to find after the change."""

    def __init__(self, before: Side, after: Side, supply: Supply) -> None:
        self._before = before
        self._side, self._index, self._tree = after, after.index, after.tree
        self._supply = supply

    def lacks(self, place: Place, name: str, seen_from: str) -> bool:
        if isinstance(place, Namespace):
            return self._namespace_lacks(place, name, seen_from)
        if not place.names:
            return self._module_lacks(place.path, name)
        types = self._side.types_of(place)
        return bool(types) and all(self._type_lacks(its_type, name) for its_type in types)

    def never_had(self, place: Place, name: str, seen_from: str) -> bool:
        """For a name that is not known to have been there. It may be made in some way that we do not know."""
        if not self.lacks(place, name, seen_from):
            return False
        if isinstance(place, Namespace):
            files = self._index.sources.language(seen_from).files_in(place, seen_from)
            return bool(files) and not self._supply.may_add_to(files)
        if place.path in self._before.index.sources and self._before.index.definition(place.child(name)):
            return True
        is_spelt = self._tree.words.has(place.path, name) and not self._index.definition(place.child(name))
        is_made = self._supply.is_made_by_a_tool(place.path) or self._side.guards(place.path).generators
        return not (is_spelt or is_made)

    def is_undefined(self, user: Symbol, name: str) -> bool:
        """For a name that stands alone."""
        path, language = user.path, self._index.sources.language(user.path)
        if language.rules.may_be_ambient(name, path) or not self._scope_lacks(path, name):
            return False
        imported = {
            one.alias.partition(".")[0] for one in self._tree.outline(path).imports if one.form is not Form.INLINE
        }
        if name in imported or self._side.guards(path).declares(name):
            return False
        namespace = language.namespace_of(path)
        if namespace and not self._namespace_lacks(namespace, name, path):
            return False
        if not language.sees_members(self._side.definition(user)):
            return True
        around = (Symbol(path, user.names[:depth]) for depth in range(1, len(user.names) + 1))
        return all(self._type_lacks(one, name) for one in around if self._side.is_class(one))

    def _namespace_lacks(self, namespace: Namespace, name: str, seen_from: str) -> bool:
        language = self._index.sources.language(seen_from)
        files = language.files_in(namespace, seen_from)
        if language.rules.has_open_namespaces and name[0].isupper() and self._supply.build_may_make(name):
            return False
        return all(self._side.was_read_whole(path) for path in files if self._tree.words.has(path, name))

    def _module_lacks(self, path: str, name: str) -> bool:
        if name.startswith("__") or not self._scope_lacks(path, name):
            return False
        rules = self._side.rules(path)
        if self._passes_on(path, name) or (name == DEFAULT and self._tree.words.has(path, DEFAULT)):
            return False
        if rules.is_dynamic and self._may_be_assigned(path, rf"{re.escape(module_name(path))}\.", name):
            return False
        if self._is_exported_from_afar(path, name):
            return False
        location = rules.location_of_member(path, name)
        return rules.has_all_its_names(path) and not (location and self._supply.may_provide(location))

    def _passes_on(self, path: str, name: str) -> bool:
        """Whether it offers the name for something that is elsewhere, or that we have not understood."""
        outline = self._tree.outline(path)
        if any(imported.alias == name and imported.reexported for imported in outline.imports):
            return True
        is_listed = any(public == name for _, public in outline.exports)
        return is_listed or bool(self._index.look_up(Symbol(path), name, path).via)

    def _is_exported_from_afar(self, path: str, name: str) -> bool:
        """As a macro is offered by the top of its project, wherever it is written."""
        others = self._index.sources.language(path).files_extending(path)
        return any(name in self._tree.outline(other).names for other in others if self._tree.words.has(other, name))

    def _scope_lacks(self, path: str, name: str) -> bool:
        """Neither the file nor any that it imports everything from can have it."""
        for source in walk([path], lambda importer: self._files_bringing(importer, name)):
            if not self._side.was_read_whole(source) or self._imports_the_unknown(source):
                return False
            guards = self._side.guards(source)
            is_defined = self._index.definition(Symbol(source, (name,))) is not None
            if guards.has_unwritten_names or (guards.may_bind(name) and not is_defined):
                return False
            if source != path and (is_defined or self._index.sources.language(source).submodule(source, name)):
                return False
            if self._has_new_generators(source):
                return False
        return True

    def _has_new_generators(self, path: str) -> bool:
        """One that ran beside a name's own definition did not make that name."""
        generators = self._side.guards(path).generators
        if generators and path in self._before.index.sources:
            return not generators <= self._before.guards(path).generators
        return bool(generators)

    def _files_bringing(self, path: str, name: str) -> list[str]:
        stars = (link for link in self._index.imports.links(path) if link.alias == EVERYTHING)
        sources = (link.target for link in stars if isinstance(link.target, str) and link.target)
        return [source for source in sources if self._index.sources.language(path).brings(path, source, name)]

    def _imports_the_unknown(self, path: str) -> bool:
        """Everything from outside the repository, or from a type that may have inherited it from there."""
        may_inherit = self._side.rules(path).inherits_overloads
        stars = [link for link in self._index.imports.links(path) if link.alias == EVERYTHING and link.target]
        known = {link.line for link in stars if not (link.names and may_inherit)}
        unknown = (one for one in self._tree.outline(path).imports if one.alias == EVERYTHING and one.line not in known)
        return any(one.binding is not Binding.IMPLIED or self._is_new(one, path) for one in unknown)

    def _is_new(self, imported: Import, path: str) -> bool:
        """Where such imports are the only kind, one that stood beside a name's own definition did not bring it."""
        old_imports = self._before.tree.outline(path).imports if path in self._before.index.sources else ()
        return all(old.spec != imported.spec for old in old_imports)

    def _type_lacks(self, owner: Symbol, name: str) -> bool:
        rules, ancestry = self._side.rules(owner.path), self._index.ancestors(owner)
        if name in rules.always_inherited or name.startswith("__"):
            return False
        if self._side.has_unknown_bases(owner) and not name.isupper():  # nobody hides a constant of a base from outside
            return False
        if not all(map(self._side.is_all_written, ancestry.types)):
            return False
        if self._side.answers_to(owner, name):
            return False
        if rules.is_dynamic:
            return not self._may_be_assigned(owner.path, r"\.", name) and not self._side.an_heir_may_have(owner, name)
        return not (rules.extends_from_afar and self._is_in_an_interface(name, owner.path))

    def _may_be_assigned(self, like: str, dot: str, name: str) -> bool:
        """Anywhere in the language of the file `like`: after the pattern `dot`, or by a function that takes a name."""
        word = re.escape(name)
        assigned = re.compile(
            rf"{dot}{word}\b[^=\n()]*=(?![=>])|\b(?:as|for) [\w., ]*{dot}{word}\b|, *[\"']{word}[\"'] *,"
        )
        family = self._index.sources.language(like).family
        files = self._tree.words.files_with(name)
        kin = (path for path in files if self._index.sources.language(path).family == family)
        return any(map(assigned.search, self._tree.texts(kin).values()))

    def _is_in_an_interface(self, name: str, like: str) -> bool:
        members = self._side.members_named(name, like)
        if members is None:
            return True
        return any(
            Role.OVERRIDE in self._side.definition(one).roles or self._is_interface(one.parent) for one in members
        )

    def _is_interface(self, symbol: Symbol) -> bool:
        definition = self._index.definition(symbol)
        return definition is not None and definition.kind is Kind.INTERFACE
