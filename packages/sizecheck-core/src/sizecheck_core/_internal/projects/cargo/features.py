"""The features that it takes for this machine to build what is under some `cfg` conditions."""

import os
import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from sizecheck_core._internal.basics.paths import folders_above
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.projects.build_system import DEFAULT_SUITE
from sizecheck_core._internal.projects.cargo.cfg import Verdict, judge
from sizecheck_core._internal.projects.cargo.crates import Package
from sizecheck_core._internal.projects.cargo.items import Items, What
from sizecheck_core._internal.projects.conditions import fewest_first
from sizecheck_core._internal.projects.manifests import at, strings, table

_FEATURE = re.compile(r'\bfeature\s*=\s*"([^"]*)"')
_SET_BY_OTHER_TOOLS = frozenset(["doc", "docsrs", "fuzzing", "kani", "loom", "miri"])


class Features(NamedTuple):
    added: tuple[str, ...] = ()
    without_default: bool = False

    @property
    def flags(self) -> list[str]:
        flags = ["--no-default-features"] if self.without_default else []
        return [*flags, "--features", ",".join(self.added)] if self.added else flags

    @property
    def suite(self) -> str:
        names = ("no-default-features", *self.added) if self.without_default else self.added
        return ",".join(names) or DEFAULT_SUITE


class FeatureSearch:
    """For one package."""

    def __init__(self, package: Package, items: Items, tree: Tree) -> None:
        self._package, self._items, self._tree = package, items, tree
        self._declared = table(package.manifest.get("features"))
        self.meeting = cache(self._meeting)

    def _meeting(self, conditions: tuple[str, ...]) -> Features | None:
        """The fewest features that do, if possible on top of the usual ones. None if none can."""
        as_usual = self._search([*conditions, *self._demands], self._usual.added, conditions)
        return as_usual or self._search([*conditions, *self._demands_of(self._package.library)], (), conditions)

    @cached_property
    def _usual(self) -> Features:
        """Those without which `cargo test` would not compile."""
        unmet = [demand for demand in self._demands if self._judge([demand], Features()) is Verdict.NO]
        return self._search(self._demands, (), unmet) or Features()

    @cached_property
    def _demands(self) -> list[str]:
        demands = []
        for root, target in self._package.targets.items():
            if target.is_tested and not target.required_features:
                demands += self._demands_of(root)
        return demands

    def _demands_of(self, root: str | None) -> list[str]:
        """A `compile_error!` under a condition on features demands the opposite."""
        if not (root and self._tree.words.has(root, "compile_error")):
            return []
        refusals = [item for item in self._items.of(self._package, root) if item.what is What.REFUSAL]
        conditions = (",".join(refusal.conditions) for refusal in refusals)
        return [f"not(all({condition}))" for condition in conditions if _FEATURE.search(condition)]

    def _search(self, conditions: Sequence[str], given: tuple[str, ...], naming: Sequence[str]) -> Features | None:
        """Tries the features in `naming`. A set that surely meets the conditions comes before one that may."""
        named = set(_FEATURE.findall(" ".join(naming))).difference(given)
        switches = [name for name in named if name.partition("/")[0] in self._known]
        for without_default in (False, True):
            doubtful = []
            for added in fewest_first(switches):
                features = Features(tuple(sorted(given + added)), without_default)
                verdict = self._judge(conditions, features)
                if verdict is Verdict.YES:
                    return features
                if verdict is Verdict.MAYBE:
                    doubtful.append(features)
            if doubtful:
                return doubtful[0]
        return None

    def _judge(self, conditions: Sequence[str], features: Features) -> Verdict:
        asked = features.added if features.without_default else ("default", *features.added)
        return judge(f"all({','.join(conditions)})", walk(asked, self._implied_by), self._may_be_set)

    def _implied_by(self, feature: str) -> list[str]:
        """`serde/std` turns on `serde` as well."""
        return [*strings(self._declared.get(feature)), feature.partition("/")[0]]

    @cached_property
    def _known(self) -> set[str]:
        """An optional dependency is a feature too. Cargo refuses to be asked for any other."""
        names = [*self._declared, *(key for key, _ in self._package.dependencies())]
        return {name for name in names if not name.startswith("-")}

    def _may_be_set(self, option: str) -> bool:
        """By the compiler's flags, or by a build script, which may work out even the name."""
        package = self._package
        has_script = at(package.manifest, "package", "build") or f"{package.folder}build.rs" in self._tree.files
        return option in self._words_in_flags or (bool(has_script) and option not in _SET_BY_OTHER_TOOLS)

    @cached_property
    def _words_in_flags(self) -> set[str]:
        texts = [value for name, value in os.environ.items() if name.endswith("RUSTFLAGS")]
        for folder in folders_above(self._package.folder):
            texts += self._tree.texts([f"{folder}.cargo/config.toml", f"{folder}.cargo/config"]).values()
        return set(re.findall(r"\w+", " ".join(texts)))
