import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.properties import check_normalised
from harness.texts import AI, HUMAN
from tellmark.text.normalise import normalise

PLAIN = 'The "final" draft-our best-isn\'t finished... It offers efficient flow.'
PIECES = [*"ab Z.,\n\t$*_`[]()\\{}<>&;#-—“”'\u200b\xad\xa0аοﬁé😀", "\\cite{a}", "[1]", "&amp;"]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES)).map("".join)


@pytest.mark.parametrize(
    "written",
    [
        "The “final” draft—our best—isn’t finished… It offers efficient flow.",
        "The ``final'' draft --- our best -- isn't finished\\ldots It offers efficient flow.",
        'The "final"\r\ndraft - our best - isn\'t\u00a0finished...  It oﬀers eﬃcient ﬂow.',
        '# The "**final**" draft-our *best*-isn\'t finished... It [offers](a) efficient flow.',
        'The "final" draft-our best-isn\'t finished... It offers efficient flow [3, 4].',
        'The "final" \\emph{draft}-our best-isn\'t finished... It offers efficient flow~\\cite{a}.',
        'The "final" draft-our best-isn\'t finished... It offers efficient flow (Li et al., 2020).',
        'The "final" draft-our best-isn\'t fin\xadished... It offers efficient flow.',
    ],
)
def test_typography_and_markup_vanish_without_a_warning(written):
    found = normalise(written)
    assert (found.mapped.text, found.warnings) == (PLAIN, [])


@pytest.mark.parametrize(
    ("written", "warning"),
    [
        (PLAIN.replace("a", "\u0430").replace("o", "\u03bf"), "lookalike_letters"),
        (PLAIN.replace("f", "f\u200b"), "invisible_characters"),
    ],
)
def test_tampering_is_undone_and_reported(written, warning):
    found = normalise(written)
    assert (found.mapped.text, found.warnings) == (PLAIN, [warning])


def test_ordinary_symbols_are_kept():
    found = normalise("TNFα cost $5 and $10 at the café in Москва.")
    assert found.warnings == []
    assert "$5 and $10 at the café in Москва." in found.mapped.text


@given(TEXTS)
def test_the_result_is_one_line_that_points_into_the_source(source):
    check_normalised(source)


@given(st.sampled_from(AI + HUMAN), st.integers(30, 100), st.sampled_from(["\n", "\r\n", " \n  "]))
def test_wrapping_changes_nothing(text, width, ending):
    wrapped = ending.join(textwrap.wrap(text, width))
    assert normalise(wrapped).mapped.text == normalise(text).mapped.text
