"""Changes whose pieces cannot land in just any order. Each is a base, and what the change does to it."""


def edited(base, *edits):
    """Each edit is a path, a text that the file holds, and what replaces that. A new file has None for the text."""
    head = {}
    for path, old, new in edits:
        text = head.get(path, base.get(path))
        assert old is None or old in text, old
        head[path] = new if old is None else text.replace(old, new)
    return base, head


def go(z, a, *edits):
    return edited({"go.mod": "module m\ngo 1.21\n", "z.go": f"package m\n\n{z}", "a.go": f"package m\n\n{a}"}, *edits)


def rust(z, a, *edits):
    manifest = '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n'
    base = {"Cargo.toml": manifest, "src/lib.rs": "pub mod a;\npub mod z;\n", "src/z.rs": z, "src/a.rs": a}
    return edited(base, *((f"src/{path}", old, new) for path, old, new in edits))


def java(z, a, *edits):
    return edited({"Z.java": z, "A.java": a}, *edits)


def ts(z, a, *edits):
    return edited({"z.ts": z, "a.ts": a}, *edits)


def python(z, a, *edits):
    test = "import unittest\nimport a\n\nclass T(unittest.TestCase):\n    def test(self):\n        assert a.f() == 1\n"
    return edited({"z.py": z, "a.py": a, "test_a.py": test}, *edits)


def ruby(z, a, *edits):
    return edited(
        {"z.rb": z, "a.rb": f'require_relative "z"\n\n{a}', "test_a.rb": 'require_relative "a"\n\nexit f == 1\n'},
        *edits,
    )


def php(z, a, *edits):
    test = "<?php\nrequire 'z.php';\nrequire 'a.php';\nexit(A\\f() === 1 ? 0 : 1);\n"
    return edited(
        {"z.php": f"<?php\nnamespace Z;\n\n{z}", "a.php": f"<?php\nnamespace A;\n\n{a}", "test_a.php": test}, *edits
    )


