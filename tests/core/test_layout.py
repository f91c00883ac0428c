"""What is only layout. Setting a real edit aside is the worst fault, so most cases here must be read."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sizecheck_core import classify, open_change


def go(body):
    return f"package m\n\n{body}\n"


# Patterns are enough for these, so they hold for a pasted diff too.
SPACING = {
    "line ends": ("a.py", "x = 1\ny = 2\n", "x = 1\r\ny=2  \r\n"),
    "a byte-order mark": ("a.cs", "int a;\n", "\ufeffint a;\n"),
    "a last line end": ("a.js", "a();", "a();\n"),
    "an indent": ("a.js", "a();\nb();\n", "  a();\n\n  b();\n"),
    "a wrapped call": ("a.py", "call(a, b)\n", "call(\n    a,\n    b\n)\n"),
    "a wrapped call in C": ("a.c", "call(a, b);\n", "call(a,\n     b);\n"),
    "a brace on its own line": ("a.c", "int f() {\n  return 1 + 2;\n}\n", "int f()\n{\n  return 1 +\n    2;\n}\n"),
    "line ends in any format": ("a.cfg", "a = 1\n", "a = 1\r\n"),
    "aligned fields": ("a.go", go("type T struct {\nA int // one\n}"), go("type T struct {\n\tA   int  //  one\n}")),
    "an aligned value": ("a.yml", "a: 1\n", "a:   1\n"),
    "blank lines": ("a.py", "x = 1\n", "x = 1\n\n\n"),
    "a table": ("a.md", "| a | b |\n", "| a   | b   |\n"),
    "wrapped JSON": ("a.json", '{"a": [1, 2]}\n', '{\n  "a": [\n    1,\n    2\n  ]\n}\n'),
    "a script's indent": ("a.sh", "if a; then\nb\nfi\n", "if a; then\n  b\nfi\n"),
    "the same in CRLF": ("a.sh", "if a; then\r\nb\r\nfi\r\n", "if a; then\r\n  b\r\nfi\r\n"),
    "an apostrophe in a comment": ("a.sh", "# don't\nb\n", "# don't\n  b\n"),
    "braces that git pairs wrongly": (
        "a.js",
        "if (a) {\nif (b) {\nc()\n  }\n}\n",
        "  if (a) {\nif (b) {\nc()\n}\n  }\n",
    ),
}
FORMATTING = {
    "Kotlin": ("a.kt", "fun f(a: Int) { g(a); h() }\n", "fun f(\n  a: Int,\n) {\n  g(a)\n  h()\n}\n"),
    "a chain in Kotlin": ("a.kt", "val a = b.c().d { e }\n", "val a =\n  b\n    .c()\n    .d { e }\n"),
    "C#": (
        "a.cs",
        "class A { int[] b = { 1, 2 }; }\n",
        "class A\n{\n    int[] b =\n    {\n        1,\n        2,\n    };\n}\n",
    ),
    "Swift": ("a.swift", "func f() { g(a: [1, 2]); h() }\n", "func f() {\n  g(a: [\n    1,\n    2,\n  ])\n  h()\n}\n"),
    "Ruby": ("a.rb", "def f a\n  g 'b', [a]\nend\n", 'def f(a)\n  g(\n    "b",\n    [a],\n  )\nend\n'),
    "PHP": ("a.php", "<?php\n$a = new B . f(['c'  => \"d\"]);\n", "<?php\n$a = new B().f([\n    'c' => 'd',\n]);\n"),
    "Python": ("a.py", "def f(a):\n  return g('x', [a])\n", 'def f(\n    a,\n):\n    return g("x", [a,])\n'),
    "Python's brackets": ("a.py", "x = a and \\\n  b\n", "x = (\n    a\n    and b\n)\n"),
    "a wrapped import": ("a.py", "from a import b, c\n", "from a import (\n    b,\n    c,\n)\n"),
    "a docstring": ("a.py", "def f():\n  '''A.\n\n  B.\n  '''\n", 'def f():\n    """A.\n\n    B.\n    """\n'),
    "TypeScript": ("a.ts", "const a = f(b, 'c', x => x)\n", 'const a = f(\n  b,\n  "c",\n  (x) => x,\n);\n'),
    "a line that stays": ("a.js", "x = f(a,\n  b,\n  c)\n", "x = f(\n  a,\n  b,\n  c,\n);\n"),
    "markup": ("a.tsx", "const a = <p>b c</p>\n", "const a = (\n  <p>\n    b\n    c\n  </p>\n);\n"),
    "a component's script": ("a.vue", "<script>\nf('a')\n</script>\n", '<script>\nf("a");\n</script>\n'),
    "a semicolon before a comment": ("a.js", "a = 1 // b\n", "a = 1; // b\n"),
    "a semicolon that starts a line": ("a.js", "a = 'b'\n;[c] = d\n", 'a = "b";\n[c] = d;\n'),
    "one that starts a block": ("a.js", "if (a) {\n  ;[b] = c\n}\n", "if (a) {\n  [b] = c;\n}\n"),
    "escaped quotes": ("a.js", "f('it\\'s')\n", 'f("it\'s")\n'),
    "the same in Python": ("a.py", "f('it\\'s')\n", 'f("it\'s")\n'),
    "members": ("a.ts", "interface A { a: B, c: D }\n", "interface A {\n  a: B;\n  c: D;\n}\n"),
    "a union": ("a.ts", "type A = B | C\n", "type A =\n  | B\n  | C;\n"),
    "a macro's arguments": ("a.rs", "fn f() { m!(a, b); }\n", "fn f() {\n m!(\n a,\n b,\n );\n}\n"),
    "Go": ("a.go", go("func f() { g(a); h() }"), go("func f() {\n\tg(\n\t\ta,\n\t)\n\th()\n}")),
    "Rust": ("a.rs", "fn f() { a.b(c).d() }\n", "fn f() {\n    a.b(\n        c,\n    )\n    .d()\n}\n"),
    "Java": (
        "A.java",
        "class A { int f() { return a + b; } }\n",
        "class A\n{\n int f()\n {\n return a\n + b;\n }\n}\n",
    ),
}
SORTING = {
    "Kotlin": ("a.kt", "import b.B\nimport a.A\n", "import a.A\nimport b.B\n"),
    "C#": ("a.cs", "using B;\nusing A;\n", "using A;\nusing B;\n"),
    "Swift": ("a.swift", "import B\nimport A\n", "import A\nimport B\n"),
    "PHP": ("a.php", "<?php\nuse B\\B;\nuse A\\A;\n", "<?php\nuse A\\A;\nuse B\\B;\n"),
    "Go, one by one": ("a.go", go('import "os"\nimport "fmt"'), go('import "fmt"\nimport "os"')),
    "joined": ("a.py", "from a import c\nfrom a import b\n", "from a import b, c\n"),
    "TypeScript": (
        "a.ts",
        "import b from 'b'\nimport { d, c } from 'a'\n",
        "import { c, d } from 'a'\nimport b from 'b'\n",
    ),
    "require": (
        "a.js",
        "const b = require('b')\nconst a = require('a')\n",
        "const a = require('a')\nconst b = require('b')\n",
    ),
    "Python": ("a.py", "import sys\nfrom a import c, b\nimport os\n", "import os\nimport sys\n\nfrom a import b, c\n"),
    "Go": ("a.go", go('import (\n\t"os"\n\tx "a.b/c"\n\t"fmt"\n)'), go('import (\n\t"fmt"\n\t"os"\n\n\tx "a.b/c"\n)')),
    "Rust": ("a.rs", "use b::{d, c};\n#[cfg(x)]\nuse a::e;\n", "#[cfg(x)]\nuse a::e;\nuse b::{c, d};\n"),
    "Java": ("A.java", "import b.B;\nimport a.A;\nclass C {}\n", "import a.A;\nimport b.B;\nclass C {}\n"),
}
MEANING = {
    "a line break before a minus in Kotlin": (
        "a.kt",
        "fun f() {\n  val a = b - c\n}\n",
        "fun f() {\n  val a = b\n  -c\n}\n",
    ),
    "one after its return": ("a.kt", "fun f() {\n  return g()\n}\n", "fun f() {\n  return\n  g()\n}\n"),
    "a semicolon before its lambda": ("a.kt", "fun f() {\n  g();\n  { h() }\n}\n", "fun f() {\n  g()\n  { h() }\n}\n"),
    "space in its template": ("a.kt", 'val a = "$b c"\n', 'val a = "$b  c"\n'),
    "a condition that moves in C#": (
        "a.cs",
        "#if A\nclass B {}\n#endif\nclass C {}\n",
        "#if A\nclass B {}\nclass C {}\n#endif\n",
    ),
    "space in its verbatim string": (
        "a.cs",
        'class A { string b = @"c\n d"; }\n',
        'class A { string b = @"c\n  d"; }\n',
    ),
    "space around a question mark in Swift": ("a.swift", "let a = b ? .c : d\n", "let a = b?.c : d\n"),
    "the indent of its long string": ("a.swift", 'let a = """\n  b\n  """\n', 'let a = """\n  b\n"""\n'),
    "quotes around code in Ruby": ("a.rb", "a = '#{b}'\n", 'a = "#{b}"\n'),
    "quotes around an escape": ("a.rb", "a = '\\n'\n", 'a = "\\n"\n'),
    "brackets after super": ("a.rb", "def f(a)\n  super\nend\n", "def f(a)\n  super()\nend\n"),
    "brackets that take a block": ("a.rb", "f g { 1 }\n", "f(g) { 1 }\n"),
    "space before a bracket": ("a.rb", "f(1) + 2\n", "f (1) + 2\n"),
    "a comma in a block's parameters": ("a.rb", "f { |a| a }\n", "f { |a,| a }\n"),
    "requires that change places": ("a.rb", 'require "b"\nrequire "a"\n', 'require "a"\nrequire "b"\n'),
    "a here-document's indent": ("a.rb", "a = <<B\n c\nB\n", "a = <<B\n  c\nB\n"),
    "quotes around a variable in PHP": ("a.php", "<?php\n$a = '$b';\n", '<?php\n$a = "$b";\n'),
    "space in its page": ("a.php", "<pre> <?= $a ?></pre>\n", "<pre>  <?= $a ?></pre>\n"),
    "space before its tag": ("a.php", "<?php\n$a = 1;\n", " <?php\n$a = 1;\n"),
    "a dedent": ("a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"),
    "a stray indent": ("a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\n      c()\n"),
    "an else": ("a.py", "if a:\n if b:\n    c()\n else:\n    d()\n", "if a:\n if b:\n    c()\nelse:\n    d()\n"),
    "brackets that held a line": ("a.py", "x = (a +\n     b)\n", "x = a +\\\n\n     b\n"),
    "brackets that are needed": ("a.py", "x = (a +\n     b)\n", "x = a +\n     b\n"),
    "precedence": ("a.js", "x = (a + b) * c\n", "x = a + b * c\n"),
    "a field that is called": ("a.rs", "fn f() { (a.b)(); }\n", "fn f() { a.b(); }\n"),
    "a tuple": ("a.py", "x = (a,)\n", "x = (a)\n"),
    "an unpacking": ("a.py", "(a,) = x\n", "(a) = x\n"),
    "a tuple type": ("a.rs", "type T = (A,);\n", "type T = (A);\n"),
    "a lost comma": ("a.py", "x = [\n 'a',\n 'b',\n]\n", "x = [\n 'a'\n 'b',\n]\n"),
    "a semicolon before a bracket": ("a.js", "a = b;\n(c)()\n", "a = b\n(c)()\n"),
    "a semicolon in Rust": ("a.rs", "fn f() {\n g()\n}\n", "fn f() {\n g();\n}\n"),
    "quotes that interpolate": ("a.js", "f('${a}')\n", "f(`${a}`)\n"),
    "a character for a string": ("A.java", "class A { Object a = 'b'; }\n", 'class A { Object a = "b"; }\n'),
    "a script's quotes": ("a.sh", "echo '$A'\n", 'echo "$A"\n'),
    "a name cut in two": ("a.py", "not x\n", "notx\n"),
    "a break after return": ("a.js", "function f() {\nreturn value\n}\n", "function f() {\nreturn\nvalue\n}\n"),
    "one before a bracket": ("a.js", "function f() {\nreturn (a)\n}\n", "function f() {\nreturn\n(a)\n}\n"),
    "a tuple cut in two": ("a.py", "x = 1, 2\n", "x = 1,\n2\n"),
    "a first statement out of line": ("a.py", "if a:\n    b()\n    c()\n", "if a:\n      b()\n    c()\n"),
    "code that joins a comment": ("a.js", "// allow,\ndeny()\n", "// allow, deny()\n"),
    "a directive": ("a.go", "//go:build a\n" + go(""), "// go:build a\n" + go("")),
    "lines that swap places": ("a.js", "check();\npay();\n", " pay();\n check();\n"),
    "a string": ("a.js", 'split("a b")\n', 'split("a  b")\n'),
    "a pattern": ("a.js", "match(/a b/)\n", "match(/a  b/)\n"),
    "a string after a division": ("a.js", 'run(n / 2, "ls a/x")\n', 'run(n / 2, "ls a/ x")\n'),
    "a string after a lifetime": (
        "a.rs",
        "const M: &'static str = \"can't: {}\";\n",
        "const M: &'static str = \"can't:{}\";\n",
    ),
    "a raw string": ("a.go", go("const A = `\na:\n  b: 1\n`"), go("const A = `\na:\nb: 1\n`")),
    "a blank line in a string": ("a.py", 'A = """a\nb"""\n', 'A = """a\n\nb"""\n'),
    "a string's line end": ("a.py", 'A = """a\nb"""\n', 'A = """a \nb"""\n'),
    "a template": ("a.ts", "const a = `\n  b\n`\n", "const a = `\nb\n`\n"),
    "a text block": (
        "A.java",
        'class A { String a = """\n  b\n  """; }\n',
        'class A { String a = """\n   b\n  """; }\n',
    ),
    "a Kotlin string": ("a.kt", 'val a = """\n  b\n"""\n', 'val a = """\nb\n"""\n'),
    "a verbatim string": ("a.cs", 'var a = @"\n  b\n";\n', 'var a = @"\nb\n";\n'),
    "a raw string in C++": ("a.cpp", 'auto a = R"(\n  b\n)";\n', 'auto a = R"(\nb\n)";\n'),
    "a here-document": ("a.sh", "cat <<EOF\n  a: 1\nEOF\n", "cat <<EOF\na: 1\nEOF\n"),
    "the end of one": ("a.sh", "cat <<EOF\na\nEOF\n", "cat <<EOF\na\n  EOF\n"),
    "one in Ruby": ("a.rb", "a = <<~TEXT\n  b c\nTEXT\n", "a = <<~TEXT\n  b  c\nTEXT\n"),
    "one in PHP": ("a.php", "<?php\n$a = <<<T\n b\nT;\n", "<?php\n$a = <<<T\nb\nT;\n"),
    "markup text": ("a.tsx", "const a = <b>{c} {d}</b>\n", "const a = <b>{c}{d}</b>\n"),
    "markup text that wraps": ("a.jsx", "const a = <b><i/> <i/></b>\n", "const a = <b><i/>\n<i/></b>\n"),
    "a component's markup": ("a.vue", "<template><b>a</b> <i/></template>\n", "<template><b>a</b><i/></template>\n"),
    "Pug": ("a.vue", '<template lang="pug">\na\n  b\n</template>\n', '<template lang="pug">\na\nb\n</template>\n'),
    "preformatted text": ("a.html", "<pre>\na b\n</pre>\n", "<pre>\na  b\n</pre>\n"),
    "a fenced block": ("a.md", "```\na b\n```\n", "```\na  b\n```\n"),
    "a hard break": ("a.md", "a  \nb\n", "a\nb\n"),
    "nesting in YAML": ("a.yml", "a:\n  b: 1\n", "a:\nb: 1\n"),
    "a key": ("a.yml", "a: b\n", "a:b\n"),
    "a block in YAML": ("a.yml", "a: |\n  b c\n", "a: |\n  b  c\n"),
    "a blank line in one": ("a.yml", "a: >\n  b\n  c\n", "a: >\n  b\n\n  c\n"),
    "a recipe": ("Makefile", "a:\n\tcc a\n", "a:\n    cc a\n"),
    "a decrement": ("a.c", "a - -b\n", "a --b\n"),
    "a macro": ("a.c", "#define F (x)\n", "#define F(x)\n"),
    "a space after a backslash": ("a.sh", "a \\\n b\n", "a \\ \n b\n"),
    "a blank line after one": ("a.sh", "a \\\n b\n", "a \\\n\n b\n"),
    "an argument": ("a.sh", "rm -r /tmp/x\n", "rm -r / tmp/x\n"),
    "a script in CRLF": ("a.sh", "one a\ntwo b\nsix c\n", "one a\r\ntwo b\r\nsix c\r\n"),
    "CRLF below a shebang": ("a.sh", "#!/bin/sh\none a\ntwo b\n", "#!/bin/sh\none a\r\ntwo b\r\n"),
    "one more CRLF": ("a.sh", "one a\ntwo b\n# c\r\n", "one a\r\ntwo b\n# c\r\n"),
    "a shebang in CRLF": ("a.py", "#!/bin/python\na\n", "#!/bin/python\r\na\r\n"),
    "a shebang pushed down": ("run", "#!/bin/sh\na\n", "\n#!/bin/sh\na\n"),
    "a mark before a shebang": ("a.sh", "#!/bin/sh\n", "\ufeff#!/bin/sh\n"),
    "a selector": ("a.css", "a .b {}\n", "a.b {}\n"),
    "a value's end": ("a.properties", "a=b\n", "a=b \n"),
    "a blank line in any format": ("a.http", "a\nb\n", "a\n\nb\n"),
    "an element's text": ("a.xml", "<a>b c</a>\n", "<a>b  c</a>\n"),
    "a bare value": ("a.yml", "a: b c\n", "a: b  c\n"),
    "a line that joins a macro": ("a.c", "#define A 1\n+ 2\n", "#define A 1 + 2\n"),
    "a quote in a raw string": ("a.py", "f(r'a\\'')\n", 'f(r"a\'")\n'),
    "a backslash before a quote": ("a.js", 'f("a\\\\\'")\n', 'f("a\\\'")\n'),
    "columns": ("a.tsv", "a\t\tb\n", "a\tb\t\n"),
    "imports that only run": ("a.ts", "import './a'\nimport './b'\n", "import './b'\nimport './a'\n"),
    "an import that passes one": ("a.ts", "import './a'\nimport b from 'b'\n", "import b from 'b'\nimport './a'\n"),
    "one in Go": ("a.go", go('import (\n_ "b"\n_ "a"\n)'), go('import (\n_ "a"\n_ "b"\n)')),
    "one in Python": ("a.py", "import z  # noqa: F401\nimport a\n", "import a\nimport z  # noqa: F401\n"),
    "an import that passes code": ("a.py", "patch()\nready()\nimport a\n", "import a\npatch()\nready()\n"),
    "imports of one name": ("a.py", "from b import x\nfrom a import x\n", "from a import x\nfrom b import x\n"),
    "a name that is lost in sorting": ("a.py", "import z\nfrom a import b, c\n", "from a import b\nimport z\n"),
    "a default for a name": (
        "a.ts",
        "import z from 'z'\nimport { a } from 'a'\n",
        "import a from 'a'\nimport z from 'z'\n",
    ),
    "a semicolon that ends an if": ("a.js", "if (a)\n b()\n", "if (a);\n b()\n"),
    "an operator": ("a.ts", "a = b |\n c\n", "a = b\n c\n"),
    "a tuple in a macro": ("a.rs", "fn f() { m!((a,)); }\n", "fn f() { m!((a)); }\n"),
    "stars": ("a.py", "from b import *\nfrom a import *\n", "from a import *\nfrom b import *\n"),
    "an import that leaves a block": ("a.py", "if a:\n    import b\n    import c\n", "import c\nif a:\n    import b\n"),
    "aliases that swap": ("a.ts", "import { a as b, c as d } from 'x'\n", "import { c as b, a as d } from 'x'\n"),
    "an attribute that changes hands": (
        "a.rs",
        "#[cfg(x)]\nuse b::c;\nuse a::d;\n",
        "#[cfg(x)]\nuse a::d;\nuse b::c;\n",
    ),
    "macros": ("a.rs", "#[macro_use]\nmod b;\nmod a;\n", "mod a;\n#[macro_use]\nmod b;\n"),
}
TABLES = {"spacing": SPACING, "formatting": FORMATTING, "sorting": SORTING, "meaning": MEANING}


def by_path(report):
    return {file.path: file for file in report.explanation.files}


@pytest.fixture(scope="module")
def files(new_repo):
    """Each case's file, as git gives it and as its diff does. They share one change, which is much quicker."""
    paths, before, after = {}, {}, {}
    for table, cases in TABLES.items():
        for name, (path, old, new) in cases.items():
            paths[table, name] = path = f"{len(paths)}/{path}"
            before[path], after[path] = old, new
    repo = new_repo(before, after)
    with open_change(input=repo.raw("diff", "main", "work")) as change:
        reports = {"git": by_path(repo.ask(classify, explain=True)), "pasted": by_path(classify(change, explain=True))}
    return lambda source, table, name: reports[source][paths[table, name]]


