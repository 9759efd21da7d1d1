"""One spelling for the same words, so that typography and markup cannot move a verdict.

Training and serving share this. Raise `VERSION` when a change alters ordinary prose, and
retrain: a classifier refuses any other version.
"""

import html
from dataclasses import dataclass

import regex

from tellmark.text.characters import Tampering, fold_characters
from tellmark.text.mapped import Mapped, Replacement

VERSION = 1

# Stands for a formula or an address, so that the sentence around it still reads as one.
_STAND_IN = "X"
_YEAR = r"(?:19|20)\d\d[a-z]?"
_AUTHOR_YEAR = (
    rf"(?:(?:e\.g\.|see|cf\.),? )?\p{{Lu}}[\p{{L}} .,&'-]{{1,60}}? {_YEAR}(?:, ?{_YEAR})*"
)
_TAGS = "a|b|i|u|p|br|em|strong|span|div|sub|sup|code|li|ul|ol"
LIST_MARKER = r"(?:[-*+•–]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)|\d{1,2}\.)"

# Every repeat is bounded or cannot be retried, which keeps hostile text linear.
_MARKUP: list[tuple[str, Replacement]] = [
    (r"(?m)^[ \t]*+#{1,6}[ \t]|(?<=\s)#{2,6}[ \t]", ""),
    (rf"</?(?:{_TAGS})(?: [a-z-]+=[^<>]{{1,200}})? ?/?>", lambda m: " " * ("br" in m[0][:4])),
    (r"\s{2,}|[^\S ]", " "),
    # LaTeX. The closing dollar follows Pandoc's rule, which leaves "$5 and $10" alone.
    (r"\$\$[^$]{1,600}+\$\$|(?<![\\\d])\$(?! )[^$]{1,300}+(?<![ \\])\$(?!\d)", _STAND_IN),
    (r"\\\(.{1,300}?\\\)|\\\[.{1,600}?\\\]|\ufffc", _STAND_IN),
    (r"\\begin\{((?:equation|align|gather|math)\*?)\}.{0,1000}?\\end\{\1\}", _STAND_IN),
    (
        r"\\(?:[a-z]{0,5}cite[a-z]{0,6}|label|begin|end)\*?(?:\[[^][]{0,80}\]){0,2}\{[^{}]{0,300}\}",
        "",
    ),
    (r"\\(?:eq|auto|[cC])?ref\{[^{}]{0,80}\}", "1"),
    (r"\\l?dots\b", "..."),
    (r"\\[a-zA-Z]++\*?(?=\{)|\\(?:em|it|bf|sc|tt|item|noindent|par)\b ?", ""),
    (r"\\\\|\\[ ,;]|(?<=[^ ~])~(?!~)", " "),
    (r"\\(?=[%&_#$*.\[\]()\"'-])|[{}]", ""),
    (r"``(?=[^`]{1,600}'')|''", '"'),
    (r"`(?=[^`']{1,80}'(?!\w))(?<!\w`)", "'"),
    # Markdown
    (r"!?\[(?=[^][]{0,300}+\]\([^ ]{1,500}?\))|\]\((?:[^ ()]|\([^ ()]{0,80}\)){1,500}+\)", ""),
    (r"<?\b(?:https?://|www\.)[^ <>]*[^ <>.,;:!?)\]\"']>?", _STAND_IN),
    (r"[*`]++|~~|(?<![^\W_])_++|_++(?![^\W_])", ""),
    # Citation marks
    (r"\[\^?\d{1,3}(?: ?[,;-]+ ?\d{1,3}){0,20}\](?:, ?(?=\[\d))?", ""),
    (r"\[(?:[a-z]|note \d+|edit|[a-z]{1,20} needed)\]", ""),
    (rf"[(\[](?:{_AUTHOR_YEAR}(?:; ?{_AUTHOR_YEAR}){{0,12}}|{_YEAR})[)\]]", ""),
    (r" {2,}", " "),
    # A list reads the same whether its items are lines, paragraphs or run together.
    (rf"(?<=^ ?|[.:;!?] ){LIST_MARKER} |•", ""),
]
_SPACING: list[tuple[str, Replacement]] = [
    (r" {2,}", " "),
    # All dashes become a bare hyphen: people type, and programs convert, each as any other.
    (r" ?-[ -]*+", "-"),
    (r"(?<=[.!?])-(?=\p{Lu})", " "),
    (r" (?=[,;:!?)\]%]|\.(?!\w)|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[(\[]) ", ""),
    (r"(?<=\p{Ll}{2}[.!?])(?=\p{Lu}\p{Ll})|(?<=\p{Ll}{2}[,;])(?=\p{L}{2})", " "),
    (r"^[ -]+|[ -]$", ""),
]
_RULES = [(regex.compile(pattern), new) for pattern, new in _MARKUP + _SPACING]
_ENTITY = regex.compile(r"&(?:[a-z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});")
# Scripts without spaces count a character as a word.
_WORD = regex.compile(r"(?V1)[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}][[\w'.]--\p{Han}]*+")


@dataclass(frozen=True)
class Normalised:
    mapped: Mapped
    warnings: list[Tampering]


def normalise(source: str) -> Normalised:
    text, warnings = fold_characters(Mapped.of(source).sub(_ENTITY, lambda m: html.unescape(m[0])))
    for pattern, replacement in _RULES:
        text = text.sub(pattern, replacement)
    return Normalised(text, warnings)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)