RUBY = {
    "a method with a new keyword, in a module": ruby(
        "module Z\n  class Box\n    def side\n      1\n    end\n\n    def old\n      0\n    end\n  end\nend\n",
        "def f\n  Z::Box.new.side + Z::Box.new.old\nend\n",
        ("z.rb", "def side\n      1", "def side(unit:)\n      unit"),
        ("z.rb", "\n    def old\n      0\n    end\n", ""),
        ("a.rb", "side + Z::Box.new.old", "side unit: 1"),
    ),
    "a mixin in a new file": ruby(
        "class Box\n  def side\n    1\n  end\nend\n",
        "def f\n  Box.new.side\nend\n",
        ("m.rb", None, "module Sized\n  UNIT = 1\n\n  def unit\n    UNIT\n  end\nend\n"),
        (
            "z.rb",
            "class Box\n  def side\n    1",
            'require_relative "m"\n\nclass Box\n  include Sized\n\n  def side\n    unit',
        ),
    ),
    "a file that is required for others": ruby(
        "class Box\nend\n",
        "def f\n  1\nend\n",
        ("m.rb", None, "class Unit\n  def size\n    1\n  end\nend\n"),
        ("z.rb", "class Box", 'require_relative "m"\n\nclass Box'),
        ("a.rb", "  1", "  Unit.new.size"),
    ),
    "an instance variable is renamed": ruby(
        "class Box\n  def fill\n    @side = 1\n    self\n  end\n\n  def side\n    @side + 0\n  end\nend\n",
        "def f\n  Box.new.fill.side\nend\n",
        ("z.rb", "@side = 1", "@edge = 2"),
        ("z.rb", "@side + 0", "@edge - 1"),
    ),
    "a method that is named by a symbol": ruby(
        "class Box\n  def side\n    send(:one)\n  end\n\n  private\n\n  def one\n    1\n  end\nend\n",
        "def f\n  Box.new.side\nend\n",
        ("z.rb", ":one", ":unit"),
        ("z.rb", "def one\n    1", "def unit\n    [0].size"),
    ),
}
PHP = {
    "a new class, and its use": php(
        "class Box\n{\n    public function side(): int\n    {\n        return 1;\n    }\n}\n",
        "use Z\\Box;\n\nfunction f()\n{\n    return (new Box())->side();\n}\n",
        ("z.php", "class Box", "class Unit\n{\n    const ONE = 1;\n}\n\nclass Box"),
        ("z.php", "side(): int\n    {\n        return 1", "side(int $unit): int\n    {\n        return $unit"),
        ("a.php", "Box;\n", "Box;\nuse Z\\Unit;\n"),
        ("a.php", "side()", "side(unit: Unit::ONE)"),
    ),
    "an interface that asks for more": php(
        "interface Shape\n{\n    public function area();\n}\n",
        "class Dot implements \\Z\\Shape\n{\n    public function area()\n    {\n    }\n}\n\n"
        "function f()\n{\n    return 1;\n}\n",
        ("z.php", "area();\n", "area();\n\n    public function sides();\n"),
        ("a.php", "    }\n}", "    }\n\n    public function sides()\n    {\n    }\n}"),
    ),
}
GO = {
    "a result's type, under another name": go(
        "func g() int {\n\treturn 1\n}\n",
        "func F() bool {\n\tv := g()\n\treturn v > 0\n}\n",
        ("z.go", "int {\n\treturn 1", "bool {\n\treturn true"),
        ("a.go", "v > 0", "v"),
    ),
    "a type that comes through unchanged code": go(
        "type ID int\n\nfunc Find(id ID) {}\n",
        "func F() {\n\tFind(\n\t\t1,\n\t)\n}\n",
        ("z.go", "ID int", "ID string"),
        ("a.go", "1,", '"1",'),
    ),
    "two ends of an unchanged call": go(
        "func give() int { return 0 }\n\nvar _ = take(give())\n",
        "func take(n int) bool { return true }\n",
        ("z.go", "int { return 0", 'string { return ""'),
        ("a.go", "n int", "n string"),
    ),
    "a field of a literal by position": go(
        "type P struct {\n\tx int\n}\n",
        "var origin = P{\n\t0,\n}\n",
        ("z.go", "x int\n", "x int\n\ty int\n"),
        ("a.go", "0,\n", "0,\n\t1,\n"),
    ),
    "a new type meets an interface": go(
        "type Z int\n",
        'import "sort"\n\nfunc F() {\n\tsort.Ints(nil)\n}\n',
        ("z.go", "Z int\n", "Z int\n\ntype L []int\n\nfunc (l L) Len() int { return 0 }\n"),
        ("z.go", "{ return 0 }\n", "{ return 0 }\n\nfunc (l L) Less(i, j int) bool { return false }\n"),
        ("z.go", "false }\n", "false }\n\nfunc (l L) Swap(i, j int) {}\n"),
        ("a.go", "Ints(nil)", "Sort(L{})"),
    ),
    "an interface gains a method": go(
        "type I interface {\n\tA()\n}\n\nvar _ I = T{}\n",
        "type T struct{}\n\nfunc (T) A() {}\n",
        ("z.go", "\tA()\n", "\tA()\n\tB()\n"),
        ("a.go", "A() {}\n", "A() {}\n\nfunc (T) B() {}\n"),
    ),
    "an import changes hands": go(
        "const Z = 1\n",
        'import "os"\n\nfunc A() {\n\tos.Exit(1)\n}\n\nfunc B() {\n\tprintln(2)\n}\n',
        ("a.go", "os.Exit(1)", "panic(1)"),
        ("a.go", "println(2)", "os.Clearenv()"),
    ),
    "a package whose names are all imported": go(
        "const Z = 1\n",
        "const A = 1\n",
        ("p/p.go", None, "package p\n\nconst P = 1\n"),
        ("a.go", "const A = 1\n", 'import . "m/p"\n\nconst A = 1\n\nconst B = 2\n\nconst C = P\n'),
    ),
    "a constant moves in its package": go(
        "const N = 1\n\nconst Z = 2\n",
        "var A = N\n",
        ("z.go", "const N = 1\n\n", ""),
        ("a.go", "N\n", "N\n\nconst N = 1\n"),
    ),
}

