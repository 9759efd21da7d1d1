"""Recognises paragraphs that are not their author's running prose."""

from typing import Literal

import regex

Reason = Literal[
    "too_short",
    "language",
    "code",
    "table",
    "quotation",
    "references",
    "not_prose",
    "repetitive",
    "footnote",
    "template",
]

_HEADING_WORDS = 10
_SENTENCE_END = regex.compile(r"[.!?。][\"')\]]{0,3}$")
_REFERENCES_HEADING = regex.compile(
    r"(?i)(?:[\dIVX]+\.? )?(?:references?|bibliography|works cited|literature cited):?"
)
_CODE_LINE = regex.compile(
    r"""(?x) [{}]$ | [\w)\]"']\);$ | ^[)\]}] | ^(?://|/\*|\#include|\#!|>>>|\$\ |</?[a-z]+[ >])
    | ^(?:def|class|if|elif|else|for|while|try|except|with)\b.{0,200}
      (?:[(=<>\[_].{0,200}|\w\ in\ \w+|^else|^try):$
    | ^(?:import\ [\w.]+(?:\ as\ \w+)?;?$|from\ [\w.]+\ import\ |return\b[^.]{0,80}$)
    | ^(?:(?:const|let|var|int|float|auto)\ )?[\w.\[\]"']{1,60}\ ?[-+*:]?=\ ?\S
    | ^[\w.]{1,60}\(.*\);?$
    | ^(?:SELECT|FROM|WHERE|JOIN|(?:GROUP|ORDER)\ BY|INSERT\ INTO)\ """
)
_CODE_TOKEN = regex.compile(
    r"\w\(|\w\[|[=!<>+]=|=>|->|::|&&|\);|[;)] ?[{}]|\w_\w|[a-z]\.[a-z]{2}| = "
)
_CELL_GAP = regex.compile(r"\||(?<=\S)(?:\t| {3,}+)(?=\S)| & ")
_NAMES = regex.compile(
    r"""(?x) \p{Lu}[\p{L}'-]+,\ \p{Lu}(?:\.|\p{Ll}+[.,]) | \p{Lu}\.[ -]?(?:\p{Lu}\.\ ?)*\p{Lu}\p{Ll}
    | \p{Lu}\p{Ll}+\ \p{Lu}{1,2}[,.]
    | (?:\p{Lu}[\p{L}.'-]*\ ){1,3}\p{Lu}[\p{L}'-]+(?:[,.]|\ and\ \p{Lu})
    | \p{Lu}\p{Ll}+\ et\ al\.?[,.]"""
)
_YEAR = regex.compile(r"\b(?:1[89]|20)\d\d[a-z]?\b")
_VENUE = regex.compile(
    r"""(?x) \b(?:Proceedings|Proc\.|Journal|Conference|Transactions|Advances\ in|Press\b|arXiv
    |doi\b|ISBN|Retrieved|[Vv]ol\.|pp\.|pages\ \d) | \d\(\d{1,3}\)[:,]
    | \d[:,]\ ?\d{1,5}[-–]+\d{1,5}\."""
)
# What sentences have and titles mostly lack.
_CLAUSE_WORDS = frozenset(
    "is are was were has have had that which this these it we i he she they but not".split()
)


def is_heading(text: str, words: list[str]) -> bool:
    return len(words) <= _HEADING_WORDS and not _SENTENCE_END.search(text)


def opens_references(text: str) -> bool:
    return bool(_REFERENCES_HEADING.fullmatch(text))


def why_not_prose(
    source: str, text: str, words: list[str], under_references: bool
) -> Reason | None:
    """`source` is the paragraph as written, and `text` its normalised form."""
    lines = [line for line in map(str.strip, source.splitlines()) if line]
    if not words:
        return "not_prose" if lines else "too_short"
    if lines[0].startswith(("```", "~~~")) and lines[-1].endswith(("```", "~~~")):
        return "code"
    if lines[0].startswith("\\begin{quot") or (lines[0][0] == ">" and lines[0][:3] != ">>>"):
        return "quotation"
    clauses = sum(word.lower() in _CLAUSE_WORDS for word in words) / len(words)
    if _is_table(lines, len(words)):
        return "table"
    if _is_code(lines, text, len(words), clauses):
        return "code"
    if _is_reference(source, text, clauses, under_references):
        return "references"
    if is_heading(text, words):
        return "too_short"
    if sum(word[0].isalpha() and len(word) < 40 for word in words) < 0.6 * len(words):
        return "not_prose"
    # The scorer has seen little prose in capitals, and human text in them is often flagged.
    if sum(map(str.isupper, words)) > 0.7 * len(words):
        return "not_prose"
    return "not_prose" if _is_names(words, clauses) else None


def is_repetitive(words: list[str]) -> bool:
    """A loop is trivially predictable, which says nothing about who typed it."""
    triples = set(zip(words, words[1:], words[2:], strict=False))
    return len(triples) < 0.4 * min(len(words) - 2, 250)


def _is_names(words: list[str], clauses: float) -> bool:
    """Authors, affiliations or people thanked: a list of names has no style to judge."""
    capitalised = sum(word[0].isupper() and not word.isupper() for word in words)
    return len(words) > _HEADING_WORDS and clauses <= 0.05 and capitalised > len(words) / 2


def _is_table(lines: list[str], words: int) -> bool:
    gaps = [len(_CELL_GAP.findall(line)) for line in lines]
    if all(line[0] == "|" == line[-1] for line in lines):
        return True
    return (
        len(lines) > 1
        and sum(gap >= 2 for gap in gaps) >= 0.8 * len(lines)
        and words < 5 * sum(gaps)
    )


def _is_code(lines: list[str], text: str, words: int, clauses: float) -> bool:
    coded = sum(len(line) < 200 and bool(_CODE_LINE.search(line)) for line in lines)
    dense = len(_CODE_TOKEN.findall(text)) / words
    return (coded >= 0.5 * len(lines) and (len(lines) > 2 or dense > 0.1)) or (
        dense > 0.25 and clauses < 0.04
    )


def _is_reference(source: str, text: str, clauses: float, under_references: bool) -> bool:
    if clauses > 0.04 or not _YEAR.search(source):
        return under_references and clauses <= 0.04
    return under_references or bool(_NAMES.match(text) and _VENUE.search(source))
