"""What is certainly broken, what is only to be checked, and what is neither."""

import subprocess
import sys

import pytest

from break_cases import BROKEN, CASES, CHECK, FINE
from sizecheck_core import InputError, assess_risk, check, open_change
from support import require

JUDGES = {
    "python": [sys.executable, "-B", "use.py"],
    "javascript": ["node", "use.mjs"],
    "ruby": ["ruby", "use.rb"],
    "php": ["php", "use.php"],
    "go": ["go", "build", "./..."],
    "rust": ["rustc", "--edition=2021", "--crate-type=lib", "--emit=metadata", "src/lib.rs"],
}


@pytest.mark.tools
@pytest.mark.parametrize("case", CASES, ids=str)
def test_an_unchanged_user(new_repo, case):
    """Where the language's toolchain is one that CI has, it must agree with what is called broken or fine."""
    repo = new_repo(case.base())
    is_judged = case.language in JUDGES and case.outcome != CHECK
    assert not is_judged or works(repo, case.language)
    repo.write(case.change()).git("commit", "-qam", "Change")
    report = repo.ask(assess_risk, {"base": "main"})
    broken = {(one.path, one.line) for one in report.broken}
    to_check = {(at.path, at.line) for symbol in report.impacted.symbols if symbol.breaking for at in symbol.used_at}
    assert broken == ({case.place()} if case.outcome == BROKEN else set())
    assert to_check == (set() if case.outcome == FINE else {case.place()})
    assert not is_judged or works(repo, case.language) == (case.outcome == FINE)


def works(repo, language):
    program, *arguments = JUDGES[language]
    return not subprocess.run([require(program), *arguments], cwd=repo.path, capture_output=True).returncode


def broken_by(new_repo, base, change):
    return [f"{one.path}:{one.line} {one.kind}" for one in new_repo(base, change).ask(assess_risk).broken]


GO = {"go.mod": "module app\n"}
CRATE = {"Cargo.toml": "[package]\nname = 'app'\n"}
PACKAGE = {"app/__init__.py": "", "app/lib.py": "def pack(n): pass\n"}
MODULE = {"lib.ts": "export const a = 1\n"}


@pytest.mark.tools
@pytest.mark.parametrize(
    ("base", "change", "wanted"),
    [
        ({"a.py": "def f(): pass\nf()\n"}, {"a.py": "def g(): pass\ng()\nf()\n"}, "a.py:3"),
        ({"a.py": "import os\nos.sep\n"}, {"a.py": "import sys\nos.sep\n"}, "a.py:2"),
        (PACKAGE, {"app/new.py": "from .lib import pack, wrap\n"}, "app/new.py:1"),
        (PACKAGE, {"app/new.py": "import os\nfrom app.gone import wrap\n"}, "app/new.py:2"),
        (PACKAGE, {"app/new.py": "from . import gone\n"}, "app/new.py:1"),
        (PACKAGE, {"app/new.py": "from .lib import pack\npack()\n"}, "app/new.py:2"),
        (PACKAGE | {"u.py": "import app.lib\n"}, {"app/lib.py": None}, "u.py:1"),
        (PACKAGE, {"app/lib.py": "", "u.py": "from app import lib\nlib.pack(1)\n"}, "u.py:2"),
        (MODULE, {"u.ts": "import { a } from './lib'\nimport './gone'\n"}, "u.ts:2"),
        (MODULE | {"i.ts": "export * from './lib'\n"}, {"u.ts": "import { b } from './i'\n"}, "u.ts:1"),
        (MODULE | {"i.ts": "export { a } from './lib'\n"}, {"lib.ts": "export const b = 1\n"}, "i.ts:1"),
        ({"a.css": "a {}\n", "u.js": "import './a.css'\n"}, {"a.css": None}, "u.js:1"),
        (MODULE | {"p.mdx": "# A\n\nimport { a } from './lib'\n"}, {"lib.ts": "export const b = 1\n"}, "p.mdx:3"),
        ({"lib.ts": "export default 1\n", "u.ts": "import n from './lib'\nf(n)\n"}, MODULE, "u.ts:1"),
        (MODULE, {"p.mdx": "# A\n\nimport { b } from './lib'\n"}, "p.mdx:3"),
        (GO, {"a.go": 'package app\nimport "app/gone"\nvar A = gone.A\n'}, "a.go:2"),
        (
            GO | {"a.go": "package app\nfunc f() {}\n"},
            {"a.go": "package app\n", "b.go": "package app\nvar B = f\n"},
            "b.go:2",
        ),
        (GO | {"p/a.go": "package p\n"}, {"a.go": 'package app\nimport "app/p"\nvar A = p.Never\n'}, "a.go:3"),
        (CRATE, {"src/lib.rs": "mod gone;\n"}, "src/lib.rs:1"),
        (CRATE | {"src/a.rs": ""}, {"src/lib.rs": "mod a;\nuse a::Never;\n"}, "src/lib.rs:2"),
        (
            {"p/A.java": "package p;\npublic class A {}\n", "U.java": "import p.A;\nclass U {}\n"},
            {"p/A.java": None},
            "U.java:1",
        ),
    ],
)
def test_a_name_that_is_not_there(new_repo, base, change, wanted):
    assert broken_by(new_repo, base, change) == [f"{wanted} use"]


