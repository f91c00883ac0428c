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
}

_BOX = "class Box:\n    def fill(self, n): pass\n    def seal(self): pass"
_DATA = "from dataclasses import dataclass\n@dataclass\nclass Box:\n    side: int"
_PYTHON = [
    (BROKEN, "a function is renamed", "def pack(): pass", "pack", "wrap", "lib.pack()  # here"),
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

_TABLES = {
    "python": _PYTHON,
    "go": _GO,
    "java": _JAVA,
    "rust": _RUST,
    "typescript": _TYPESCRIPT,
    "javascript": _JAVASCRIPT,
}
CASES = [Case(language, *row) for language, rows in _TABLES.items() for row in rows]
