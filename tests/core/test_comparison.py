"""Two versions of a file are the same only when their tokens and nesting are."""

import pytest

from sizecheck_core import assess_risk, select_tests

# For each kind of file, a project whose one test loads `lib` and uses everything in it.
PROJECTS = {
    "lib.py": {"test_lib.py": "import lib\ndef test_all(): print(lib)\n"},
    "lib.js": {"lib.test.js": "import * as lib from './lib'\ntest('all', () => use(lib))\n"},
    "lib.ts": {"lib.test.ts": "import * as lib from './lib'\ntest('all', () => use(lib))\n"},
    "lib.vue": {"lib.test.ts": "import Lib from './lib.vue'\ntest('all', () => mount(Lib))\n"},
    "lib.go": {"go.mod": "module m\n", "lib_test.go": "package m\nfunc TestAll(t *T) { F() }\n"},
    "src/lib.rs": {"Cargo.toml": "[package]\nname = 'm'\n", "tests/all.rs": "#[test]\nfn all() { m::f(); }\n"},
    "Lib.java": {"LibTest.java": "class LibTest { @Test void all() { new Lib().f(); } }"},
}


def go(body):
    return f"package m\nfunc F() {{\n{body}\n}}\n"


def java(body):
    return f"class Lib {{ void f() {{ {body} }} }}"


def rust(body):
    return f"pub fn f() {{ {body} }}"


def script(body):
    return f"export function f() {{ {body} }}"


EDITS = {
    "an else that changes its if": (
        "lib.py",
        "def f():\n if a:\n  if b:\n   c()\n  else:\n   d()\n",
        "def f():\n if a:\n  if b:\n   c()\n else:\n  d()\n",
    ),
    "a constant above its input": ("lib.py", "LOW = 1\nHIGH = LOW + 1\n", "HIGH = LOW + 1\nLOW = 1\n"),
    "a class above its base": ("lib.py", "class P: pass\nclass C(P): pass\n", "class C(P): pass\nclass P: pass\n"),
    "fields that swap places": ("lib.py", "class P:\n x: int\n y: int\n", "class P:\n y: int\n x: int\n"),
    "a statement above a definition": ("lib.py", "N = 1\nprint(N)\n", "print(N)\nN = 1\n"),
    "a definition that enters a block": ("lib.py", "if a:\n b()\ndef f(): 1\n", "if a:\n b()\n def f(): 1\n"),
    "a comma that makes a tuple index": ("lib.py", "def f(): t[0]\n", "def f(): t[0,]\n"),
    "a string's prefix": ("lib.py", "def f(): g('\\n')\n", "def f(): g(r'\\n')\n"),
    "a space in a format": ("lib.py", "def f(): g(f'{n:d}')\n", "def f(): g(f'{n: d}')\n"),
    "a semicolon that ends an if": ("lib.js", script("if (a)\n b()"), script("if (a);\n b()")),
    "a hole in an array": ("lib.js", script("g([a,])"), script("g([a,,])")),
    "a space in a template": ("lib.js", script("g(`${a} ${b}`)"), script("g(`${a}${b}`)")),
    "a space in markup": ("lib.js", script("g(<p>a <b/></p>)"), script("g(<p>a<b/></p>)")),
    "an escape in a script": ("lib.ts", script("g('\\\\d')"), script("g('d')")),
    "a component's markup": ("lib.vue", "<template>a</template>", "<template>b</template>"),
    "an escape in Go": ("lib.go", go('g("\\\\d")'), go('g("d")')),
    "a loop's clauses": ("lib.go", go("for a(); ; {}"), go("for ; ; a() {}")),
    "a build constraint": ("lib.go", "//go:build a\n" + go(""), "//go:build b\n" + go("")),
    "an escape in Rust": ("src/lib.rs", rust('g("\\\\n");'), rust('g("n");')),
    "a semicolon that drops a value": ("src/lib.rs", rust("g()"), rust("g();")),
    "an escape in Java": ("Lib.java", java('s.split("\\\\.");'), java('s.split(".");')),
}

