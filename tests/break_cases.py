"""Small changes in each language, and what each does to the code that it leaves alone.

A case is a library, its user, and an edit. The user's line that should be named ends in the comment `here`.
"""

# ruff: noqa: E501 -- one case to a line reads best

from typing import NamedTuple

BROKEN, CHECK, FINE = "broken", "check", "fine"


class Layout(NamedTuple):
    library: str
    user: str
    library_start: str
    user_start: str
    others: dict


class Case(NamedTuple):
    language: str
    outcome: str
    promise: str
    library: str
    old: str
    new: str
    user: str

    def __str__(self):
        return f"{self.language}: {self.promise}"

    @property
    def layout(self):
        return LAYOUTS[self.language]

    def base(self):
        layout = self.layout
        texts = {layout.library: layout.library_start + self.library, layout.user: layout.user_start + self.user}
        return layout.others | {path: f"{text}\n" for path, text in texts.items()}

    def change(self):
        text = self.base()[self.layout.library]
        assert self.old in text
        return {self.layout.library: text.replace(self.old, self.new)}

    def place(self):
        lines = self.base()[self.layout.user].splitlines()
        (number,) = [number for number, line in enumerate(lines, 1) if line.endswith(" here")]
        return self.layout.user, number


LAYOUTS = {
    "python": Layout("lib.py", "use.py", "", "import lib\n", {}),
    "go": Layout(
        "lib/lib.go", "use.go", "package lib\n", 'package app\nimport "app/lib"\n', {"go.mod": "module app\ngo 1.21\n"}
    ),
    "java": Layout("lib/Lib.java", "app/Use.java", "package lib;\n", "package app;\nimport lib.Lib;\n", {}),
    "rust": Layout(
        "src/store.rs",
        "src/user.rs",
        "",
        "use crate::store;\n",
        {
            "Cargo.toml": "[package]\nname = 'app'\nversion = '0.1.0'\nedition = '2021'\n",
            "src/lib.rs": "pub mod store;\npub mod user;\n",
        },
    ),
    "typescript": Layout("lib.ts", "use.ts", "", "import * as lib from './lib'\n", {}),
    "javascript": Layout("lib.mjs", "use.mjs", "", "import * as lib from './lib.mjs'\n", {}),
    "kotlin": Layout("Lib.kt", "Use.kt", "package lib\n", "package app\nimport lib.*\n", {}),
    "java with kotlin": Layout("Lib.kt", "app/Use.java", "package lib\n", "package app;\nimport lib.*;\n", {}),
    "kotlin with java": Layout("lib/Lib.java", "Use.kt", "package lib;\n", "package app\nimport lib.Lib\n", {}),
    "csharp": Layout("Lib.cs", "Use.cs", "namespace Lib;\n", "using System;\nusing Lib;\n", {}),
    "swift": Layout("Lib.swift", "Use.swift", "", "import Foundation\n", {}),
    "ruby": Layout("lib/box.rb", "use.rb", "", 'require_relative "lib/box"\n', {}),
    "php": Layout("lib.php", "use.php", "<?php\nnamespace Lib;\n", "<?php\nnamespace Lib;\nrequire 'lib.php';\n", {}),
}

