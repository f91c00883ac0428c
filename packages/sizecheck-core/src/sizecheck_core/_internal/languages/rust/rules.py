"""What Rust's compiler refuses."""

import re
from typing import ClassVar

from sizecheck_core._internal.basics.paths import file_name, folder_of
from sizecheck_core._internal.basics.walk import walk
from sizecheck_core._internal.code.model import Form, Import, Visibility
from sizecheck_core._internal.code.tree import Tree
from sizecheck_core._internal.languages.rules import COMMENTS, Rules
from sizecheck_core._internal.projects.cargo import Cargo

_NOISE = b"|".join(
    (
        rb"/\*(?:(?!/\*|\*/).)*+/\*.*",  # comments nest, so nothing after one inside another is judged
        COMMENTS,
        rb'\b[bc]?r(?P<hashes>#*)".*?"(?P=hashes)',
        rb'"(?:[^"\\]|\\.)*+"',
        rb"'(?:[^'\\]|\\.)'",
    )
)
_PRELUDE = """AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Default DoubleEndedIterator Drop Eq Err
    ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Into IntoFuture IntoIterator Iterator None Ok
    Option Ord PartialEq PartialOrd Result Send Sized Some String Sync ToOwned ToString TryFrom TryInto Unpin Vec
    align_of align_of_val drop size_of size_of_val"""
# The methods of the traits that can be derived, or that the standard library gives to whole families of types.
_FROM_COMMON_TRAITS = """as_ref borrow borrow_mut clamp clone clone_from cmp default deserialize eq fmt from from_str ge
    gt hash into into_iter le lt max min ne partial_cmp serialize to_owned to_string try_from try_into type_id"""
_BARE_TRAITS = "AsRef Clone Copy Debug Default Display Drop Eq From FromStr Hash Ord PartialEq PartialOrd Send Sync"


class RustRules(Rules):
    noise = _NOISE
    needs_semicolons = True
    conversions = (
        (r"&?(?:mut )?(?:impl|dyn) .*", ".*"),
        ("&str", "&String"),
        ("&Path", "&PathBuf"),
        (r"&(?:mut )?\[(.*)\]", r"&(?:mut )?Vec<\1>"),
        ("&(.*)", r"&(?:mut |'static )\1"),
    )
    built_in = frozenset(_PRELUDE.split())
    always_inherited = frozenset(_FROM_COMMON_TRAITS.split())
    bare_interfaces = frozenset(_BARE_TRAITS.split())
    signs_of_use: ClassVar = {
        "Debug": r":#?\?|assert_\w\w!",
        "Display": r"\{\w*\}|to_string",
        "PartialEq": r"[=!]=|assert_\w\w!",
    }
    has_constructors = False
    calls_fields = False
    extends_from_afar = True

    def __init__(self, tree: Tree, cargo: Cargo) -> None:
        super().__init__(tree)
        self._cargo = cargo

    def may_act_unnamed(self, alias: str, text: str) -> bool:
        """A trait brings its methods. It shows itself as a bound, or as what is implemented."""
        return bool(re.search(rf"(?:\b(?:impl(?:<.*>)?|dyn|as|[A-Z]\w?:)|\+) +{re.escape(alias)}\b", text))

    def is_built(self, path: str) -> bool:
        return self._cargo.package_of(path).declares(path)

    def may_be_foreign(self, written: str, path: str) -> bool:
        """A module may have the name of a dependency."""
        package, first = self._cargo.package_of(path), written.partition("::")[0]
        crates = {"alloc", "core", "std", "test", *(key.replace("-", "_") for key, _ in package.dependencies())}
        return first in crates and first not in self._cargo.externs(package)

    def denies_access(self, user: str, path: str, visibility: Visibility) -> bool:
        if visibility is Visibility.PRIVATE:
            return path not in walk([user], self._parent_module)
        return visibility is Visibility.PROJECT and self._cargo.root_of(user) != self._cargo.root_of(path)

    def _parent_module(self, path: str) -> list[str]:
        parent = self._cargo.package_of(path).module(path).parent
        return [parent] if parent else []

    def location_of(self, imported: Import, path: str) -> str | None:
        if imported.form is not Form.SUBMODULE:
            return None
        is_folder_itself = file_name(path) == "mod.rs" or not self._parent_module(path)
        return (folder_of(path) if is_folder_itself else f"{path.removesuffix('.rs')}/") + imported.spec