LAYOUT = {
    "Python": ("lib.py", "def f(a):\n  g('x', [a])\n", '# c\ndef f(\n a,\n):\n    "Doc."\n    g("x", \\\n [a,])\n'),
    "JavaScript": ("lib.js", script("g('x', {a})"), "// c\n" + script('\n  g("x", {\n a,\n });\n')),
    "markup": ("lib.js", script("g(<p>a b</p>)"), script("g(<p>\n  a\n  b\n</p>)")),
    "TypeScript": ("lib.ts", "export interface I { a: T; b: U }", "export interface I {\n a: T\n b: U\n}"),
    "Go": ("lib.go", go("g(a); h()"), go("g(\na,\n) // c\nh()")),
    "Rust": ("src/lib.rs", rust("g(a);"), "// c\n" + rust("g(\n a,\n);")),
    "Java": ("Lib.java", java("g(a);"), "/** c */\n" + java("g(\n a\n);")),
}


def selects_a_test(new_repo, path, old, new):
    return bool(new_repo(PROJECTS[path] | {path: old}, {path: new}).ask(select_tests).tests)


@pytest.mark.parametrize("name", EDITS)
def test_a_real_edit_is_never_taken_for_layout(new_repo, name):
    assert selects_a_test(new_repo, *EDITS[name])


@pytest.mark.parametrize("name", LAYOUT)
def test_layout_changes_nothing(new_repo, name):
    assert not selects_a_test(new_repo, *LAYOUT[name])


GAPS = {
    "call signatures": ("a.ts", "interface C {\n  <A>(a: A): A[]\n  // two\n  <A, B = A>(a: A): B\n}\n"),
    "type-only star": ("a.ts", "export type * from 'x'\n"),
    "variance": ("a.ts", "interface Box<in out T> { it: T }\n"),
    "an imported type's array": ("a.ts", "let all: import('x').B[]\n"),
    "a deferred import": ("a.ts", "import defer * as x from 'x'\n"),
    "an ampersand in markup": ("a.tsx", "const a = <p>this & that</p>\n"),
    "an attribute called class": ("a.jsx", 'const a = <p class="wide">it</p>\n'),
    "a module as a type argument": ("a.ts", "const a = await load<typeof import('x')>(\n  'x',\n)\n"),
    "unpacking into a bare tuple": ("a.py", "for x in a, *(b for b in c):\n    y = *[x], *{x}\n"),
    "a type parameter's default": ("a.py", "class Box[T = int]: pass\n"),
    "new with a value": ("a.go", "package a\nvar p = new(1 + 2)\n"),
    "an unsafe extern block": ("a.rs", 'unsafe extern "C" { safe fn c(); }\n'),
    "a module import": ("A.java", "import module java.base;\n"),
    "a qualified record pattern": ("A.java", "class B { boolean m(Object o) { return o instanceof P.Q(int x); } }\n"),
}
LAST = {
    "ts": "export type Last = 1\n",
    "tsx": "export type Last = 1\n",
    "jsx": "export const Last = 1\n",
    "py": "Last = 1\n",
    "go": "var Last = 1\n",
    "rs": "pub struct Last;\n",
    "java": "public class Last {}\n",
}


@pytest.mark.parametrize("name", GAPS)
def test_valid_code_that_a_grammar_lacks_is_mended(new_repo, name):
    """What follows it is seen, and nothing is reported as unknown."""
    path, code = GAPS[name]
    report = new_repo({path: code + LAST[path.partition(".")[2]]}, {path: code}).ask(assess_risk)
    assert [(symbol.name, symbol.change) for symbol in report.impacted.symbols] == [("Last", "removed")]
    assert not any("pars" in note for note in report.notes)


def test_an_error_that_the_base_had_too_is_still_unknown(new_repo):
    broken = "def f():\n    return 1\n\ndef g(:\n    (\n"
    repo = new_repo(PROJECTS["lib.py"] | {"lib.py": broken}, {"lib.py": broken + "    x\n"})
    report = repo.ask(assess_risk)
    assert report.changed_files[0].not_evaluated == ("exports_changed",)
    assert any("pars" in note and "lib.py" in note for note in report.notes)
    assert repo.ask(select_tests).selected == 1