_BOX = "class Box:\n    def fill(self, n): pass\n    def seal(self): pass"
_DATA = "from dataclasses import dataclass\n@dataclass\nclass Box:\n    side: int"
_PYTHON = [
    (BROKEN, "a function is renamed", "def pack(): pass", "pack", "wrap", "lib.pack()  # here"),
    (BROKEN, "a name leaves the list of exports", "__all__ = ['pack', 'N']\nN = 1\ndef pack(): pass", "'pack', ", "", "from lib import *\npack()  # here"),
    (BROKEN, "a keyword is gone", "def pack(cert=1): pass", "cert=1", "", "lib.pack(cert=2, **{})  # here"),
    (BROKEN, "a method is gone", _BOX, "seal", "shut", "lib.Box().seal()  # here"),
    (BROKEN, "a method on a result needs more", f"{_BOX}\ndef make() -> Box: return Box()", ", n", ", n, m", "lib.make().fill(1)  # here"),
    (BROKEN, "an attribute is gone", "class Box:\n    def __init__(self): self.side = 1", "side", "edge", "lib.Box().side  # here"),
    (BROKEN, "an enum loses a member", "import enum\nclass Lid(enum.Enum):\n    ON = 1\n    OFF = 2", "OFF", "UP", "lib.Lid.OFF  # here"),
    (BROKEN, "a record needs a field", _DATA, "side: int", "side: int\n    mass: int", "lib.Box(1)  # here"),
    (BROKEN, "an inherited constructor needs more", "class Box:\n    def __init__(self): pass", "self)", "self, n)", "class Tin(lib.Box): pass\nTin()  # here"),
    (BROKEN, "a base's constructor is called in the old way", "class Box:\n    def __init__(self): pass", "self)", "self, n)", "class Tin(lib.Box):\n    def __init__(self):\n        super().__init__()  # here\nTin()"),
    (CHECK, "a function turns async", "def pack(): pass", "def", "async def", "lib.pack()  # here"),
    (CHECK, "a property turns into a method", "class Box:\n    @property\n    def side(self): pass", "    @property\n", "", "lib.Box().side  # here"),
    (CHECK, "a method turns abstract", f"import abc\n{_BOX}", "    def seal", "    @abc.abstractmethod\n    def seal", "class Tin(lib.Box):  # here\n    pass"),
    (CHECK, "an override keeps the old parameters", _BOX, ", n", ", n, m", "class Tin(lib.Box):\n    def fill(self, n): pass  # here"),
    (CHECK, "a base is dropped", f"{_BOX}\nclass Tin(Box): pass", "Tin(Box)", "Tin", "lib.Tin().seal()  # here"),
    (CHECK, "the user expects a failure", "def pack(): pass", "pack", "wrap", "try:\n    lib.pack()  # here\nexcept AttributeError:\n    pass"),
    (CHECK, "a decorator may give the argument", "def keep(f): return f\n@keep\ndef pack(): pass", "pack()", "pack(n)", "lib.pack()  # here"),
    (CHECK, "the class makes members up", _BOX, "seal(self)", "__getattr__(self, name)", "lib.Box().seal  # here"),
    (CHECK, "the module makes names up", "def pack(): pass", "def pack(): pass", "globals()['pa' + 'ck'] = len", "lib.pack  # here"),
    (CHECK, "a loop binds the name", "SIDE = 1", "SIDE = 1", "for SIDE in [1]: pass", "lib.SIDE  # here"),
    (CHECK, "an heir has the member", _BOX, "seal", "shut", "class Tin(lib.Box):\n    def seal(self): pass\ndef f(box: lib.Box): box.seal()  # here"),
    (CHECK, "a rare name is used on an unknown value", _BOX.replace("seal", "seal_lid"), "seal_lid", "shut", "def f(box): box.seal_lid()  # here"),
    (FINE, "a common name is used on an unknown value", _BOX, "seal", "shut", "def f(bag): bag.seal()"),
    (FINE, "a member moves to a base", _BOX, "class Box:", "class Base:\n    def seal(self): pass\nclass Box(Base):\n    pass\nclass Old:", "lib.Box().seal()"),
    (FINE, "a name now comes from outside", "def join(a): pass", "def join(a): pass", "from os.path import join", "lib.join('a')"),
    (FINE, "a record gains a default", _DATA, "side: int", "side: int\n    mass: int = 0", "lib.Box(1)"),
    (FINE, "an instance is passed by hand", _BOX, ", n", ", n, m=0", "lib.Box.fill(lib.Box(), 1)"),
    (FINE, "an override of the library's is dropped", "class Box(dict):\n    def get(self, key): return super().get(key)", "def get(self, key): return super().get(key)", "pass", "lib.Box().get(1)"),
    (FINE, "the call was wrong already", "def pack(a, b): pass", "a, b", "a, b, c", "def never(): lib.pack()"),
]  # fmt: skip

_STRUCT = "type Box struct {\nSide int\n}\nfunc New() (*Box, error) { return nil, nil }\nfunc (b *Box) Seal() {}"
_INTERFACE = "type Store interface {\nGet() int\nPut(n int)\n}"
_IMPLEMENTER = (
    "type mem struct{}\nfunc (mem) Get() int { return 0 } // here\nfunc (mem) Put(n int) {}\nvar _ lib.Store = mem{}"
)
_GO = [
    (BROKEN, "a constant is gone", "const Most = 1", "Most", "Max", "var n = lib.Most // here"),
    (BROKEN, "a function is made private", "func Pack() {}", "Pack", "pack", "func f() { lib.Pack() } // here"),
    (BROKEN, "a literal names a lost field", _STRUCT, "Side", "Edge", "var all = []lib.Box{{Side: 1}} // here"),
    (BROKEN, "a method on a first result needs more", _STRUCT, "Seal()", "Seal(n int)", "func f() {\nb, _ := lib.New()\nb.Seal() // here\n}"),
    (CHECK, "a field has another type", _STRUCT, "Side int", "Side string", "func f(b lib.Box) int { return b.Side } // here"),
    (CHECK, "a result is added", "func Pack() int { return 0 }", "int { return 0", "(int, error) { return 0, nil", "var n = lib.Pack() // here"),
    (CHECK, "an interface gains a method", _INTERFACE, "Put(n int)", "Put(n int)\nDrop()", _IMPLEMENTER),
    (CHECK, "an interface's method is re-signed", _INTERFACE, "Get()", "Get(key string)", _IMPLEMENTER),
    (CHECK, "a type leaves an interface", _STRUCT, "Seal()", "Seal(n int)", "type sealer interface {\nSeal() // here\n}\nvar _ sealer = &lib.Box{}"),
    (CHECK, "a literal gives fields by position", _STRUCT, "Side int", "Side, Mass int", "var b = lib.Box{1} // here"),
    (CHECK, "a constant turns into a function", "const Most = 1", "const Most = 1", "func Most() int { return 1 }", "var n int = lib.Most // here"),
    (FINE, "a dropped result has another type", "func Pack() int { return 0 }", "int { return 0", "bool { return true", "func f() { lib.Pack() }"),
    (FINE, "a parameter takes any value", "func Pack(n int) {}", "int", "any", "func f() { lib.Pack(1) }"),
    (FINE, "a field turns into an embedded type", "type Lid struct{}\ntype Box struct {\nLid Lid\n}", "Lid Lid", "Lid", "func f(b lib.Box) any { return b.Lid }"),
    (FINE, "a rest parameter is added", "func Pack(n int) {}", "n int", "n int, more ...int", "func f() { lib.Pack(1) }"),
]  # fmt: skip