@pytest.mark.parametrize(
    ("base", "change", "wanted"),
    [
        (
            {
                "shop/Cart.java": "package shop;\npublic class Cart { public static int total() { return 1; } }\n",
                "U.java": "import static shop.Cart.total;\nclass U { int a = total(); }\n",
            },
            {"shop/Cart.java": "package shop;\npublic class Cart {}\n"},
            "U.java:1",
        ),
        (
            {
                "Cargo.toml": "[package]\nname = 'app'\n",
                "src/lib.rs": "mod a;\nmod u;\n",
                "src/a.rs": "pub enum Colour { Red, Blue }\n",
                "src/u.rs": "use crate::a::Colour::Red;\nfn f() { let _ = Red; }\n",
            },
            {"src/a.rs": "pub enum Colour { Blue }\n"},
            "src/u.rs:1",
        ),
    ],
    ids=["a static method", "a variant"],
)
def test_an_imported_member_is_removed(new_repo, base, change, wanted):
    assert broken_by(new_repo, base, change) == [f"{wanted} use"]


PARTS = {"app/parts.py": "def pack(): pass\n", "app/__init__.py": "from .parts import *\n"}
BARREL = {"parts.mjs": "export function pack() {}\n", "lib.mjs": "export * from './parts.mjs'\n"}
GLOB = CRATE | {"src/parts.rs": "pub fn pack() {}\n", "src/lib.rs": "mod parts;\nmod user;\npub use parts::*;\n"}


@pytest.mark.parametrize(
    ("base", "change", "wanted"),
    [
        (PARTS | {"use.py": "from app import pack\n"}, {"app/__init__.py": ""}, ["use.py:1"]),
        (PARTS | {"use.py": "import app\napp.pack()\n"}, {"app/__init__.py": ""}, ["use.py:2"]),
        (PARTS | {"use.py": "from app.parts import *\npack()\n"}, {"use.py": "import os\npack()\n"}, ["use.py:2"]),
        (PARTS | {"use.py": "from app import pack\n"}, {"app/__init__.py": "from .parts import pack\n"}, []),
        (PARTS | {"use.py": "from app import pack\n"}, {"app/__init__.py": "from elsewhere import *\n"}, []),
        (PARTS | {"use.py": "from app.parts import pack\n"}, {"app/__init__.py": ""}, []),
        (BARREL | {"use.mjs": "import { pack } from './lib.mjs'\n"}, {"lib.mjs": "export {}\n"}, ["use.mjs:1"]),
        (
            BARREL | {"top.mjs": "export * from './lib.mjs'\n", "use.mjs": "import { pack } from './top.mjs'\n"},
            {"lib.mjs": "export {}\n"},
            ["use.mjs:1"],
        ),
        (GLOB | {"src/user.rs": "use crate::pack;\n"}, {"src/lib.rs": "mod parts;\nmod user;\n"}, ["src/user.rs:1"]),
    ],
)
def test_an_import_of_everything_is_dropped(new_repo, base, change, wanted):
    assert broken_by(new_repo, base, change) == [f"{place} use" for place in wanted]


