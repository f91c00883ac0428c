"""The plug-ins that a script applies, by their ids or through the version catalog."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.jvm.gradle.scripts import CONDITIONS, Statement
from sizecheck_core._internal.projects.manifests import at, parse_toml, string, table

CATALOG = "gradle/libs.versions.toml"
_ALIAS = re.compile(r"\blibs\.plugins((?:\.(?!get\(|asProvider\()\w+)+)")


class Plugins:
    def __init__(self, top: str, tree: Tree) -> None:
        self._top = top
        self._tree = tree

    def id_of(self, written: str) -> str:
        """As it is, unless it refers to the catalog."""
        alias = _ALIAS.search(written)
        return self._by_alias.get(alias[1][1:], written) if alias else written

    @cached_property
    def _by_alias(self) -> dict[str, str]:
        ids = {}
        for alias, entry in table(at(parse_toml(self._tree.text(self._top + CATALOG)), "plugins")).items():
            ids[re.sub("[-_]", ".", alias)] = (string(entry) or string(at(entry, "id"))).partition(":")[0]
        return ids

    def surely_applied(self, statements: Iterable[Statement]) -> Iterator[str]:
        for code, within in statements:
            is_listed = bool(within) and within[-1].words == ("plugins",)
            if not (is_listed or code.starts_with("apply")) or code.withholds_a_plugin:
                continue
            if not any(block.has(*CONDITIONS) or block.picks_projects for block in within):
                yield self.id_of(code.text) if _ALIAS.search(code.text) else "".join(code.strings[:1])
