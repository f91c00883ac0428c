"""Who uses a definition, before any edit."""

import pytest

from sizecheck_core import InputError, find_uses, open_change
from sizecheck_core._internal.code.model import Symbol

SHOP = {
    "shop/cart.py": "class Cart:\n    def __init__(self): pass\n    def total(self): pass\n",
    "shop/till.py": "from shop.cart import Cart\ndef ring():\n    Cart().total()\ndef guess(it):\n    it.total()\n",
    "bank.py": "def total(): pass\n",
    "tests/test_till.py": "from shop.till import ring\ndef test_ring(): ring()\n",
    "tests/test_bank.py": "import bank\ndef test_total(): bank.total()\n",
    "web/a.css": "",
    "web/a.js": "import './a.css'\n",
    "tool.ex": "def total; end\n",
}


@pytest.fixture(scope="module")
def shop(new_repo):
    return new_repo(SHOP)


def places(definition):
    return [(use.path, use.line, use.within, use.certain) for use in definition.uses]


@pytest.mark.parametrize("name", ["Cart.total", "Cart::total", "cart.py:total", "./shop\\cart.py:Cart.total"])
def test_a_member_has_certain_and_possible_uses(shop, name):
    report = find_uses(name, root=shop.path)
    (definition,) = report.definitions
    assert places(definition) == [("shop/till.py", 3, "ring", True), ("shop/till.py", 5, "guess", False)]
    assert (definition.line, report.tests) == (3, ("tests/test_till.py",))


@pytest.mark.parametrize(
    ("name", "wanted"), [("total", ["total", "Cart.total"]), ("shop/till.py", ["ring", "guess"]), ("a.css", [""])]
)
def test_a_name_or_a_path_may_stand_for_several(shop, name, wanted):
    assert [definition.name for definition in find_uses(name, root=shop.path).definitions] == wanted


def test_a_constructor_is_used_by_calls_of_its_type(shop):
    (definition,) = find_uses("Cart.__init__", root=shop.path).definitions
    assert places(definition) == [("shop/till.py", 3, "ring", True)]


def test_it_reads_the_working_tree_or_a_commit(new_repo):
    repo = new_repo(SHOP).write({"new.py": "import bank\nbank.total()\n"})
    before = repo.fingerprint()
    now, then = (find_uses("bank.py:total", root=repo.path, head=head).definitions[0] for head in (None, "main"))
    assert [use.path for use in now.uses] == ["new.py", *(use.path for use in then.uses)]
    assert repo.fingerprint() == before


@pytest.mark.parametrize(
    ("name", "words"),
    [("nope", "nothing called nope"), ("nope.py:total", "no file"), ("", "no name"), ("tool.ex", "are unknown")],
)
def test_no_match_is_an_error(shop, name, words):
    with pytest.raises(InputError, match=words):
        find_uses(name, root=shop.path)


def test_modules_that_hold_each_other_are_followed_only_so_far(new_repo):
    ring = {f"m{n}.py": f"import m{(n - 1) % 40} as m\ndef f():\n    m.f()\n" for n in range(40)}
    repo = new_repo(ring | {"far.py": "import m3\nm3.m.m.m.f()\n"}, {"m0.py": "import m39 as m\ndef f(): pass\n"})
    assert {use.path for use in find_uses("m0.py:f", root=repo.path).definitions[0].uses} == {"far.py", "m1.py"}
    with open_change(root=repo.path, base="main") as change:
        assert len(change._analysis.code.after.files_naming(Symbol("m0.py", ("f",)))) < 20