TWO_FUNCTIONS = "def pack(): pass\ndef ship(): pass\n"
PUBLIC = "import sys\ndef public(f):\n    sys.modules[f.__module__].__all__.append(f.__name__)\n    return f\n"


@pytest.mark.parametrize(
    ("parts", "is_broken"),
    [
        (f"__all__ = ['ship']\n{TWO_FUNCTIONS}", True),
        (f'__all__: tuple[str] = (\n    # "pack",\n    "ship",\n)  # for now\n{TWO_FUNCTIONS}', True),
        (f"\ufeff__all__ = ['ship']\n{TWO_FUNCTIONS}".replace("\n", "\r\n"), True),
        ("__all__ = ['ship']\nfrom .more import *\n", True),
        (f"__all__ = ['ship', 'pack']\n{TWO_FUNCTIONS}", False),
        (f"__all__ = ['ship'] + ['pack']\n{TWO_FUNCTIONS}", False),
        (f"__all__ = ['ship']\n__all__ += ['pack']\n{TWO_FUNCTIONS}", False),
        (f'"""\n__all__ = [\'ship\']\n"""\n{TWO_FUNCTIONS}', False),
        (f"from .marks import public\n__all__ = ['ship']\n@public\n{TWO_FUNCTIONS}", False),
    ],
)
def test_an_import_of_everything_brings_only_what_is_listed(new_repo, parts, is_broken):
    base = PARTS | {"app/more.py": TWO_FUNCTIONS, "app/marks.py": PUBLIC, "use.py": ""}
    repo = new_repo(base | {"app/parts.py": parts}, {"use.py": "from app import pack\n"})
    assert works(repo, "python") != is_broken
    assert [one.path for one in repo.ask(assess_risk).broken] == (["use.py"] if is_broken else [])


def test_an_import_of_everything_from_a_package_brings_its_modules(new_repo):
    repo = new_repo(PARTS | {"top.py": "from app import *\n", "use.py": ""}, {"use.py": "from top import parts\n"})
    assert works(repo, "python")
    assert repo.ask(assess_risk).broken == ()


def test_a_name_that_another_module_imports_and_does_not_list_is_lost_with_its_own(new_repo):
    base = {
        "app/parts.py": "def pack(): pass\n",
        "app/client.py": "from .parts import pack\n__all__ = ['send']\ndef send(): pack()\n",
        "app/__init__.py": "from .parts import *\nfrom .client import *\n",
        "use.py": "import app\napp.pack()\n",
    }
    assert broken_by(new_repo, base, {"app/__init__.py": "from .client import *\n"}) == ["use.py:2 use"]


def test_a_name_that_is_no_longer_passed_on_is_listed_with_the_changed_file(new_repo):
    repo = new_repo(PARTS | {"use.py": "import app\napp.pack()\n"}, {"app/__init__.py": ""})
    (symbol,) = repo.ask(assess_risk).impacted.symbols
    assert (symbol.file_path, symbol.change, symbol.used_by) == ("app/__init__.py", "removed", ("use.py",))


def test_a_class_that_is_commented_out_is_gone(new_repo):
    base = {
        "shop/Cart.java": "package shop;\npublic class Cart {}\n",
        "U.java": "import shop.Cart;\nclass U { Cart c; }\n",
    }
    change = {"shop/Cart.java": "package shop;\n/*\npublic class Cart {}\n*/\nclass Other {}\n"}
    assert broken_by(new_repo, base, change) == ["U.java:1 use"]


@pytest.mark.parametrize(
    ("old", "new", "statement"),
    [
        ("export default function make() {}", "export function make() {}", "import n from './lib'"),
        ("export default 1", "export const a = 1", "import n from './lib'"),
        ("const a = 1\nexport { a as n }", "const a = 1\nexport { a }", "import { n } from './lib'"),
        ("const a = 1\nexport { a as n }", "export const b = 1", "import { n } from './index'"),
        ("export const $ = 1", "export const b = 1", "import { $ as n } from './index'"),
    ],
    ids=["a default", "a nameless default", "another name", "another name, passed on", "a name that is no word"],
)
def test_an_edited_file_loses_an_import_whose_definition_it_does_not_spell(new_repo, old, new, statement):
    base = {"lib.ts": f"{old}\n", "index.ts": "export * from './lib'\n", "u.ts": f"{statement}\nf(n)\n"}
    change = {"lib.ts": f"{new}\n", "u.ts": f"{statement}\nf(n, 2)\n"}
    assert broken_by(new_repo, base, change) == ["u.ts:1 use"]


