"""Changed exports, and who still uses them."""

import pytest

from sizecheck_core import assess_risk, score

CLASS = "class A:\n    def __init__(self): pass\n    def m(self): pass\n    def n(self): pass\n"


@pytest.mark.parametrize(
    ("path", "old", "new", "wanted"),
    [
        (
            "a.py",
            "def f(a, b):\n    return 'x'\n",
            '# c\ndef f(\n  a,\n  b,\n):\n  """Doc."""\n  return "x"  # c\r\n',
            "",
        ),
        (
            "a.py",
            "def f():\n    if x:\n        a()\n        b()\n",
            "def f():\n    if x:\n        a()\n    b()\n",
            "f body",
        ),
        ("a.py", "X = (1,)\nY = 'a b'\nZ = '', 'a'\n", "X = (1)\nY = 'ab'\nZ = 'a', ''\n", "X body, Y body, Z body"),
        ("a.py", "def f(): pass\ndef _g(): pass\n", "def f(a): pass\ndef _g(a): pass\nH = 1\n", "H added, f signature"),
        ("a.py", "__all__ = ['f', 'g']\nf = g = h = 1\n", "__all__ = ['f']\nf = g = h = 2\n", "f body, g removed"),
        ("a.py", CLASS, CLASS.replace("m(self)", "m(self, a)"), "A body, A.m signature"),
        ("a.py", CLASS, CLASS.replace("__init__(self)", "__init__(self, a)"), "A signature"),
        ("p/__init__.py", "from .a import f, g\nimport os\n", "from .a import f\n", "g removed"),
        ("tests/a.py", "def f(): pass\n", "def g(): pass\n", ""),
        (
            "a.ts",
            "export const f = (a) => { return 'x' }",
            '/** c */\nexport const f = (a) => {\n  return "x";\n};\n',
            "",
        ),
        ("a.js", "export function f() { return 1 }", "export function f() { return\n1 }", "f body"),
        (
            "a.ts",
            "const a = 1, b = 1\nexport { a as c }",
            "const a = 2, b = 2\nexport { a as c, b }",
            "b added, c body",
        ),
        (
            "a.ts",
            "export default function f() {}\nexport type T = 1",
            "export default function f(a) {}",
            "T removed, f signature",
        ),
        (
            "a.js",
            "function f() {}\nmodule.exports = { f, g() {} }",
            "function f() { 1 }\nmodule.exports = { f }",
            "f body, g removed",
        ),
        ("a.go", "package a\nconst (\nA = iota\nB\n)\n", "package a\nconst (\nA = iota\nc\nB\n)\n", "B body"),
        (
            "a.go",
            "package a\ntype T int\nfunc (t T) m() {}\n",
            "package a\n// T.\ntype T int\nfunc (t T) m() { x() }\n",
            "",
        ),
        ("a.go", "package a\nfunc (t *T) M() {}\n", "package a\nfunc (t *T) M(a int) {}\n", "T body, T.M signature"),
        ("a.rs", "pub struct S;\nfn g() {}", "#[derive(Debug)]\npub struct S;\nfn g() { 1; }", "S body"),
        (
            "a.rs",
            "pub fn f() {}\n#[cfg(test)]\nmod t {}",
            "/// Doc.\npub fn f() {}\n#[cfg(test)]\nmod t { fn a() {} }",
            "",
        ),
        (
            "A.java",
            "public class A { void m() {} }\nclass B {}",
            "public class A { }\nclass B { int x; }",
            "A body, A.m removed",
        ),
    ],
)
def test_what_changed(new_repo, path, old, new, wanted):
    repo = new_repo({path: old}, {path: new})
    with repo.open() as change:
        symbols, points = assess_risk(change).impacted.symbols, score(change)
    assert ", ".join(sorted(f"{symbol.name} {symbol.change}" for symbol in symbols)) == wanted
    assert (points.exports_changed, points.not_evaluated) == (sum("." not in symbol.name for symbol in symbols), ())


def left_behind(repo):
    symbols = repo.ask(assess_risk).impacted.symbols
    return {
        symbol.name: [f"{place.path}:{place.line}" for place in symbol.used_at]
        for symbol in symbols
        if symbol.used_by and symbol.breaking
    }


PYTHON = {
    "p/__init__.py": "from ._a import f as g\n",
    "p/_a.py": "def f(a): pass\ndef other(): pass\n",
    "by_name.py": "from p import g\n\n# g\ng(1)\n",
    "by_module.py": "import p\n\ndef h():\n    p.g(1)\n",
    "not_it.py": "from p._a import other\ndef f(): other()\n",
}


@pytest.mark.parametrize(
    ("new", "wanted"),
    [
        ("def f(a, b): pass\n", {"f": ["by_module.py:4", "by_name.py:4"]}),
        ("", {"f": ["by_module.py:4", "by_name.py:4", "p/__init__.py:1"]}),
        ("def f(a: int, b=1): pass\n", {}),
        ("def f(a, /): pass\n", {}),
        ("from ._b import f\n", {}),
    ],
)
def test_users_are_seen_through_reexports(new_repo, new, wanted):
    assert (
        left_behind(new_repo(PYTHON, {"p/_a.py": f"{new}def other(): pass\n", "p/_b.py": "def f(a): pass\n"})) == wanted
    )