_CLASS = "public class Lib {\npublic static int MOST = 1;\npublic static void pack(int n) {}\npublic void seal() {}\n}"
_JAVA_INTERFACE = "public interface Lib {\nint get();\n}"
_JAVA_HEIR = "class Use implements Lib { // here\npublic int get() { return 0; }\n}"
_JAVA = [
    (BROKEN, "a constant is gone", _CLASS, "MOST", "MAX", "class Use { int n = Lib.MOST; } // here"),
    (FINE, "a method of a class with no name is only a namesake", _CLASS, "seal", "shut", "class Use extends Lib { Object f() { return new Object() { void seal() {} }; } }"),
    (BROKEN, "a field is made private", _CLASS, "public static int", "private static int", "class Use { int n = Lib.MOST; } // here"),
    (BROKEN, "a method is no longer static", _CLASS, "static void", "void", "class Use { void f() { Lib.pack(1); } } // here"),
    (BROKEN, "a class leaves its package's users", _CLASS, "public void", "void", "class Use { void f(Lib l) { l.seal(); } } // here"),
    (BROKEN, "a method leaves a field of its name", _CLASS, "public void seal() {}", "public int seal;", "class Use { void f(Lib l) { l.seal(); } } // here"),
    (BROKEN, "a class turns final", _CLASS, "class", "final class", "class Use extends Lib {} // here"),
    (BROKEN, "a first constructor needs arguments", _CLASS, "Lib {", "Lib {\npublic Lib(int n) {}", "class Use { Lib l = new Lib(); } // here"),
    (BROKEN, "an heir has no constructor", _CLASS, "Lib {", "Lib {\npublic Lib(int n) {}", "class Use extends Lib {} // here"),
    (BROKEN, "an interface gains a method", _JAVA_INTERFACE, "int get();", "int get();\nvoid drop();", _JAVA_HEIR),
    (BROKEN, "an override has nothing left", _CLASS, "public void seal() {}", "", "class Use extends Lib {\n@Override public void seal() {} // here\n}"),
    (CHECK, "a checked exception is added", _CLASS, "(int n)", "(int n) throws Exception", "class Use { void f() { Lib.pack(1); } } // here"),
    (CHECK, "a parameter has another type", _CLASS, "int n", "String n", "class Use { void f() { Lib.pack(1); } } // here"),
    (CHECK, "a class turns abstract", _CLASS, "class", "abstract class", "class Use { Lib l = new Lib(); } // here"),
    (CHECK, "a nameless heir lacks a method", _JAVA_INTERFACE, "int get();", "int get();\nvoid drop();", "class Use { Lib l = new Lib() { public int get() { return 0; } }; } // here"),
    (CHECK, "a lambda lacks a method", _JAVA_INTERFACE, "int get();", "int get();\nvoid drop();", "class Use { Lib l = () -> 1; } // here"),
    (CHECK, "a field turns final", _CLASS, "static int", "static final int", "class Use { void f() { Lib.MOST = 2; } } // here"),
    (CHECK, "a switch lacks a constant", "public enum Lib { ON }", "ON", "ON, UP", "class Use { int f(Lib l) { return switch (l) { case ON -> 1; }; } } // here"),
    (FINE, "a method moves down to a nearer base", "public class Lib {\npublic void seal() {}\npublic static class Mid extends Lib {}\n}", "public void seal() {}\npublic static class Mid extends Lib {}", "public static class Mid extends Lib { public void seal() {} }", "class Use extends Lib.Mid { @Override public void seal() {} }"),
    (FINE, "an heir still overrides Object", "public class Lib { public int hashCode() { return 0; } }", "public int hashCode() { return 0; }", "", "class Use extends Lib { @Override public int hashCode() { return 1; } }"),
    (FINE, "a default method is added", _JAVA_INTERFACE, "int get();", "int get();\ndefault void drop() {}", _JAVA_HEIR),
    (FINE, "an abstract heir lacks a method", _JAVA_INTERFACE, "int get();", "int get();\nvoid drop();", "abstract class Use implements Lib {}"),
    (FINE, "the exception is declared already", _CLASS, "(int n)", "(int n) throws java.io.IOException", "class Use { void f() throws Exception { Lib.pack(1); } }"),
    (FINE, "a parameter is widened", _CLASS, "int n", "long n", "class Use { void f() { Lib.pack(1); } }"),
    (FINE, "a method turns static", _CLASS, "public void", "public static void", "class Use { void f(Lib l) { l.seal(); } }"),
    (FINE, "an overload is added", _CLASS, "public void seal() {}", "public void seal() {}\npublic void seal(int n) {}", "class Use { void f(Lib l) { l.seal(); } }"),
    (FINE, "an override of Object's is dropped", 'public class Lib { public String toString() { return ""; } }', 'public String toString() { return ""; }', "", "class Use { String s = new Lib().toString(); }"),
]  # fmt: skip

