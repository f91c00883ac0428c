"""What Ruby refuses as it runs."""

from typing import TYPE_CHECKING

from sizecheck_core._internal.basics.paths import folder_of, join
from sizecheck_core._internal.code.mistakes import Mistake
from sizecheck_core._internal.code.model import Form, Import
from sizecheck_core._internal.languages.ruby.outline import COMMENTS
from sizecheck_core._internal.languages.rules import Rules

if TYPE_CHECKING:
    from sizecheck_core._internal.code.parsing import Parsed

_OF_THE_LIBRARY = """Array Comparable Data Date Dir Enumerable Exception File Hash IO Integer JSON Kernel Logger Marshal
    Method Module Mutex Numeric Object Proc Process Queue Random Range Regexp Set Signal String Struct Symbol Thread
    Time Timeout URI"""
_OF_EVERY_OBJECT = """abort allocate as_json blank? catch class clone display dup enum_for eql? exit extend fail format
    freeze frozen? hash inspect instance_of? is_a? itself kind_of? lambda load loop method methods name new nil?
    object_id open p present? print proc public_send puts raise rand require respond_to? select send sleep system tap
    test then throw to_enum to_json to_param to_s to_yaml try warn"""


class RubyRules(Rules):
    noise = COMMENTS.encode()  # its strings cannot be told from code without a parser
    built_in = frozenset(f"{_OF_THE_LIBRARY} {_OF_EVERY_OBJECT}".split())
    always_inherited = frozenset(_OF_EVERY_OBJECT.split())
    is_dynamic = True
    checks_types = False
    passes_instance_first = False
    has_open_namespaces = True

    def may_be_ambient(self, name: str, path: str) -> bool:
        """An instance variable that was never set is nil."""
        return name in self.built_in or name.startswith(("RUBY_", "@"))

    def mistake_in(self, parsed: "Parsed") -> Mistake | None:
        """Nothing short of its own parser can tell Ruby's strings from its code, so no fault is proved."""
        return None

    def location_of(self, imported: Import, path: str) -> str | None:
        return join(folder_of(path), imported.spec) if imported.form is Form.FILE else None
