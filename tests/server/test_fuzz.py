"""Fresh random inputs for `--minutes` of processor time each. What fails becomes a plain test."""

import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from harness.properties import check_normalised, check_split
from harness.texts import AI
from tellmark.files.document import assemble
from tellmark.files.pdf.lines import lines_of, without_running_heads
from tellmark.files.pdf.pages import Page, Word
from tellmark.files.pdf.paragraphs import paragraphs_of

pytestmark = pytest.mark.slow

PIECES = [
    *"ab Z.,:\n\r\t\f\v\x85\u2028$*_`~[]()\\{}<>&;#|-—“”'\u200b\u202e\xad\xa0\u0301аοﬁé😀中½…",
    *r"\cite{ \emph{ \begin{x} $$ ``` [1] &amp; &#0; &#xD800; <b> </b> http://a.b 1.".split(),
    "(Li, 2020)",
    "\n\n",
    AI[0][:90],
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=60).map("".join)
PLACES = st.sampled_from([0, 50, 62, 300, 545]) | st.floats(-100, 900)
SIZES = st.sampled_from([10, 10, 10, 7, 14]) | st.floats(0, 200)
WORDS = st.sampled_from(
    [*AI[0].split()[:12], *"- argu- ment. 1 2 3 iv * • ¨ ﬁ References Table 1: [1] 中".split()]
)


@st.composite
def pages(draw):
    found = []
    for number in range(1, draw(st.integers(1, 4)) + 1):
        words, baseline = [], 0
        for _ in range(draw(st.integers(0, 10))):
            left, size = draw(PLACES), draw(SIZES)
            baseline = baseline + 12 if draw(st.booleans()) else draw(PLACES)
            gap = draw(st.sampled_from([3, 3, 3, 0, -8, 40]))
            for text in draw(st.lists(WORDS, max_size=10)):
                words.append(Word(text, left, left + len(text) * size / 2, baseline, size))
                left = words[-1].right + gap
        found.append(Page(number, 595, 842, words, bool))
    return found


def check_pdf(pages):
    lines = [line for page in pages for line in lines_of(page)]
    sizes = [(page.width, page.height) for page in pages]
    document = assemble("pdf", paragraphs_of(without_running_heads(lines, sizes)))
    for block in document.blocks:
        assert document.text[block.start : block.end].strip()
        for box in block.boxes:
            assert block.start <= box.start <= box.end <= block.end
            assert 1 <= box.page <= len(pages)


@pytest.mark.parametrize(
    ("check", "inputs"),
    [(check_normalised, TEXTS), (check_split, TEXTS), (check_pdf, pages())],
    ids=["normaliser", "splitter", "pdf"],
)
def test_fuzzing(check, inputs, minutes):
    tried, end = 0, time.process_time() + 60 * minutes

    @settings(derandomize=False, max_examples=500, suppress_health_check=list(HealthCheck))
    @given(inputs)
    def run(value):
        nonlocal tried
        tried += 1
        check(value)

    while time.process_time() < end:
        run()
    print(f"{tried:,} inputs")