_RUST_STRUCT = "pub struct Bin {\n    pub side: u8,\n}\nimpl Bin {\n    pub fn seal(&self) {}\n}"
_TRAIT = "pub trait Store {\n    fn get(&self);\n}"
_IMPL = "struct Mem;\nimpl Default for Mem { fn default() -> Mem { Mem } }\nimpl store::Store for Mem { // here\n    fn get(&self) {}\n}"
_ENUM = "pub enum Lid {\n    On,\n    Off,\n}"
_RUST = [
    (BROKEN, "a function is gone", "pub fn pack() {}", "pack", "wrap", "fn f() { store::pack() } // here"),
    (BROKEN, "a variant is gone", _ENUM, "Off", "Up", "const L: store::Lid = store::Lid::Off; // here"),
    (BROKEN, "a literal lacks a field", _RUST_STRUCT, "u8,", "u8,\n    pub mass: u8,", "const B: store::Bin = store::Bin { side: 1 }; // here"),
    (BROKEN, "a field is made private", _RUST_STRUCT, "pub side", "side", "fn f(b: store::Bin) -> u8 { b.side } // here"),
    (BROKEN, "a method needs more", _RUST_STRUCT, "&self", "&self, n: u8", "fn f(b: &store::Bin) { b.seal() } // here"),
    (BROKEN, "a trait gains a method", _TRAIT, "fn get(&self);", "fn get(&self);\n    fn put(&self);", _IMPL),
    (BROKEN, "a trait loses a method", _TRAIT, "fn get(&self);", "", _IMPL.replace(" // here", "").replace("{}", "{} // here")),
    (BROKEN, "a variant holds more", "pub enum Lid { On(u8) }", "u8", "u8, u8", "const L: store::Lid = store::Lid::On(1); // here"),
    (BROKEN, "a pattern lacks a field", _RUST_STRUCT, "u8,", "u8,\n    pub mass: u8,", "fn f(b: store::Bin) { let store::Bin { side } = b; } // here"),
    (CHECK, "a derived comparison is dropped", f"#[derive(PartialEq)]\n{_RUST_STRUCT}", "#[derive(PartialEq)]", "", "fn f(b: store::Bin) -> bool { b == b } // here"),
    (CHECK, "a match lacks a variant", _ENUM, "Off,", "Off,\n    Up,", "fn f(l: store::Lid) { match l { store::Lid::On | store::Lid::Off => {} } } // here"),
    (CHECK, "a method changes its instance", _RUST_STRUCT, "&self", "&mut self", "fn f(b: &store::Bin) { b.seal() } // here"),
    (CHECK, "a derived trait is dropped", f"#[derive(Clone)]\n{_RUST_STRUCT}", "#[derive(Clone)]", "", "fn f(b: store::Bin) { b.clone(); } // here"),
    (CHECK, "a macro may make the name", "pub fn pack() {}", "pub fn pack() {}", "macro_rules! make { ($n:ident) => { pub fn $n() {} } }\nmake!(pack);", "fn f() { store::pack() } // here"),
    (FINE, "a match has a catch-all", _ENUM, "Off,", "Off,\n    Up,", "fn f(l: store::Lid) { match l { store::Lid::On | store::Lid::Off => {}, _ => {} } }"),
    (FINE, "a literal takes the rest from another", _RUST_STRUCT, "u8,", "u8,\n    pub mass: u8,", "fn f(b: store::Bin) -> store::Bin { store::Bin { side: 1, ..b } }"),
    (FINE, "a trait gains a method with a body", _TRAIT, "fn get(&self);", "fn get(&self);\n    fn put(&self) {}", _IMPL),
    (FINE, "a function is kept for its crate", "pub fn pack() {}", "pub", "pub(crate)", "fn f() { store::pack() }"),
    (FINE, "a parameter takes a slice", "pub fn pack(all: &Vec<u8>) {}", "&Vec<u8>", "&[u8]", "fn f(all: &Vec<u8>) { store::pack(all) }"),
]  # fmt: skip