RUST = {
    "a variant, and an arm that does not name it": rust(
        "pub enum Z {\n    N,\n}\npub fn make() -> Z {\n    Z::N\n}\n",
        "use crate::z::{make, Z};\npub fn f() {\n    match make() {\n        Z::N => {}\n    }\n}\n",
        ("z.rs", "N,\n", "N,\n    M,\n"),
        ("a.rs", "=> {}\n", "=> {}\n        _ => {}\n"),
    ),
    "a field, and a pattern that does not name it": rust(
        "pub struct Z {\n    pub n: u8,\n}\n",
        "use crate::z::Z;\npub fn f(z: Z) -> u8 {\n    let Z { n } = z;\n    n\n}\n",
        ("z.rs", "u8,\n", "u8,\n    pub m: u8,\n"),
        ("a.rs", "{ n }", "{ n, .. }"),
    ),
    "a new module": rust(
        "pub fn z() {}\n",
        "pub fn f() {\n}\n",
        ("lib.rs", "pub mod z;\n", "pub mod y;\npub mod z;\n"),
        ("y.rs", None, "pub fn g() {}\n\npub fn h() {}\n"),
        ("a.rs", "{\n", "{\n    crate::y::g()\n"),
    ),
    "a derive that an edit relies on": rust(
        "pub struct Z;\npub fn make() -> Z {\n    Z\n}\n",
        "pub fn f() {\n    let z = crate::z::make();\n    drop(z);\n}\n",
        ("z.rs", "pub struct", "#[derive(Debug)]\npub struct"),
        ("a.rs", "drop(z)", 'println!("{z:?}")'),
    ),
    "a conversion behind a question mark": rust(
        "pub struct E;\n",
        "use crate::z::E;\npub fn f() -> Result<u8, E> {\n    Ok(1)\n}\n",
        ("z.rs", "E;\n", "E;\n\nimpl From<()> for E {\n    fn from(_: ()) -> E {\n        E\n    }\n}\n"),
        ("a.rs", "Ok(1)", "Ok(Err::<u8, ()>(())?)"),
    ),
    "a trait that is imported for its methods": rust(
        "pub fn z() {}\n",
        "pub fn f(v: &mut Vec<u8>) {\n    v.clear();\n}\n",
        ("a.rs", "pub fn f", "use std::io::Write;\n\npub fn g(_: impl Write) {}\n\npub fn f"),
        ("a.rs", "v.clear()", "v.flush().ok()"),
    ),
    "a directive that has to come first": rust(
        "pub fn z() {}\n",
        "pub use std::mem::swap;\n\npub fn f() {}\n",
        ("a.rs", "pub use std::mem::swap;", "#![allow(unused)]\n\npub use std::cmp::max;"),
    ),
    "modules under one condition": rust(
        "pub fn z() {}\n",
        "pub fn f() {\n    crate::z::z()\n}\n",
        ("lib.rs", "pub mod", "#[cfg(any())]\npub mod"),
    ),
    "a trait gains a method": rust(
        "pub trait T {\n    fn a(&self);\n}\n",
        "impl crate::z::T for u8 {\n    fn a(&self) {}\n}\n",
        ("z.rs", ";\n", ";\n    fn b(&self);\n"),
        ("a.rs", "{}\n", "{}\n    fn b(&self) {}\n"),
    ),
}

