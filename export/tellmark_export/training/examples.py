"""The table that every step of training reads."""

import random
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tellmark.arrays import Doubles, Integers
from tellmark.classifier.card import TYPES
from tellmark_export.data.cache import Stored
from tellmark_export.data.sampling import Sample, stable_hash

FOLDS = 5
# The fewest tokens that MIN_WORDS words make, and about as many as the shortest passage has.
_SHORT_TOKENS = (34, 72)


def fold_of(sample: Sample) -> int:
    # Salted, because the plain hash already picks the texts that are taken whole.
    return stable_hash(f"fold {sample.origin.group}") % FOLDS


def prior(types: Integers) -> Doubles:
    """Half human, and the other half shared evenly by the AI types that occur."""
    occurs = np.bincount(types, minlength=4)[1:] > 0
    return np.array([0.5, *(0.5 * occurs / max(occurs.sum(), 1))])


def prior_weights(types: Integers) -> Doubles:
    """Weights, averaging 1, under which the types occur as in the prior."""
    weights = (prior(types) / np.bincount(types, minlength=4).clip(min=1))[types]
    return np.asarray(weights / weights.mean())


def balance_domains(samples: list[Sample], weights: Doubles) -> Doubles:
    """Evens human and AI text within each domain, so that a subject is no evidence."""
    _, domains = np.unique([sample.origin.domain for sample in samples], return_inverse=True)
    is_ai = np.array([sample.origin.label != "human" for sample in samples], np.int64)
    totals = np.ones((domains.max() + 1, 2))
    np.add.at(totals, (domains, is_ai), weights)
    # Limited, because a domain with hardly any of one side cannot be evened.
    factors = np.sqrt(totals[:, ::-1] / totals).clip(0.6, 3)
    balanced = weights * factors[domains, is_ai]
    return np.asarray(balanced / balanced.mean())


@dataclass(frozen=True)
class Examples:
    """Each passage gives two rows: itself, and then a short opening of it.

    The scorer reads left to right, so an opening's signals are a slice of the passage's.
    """

    samples: list[Sample]
    tokens: list[list[int]]
    stored: list[Stored]

    @cached_property
    def rows(self) -> list[tuple[int, int]]:
        """Each row's passage and number of tokens. All whole passages come first."""
        chance = random.Random(0)
        whole = [(index, len(tokens)) for index, tokens in enumerate(self.tokens)]
        return whole + [(index, min(size, chance.randint(*_SHORT_TOKENS))) for index, size in whole]

    @cached_property
    def types(self) -> Integers:
        return np.tile([TYPES.index(sample.origin.label) for sample in self.samples], 2)

    @cached_property
    def folds(self) -> Integers:
        return np.tile([fold_of(sample) for sample in self.samples], 2)
