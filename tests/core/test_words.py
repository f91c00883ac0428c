"""The index of words gives one answer, whichever way it is asked."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizecheck_core._internal.index import vocabulary
from sizecheck_core._internal.index.finder import Finder, Signs
from sizecheck_core._internal.languages.language import C_LIKE_NOISE
from sizecheck_core._internal.languages.skimming import first_in_code

WORDS = [b"a", b"ab", b"b", "é".encode(), b"\x01tests"]
word_sets = st.sets(st.sampled_from(WORDS))


@given(st.lists(st.tuples(word_sets, word_sets), max_size=5), st.sampled_from([0, 99]), st.sampled_from([2, 2**20]))
def test_searching_and_inverting_find_just_the_holders(files, most_searches, signs):
    """With two signs, nearly every word shares its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vocabulary, "_SIGNS", signs)
        packed = {str(number): vocabulary.pack(*words) for number, words in enumerate(files)}
        lines = (vocabulary.import_words_in, vocabulary.IMPORT_WORD), (vocabulary.words_in, vocabulary.WORD)
        for place, (line, form) in enumerate(lines):
            finder = Finder(packed, Signs(packed), line, form, most_searches)
            for word in (*WORDS, b""):
                assert finder.files_with(word) == {str(n) for n, words in enumerate(files) if word in words[place]}


def test_a_file_does_not_hold_the_words_that_are_implied_for_its_imports(new_repo):
    """Markup imports a runtime that the file never spells."""
    repo = new_repo({"page.jsx": "export const page = <a />\n"})
    with repo.open() as change:
        words = change._analysis.code.sides.words
        for word in "jsx", "dev", "runtime":
            assert words.files_importing(word) == {"page.jsx"}
            assert not words.files_with(word)
            assert not words.has("page.jsx", word)


@pytest.mark.parametrize(
    ("text", "offset"),
    [
        ("Cart x", 0),
        ("MyCart Carts Cart", 13),
        ('/* Cart */ "Cart" Tax Cart', 18),
        ('"//" Cart', 5),
        ("// Cart", None),
    ],
)
def test_the_first_mention_is_a_whole_word_in_code(text, offset):
    assert first_in_code(text, ["Cart", "Tax"], C_LIKE_NOISE) == offset


def test_the_words_of_java_name_every_importer(new_repo):
    sources = {
        "shop/Cart.java": "package shop;\npublic class Cart {}\nenum Extra {}\n",
        "shop/Beside.java": "package shop;\nclass Beside { Cart cart; }\n",
        "shop/OfSecond.java": "package shop;\nclass OfSecond { Extra extra; }\n",
        "shop/Stranger.java": "package shop;\nclass Stranger {}\n",
        "web/ByName.java": "package web;\nimport shop.Cart;\nclass ByName {}\n",
        "web/ByStar.java": "package web;\nimport shop.*;\nclass ByStar { Cart cart; }\n",
        "web/ByMember.java": "package web;\nimport static shop.Cart.*;\nclass ByMember {}\n",
        "web/InFull.java": "package web;\nclass InFull { shop.Cart cart; }\n",
        "web/Namesake.java": "package web;\nimport other.Cart;\nclass Namesake { Cart cart; }\n",
    }
    with new_repo(sources).open() as change:
        index = change._analysis.code.after
        by_words = index.far_imports.loaders_of(["shop/Cart.java"]).keys() - {"shop/Cart.java"}
        index.imports.link(sources)
        assert by_words == set(index.imports.importers_of("shop/Cart.java"))
        assert sources.keys() - by_words == {"shop/Cart.java", "shop/Stranger.java", "web/Namesake.java"}