@pytest.mark.parametrize("source", ["git", "pasted"])
@pytest.mark.parametrize("name", SPACING)
def test_spacing_is_set_aside(files, source, name):
    file = files(source, "spacing", name)
    assert file.set_aside.whitespace == file.lines > 0


@pytest.mark.parametrize("name", FORMATTING)
def test_a_formatters_run_is_set_aside(files, name):
    file = files("git", "formatting", name)
    assert file.set_aside.whitespace == file.lines > 0


@pytest.mark.parametrize("name", SORTING)
def test_sorted_imports_are_moved(files, name):
    file = files("git", "sorting", name)
    assert (file.to_read, file.set_aside.moved > 0) == (0, True)


@pytest.mark.parametrize("source", ["git", "pasted"])
@pytest.mark.parametrize("name", MEANING)
def test_what_changes_the_meaning_is_read(files, source, name):
    assert files(source, "meaning", name).to_read


def test_a_real_edit_among_rewrapped_lines_is_all_that_is_read(new_repo):
    before = "".join(f"const a{n} = f{n}(b{n}, 'c')\n" for n in range(9))
    after = "".join(f'const a{n} = f{n}(\n  b{n},\n  "c",\n);\n' for n in range(9)).replace("b4", "other")
    assert new_repo({"a.ts": before}, {"a.ts": after}).ask(classify).reading.lines == 5