_SHAPE = "export interface Box {\n  side: number\n  mass?: number\n}"
_TS_CLASS = "export class Box {\n  seal() {}\n}"
_TYPESCRIPT = [
    (BROKEN, "an export is hidden", "export function pack() {}\nexport const a = 1", "export function", "function", "lib.pack() // here"),
    (BROKEN, "a parameter is added", "export const pack = () => 1", "()", "(n: number)", "lib.pack() // here"),
    (BROKEN, "a property is gone", _SHAPE, "side", "edge", "const f = (box: lib.Box) => box.side // here"),
    (BROKEN, "a literal lacks a property", _SHAPE, "mass?", "mass", "const box: lib.Box = { side: 1 } // here"),
    (BROKEN, "an implementer lacks a member", _SHAPE, "mass?: number", "seal(): void", "class Tin implements lib.Box { side = 1 } // here"),
    (BROKEN, "a method is made private", _TS_CLASS, "seal", "private seal", "new lib.Box().seal() // here"),
    (BROKEN, "an enum loses a member", "export enum Lid { On, Off }", "Off", "Up", "const lid = lib.Lid.Off // here"),
    (CHECK, "a parameter has another type", "export function pack(n: number) {}", "number", "string", "lib.pack(1) // here"),
    (CHECK, "a result has another type", "export function pack(): number { return 1 }", "number { return 1", "string { return ''", "const n: number = lib.pack() // here"),
    (BROKEN, "an object type loses a property", "export type Box = { side: number }", "side", "edge", "const f = (box: lib.Box) => box.side // here"),
    (CHECK, "an argument lacks a property", f"{_SHAPE}\nexport function pack(box: Box) {{}}", "mass?", "mass", "lib.pack({ side: 1 }) // here"),
    (CHECK, "an object loses an entry", "export const Lid = { On: 0, Off: 1 } as const", "Off", "Up", "const lid = lib.Lid.Off // here"),
    (CHECK, "the error is silenced", "export const pack = () => 1", "()", "(n: number)", "// @ts-ignore\nlib.pack() // here"),
    (FINE, "a field moves into the constructor", "export class Box { side = 1 }", "side = 1", "constructor(readonly side = 1) {}", "new lib.Box().side"),
    (FINE, "an enum turns into an object", "export enum Lid { On }", "enum Lid { On }", "const Lid = { On: 0 }", "const lid = lib.Lid.On"),
    (FINE, "a parameter is widened", "export function pack(n: number) {}", "number", "number | string", "lib.pack(1)"),
    (FINE, "a literal spreads another", _SHAPE, "mass?", "mass", "const f = (b: lib.Box) => { const c: lib.Box = { ...b } }"),
    (FINE, "an optional member is added", _SHAPE, "mass?: number", "seal?(): void", "class Tin implements lib.Box { side = 1 }"),
]  # fmt: skip

_JAVASCRIPT = [
    (BROKEN, "a function is gone", "export function pack() {}", "pack", "wrap", "lib.pack() // here"),
    (CHECK, "a parameter is added", "export function pack() {}", "()", "(n)", "lib.pack() // here"),
    (CHECK, "a value is gone", "export const side = 1", "side", "edge", "console.log(lib.side) // here"),
]

