import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.properties import check_split
from harness.texts import AI
from tellmark.text.split import split_paragraphs

PIECES = [*"ab A.\n\r\t>|#-\u2028😀", "```", "\n\n", "1. ", "word " * 9]


def paragraphs(text):
    return [" ".join(text[start:end].split()) for start, end in split_paragraphs(text)]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("width", "gap"), [(9999, 1), (9999, 2), (72, 2), (60, 3)])
def test_however_it_was_saved_the_paragraphs_are_the_same(ending, width, gap):
    saved = [ending.join(textwrap.wrap(text, width, break_on_hyphens=False)) for text in AI]
    assert paragraphs((ending * gap).join(saved)) == AI


def test_fenced_code_is_one_paragraph_and_an_unclosed_fence_hides_nothing():
    assert paragraphs("One.\n```\na\n\nb\n```\nTwo.") == ["One.", "``` a b ```", "Two."]
    assert paragraphs("```\n\nOne.\n\nTwo.") == ["```", "One.", "Two."]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_spans_are_ordered_and_lose_no_word(text):
    check_split(text)