def test_wrapping_code_in_a_block_leaves_the_new_lines_to_read(new_repo):
    before, after = go("func f() {\n\ta()\n\tb()\n}"), go("func f() {\n\tif c {\n\t\ta()\n\t\tb()\n\t}\n}")
    assert new_repo({"a.go": before}, {"a.go": after}).ask(classify).reading.lines == 2


PROGRAM = """\
class Cart(Base):
    def total(self, rate=(1,), *rest):
        for item in self.items[1, 2]:
            if not (item and rate) or rest:
                yield (item.price - 1) * 2, f"{item!r} "
            else:
                del item
        text = '''a
        b'''
        return [text, "c",
                "d"]
"""
edits = st.tuples(
    st.integers(0, len(PROGRAM) - 2), st.integers(0, 4), st.sampled_from(["", " ", "    ", *"\n,;()'\"\\"])
)


def tree(source):
    try:
        return ast.dump(ast.parse(source))
    except IndentationError:
        return None
    except SyntaxError:  # the grammar forgives a few of these, which no one can miss for long
        return tree(PROGRAM)


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@settings(max_examples=3, phases=["generate"])
@given(st.lists(edits, min_size=100, max_size=100, unique=True))
def test_python_agrees_that_what_is_set_aside_changes_nothing(new_repo, changes):
    after = {f"{n}.py": PROGRAM[:at] + new + PROGRAM[at + cut :] for n, (at, cut, new) in enumerate(changes)}
    report = new_repo(dict.fromkeys(after, PROGRAM), after).ask(classify, explain=True)
    for file in report.explanation.files:
        if file.set_aside.whitespace == file.lines:
            assert tree(after[file.path]) == tree(PROGRAM), after[file.path]