JAVA = {
    "a new exception, caught on other lines": java(
        "class Z {\n  static void g() {\n  }\n}\n",
        "class A {\n  void f() {\n    Z.g();\n  }\n}\n",
        ("Z.java", "g() {", "g() throws Exception {"),
        ("A.java", "f() {", "f() throws Exception {"),
    ),
    "an exception becomes checked": java(
        "class Z extends RuntimeException {\n  static void g() throws Z {\n  }\n}\n",
        "class A {\n  void f() {\n    Z.g();\n  }\n}\n",
        ("Z.java", "RuntimeException", "Exception"),
        ("A.java", "f() {", "f() throws Exception {"),
    ),
    "a final field, and an annotation's import": java(
        "class Z {\n  Z() {\n  }\n}\n",
        "class A {\n}\n",
        ("Z.java", "  Z() {\n", "  final int n;\n\n  Z() {\n    n = 1;\n"),
        ("A.java", "class A {\n", "import java.beans.Transient;\n\nclass A {\n  @Transient\n  void g() {\n  }\n"),
    ),
    "a new heir, with no mark on its methods": java(
        "class Z {\n}\n",
        "class A {\n}\n",
        ("B.java", None, "class B implements java.util.function.IntSupplier {\n  int n;\n}\n"),
        ("B.java", "}\n", "\n  public int getAsInt() {\n    return 1;\n  }\n}\n"),
    ),
    "a lambda follows its interface": java(
        "interface Z {\n  void g();\n}\n",
        "class A {\n  static void run(Z z) {\n  }\n\n  void f() {\n    run(() -> {});\n  }\n}\n",
        ("Z.java", "g()", "g(int n)"),
        ("A.java", "() -> {}", "n -> {}"),
    ),
    "a constructor takes the default one's place": java(
        "class Z {\n}\n",
        "class A {\n  Z z = new Z(\n  );\n}\n",
        ("Z.java", "{\n", "{\n  Z(int n) {\n  }\n"),
        ("A.java", "Z(\n", "Z(\n    1\n"),
    ),
}

TYPESCRIPT = {
    "a required property, in an object with no type": ts(
        "export interface O {\n  n: number\n}\nexport const g = (o: O) => o\n",
        "import { g } from './z'\nexport const f = () => g({\n  n: 1,\n})\n",
        ("z.ts", "number\n", "number\n  m: number\n"),
        ("a.ts", "1,\n", "1,\n  m: 2,\n"),
    ),
    "an alias behind a field": ts(
        "export type Id = number\nexport class Z {\n  id!: Id\n}\n",
        "import { Z } from './z'\nexport const f = (z: Z) => z.id\n  .toFixed()\n",
        ("z.ts", "= number", "= string"),
        ("a.ts", "toFixed", "trim"),
    ),
    "an inferred result": ts(
        "export const g = () => {\n  return 1\n}\nexport const h = () => g()\n",
        "import { h } from './z'\nexport const f = () => h()\n  .toFixed()\n",
        ("z.ts", "return 1", "return 'a'"),
        ("a.ts", "toFixed", "trim"),
    ),
    "helpers come and go with their users": ts(
        "export const z = 1\n",
        "const old = 1\n\nexport const f = () => old\n",
        ("a.ts", "const old = 1\n", "const twice = (n: number) => 2 * n\n\nexport const g = () => twice(1)\n"),
        ("a.ts", "=> old", "=> 0"),
    ),
    "a list of exports, and a barrel": ts(
        "const n = 1\n\nexport { n }\n",
        "export const f = 1\n",
        ("z.ts", "\nexport { n }", "const m = 2\n\nexport { m, n }"),
        ("i.ts", None, "export * from './z'\n"),
        ("a.ts", "export const f = 1", "import { m } from './i'\n\nexport const f = m"),
    ),
    "a default import beside a list": ts(
        "export default 1\nexport const n = 2\n",
        "export const f = 1\n",
        ("a.ts", "export const f = 1", "import d, { n } from './z'\n\nexport const f = d\n\nexport const g = n"),
    ),
    "a key of a computed type": ts(
        "export type Of<T> = { n: T } & {\n  a: T\n}\nexport const api = { make: () => ({} as Of<number>) }\n",
        "import { api } from './z'\nexport const f = () => [api][0].make().n\n",
        ("z.ts", "a: T\n", "a: T\n  more: T\n"),
        ("a.ts", ").n", ").more"),
    ),
    "a function that an object holds": ts(
        "const g = (n: number) => n\nexport const api = { g }\n",
        "import { api } from './z'\nexport const f = () => api.g(\n  1,\n)\n",
        ("z.ts", "number", "string"),
        ("a.ts", "1,", "'a',"),
    ),
    "a group's own helper": ts(
        "declare function describe(n: string, f: () => void): void\ndeclare const it: typeof describe\n",
        "export const f = 1\n",
        ("b.test.ts", None, "describe('g', () => {\n  const n = () => 1\n\n  it('a', () => 0)\n\n  it('b', n)\n})\n"),
    ),
    "a group's own variables": ts(
        "declare function describe(n: string, f: () => void): void\ndeclare const it: typeof describe\n",
        "export const f = 1\n",
        (
            "b.test.ts",
            None,
            "describe('g', () => {\n  const n = 1\n\n  it('one', () => 0)\n\n  it('two', () => n)\n})\n",
        ),
    ),
}

