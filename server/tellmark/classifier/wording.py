"""A linear score over the tokens, pairs and triples of tokens that a window uses."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from tellmark.arrays import Floats, Integers

WORDING = "wording.npz"
BUCKET_BITS = 22
_ORDERS = 3
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def buckets(tokens: Sequence[int]) -> Integers:
    """The distinct hashes of the n-grams, sorted."""
    ids = np.asarray(tokens, np.uint64) + np.uint64(1)
    grams = [ids * _MIXER]
    for order in range(1, _ORDERS):
        grams.append(((grams[-1][:-1] >> np.uint64(7)) ^ ids[order:]) * _MIXER)
    return np.unique(np.concatenate(grams) >> np.uint64(64 - BUCKET_BITS)).astype(np.int64)


@dataclass(frozen=True)
class Vocabulary:
    known: Integers
    """The buckets seen often enough in training, sorted."""
    rarity: Floats

    def vector(self, tokens: Sequence[int]) -> tuple[Integers, Floats]:
        """A unit TF-IDF vector, as its columns and their values."""
        present = buckets(tokens)
        columns = np.searchsorted(self.known, present).clip(max=len(self.known) - 1)
        columns = columns[self.known[columns] == present]
        values = self.rarity[columns]
        return columns, values / max(np.linalg.norm(values), np.float32(1e-6))


@dataclass(frozen=True)
class Wording(Vocabulary):
    weights: Floats
    """[len(known), stages]"""
    bias: Floats

    @classmethod
    def load(cls, folder: Path) -> "Wording":
        with np.load(folder / WORDING, allow_pickle=False) as arrays:
            floats = (arrays[name].astype(np.float32) for name in ("rarity", "weights", "bias"))
            return cls(arrays["known"].astype(np.int64), *floats)

    def save(self, folder: Path) -> None:
        halves = {
            name: array.astype(np.float16)
            for name, array in asdict(self).items()
            if name != "known"
        }
        np.savez_compressed(folder / WORDING, known=self.known.astype(np.int32), **halves)

    def __call__(self, tokens: Sequence[int]) -> Floats:
        columns, values = self.vector(tokens)
        return values @ self.weights[columns] + self.bias