@pytest.mark.parametrize(
    ("call", "breaks"),
    [
        ("f(1)", False),
        ("f(\n  1,\n)", False),
        ("f(1, 2)", True),
        ("f(9 // 3, 2)", True),
        ("f(*rest)", True),
        ("g(f)", True),
    ],
)
def test_an_option_in_the_middle_breaks_only_longer_calls(new_repo, call, breaks):
    repo = new_repo(
        {"a.py": "def f(a, b=0): pass", "u.py": f"from a import f\n{call}"}, {"a.py": "def f(a, c=0, b=0): pass"}
    )
    assert bool(left_behind(repo)) == breaks


def test_a_derived_trait_leaves_nobody_behind(new_repo):
    old = "pub struct S;\nimpl Default for S { fn default() -> S { S } }\nmod u;"
    files = {"Cargo.toml": "[package]\nname = 'a'", "src/lib.rs": old, "src/u.rs": "fn g() { crate::S::default(); }"}
    assert left_behind(new_repo(files, {"src/lib.rs": "#[derive(Default)]\npub struct S;\nmod u;"})) == {}


def test_an_updated_user_is_not_left_behind(new_repo):
    barrel = {"a.ts": "export function f() {}", "index.ts": "export * from './a'"}
    users = dict.fromkeys(("old.ts", "new.ts"), "import * as lib from '.'\nlib.f()")
    change = {"a.ts": "export function f(x) {}", "new.ts": "import * as lib from '.'\nlib.f(1)"}
    assert left_behind(new_repo(barrel | users, change)) == {"f": ["old.ts:2"]}


def test_a_renamed_file_leaves_its_importers_behind(new_repo):
    text = "def f():\n    return 1\n"
    repo = new_repo({"a.py": text, "user.py": "from a import f\nf()\n"}, {"a.py": None, "b.py": text})
    assert left_behind(repo) == {"f": ["user.py:2"]}


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_user_is_found_whatever_its_line_endings(new_repo, ending):
    user = ending.join(["from a import f", "def g():", "    f()", ""]).encode()
    repo = new_repo({"a.py": "def f(): pass\n", "user.py": user}, {"a.py": "def f(x): pass\n"})
    assert left_behind(repo) == {"f": ["user.py:3"]}


def test_a_name_that_moves_within_a_go_package_is_still_there(new_repo):
    files = {"go.mod": "module m\n", "p/a.go": "package p\nfunc F() {}\nfunc G() {}\n", "p/b.go": "package p\n"}
    user = {"u.go": 'package m\nimport "m/p"\nfunc U() {\np.F()\np.G()\n}\n'}
    repo = new_repo(files | user, {"p/a.go": "package p\n", "p/b.go": "package p\nfunc F() {}\n"})
    assert left_behind(repo) == {"G": ["u.go:5"]}


def test_only_callers_of_the_lost_overload_count(new_repo):
    old = "public class A { public A() {} public A(int x) {} }"
    users = {"B.java": "class B { A a = new A(); }", "C.java": "class C {\nA a;\nvoid m() { a = new A(g(1, 2)); } }"}
    assert left_behind(new_repo({"A.java": old} | users, {"A.java": old.replace("int x", "int x, int y")})) == {
        "A": ["C.java:3"]
    }


def test_keyword_only_parameters_have_no_order(new_repo):
    files = {"a.py": "def f(*, x, y): pass", "u.py": "from a import f\nf(x=1, y=2)"}
    assert left_behind(new_repo(files, {"a.py": "def f(*, y, x): pass"})) == {}


def test_a_removed_method_leaves_its_callers_behind(new_repo):
    files = {"a.py": CLASS, "u.py": "from a import A\na = A()\na.m()\n", "v.py": "from a import A\nA().n()\n"}
    assert left_behind(new_repo(files, {"a.py": CLASS.replace("def m", "def k")})) == {"A.m": ["u.py:3"]}


def test_a_nested_namesake_does_not_hide_a_removed_method(new_repo):
    nested = "public static class Builder { public void size(int n) {} }"
    files = {"A.java": f"public class A {{ public void size(int n) {{}} {nested} }}"}
    files["U.java"] = "class U { void m(A a) { a.size(1); } }"
    assert left_behind(new_repo(files, {"A.java": f"public class A {{ {nested} }}"})) == {"A.size": ["U.java:1"]}


def test_a_file_that_is_named_like_a_test_still_has_users(new_repo):
    files = {"api/spec.py": "def load(): pass\n", "u.py": "from api.spec import load\nload()\n"}
    assert left_behind(new_repo(files, {"api/spec.py": "KEPT = 1\n"})) == {"load": ["u.py:2"]}


@pytest.mark.parametrize(("use", "is_left"), [("it.m(1)", True), ("it.m(1, 2)", False), ("it.m", False)])
def test_a_namesake_counts_only_if_it_could_have_been_a_call(new_repo, use, is_left):
    old = CLASS.replace("m(self)", "m(self, a)")
    files = {"a.py": old, "u.py": f"from a import A\nA()\ndef g(it): {use}\n"}
    assert bool(left_behind(new_repo(files, {"a.py": old.replace("m(self, a)", "m(self)")}))) == is_left


@pytest.mark.parametrize(
    ("path", "old", "user"),
    [
        ("a.go", "package m\ntype A struct {\nSize int\n}\n", "package m\nfunc g(a A) int { return a.Size }\n"),
        ("A.java", "public enum A {\nSize, Other\n}", "class U {\nA a = A.Size; }"),
    ],
)
def test_a_removed_field_or_variant_leaves_its_users_behind(new_repo, path, old, user):
    user_path = f"U.{path.partition('.')[2]}"
    repo = new_repo({path: old, user_path: user}, {path: old.replace("Size", "Count")})
    assert left_behind(repo) == {"A.Size": [f"{user_path}:2"]}
