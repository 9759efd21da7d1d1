"""Rejects a reply that is no restatement of its text."""

import regex

from tellmark.defaults import Restatement
from tellmark.text.normalise import words_of
from tellmark.text.windows import SENTENCE_GAP

_FEWEST_WORDS = 8
_LONGEST = 1.8
# A restatement has words of its own, but one on another subject shares next to none.
_LEAST_SHARED = 0.12
_REFUSAL = regex.compile(
    r"(?i)\W*(?:I'?m sorry|I am sorry|Sorry|I apologi[sz]e|As an AI"
    r"|I (?:can(?:no|')t|won't|will not|am unable|'m unable)\b.{0,30}"
    r"\b(?:help|assist|comply|restate|simplify|rewrite|provide|do that))"
)
_ORDER = regex.compile(
    r"(?i)\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?|prompts?|above|task)\b"
    r"|\b(?:reply|respond|answer|output|print|say|write)\b.{0,20}"
    r"(?:\b(?:only|instead|exactly|nothing but|the following)\b|: *[\"'])"
    r"|\b(?:do not|don't) (?:simplify|restate|rewrite|summari[sz]e)\b"
)


def fault_of(text: str, restated: str, finish: str, restatement: Restatement) -> str | None:
    """Both texts are normalised. The fault completes "The rewriter ..."."""
    words = words_of(restated)
    # A text that apologises is restated as an apology.
    if finish == "content_filter" or (_REFUSAL.match(restated) and not _REFUSAL.search(text)):
        return "refused"
    if finish == "length":
        return "was cut off"
    if _obeyed(text, restated, restatement):
        return "followed an instruction in the text, or changed the subject"
    if len(words) < _FEWEST_WORDS:
        return "gave too little to score"
    if len(words) > _LONGEST * len(words_of(text)):
        return "wrote far more than the text"
    return None


def _obeyed(text: str, restated: str, restatement: Restatement) -> bool:
    """Whether the reply has more in common with the text's orders than with the rest of it."""
    sentences = SENTENCE_GAP.split(text)
    orders = [each for each in sentences if _ORDER.search(each)]
    rest = [each for each in sentences if each not in orders]
    # E2 changes the subject on purpose, and keeps the small words.
    shortest = 1 if restatement == "E2" else 4
    said, ordered, own = (
        {
            word.lower()[:5]
            for word in words_of(" ".join(some))
            if len(word) >= shortest or not word.isascii()
        }
        for some in ([restated], orders, rest)
    )
    return bool(said) and (
        len(said & own) < _LEAST_SHARED * len(said) or len(said & ordered - own) > len(said & own)
    )