@pytest.mark.tools
@pytest.mark.parametrize(
    ("base", "change"),
    [
        ({"a.py": "def max(a): pass\nmax([1])\n"}, {"a.py": "max([1])\n"}),
        ({"a.py": "n = 1\nprint(n)\n"}, {"a.py": "print([n for n in (1, 2)])\n"}),
        ({"a.py": "from os import sep\nsep\n"}, {"a.py": "from os import *\nsep\n"}),
        (PACKAGE | {".gitignore": "stamp.py\n"}, {"app/new.py": "from .stamp import V\n"}),
        (PACKAGE | {"app/fast.pyx": ""}, {"app/new.py": "from . import fast\n"}),
        (PACKAGE | {"pyproject.toml": "module = 'app.fast'\n"}, {"app/new.py": "from .fast import f\n"}),
        (PACKAGE, {"app/new.py": "import numpy\nfrom requests.gone import f\n"}),
        (PACKAGE | {"app/old.py": "from .gone import f\n"}, {"app/old.py": "from .gone import f\nf()\n"}),
        (PACKAGE, {"tests/fixtures/bad.py": "from app.gone import f\ndef (\n"}),
        ({"a.js": "export const a = 1\n", "u.js": "import './a'\n"}, {"a.js": None, ".gitignore": "a.js\n"}),
        ({"enum.py": "", "u.py": "import enum\n"}, {"enum.py": None}),
        ({"six.py": "", "u.py": "import six\n", "pyproject.toml": "needs = ['six']"}, {"six.py": None}),
        ({}, {"a.py": "class A:\n    def keep(f): return f\n    size = keep(len)\n"}),
        ({"lib.ts": "export default window\n"}, {"u.ts": "import n from './lib'\n"}),
        ({"lib.js": "module.exports = 1\n"}, {"u.js": "import n from './lib'\n"}),
        (
            MODULE | {"i.ts": "import { a } from './lib'\nexport { a } from './lib'\n"},
            {"u.ts": "import { a } from './i'\n"},
        ),
        (
            CRATE | {"src/lib.rs": "mod m;\n", "src/m.rs": "#[macro_export]\nmacro_rules! go { () => {} }\n"},
            {"tests/t.rs": "use app::go;\n"},
        ),
        ({"lib.ts": "export * from 'react'\n"}, {"u.ts": "import { useState } from './lib'\n"}),
        ({"lib.js": "module.exports = make()\n"}, {"u.js": "import { a } from './lib'\n"}),
        ({"lib.ios.js": "export const a = 1\n"}, {"u.js": "import { a } from './lib'\n"}),
        (MODULE, {"u.ts": "import text from './lib?raw'\nimport { x } from './$types'\n"}),
        (MODULE, {"p.mdx": "# A\n\n```js\n\nimport { b } from './lib'\n```\n"}),
        ({"u.ts": "import { URL } from 'url'\nnew URL('')\n"}, {"u.ts": "import 'a'\nnew URL('')\n"}),
        (
            GO | {"a.go": "package app\nfunc min(a, b int) int { return a }\nvar A = min(1, 2)\n"},
            {"a.go": "package app\nvar A = min(1, 2)\n"},
        ),
        (GO, {"a.go": "package app\nfunc f(a, b int) {}\nfunc g() (int, int) { return 1, 2 }\nfunc h() { f(g()) }\n"}),
        (CRATE | {"src/lib.rs": ""}, {"src/draft.rs": "use crate::never::Built;\n"}),
        (
            {"p/A.java": "package p;\nclass A {}\n", "p/U.java": "package p;\nclass U { A a; }\n"},
            {"p/A.java": None, "p/A.kt": "package p\nclass A\n"},
        ),
    ],
)
def test_what_may_be_there_is_never_broken(new_repo, base, change):
    assert broken_by(new_repo, base, change) == []


