"""A file that is cut reads as if someone had written it that way."""

import ast
import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from split_support import states, text_with

AREA = "def area(r):\n    return math.pi * r\n"
DUMP = "# For logs.\ndef dump(x):\n    return json.dumps(x)\n"
OLD = "def old():\n    return 0\n"
LOG = "# Changes\n\n{}## 1.0\n\n- First.\n"

CASES = {
    "a function brings its import and its comment": (
        "a.py",
        OLD,
        f"import json\nimport math\n\n\n{AREA}\n\n{OLD}\n\n{DUMP}",
        ["dump"],
        f"import json\n\n\n{OLD}\n\n{DUMP}",
    ),
    "an import goes with its last user": (
        "a.py",
        f"import json\nimport math\n\n\n{AREA}\n\n{DUMP}\n\n{OLD}",
        OLD,
        ["area"],
        f"import json\n\n\n{DUMP}\n\n{OLD}",
    ),
    "one of several names on their own lines": (
        "a.py",
        "from os import sep\n\nA = sep\n",
        "from os import (\n    getcwd,\n    name,\n    sep,\n)\n\nA = sep\nB = getcwd()\nC = name\n",
        ["C"],
        "from os import (\n    name,\n    sep,\n)\n\nA = sep\nC = name\n",
    ),
    "imports for a type checker": (
        "a.py",
        "A = 1\n",
        "from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    from b import B\n    from c import C\n\nA = 1\n"
        "b: B\nc: C\n",
        ["c"],
        "from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    from c import C\n\nA = 1\nc: C\n",
    ),
    "a class is never left empty": (
        "a.py",
        "class A:\n    def one(self):\n        return 1\n",
        "class A:\n    two = 'x'\n\n    three = [3]\n",
        ["A.one"],
        "class A:\n    two = 'x'\n",
    ),
    "a new class comes with its first method": (
        "A.java",
        None,
        "package p;\n\nimport java.util.List;\n\nclass A {\n  /** Top. */\n  List<A> top() {\n    return null;\n  }\n\n"
        "  int low() {\n    return 1;\n  }\n}\n",
        ["A.low"],
        "package p;\n\nclass A {\n  int low() {\n    return 1;\n  }\n}\n",
    ),
    "a group of imports": (
        "a.go",
        "package a\n",
        'package a\n\nimport (\n\t"math"\n\t"os"\n)\n\nfunc A() { _ = math.Pi }\n\nfunc B() { os.Exit(1) }\n',
        ["B"],
        'package a\n\nimport (\n\t"os"\n)\n\nfunc B() { os.Exit(1) }\n',
    ),
    "one test of a new group": (
        "a.test.ts",
        "import { a } from 'x'\n\nit('was', () => a)\n",
        "import { a, b, type C } from 'x'\n\nit('was', () => a)\n\ndescribe('g', () => {\n  it('one', () => b)\n\n"
        "  it('two', (): C => a)\n})\n",
        ['"g" > "two"'],
        "import { a, type C } from 'x'\n\nit('was', () => a)\n\ndescribe('g', () => {\n  it('two', (): C => a)\n})\n",
    ),
    "an item keeps its attributes": (
        "src/lib.rs",
        "pub struct S;\n",
        "use std::{fs, io};\n\npub struct S;\n\nimpl S {\n    /// A.\n    #[inline]\n    pub fn a(_: fs::File) {}\n\n"
        "    #[inline]\n    pub fn b(_: io::Error) {}\n}\n",
        ["S.b"],
        "use std::{io};\n\npub struct S;\n\nimpl S {\n    #[inline]\n    pub fn b(_: io::Error) {}\n}\n",
    ),
    "a body on one line": (
        "a.ts",
        "class E {}\n",
        "class E {}\nclass F {}\nclass G {}\n",
        ["G"],
        "class E {}\nclass G {}\n",
    ),
    "an entry brings its headings": (
        "CHANGELOG.md",
        LOG.format(""),
        LOG.format("## 2.0\n\n### Added\n\n- Search,\n  at last.\n\n### Fixed\n\n- A crash.\n- A leak.\n\n"),
        ["A leak."],
        LOG.format("## 2.0\n\n### Fixed\n\n- A leak.\n\n"),
    ),
    "a section of a page, with its label and its code": (
        "guide.rst",
        "Guide\n=====\n\nText.\n",
        "Guide\n=====\n\nText.\n\nOne\n---\n\nFirst.\n\n.. _two:\n\nTwo\n---\n\n- a\n- b\n",
        ["Two"],
        "Guide\n=====\n\nText.\n\n.. _two:\n\nTwo\n---\n\n- a\n- b\n",
    ),
    "a fence holds no heading": (
        "guide.md",
        "# Guide\n",
        "# Guide\n\n## One\n\n```sh\n# no\nrun\n```\n\n## Two\n\nText.\n",
        ["One"],
        "# Guide\n\n## One\n\n```sh\n# no\nrun\n```\n",
    ),
    "no line end at the end": ("a.py", "A = 1", "A = 2\nB = 3\nC = 4", ["C"], "A = 1\nC = 4"),
}
SAVED_AS = {
    "plain": str.encode,
    "on Windows": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
}


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(("path", "old", "new", "labels", "wanted"), CASES.values(), ids=CASES)
def test_a_step_is_tidy(new_repo, saved, path, old, new, labels, wanted):
    with new_repo({path: saved(old)} if old else {}, {path: saved(new)}).open() as change:
        assert text_with(change, path, *labels) == saved(wanted)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "def a(:\n    pass\n\ndef b():\n    pass\n"),
        ("a.py", "A = 1\nB = 2\n".encode("utf-16")),
        ("a.vue", "<script>\nexport const a = 1\nexport const b = 2\n</script>\n"),
        ("a.scala", "fun a() {}\n\nfun b() {}\n"),
        ("a.json", '{\n"a": 1,\n"b": 2\n}\n'),
    ],
)
def test_what_is_not_understood_stays_whole(new_repo, path, text):
    with new_repo({}, {path: text}).open() as change:
        assert [piece.is_whole_file for piece in change._analysis.groundwork.pieces.all] == [True]


MODULES = ["json", "math", "os"]
members = st.dictionaries(st.sampled_from("abcde"), st.sampled_from(MODULES), max_size=3)
layouts = st.tuples(members, members)


def source_of(layout):
    functions, methods = layout
    used = sorted({*functions.values(), *methods.values()})
    blocks = [f"from lib import {', '.join(used)}\n"] if used else []
    blocks += [f"def {name}():\n    return {module}.{name}\n" for name, module in functions.items()]
    if methods:
        body = "\n".join(f"    def {name}(self):\n        return {module}.m\n" for name, module in methods.items())
        blocks.append(f"class K:\n{body}")
    return "\n\n".join([*blocks, "END = 1\n"])


@pytest.mark.tools
@settings(max_examples=40)
@given(layouts, layouts)
def test_every_allowed_state_parses_and_imports_just_what_it_uses(new_repo, before, after):
    with new_repo({"a.py": source_of(before)}, {"a.py": source_of(after), "b.txt": "b"}).open() as change:
        groundwork = change._analysis.groundwork
        file = groundwork.pieces.files.get("a.py")
        for landed in states(groundwork) if file and file.cut else ():
            nodes = list(ast.walk(ast.parse(file.text(landed))))
            imported = sorted(node.name for node in nodes if isinstance(node, ast.alias))
            assert imported == sorted({node.id for node in nodes if isinstance(node, ast.Name)} - {"END"})
