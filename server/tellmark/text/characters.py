"""Folds characters that look the same, or like nothing, into one spelling."""

import unicodedata
from functools import lru_cache
from typing import Literal

import regex
from anyascii import anyascii
from confusable_homoglyphs import confusables

from tellmark.text.mapped import Mapped

Tampering = Literal["invisible_characters", "lookalike_letters"]

_INVISIBLE = regex.compile(r"(?V1)[[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}\p{Cs}]--\s]+")
# Soft hyphens are left out: typesetters put them inside words.
_HIDDEN_IN_WORD = regex.compile(
    r"(?V1)\p{Latin}[[\p{Default_Ignorable_Code_Point}\p{Cf}]--\xad]++\p{Latin}"
)
_FOOTNOTE = regex.compile(r"(?<=\p{L}{3}|[.,;:!?)\"”’])[⁰¹²³⁴-⁹†‡]+(?:[,˒⁻][⁰¹²³⁴-⁹]+)*")
_NOT_ASCII = regex.compile(r"[^\x00-\x7f]\p{M}*+|[a-zA-Z]\p{M}++")
_FOREIGN_LETTER = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")
_WORD_WITH_FOREIGN_LETTER = regex.compile(r"(?<!\p{L})\p{Latin}*+\p{L}++")
# Small Greek letters beside Latin ones are ordinary science ("TNFα"), but for omicron.
_MIXED_SCRIPTS = regex.compile(
    r"(?V1)[a-zA-Z](?<odd>[\p{L}--\p{Latin}--[α-ξπ-ω]])|(?<odd>[\p{L}--\p{Latin}--[α-ξπ-ω]])[a-zA-Z]"
)
# Transliteration gives "<<" for guillemets and a lone hyphen for an em dash or a bullet.
_TYPOGRAPHY = {
    **dict.fromkeys("«»„‟″", '"'),
    **dict.fromkeys("‹›‚´ʼ′", "'"),
    **dict.fromkeys("•◦▪●‣⁃∙■", "•"),
    "−": "-",
}


def fold_characters(text: Mapped) -> tuple[Mapped, list[Tampering]]:
    """The folded text, and the signs that someone has tried to hide it from detectors."""
    signs: list[Tampering] = []
    if _HIDDEN_IN_WORD.search(text.text):
        signs.append("invisible_characters")
    text = text.sub(_INVISIBLE, "")
    if text.text.isascii():
        return text, signs
    text = text.sub(_FOOTNOTE, "").sub(_NOT_ASCII, lambda match: _plain(match[0]))
    if _FOREIGN_LETTER.search(text.text):
        if any(_latin_twin(match["odd"]).isascii() for match in _MIXED_SCRIPTS.finditer(text.text)):
            signs.append("lookalike_letters")
        text = text.sub(_WORD_WITH_FOREIGN_LETTER, lambda match: _latin_word(match[0]))
    return text, signs


def _plain(cluster: str) -> str:
    if cluster in _TYPOGRAPHY:
        return _TYPOGRAPHY[cluster]
    if unicodedata.category(cluster[0]) in ("Pi", "Pf", "Pd"):
        return anyascii(cluster)
    return unicodedata.normalize("NFKC", cluster)


def _latin_word(word: str) -> str:
    """A word of another script is left alone, unless all of it could pass for Latin."""
    twin = "".join(map(_latin_twin, word))
    return twin if twin.isascii() or any(map(str.isascii, word)) else word


@lru_cache(maxsize=8192)
def _latin_twin(letter: str) -> str:
    if not _FOREIGN_LETTER.match(letter):
        return letter
    for found in confusables.is_confusable(letter, preferred_aliases=["latin"]) or []:
        for glyph in found["homoglyphs"]:
            twin: str = glyph["c"]
            if len(twin) == 1 and twin.isascii() and twin.isalpha():
                # Unicode's table sends every upright stroke to a small L.
                return "I" if twin == "l" and letter.isupper() else twin
    return letter
