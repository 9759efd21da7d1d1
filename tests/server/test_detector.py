import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.texts import AI, FRENCH, HUMAN, MANUAL, unseen_paragraphs
from tellmark import Detector, DetectRequest, TellmarkError
from tellmark.features import DIVEYE
from tellmark.limits import MAX_CHARACTERS


def test_generated_text_is_flagged_and_human_text_is_not(detector):
    report = detector.detect("\n\n".join(AI))
    assert [each.verdict for each in report.paragraphs] == ["ai"] * len(AI)
    assert (report.document.verdict, report.document.ai_share) == ("ai", 1)
    assert detector.detect(HUMAN).document.verdict == "human"


def test_types_and_levels_agree(detector):
    for each in detector.detect([*AI, *HUMAN], level=2).paragraphs:
        assert set(DIVEYE) <= set(each.features)
        assert each.probability == each.levels[2].probability
        shares = list(each.types.values())
        assert list(each.types) == ["human", "polished", "humanized", "generated"]
        assert sum(shares) == pytest.approx(1, abs=1e-3)
        for level, found in each.levels.items():
            assert found.probability == pytest.approx(sum(shares[level:]), abs=1e-3)


def test_one_stray_flag_does_not_condemn_a_long_human_text(detector):
    report = detector.detect([*MANUAL[:50], AI[0], *MANUAL[50:100]])
    assert report.paragraphs[50].verdict == "ai"
    assert report.document.verdict in ("human", "uncertain")


def test_two_generated_paragraphs_in_a_human_review_are_found(detector):
    assert detector.detect([*HUMAN[:2], *AI[:2], *HUMAN[2:5]]).document.verdict == "mixed"


def test_a_text_that_is_mostly_unjudged_is_never_called_human(detector):
    document = detector.detect([HUMAN[0], *[FRENCH] * 4]).document
    assert document.judged_share < 0.5 and document.verdict == "uncertain"
    assert detector.detect("").document.verdict == "skipped"


@pytest.mark.parametrize(
    "dress",
    [
        lambda text: textwrap.fill(text, 60, break_on_hyphens=False),
        lambda text: text.replace("-", " --- ").replace(". ", ".\u00a0 ").replace("'", "’"),
        lambda text: "## " + text.replace(" the ", " **the** ").replace("fi", "ﬁ"),
        lambda text: text.replace("e", "\u0435").replace("t", "t\u200b"),
    ],
)
def test_dress_does_not_move_a_probability(detector, dress):
    plain, dressed = (
        detector.detect(texts) for texts in ([AI[0], HUMAN[0]], map(dress, [AI[0], HUMAN[0]]))
    )
    assert [each.levels for each in dressed.paragraphs] == [
        each.levels for each in plain.paragraphs
    ]


def test_tampering_reaches_the_document_s_warnings(detector):
    assert detector.detect(AI[0].replace("e", "\u0435")).document.warnings == ["lookalike_letters"]


def test_a_very_long_paragraph_is_scored_to_its_end(detector):
    text = " ".join(MANUAL[:55])
    (paragraph,) = detector.detect([text], explain=True).paragraphs
    assert paragraph.features["tokens"] > 5000
    assert paragraph.explanation.tokens[-1].end == len(text)


def test_an_explanation_points_at_the_caller_s_own_characters(detector):
    text = f"😀 Title\r\n\r\n{AI[0].replace('novel', '**novel**')}"
    paragraph = detector.detect(text, explain=True).paragraphs[1]
    explanation = paragraph.explanation
    spelled = [text[token.start : token.end] for token in explanation.tokens]
    assert spelled[:5] == ["This", "paper", "presents", "a", "novel"]
    assert all(each.low < each.high for each in explanation.features)
    strongest = explanation.influences[0]
    assert strongest.shift > 0 and strongest.probability_without < paragraph.probability


@settings(max_examples=25)
@given(st.lists(st.text() | st.sampled_from([*AI, "\n\n", " ", "<|endoftext|>"])).map("".join))
def test_any_text_gives_ordered_offsets_and_sane_probabilities(detector, text):
    done = 0
    for each in detector.detect(text, explain=True).paragraphs:
        assert done <= each.start <= each.end <= len(text)
        done = each.end
        assert (each.reason and each.probability is None) or 0 <= each.probability <= 1
        for token in each.explanation.tokens if each.explanation else []:
            assert each.start <= token.start < token.end <= each.end


def test_threads_and_neighbours_do_not_change_a_result(detector):
    texts = unseen_paragraphs(12, seed=1)
    with ThreadPoolExecutor(6) as pool:
        apart = [report.paragraphs[0].features for report in pool.map(detector.detect, texts)]
    assert [each.features for each in Detector().detect(texts).paragraphs] == apart


def test_a_cancelled_job_says_so(detector):
    job = detector.start(DetectRequest(paragraphs=unseen_paragraphs(200, seed=2)))
    job.cancel()
    with pytest.raises(TellmarkError, match="cancelled"):
        job.report()


def test_the_plain_nine_feature_classifier_can_be_chosen():
    (paragraph,) = Detector(classifier="diveye").detect(AI[0], explain=True).paragraphs
    assert 0 < paragraph.probability < 1
    assert {each.group for each in paragraph.explanation.influences} == {"rhythm", "predictability"}


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("a", {"level": 4}, "level"),
        ([1], {}, "paragraphs"),
        ("a" * (MAX_CHARACTERS + 1), {}, "limit"),
    ],
    ids=["level", "type", "size"],
)
def test_bad_input_names_its_cause(detector, text, options, cause):
    with pytest.raises(TellmarkError, match=cause):
        detector.detect(text, **options)