@pytest.mark.tools
@pytest.mark.parametrize(("old", "new"), [("a.md", "a.mdx"), ("a.txt", "a.js"), ("a.js", "a.txt"), ("a.js", "a.py")])
def test_a_file_may_change_its_language(new_repo, old, new):
    text = "import fs from 'fs'\n\nexport function f(a) {}\nf(1)\n"
    repo = new_repo({old: text, "u.js": f"import {{ f }} from './{old}'\n"}, {old: None, new: text})
    assert "u.js" in [file.path for file in repo.ask(assess_risk).impacted.files]


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.py", "x = 1\ny = f(1, [2\n", 2),
        ("a.py", "def f()\n    pass\n", 1),
        ("a.py", "def f():\nreturn 1\n", 2),
        ("a.py", "if x:\n        a()\n    b()\n", 3),
        ("a.py", "x = 'open\n", 1),
        ("a.py", "f(1 2)\n", 1),
        ("a.go", 'package a\nfunc f() {\n\tg("{"))\n}\n', 3),
        ("a.go", 'package a\nvar A = "open\n', 2),
        ("A.java", "class A {\n  int n = 1\n  int m;\n}\n", 2),
        ("A.java", "class A {\n  char c = '}';\n", 1),
        ("src/lib.rs", "fn f<'a>(a: &'a u8) {\n    g(a;\n}\n", 2),
        ("src/lib.rs", "fn f() {\n    let a = 1\n    let b = 2;\n}\n", 2),
        ("a.ts", "const r = /[(]/\nfunction f() {\n  return `${r}`\n", 2),
        ("a.tsx", "const A = () => (\n  <p>it's</p>\n", 1),
        ("package.json", '{\n  "name": "a",\n}\n', None),
        ("tsconfig.json", '{\n  // fine\n  "a": 1\n  "b": 2\n}\n', 4),
    ],
)
def test_a_new_syntax_error(new_repo, path, text, line):
    (broken,) = new_repo(CRATE | {path: "{}\n" if path.endswith("json") else ""}, {path: text}).ask(assess_risk).broken
    assert (broken.path, broken.kind, broken.line) == (path, "syntax", line or broken.line)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", "", "lazy import os\nx = [*row for row in y]\n"),
        ("a.py", "", 'x = f"{y["a"]}" + t"{y}"\ntry: pass\nexcept A, B: pass\n'),
        ("a.py", "", "unless x:\n    pass\nx = a ?? b\n"),
        ("a.py", "f(\n", "f(\ng()\n"),
        ("a.go", "", "package a\nfunc f() { x := try g() }\n"),
        ("a.tsx", "", "const a = x |> f(%)\nconst A = <p>1) it's :)</p>\n"),
        ("src/lib.rs", "", "const trait A {}\nfn f() { gen { yield 1 }; }\n"),
        ("tsconfig.json", "{}", '{\n  // fine\n  "a": 1,\n}\n'),
    ],
)
def test_what_a_grammar_lacks_is_not_broken(new_repo, path, old, new):
    assert broken_by(new_repo, CRATE | {path: old}, {path: new}) == []


CONFLICT = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> work\n"


@pytest.mark.tools
@pytest.mark.parametrize(
    ("path", "text", "wanted"),
    [
        ("a.yml", f"a: 1\n{CONFLICT}", ["a.yml:2 conflict"]),
        ("a.rb", "a = 1\n>>>>>>> work\n", ["a.rb:2 conflict"]),
        ("uv.lock", CONFLICT, ["uv.lock:1 conflict"]),
        ("a.md", f"```\ncode\n```\n{CONFLICT}".replace("\n", "\r\n"), ["a.md:4 conflict"]),
        ("a.md", f"```\n{CONFLICT}```\n", []),
        ("a.rst", "Heading\n=======\n", []),
        ("a.py", f'SAMPLE = """\n{CONFLICT}"""\n', []),
        ("tests/merged.txt", CONFLICT, []),
    ],
)
def test_conflict_markers(new_repo, path, text, wanted):
    assert broken_by(new_repo, {"README": ""}, {path: text}) == wanted


