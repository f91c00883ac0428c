"""A part's title, as it would be published."""

import pytest

from sizecheck_core import plan_split
from sizecheck_core._internal.split.wording.authors import title_from_subject
from split_support import function
from support import lines

OTHER = {"zz/unrelated.py": function("unrelated", 60)}
CART = "class Cart:\n    def total(self):\n{}        return 1\n"


def indented(count, tag):
    return "".join(f"        {line}\n" for line in lines(count, tag).splitlines())


def logged(entry):
    return {"CHANGES.rst": "Changes\n=======\n"}, {
        "CHANGES.rst": f"Changes\n=======\n\n{entry}\n",
        "a.py": function("refund", 50),
    }


CASES = {
    "Add rates": ({}, {"rates.py": lines(50, "a")}),
    "Add Cart": ({}, {"cart.py": CART.format(indented(50, "a"))}),
    "Add Cart.refund": (
        {"a.py": CART.format("")},
        {"a.py": CART.format("") + f"\n    def refund(self):\n{indented(50, 'a')}"},
    ),
    "Extend Cart.total": ({"a.py": CART.format("")}, {"a.py": CART.format(indented(50, "a"))}),
    "Simplify Cart.total": ({"a.py": CART.format(indented(50, "a"))}, {"a.py": CART.format(indented(2, "b"))}),
    "Remove refund": ({"a.py": f"A = 1\n{function('refund', 50)}"}, {"a.py": "A = 1\n"}),
    "Replace refund with credit": ({"a.py": function("refund", 25)}, {"a.py": function("credit", 25)}),
    "Document Refunds": ({"guide.md": "# Guide\n"}, {"guide.md": f"# Guide\n\n## Refunds\n\n{lines(50, 'a')}"}),
    "Update the release workflow": ({}, {".github/workflows/release.yml": lines(50, "a")}),
    "Fix Cart.refund for empty carts": logged("-   Fixed :meth:`~shop.Cart.refund` for empty\n    carts. :issue:`12`"),
    "Add refund, for goods that came back": logged(
        "- Adds [`refund`](https://example.com/a), for goods that came back, which a customer may ask for in a month."
    ),
}


@pytest.mark.parametrize(("title", "base", "change"), [(title, *case) for title, case in CASES.items()], ids=CASES)
def test_a_title_says_what_the_part_does(new_repo, title, base, change):
    parts = new_repo(base, change | OTHER).ask(plan_split, max_lines=70).plans[0].parts
    assert {part.title for part in parts} == {title, "Add unrelated"}


def test_the_authors_subjects_come_first_even_where_their_order_does_not_work(new_repo):
    repo = new_repo({})
    repo.commit({"api.py": f"from store import save\n{function('put', 50, result='save()')}"}, "Accept uploads (#7)")
    repo.commit({"store.py": function("save", 50)}, "Keep files on disk")
    parts = repo.ask(plan_split, max_lines=70).plans[0].parts
    assert [part.title for part in parts] == ["Keep files on disk", "Accept uploads"]


@pytest.mark.parametrize(
    "subject", ["wip", "WIP: more", "fixup! Add carts", "Merge branch 'a'", "more fixes", "Address review comments"]
)
def test_a_subject_that_says_nothing_is_not_used(subject):
    assert title_from_subject(subject) == ""
