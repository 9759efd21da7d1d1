"""What one forward pass says about a window of tokens."""

from dataclasses import dataclass

from tellmark.arrays import Floats

SIGNALS = ("surprisal", "entropy", "variance", "rank", "echo")
"""For each token: -log p of it; the entropy of its distribution, and the variance of log p under
it; its rank, from 1; and -log p of the token before it coming again."""


@dataclass(frozen=True)
class Scored:
    signals: Floats
    """[tokens, len(SIGNALS)]"""
    states: Floats
    """[tokens, width]: the hidden states after a third, two thirds and all of the layers."""