_RETRY = "fun retry(times: Int, block: () -> Unit) {}"
_KOTLIN_BOX = "open class Box(val side: Int) {\n    fun fill(n: Int) {}\n    companion object {\n        fun of(n: Int) = n\n    }\n}"
_KOTLIN_SHAPE = "interface Shape {\n    fun area(): Int\n}"
_SQUARE = "class Square : Shape { // here\n    override fun area() = 1\n}"
_KOTLIN = [
    (BROKEN, "a function is gone", _RETRY, "retry", "again", "fun go() = retry(1) {} // here"),
    (BROKEN, "a class is gone", "class Box", "Box", "Bag", "fun go() = Box() // here"),
    (
        FINE,
        "a method of an object with no name is only a namesake",
        "fun accept() {}",
        "accept",
        "take",
        "fun go() {\n    println(object {\n        fun accept() {}\n    })\n}",
    ),
    (
        BROKEN,
        "a parameter comes before a trailing lambda",
        _RETRY,
        "block",
        "wait: Long, block",
        "fun go() = retry(1) {} // here",
    ),
    (FINE, "with a default", _RETRY, "block", "wait: Long = 0, block", "fun go() = retry(1) {}"),
    (
        BROKEN,
        "a default comes after a trailing lambda",
        _RETRY,
        "Unit",
        "Unit, wait: Long = 0",
        "fun go() = retry(1) {} // here",
    ),
    (BROKEN, "a named argument is renamed", _RETRY, "times", "count", "fun go() = retry(times = 1) {} // here"),
    (FINE, "one that goes by position is", _RETRY, "times", "count", "fun go() = retry(1) {}"),
    (
        BROKEN,
        "a constructor needs more",
        _KOTLIN_BOX,
        "side: Int",
        "side: Int, val top: Int = side, val end: Int",
        "fun go() = Box(1) // here",
    ),
    (BROKEN, "a class gains a constructor", "class Box", "Box", "Box(val side: Int)", "fun go() = Box() // here"),
    (
        BROKEN,
        "a companion's function needs more",
        _KOTLIN_BOX,
        "of(n: Int",
        "of(n: Int, m: Int",
        "fun go() = Box.of(1) // here",
    ),
    (BROKEN, "a property is gone", _KOTLIN_BOX, "side", "edge", "fun go(box: Box?) = box?.side // here"),
    (BROKEN, "a class is no longer open", _KOTLIN_BOX, "open ", "", "class Tin : Box(1) // here"),
    (
        FINE,
        "a method becomes an extension",
        "class Box {\n    fun fill() {}\n}",
        " {\n    fun fill() {}\n}",
        "\nfun Box.fill() {}",
        "fun go(box: Box) = box.fill()",
    ),
    (
        BROKEN,
        "an extension of our type needs more",
        "class Box\nfun Box.fill() {}",
        "fill(",
        "fill(n: Int",
        "fun go(box: Box) = box.fill() // here",
    ),
    (
        CHECK,
        "one of another's type does",
        "fun String.shout() {}",
        "shout(",
        "shout(n: Int",
        'fun go() = "a".shout() // here',
    ),
    (FINE, "the user has an overload", "fun pack(n: Int) {}", "Int", "Int, m: Int", "fun pack() {}\nfun go() = pack()"),
    (
        FINE,
        "a companion is called like the constructor",
        "class Box(n: Int) {\n    companion object {\n        operator fun invoke(n: Int, m: Int = 0) = 1\n    }\n}",
        "Box(n: Int)",
        "Box(n: Int, m: Int, k: Int)",
        "fun go() = Box(1)",
    ),
    (
        FINE,
        "a method hides no import that fits better",
        "open class Box {\n    fun max(a: Int, b: Int) = a\n}",
        "(a: Int, b: Int) = a",
        "() = 0",
        "import kotlin.math.max\nclass Tin : Box() {\n    fun go() = max(1, 2)\n}",
    ),
    (BROKEN, "an interface asks for more", _KOTLIN_SHAPE, "Int", "Int\n    fun sides(): Int", _SQUARE),
    (FINE, "with a body", _KOTLIN_SHAPE, "Int", "Int\n    fun sides() = 0", _SQUARE),
    (CHECK, "a function must now be awaited", "fun pack() {}", "fun", "suspend fun", "fun go() = pack() // here"),
    (
        CHECK,
        "a `when` lacks a new case",
        "enum class Size { S }",
        "S }",
        "S, L }",
        "fun go(size: Size) = when (size) { Size.S -> 1 } // here",
    ),
]
_JAVA_WITH_KOTLIN = [
    (
        BROKEN,
        "a top-level function needs more",
        "fun pack() {}",
        "pack(",
        "pack(n: Int",
        "class Use { void go() { LibKt.pack(); } } // here",
    ),
    (
        FINE,
        "an extension is given its receiver",
        "fun String.pack(n: Int) {}",
        "n: Int",
        "m: Int, k: Int = 0",
        'class Use { void go() { LibKt.pack("a", 1); } }',
    ),
    (
        FINE,
        "a getter becomes a property",
        "class Box {\n    fun getSide() = 1\n}",
        "fun getSide()",
        "val side",
        "class Use { int go(Box box) { return box.getSide(); } }",
    ),
    (
        CHECK,
        "a property is gone",
        "class Box(val sideLength: Int)",
        "sideLength",
        "edge",
        "class Use { int go(Box box) { return box.getSideLength(); } } // here",
    ),
]
_KOTLIN_WITH_JAVA = [
    (
        BROKEN,
        "a method needs more",
        "public class Lib { public static void run(Runnable r) {} public static void go(Runnable r) {} }",
        "go(",
        "go(int n, ",
        "fun go() = Lib.go {} // here",
    ),
    (
        FINE,
        "a field goes behind its getter",
        "public class Lib { public int side; public int getSide() { return 1; } }",
        "public int side; ",
        "",
        "fun go(lib: Lib) = lib.side",
    ),
]