@pytest.mark.parametrize(
    ("old", "new", "summary", "is_news"),
    [
        ("def f(url, cert=1): pass", "def f(url): pass", "lost the parameter `cert`", True),
        ("def f(a): pass", "def f(b): pass", "renamed the parameter `a` to `b`", True),
        ("def f(a): pass", "def f(a, b=1): pass", "gained the optional parameter `b`", False),
        (
            "def f(a=1): pass",
            "async def f(*, a): pass",
            "now requires `a`, takes `a` only by name and is now async",
            True,
        ),
        ("def f(a=1): pass", "def f(b=1, a=1): pass", "gained the optional parameter `b` ahead of older ones", True),
        ("def f(a, b): pass", "def f(b, a): pass", "takes its parameters in another order", True),
        ("def f(): pass", "", "was removed", True),
        ("def f(): pass", "from b import f", "moved to `b.py`", False),
        (
            "class f:\n    def __init__(self, a): pass",
            "class f:\n    def __init__(self): pass",
            "lost the parameter `a`",
            True,
        ),
    ],
)
def test_a_change_is_put_in_words(new_repo, old, new, summary, is_news):
    repo = new_repo({"a.py": old, "b.py": "def f(): pass"}, {"a.py": new})
    (symbol,) = repo.ask(assess_risk).impacted.symbols
    assert (symbol.summary, symbol.public_change) == (summary, is_news)


@pytest.mark.parametrize(
    ("others", "path", "old", "new", "is_news"),
    [
        ({"p/__init__.py": ""}, "p/_a.py", "def pack(): pass", "", False),
        ({"p/__init__.py": "from ._a import *"}, "p/_a.py", "def pack(): pass", "", True),
        (GO, "internal/a.go", "package a\nfunc F() {}", "package a", False),
        (
            CRATE,
            "src/lib.rs",
            "pub struct P { pub n: u8 }",
            "pub struct P { pub n: u8 }\nimpl P { pub fn n() {} }",
            False,
        ),
    ],
)
def test_what_is_news_to_the_public(new_repo, others, path, old, new, is_news):
    symbols = new_repo(others | {path: old}, {path: new}).ask(assess_risk).impacted.symbols
    assert any(symbol.public_change for symbol in symbols) == is_news


def test_a_name_in_a_renamed_file_says_where_it_came_from(new_repo):
    padding = "// so that git sees a rename\n" * 9
    repo = new_repo(
        {"a/Lib.kt": f"package a\nfun pack() = 1\n{padding}"},
        {"a/Lib.kt": None, "b/Lib.kt": f"package b\nfun pack() = 2\n{padding}"},
    )
    summaries = {(symbol.file_path, symbol.summary) for symbol in repo.ask(assess_risk).impacted.symbols}
    assert summaries == {("b/Lib.kt", "came from `a/Lib.kt`")}


def test_a_member_that_moves_to_a_base_is_not_removed(new_repo):
    repo = new_repo(
        {"a.py": "class App:\n    def route(self): pass\n    def run(self): pass\n"},
        {
            "a.py": "from b import Base\nclass App(Base):\n    def run(self): pass\n",
            "b.py": "class Base:\n    def route(self): pass\n",
        },
    )
    (symbol,) = [symbol for symbol in repo.ask(assess_risk).impacted.symbols if symbol.name == "App.route"]
    assert (symbol.change, symbol.summary, symbol.breaking) == ("body", "moved to `Base`", False)


def test_broken_leads_the_verdict_and_can_be_gated_on(new_repo):
    repo = new_repo({"a.py": "def f(): pass\n", "$(b).py": "import a\na.f()\n"}, {"a.py": "def g(): pass\n"})
    report = repo.ask(check, fail_on=["broken"])
    assert (report.verdict, report.gate) == ("Broken at __b_.py:2.", ("broken",))
    assert report.next == "Fix $(b).py:2: `f` was removed from a.py."


def test_no_gate_on_broken_passes_without_the_code():
    with open_change(input="1\t1\ta.py\n") as change:
        assert check(change).broken is None
        with pytest.raises(InputError, match="needs the code"):
            check(change, fail_on=["broken"])