PYTHON = {
    "a required field": python(
        "from dataclasses import dataclass\n\n@dataclass\nclass Z:\n    n: int\n",
        "from z import Z\n\ndef f():\n    return Z(\n        1,\n    ).n\n",
        ("z.py", "n: int\n", "n: int\n    m: int\n"),
        ("a.py", "1,\n", "1,\n        2,\n"),
    ),
    "another exception, caught on other lines": python(
        "def g():\n    raise KeyError\n",
        "import z\n\ndef f():\n    try:\n        z.g()\n    except KeyError:\n        return 1\n",
        ("z.py", "KeyError", "OSError"),
        ("a.py", "KeyError", "OSError"),
    ),
    "another result, unpacked on other lines": python(
        "def g():\n    return 1\n",
        "import z\n\ndef f():\n    result = z.g()\n    return result\n",
        ("z.py", "return 1", "return [1]"),
        ("a.py", "return result", "return result[0]"),
    ),
    "a rewritten expectation": python(
        "def g():\n    return 1\n",
        "import z\n\ndef f():\n    return z.g()\n",
        ("z.py", "1", "2"),
        ("test_a.py", "1", "2"),
    ),
    "one method sets what another reads": python(
        "class Z:\n    def a(self):\n        pass\n\n    def b(self):\n        return 1\n",
        "from z import Z\n\ndef f():\n    z = Z()\n    z.a()\n    return z.b()\n",
        ("z.py", "pass", "self.n = 1"),
        ("z.py", "return 1", "return self.n"),
    ),
    "a definition moves above its new user": python(
        "A = 1\n\ndef g():\n    return 1\n",
        "import z\n\ndef f():\n    return z.A\n",
        ("z.py", None, "def g():\n    return 1\n\nA = 1\nB = g()\nC = 3\n"),
        ("z.py", "A = 1", "A = g()"),
    ),
    "methods move up to a new base": python(
        "class Z:\n    def g(self):\n        return 1\n\n    def h(self):\n        pass\n",
        "from z import Z\n\ndef f():\n    return Z().g()\n",
        ("z.py", "    def g(self):\n        return 1\n\n", ""),
        (
            "z.py",
            "class Z:",
            "class Base:\n    def g(self, n=1):\n        assert n\n        return n\n\nclass Z(Base):",
        ),
    ),
    "annotations that need a directive": python(
        "class Z:\n    def g(self):\n        pass\n",
        "import z\n\ndef f():\n    return 1\n",
        ("z.py", "class Z:\n    def g(self)", "from __future__ import annotations\n\nclass Z:\n    def g(self) -> Z"),
    ),
    "a list of exports": python(
        "__all__ = ['g']\n\ndef g():\n    return 1\n",
        "from z import *\n\ndef f():\n    return g()\n",
        ("z.py", "['g']\n", "['g', 'h']\n\ndef h():\n    return 2\n"),
    ),
}