_CSHARP_BOX = "public class Box {\n    public int Side { get; set; }\n    public void Fill(int n) {}\n}"
_CSHARP_SHAPE = "public interface IShape { int Area(); }"
_CSHARP_SQUARE = "class Square : IShape { public int Area() => 1; } // here"
_SEAL = "public class Box {}\npublic static class Boxes { public static void Seal(this Box box) {} public static void Shout(this string text) {} }"
_CSHARP = [
    (BROKEN, "a class is gone", "public class Box {}", "Box", "Bag", "class Use { object Go() => new Box(); } // here"),
    (
        BROKEN,
        "a method needs more",
        _CSHARP_BOX,
        "int n",
        "int n, int m",
        "class Use { void Go(Box box) => box.Fill(1); } // here",
    ),
    (
        FINE,
        "with a default",
        _CSHARP_BOX,
        "int n",
        "int n, int m = 0",
        "class Use { void Go(Box box) => box.Fill(1); }",
    ),
    (
        BROKEN,
        "a named argument is renamed",
        _CSHARP_BOX,
        "int n",
        "int m",
        "class Use { void Go(Box box) => box.Fill(n: 1); } // here",
    ),
    (
        BROKEN,
        "a property is gone",
        _CSHARP_BOX,
        "Side",
        "Edge",
        "class Use { object Go() => new Box { Side = 1 }; } // here",
    ),
    (
        FINE,
        "a property gains a body",
        _CSHARP_BOX,
        "{ get; set; }",
        "=> 1;",
        "class Use { int Go(Box box) => box.Side; }",
    ),
    (
        BROKEN,
        "a method turns private",
        _CSHARP_BOX,
        "public void",
        "void",
        "class Use { void Go(Box box) => box.Fill(1); } // here",
    ),
    (
        BROKEN,
        "a class gains a constructor",
        "public class Box {}",
        "{}",
        "{ public Box(int n) {} }",
        "class Use { object Go() => new Box(); } // here",
    ),
    (
        FINE,
        "a struct does",
        "public struct Box {}",
        "{}",
        "{ public Box(int n) {} }",
        "class Use { object Go() => new Box(); }",
    ),
    (
        BROKEN,
        "a record gains a parameter",
        "public record Box(int Side);",
        "Side",
        "Side, int Top",
        "class Use { object Go() => new Box(1); } // here",
    ),
    (
        BROKEN,
        "an extension method needs more",
        _SEAL,
        "Box box",
        "Box box, int n",
        "class Use { void Go(Box box) => box.Seal(); } // here",
    ),
    (
        CHECK,
        "one of another's type does",
        _SEAL,
        "string text",
        "string text, int n",
        'class Use { void Go() => "a".Shout(); } // here',
    ),
    (
        FINE,
        "one is called through its class",
        _SEAL,
        "Box box",
        "Box box, int n = 0",
        "class Use { void Go(Box box) => Boxes.Seal(box); }",
    ),
    (
        CHECK,
        "a generator may write a part",
        "public partial class Box { public void Fill() {} }",
        "Fill",
        "Load",
        "class Use { void Go(Box box) => box.Fill(); } // here",
    ),
    (BROKEN, "an interface asks for more", _CSHARP_SHAPE, "();", "(); int Sides { get; }", _CSHARP_SQUARE),
    (FINE, "with a body", _CSHARP_SHAPE, "();", "(); int Sides() => 0;", _CSHARP_SQUARE),
]

_RATE = "func rate(for land: String, year: Int) {}"
_SWIFT_BOX = "struct Box {\n    let side: Int\n    func fill(_ n: Int) {}\n}"
_SWIFT_SHAPE = "protocol Shape {\n    func area() -> Int\n}"
_SWIFT_SQUARE = "struct Square: Shape { // here\n    func area() -> Int { 1 }\n}"
_SWIFT = [
    (BROKEN, "a function is gone", _RATE, "rate", "tax", 'func go() { rate(for: "a", year: 1) } // here'),
    (BROKEN, "a label changes", _RATE, "for", "in", 'func go() { rate(for: "a", year: 1) } // here'),
    (FINE, "the name behind it does", _RATE, "land", "country", 'func go() { rate(for: "a", year: 1) }'),
    (
        BROKEN,
        "labels change places",
        _RATE,
        "for land: String, year: Int",
        "year: Int, for land: String",
        'func go() { rate(for: "a", year: 1) } // here',
    ),
    (
        FINE,
        "a default comes after a trailing closure",
        "func retry(block: () -> Void) {}",
        "Void",
        "Void, wait: Int = 0",
        "func go() { retry {} }",
    ),
    (
        BROKEN,
        "a struct stores more",
        _SWIFT_BOX,
        "side: Int",
        "side: Int\n    let top: Int",
        "func go() { _ = Box(side: 1) } // here",
    ),
    (FINE, "with a value", _SWIFT_BOX, "side: Int", "side: Int\n    var top: Int?", "func go() { _ = Box(side: 1) }"),
    (BROKEN, "a method gains a label", _SWIFT_BOX, "_ n", "n", "func go(box: Box) { box.fill(1) } // here"),
    (
        FINE,
        "an extension has the old form",
        _SWIFT_BOX,
        "_ n",
        "n",
        "extension Box { func fill(_ n: Int) {} }\nfunc go(box: Box) { box.fill(1) }",
    ),
    (
        FINE,
        "a method moves to an extension",
        _SWIFT_BOX,
        "    func",
        "}\nextension Box {\n    func",
        "func go(box: Box) { box.fill(1) }",
    ),
    (BROKEN, "a protocol asks for more", _SWIFT_SHAPE, "Int", "Int\n    func sides() -> Int", _SWIFT_SQUARE),
    (
        FINE,
        "an extension supplies it",
        _SWIFT_SHAPE,
        "Int\n}",
        "Int\n    func sides() -> Int\n}\nextension Shape {\n    func sides() -> Int { 0 }\n}",
        _SWIFT_SQUARE,
    ),
    (CHECK, "a function now throws", _RATE, ") {", ") throws {", 'func go() { rate(for: "a", year: 1) } // here'),
]

