"""What is read from one file."""

import pytest

from sizecheck_core._internal import languages
from sizecheck_core._internal.code.model import Call, Parameter, Passing, Reference, Role
from sizecheck_core._internal.code.reader import read_facts


def read(extension, source):
    syntax = languages.load(languages.language_of(f".{extension}")).syntax(extension)
    facts = read_facts(source.encode(), syntax)
    assert facts.unparsed == ()
    return facts.definitions


@pytest.mark.parametrize(
    ("extension", "source", "wanted"),
    [
        (
            "py",
            "import os\nN = 1\nclass A:\n x: int\n def m(self):\n  self.y = local = 1\n  def inner(): pass\n",
            "N variable, A type, A.x field, A.m method, A.m.inner function, A.y attribute, os import",
        ),
        (
            "ts",
            "enum E { V }\ninterface I { f: T; m(): void }\ndescribe('d', () => { const x = 1; it('t', () => {}) })",
            'E type, E.V variant, I interface, I.f field, I.m method, "d" test, "d"."t" test',
        ),
        (
            "go",
            "package p\nconst A, B = 1, 2\ntype I interface{ M() }\ntype T struct{ F int }\nfunc (T) M() { var x T }\n",
            "A constant, B constant, I interface, I.M method, T type, T.F field, T.M method",
        ),
        (
            "rs",
            "enum E { V }\nstruct S { f: u8 }\nimpl S { fn m() {} }\nmod inner { const C: u8 = 1; }",
            "E type, E.V variant, S type, S.f field, S.<extension> extension, S.m method,"
            " inner namespace, inner.C constant",
        ),
        (
            "java",
            "class A { int f; A() {} enum E { V } void m() { new B() { void local() {} }; } }",
            "A type, A.f field, A.constructor method, A.E type, A.E.V variant, A.m method",
        ),
    ],
)
def test_definitions_nest(extension, source, wanted):
    definitions = [one for one in read(extension, source).values() if one.names]
    assert {f"{'.'.join(one.names)} {one.kind}" for one in definitions} == set(wanted.split(", "))


@pytest.mark.parametrize(
    ("extension", "source", "test"),
    [
        ("py", "def helper(): pass\ndef test_it(): pass\n", ("test_it",)),
        ("js", "function helper() {}\nit.skip('adds up', () => {})", ('"adds up"',)),
        ("go", "package p\nfunc helper() {}\nfunc TestIt(t *T) {}\n", ("TestIt",)),
        ("rs", "fn helper() {}\n#[tokio::test]\n#[ignore]\nasync fn it() {}", ("it",)),
        ("java", "interface A { @BeforeTest void helper(); @Test default void it() {} }", ("A", "it")),
    ],
)
def test_each_single_test_is_a_definition(extension, source, test):
    assert [names for names, one in read(extension, source).items() if Role.TEST in one.roles] == [test]


def test_each_overload_has_its_own_span_and_typed_parameters():
    source = "class A {\n  /* é */ void m(int a) {}\n  @Deprecated\n  void m(String s, long... rest) {}\n}"
    method = read("java", source)["A", "m"]
    assert [source.encode()[span.start : span.end] for span in method.spans] == [
        b"void m(int a) {}",
        b"@Deprecated\n  void m(String s, long... rest) {}",
    ]
    assert [signature.text for signature in method.signatures] == ["void m(int a)", "void m(String s, long... rest)"]
    assert method.signatures[1].parameters == (
        Parameter("s", Passing.POSITIONAL, True, "String"),
        Parameter("rest", Passing.REST, False, "long"),
    )


def test_a_reference_knows_its_receiver_and_its_arguments():
    function = read("py", "def f(cart: shop.Cart):\n    cart.add(1, 2, note='', **more)\n    make().close()\n")["f",]
    assert function.references == (
        Reference(("shop", "Cart"), 1, is_annotation=True),
        Reference(("add",), 2, ("shop", "Cart"), Call(2, ("note",), spread=True)),
        Reference(("more",), 2),
        Reference(("make",), 3, None, Call(0)),
        Reference(("close",), 3, ("make",), Call(0)),
    )


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("@Dsl\nannotation class Html\n\nval a = 1\n", "Html"),
        ("@Internal\nconst val MOST = 1\n\n@Internal\nconst val LEAST = 0\n", "MOST"),
        ("val flags = 0b1__000\n", "flags"),
        ("fun List<Dns.Record>.addresses() = 1\n", "addresses"),
        ("fun List<(Config) -> Rule>.sorted() = 1\n", "sorted"),
        ("fun (() -> Unit).twice() = 1\n", "twice"),
    ],
)
def test_the_lexer_and_the_grammar_both_find_kotlins_odd_declarations(source, name):
    assert (name,) in read("kt", source)
    assert name in languages.load("kotlin").outline(source.encode(), "kt").names
