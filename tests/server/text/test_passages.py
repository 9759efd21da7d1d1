import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from harness.texts import AI, FRENCH, HUMAN, MANUAL
from tellmark import DetectRequest
from tellmark.bundle import TOKENIZER
from tellmark.plan import plan
from tellmark.preparation import ensure_bundle
from tellmark.text.windows import WINDOW_TOKENS, cut_windows

SENTENCES = [f"{each.rstrip('.')}." for text in AI + HUMAN[:2] for each in text.split(". ")]
REFERENCE = "Smith, J. and Lee, K. 2019. Parsing trees quickly. In Proceedings of ACL, pages 1-9."
# Model-written, like the other samples here.
LEARNER = (
    "In my opinion university student must to live in dormitory. First reason, dormitory very "
    "near from classroom so no need take bus every morning. Second reason, student can making "
    "many friend from different city. Last year my brother living alone, he feel lonely, always "
    "eat instant noodle. Therefore I strongly agree dormitory life more better."
)


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer.from_file(str(ensure_bundle("gpt2").folder / TOKENIZER))


def planned(tokenizer, paragraphs, **options):
    return plan(DetectRequest(paragraphs=paragraphs, **options), tokenizer, ["en"])


def groups(found):
    return [[each.index for each in passage.paragraphs] for passage, _ in found.passages]


@pytest.mark.parametrize(
    ("text", "reason", "language"),
    [
        ("", "too_short", None),
        ("Hello", "too_short", None),
        ("buffalo " * 200, "repetitive", None),
        ("12 345 6789 " * 40, "not_prose", None),
        ("😀🎉 " * 80, "not_prose", None),
        ("Ada Moss, Lin Wei, Omar Haddad and Eva Novak, Institute of Arts", "not_prose", None),
        (HUMAN[0].upper(), "not_prose", None),
        (FRENCH, "language", "fr"),
        (
            "Der Gemeinderat hat gestern beschlossen, die Arbeiten an der Brücke zu verschieben. "
            * 2,
            "language",
            "de",
        ),
        (
            "市议会昨天晚上决定推迟桥梁的维修工程，因为各方没有就资金问题达成一致。附近的居民已经等了三年。",
            "language",
            "zh",
        ),
        (
            "def add(a, b):\n    total = a + b\n    print(total)\n    return total\n" * 6,
            "code",
            None,
        ),
        ("| model | score |\n|---|---|\n" + "| a small one | 12 |\n" * 20, "table", None),
        (f"> {AI[0]}", "quotation", None),
        (REFERENCE, "references", None),
        (LEARNER, None, None),
    ],
    ids=lambda value: ascii(value)[:14],
)
def test_what_cannot_be_judged_says_why(tokenizer, text, reason, language):
    (paragraph,) = planned(tokenizer, [text]).paragraphs
    assert (paragraph.reason, paragraph.language) == (reason, language)


def test_short_neighbours_join_each_other_but_never_a_long_paragraph(tokenizer):
    found = planned(tokenizer, [*SENTENCES[:3], HUMAN[0], SENTENCES[3], HUMAN[1]])
    assert groups(found) == [[0, 1, 2], [3], [5]]
    assert found.paragraphs[4].reason == "too_short"


@given(
    st.lists(
        st.sampled_from([*SENTENCES, *AI, FRENCH, "References", REFERENCE]), min_size=1, max_size=14
    ),
    st.data(),
)
def test_asking_for_some_paragraphs_forms_the_same_passages(tokenizer, paragraphs, data):
    only = data.draw(st.lists(st.sampled_from(range(len(paragraphs))), max_size=3))
    whole, part = planned(tokenizer, paragraphs), planned(tokenizer, paragraphs, only=only)
    assert groups(part) == [group for group in groups(whole) if set(group) & set(only)]
    assert all(each.reason == whole.paragraphs[each.index].reason for each in part.paragraphs)
    assert set(only) <= {each.index for each in part.paragraphs}


@given(st.lists(st.sampled_from([*MANUAL[:20], "x" * 900, "😀" * 200]), min_size=1, max_size=9))
def test_windows_are_short_and_cover_everything(tokenizer, parts):
    text = " ".join(parts)
    windows = cut_windows(text, tokenizer)
    assert all(0 < len(window.tokens) <= WINDOW_TOKENS for window in windows)
    assert tokenizer.decode([token for window in windows for token in window.tokens]) == text
