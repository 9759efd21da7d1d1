"""Cuts a passage into runs of tokens that the scorer takes one at a time."""

import math
from dataclasses import dataclass
from itertools import pairwise

import regex
from tokenizers import Tokenizer

WINDOW_TOKENS = 255
"""With the start token a run holds 256, so that nothing waits long behind it."""

SENTENCE_GAP = regex.compile(
    r"(?<=[.!?][\"')]?)(?<!\b(?:\p{L}|al|vs|Fig|Eq|Mrs?|Dr)\.) (?=[\"'(]?\p{Lu})"
)


@dataclass(frozen=True)
class Window:
    tokens: list[int]
    offsets: list[tuple[int, int]]
    """Each token's place in the passage."""


def cut_windows(text: str, tokenizer: Tokenizer) -> list[Window]:
    """Windows of about equal length that cover all of `text`, cut between sentences if possible."""
    encoding = tokenizer.encode(text, add_special_tokens=False)
    tokens, offsets = encoding.ids, encoding.offsets
    gaps = {match.start() for match in SENTENCE_GAP.finditer(text)}
    cuts = [0]
    while (left := len(tokens) - cuts[-1]) > WINDOW_TOKENS:
        ideal = cuts[-1] + left // math.ceil(left / (0.85 * WINDOW_TOKENS))
        near = range(ideal - 40, min(ideal + 40, cuts[-1] + WINDOW_TOKENS) + 1)
        cuts.append(min(near, key=lambda at: (offsets[at - 1][1] not in gaps, abs(at - ideal))))
    return [Window(tokens[a:b], offsets[a:b]) for a, b in pairwise([*cuts, len(tokens)])]