_RUBY_BOX = "class Box\n  def initialize(side); end\n  def self.of(n, lid: true); end\n  def fill(n, options = {}); end\n  def seal_up; end\nend"
_RUBY = [
    (BROKEN, "a class is gone", _RUBY_BOX, "Box", "Bag", "Box.of 1 # here"),
    (BROKEN, "a keyword is required", _RUBY_BOX, "lid: true", "lid:", "Box.of 1 # here"),
    (BROKEN, "a keyword is renamed", _RUBY_BOX, "lid", "top", "Box.of 1, lid: false # here"),
    (FINE, "options become keywords", _RUBY_BOX, "options = {}", "full: false", "Box.new(1).fill 1, full: true"),
    (BROKEN, "a constructor needs more", _RUBY_BOX, "side", "side, top", "Box.new(1).seal_up # here"),
    (
        BROKEN,
        "a call with no arguments needs one",
        _RUBY_BOX,
        "seal_up",
        "seal_up(tape)",
        "box = Box.new(1)\nbox.seal_up # here",
    ),
    (BROKEN, "a method is gone", _RUBY_BOX, "seal_up", "shut", "Box.new(1).seal_up # here"),
    (CHECK, "its receiver is unknown", _RUBY_BOX, "seal_up", "shut", "def go(box) = box.seal_up # here"),
    (
        FINE,
        "it moves to a mixin",
        _RUBY_BOX,
        "  def seal_up; end\nend",
        "end\nmodule Seal\n  def seal_up; end\nend\nclass Box\n  include Seal\nend",
        "Box.new(1).seal_up",
    ),
    (
        FINE,
        "another file reopens the class with it",
        _RUBY_BOX,
        "  def seal_up; end\n",
        "",
        "class Box\n  def seal_up; end\nend\nBox.new(1).seal_up",
    ),
    (FINE, "it becomes an attribute", _RUBY_BOX, "def seal_up; end", "attr_reader :seal_up", "Box.new(1).seal_up"),
    (CHECK, "any method may be answered", _RUBY_BOX, "seal_up", "method_missing(*)", "Box.new(1).seal_up # here"),
    (
        FINE,
        "a patch to another's class is gone",
        "class String\n  def shout; end\nend",
        "String",
        "Text",
        "String.new('a')",
    ),
]

_PHP_BOX = "class Box {\n    const SIDES = 4;\n    function __construct(int $side) {}\n    static function of(int $n) {}\n    function fill() {}\n}"
_PHP_SHAPE = "interface Shape { function area(); }"
_PHP = [
    (BROKEN, "a class is gone", _PHP_BOX, "Box", "Bag", "new Box(1); // here"),
    (
        FINE,
        "a method of a class with no name is only a namesake",
        "class Box {}\nfunction fill() {}",
        "fill",
        "load",
        "new class { function fill() {} };",
    ),
    (BROKEN, "a constructor needs more", _PHP_BOX, "$side", "$side, private int $top", "new \\Lib\\Box(1); // here"),
    (BROKEN, "a named argument is renamed", _PHP_BOX, "$n", "$count", "Box::of(n: 1); // here"),
    (FINE, "one that goes by position is", _PHP_BOX, "$n", "$number", "Box::of(1);"),
    (CHECK, "an argument is left over", _PHP_BOX, "int $n", "", "Box::of(1); // here"),
    (BROKEN, "a method is gone", _PHP_BOX, "fill", "load", "(new Box(1))->fill(); // here"),
    (BROKEN, "a method is no longer static", _PHP_BOX, "static ", "", "Box::of(1); // here"),
    (BROKEN, "a constant is gone", _PHP_BOX, "SIDES", "EDGES", "echo Box::SIDES; // here"),
    (
        FINE,
        "a method moves to a trait",
        "trait Filling {}\nclass Box { use Filling; function fill() {} }",
        "{}\nclass Box { use Filling; function fill() {} }",
        "{ function fill() {} }\nclass Box { use Filling; }",
        "(new Box)->fill();",
    ),
    (CHECK, "any method may be answered", _PHP_BOX, "fill()", "__call($name, $given)", "(new Box(1))->fill(); // here"),
    (
        BROKEN,
        "an interface asks for more",
        _PHP_SHAPE,
        "();",
        "(); function sides();",
        "class Square implements Shape { function area() {} } // here",
    ),
    (
        CHECK,
        "a function that is gone may be PHP's own",
        "function pack_up() {}",
        "pack_up",
        "wrap",
        "pack_up(); // here",
    ),
]

_TABLES = {
    "python": _PYTHON,
    "go": _GO,
    "java": _JAVA,
    "rust": _RUST,
    "typescript": _TYPESCRIPT,
    "javascript": _JAVASCRIPT,
    "kotlin": _KOTLIN,
    "java with kotlin": _JAVA_WITH_KOTLIN,
    "kotlin with java": _KOTLIN_WITH_JAVA,
    "csharp": _CSHARP,
    "swift": _SWIFT,
    "ruby": _RUBY,
    "php": _PHP,
}
CASES = [Case(language, *row) for language, rows in _TABLES.items() for row in rows]
