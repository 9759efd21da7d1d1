"""Forward passes kept on disk, so that a long extraction resumes and runs only once.

An entry is found by the hash of its tokens, in a folder named for the graph. So a change to the
normaliser misses exactly the passages that it alters.
"""

import hashlib
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tellmark.arrays import Floats
from tellmark.bundle import Bundle
from tellmark.scorer import Scorer
from tellmark.signals import Scored
from tellmark.storage import replacing
from tellmark.terminal import progress_bars

_SHARD = 256
STEPS = 24
"""Hidden states are stored as bytes, at this many steps to a channel's standard deviation."""


@dataclass(frozen=True)
class Stored:
    signals: Floats
    states: NDArray[np.int8]


class FeatureCache:
    def __init__(self, folder: Path, scorer: Scorer) -> None:
        self._scorer = scorer
        graph = scorer.manifest.model_dump_json(include={"format", "source", "precision"})
        self._folder = folder / hashlib.sha256(graph.encode()).hexdigest()[:16]
        self._entries: dict[str, Stored] = {}
        for shard in sorted(self._folder.glob("shard-*")):
            self._open(shard)

    def __getitem__(self, tokens: Sequence[int]) -> Stored:
        return self._entries[_key(tokens)]

    def __contains__(self, tokens: Sequence[int]) -> bool:
        return _key(tokens) in self._entries

    @cached_property
    def spread(self) -> tuple[Floats, Floats]:
        """Each channel's mean and standard deviation, fixed by the first shard."""
        mean, deviation = np.load(self._folder / "spread/spread.npy")
        return mean, deviation

    def fill(self, windows: Iterable[Sequence[int]]) -> None:
        missing = list({_key(each): each for each in windows if each not in self}.values())
        if not missing:
            return
        with progress_bars() as bars, ThreadPoolExecutor(self._scorer.cores) as pool:
            task = bars.add_task(f"Scoring {len(missing):,} passages", total=len(missing))
            for start in range(0, len(missing), _SHARD):
                batch = missing[start : start + _SHARD]
                size, scored = self._scorer.batch, []
                runs = [batch[at : at + size] for at in range(0, len(batch), size)]
                for run in pool.map(self._scorer.score_batch, runs):
                    scored += run
                    bars.advance(task, len(run))
                self._write([_key(each) for each in batch], scored)

    def _write(self, keys: list[str], scored: list[Scored]) -> None:
        if not (self._folder / "spread").exists():
            states = np.concatenate([each.states for each in scored])
            with replacing(self._folder / "spread") as draft:
                np.save(draft / "spread.npy", [states.mean(axis=0), states.std(axis=0) + 1e-6])
        mean, deviation = self.spread
        steps = [
            np.rint((each.states - mean) * (STEPS / deviation)).clip(-127, 127).astype(np.int8)
            for each in scored
        ]
        shard = self._folder / f"shard-{keys[0]}"
        with replacing(shard) as draft:
            np.save(draft / "states.npy", np.concatenate(steps))
            np.savez(
                draft / "index.npz",
                keys=keys,
                lengths=[len(each.signals) for each in scored],
                signals=np.concatenate([each.signals for each in scored]),
            )
        self._open(shard)

    def _open(self, shard: Path) -> None:
        states = np.asarray(np.load(shard / "states.npy", mmap_mode="r"))
        with np.load(shard / "index.npz") as index:
            cuts = np.cumsum(index["lengths"])[:-1]
            parts = zip(np.split(index["signals"], cuts), np.split(states, cuts), strict=True)
            self._entries.update(
                {str(key): Stored(*part) for key, part in zip(index["keys"], parts, strict=True)}
            )


class CachedScorer(Scorer):
    """Answers from the cache where it can, with hidden states rounded as they were stored."""

    def __init__(self, bundle: Bundle, folder: Path) -> None:
        super().__init__(bundle)
        self.cache = FeatureCache(folder, self)

    def score_batch(self, windows: Sequence[Sequence[int]], alone: bool = False) -> list[Scored]:
        if all(tokens in self.cache for tokens in windows):
            return [self._restore(tokens) for tokens in windows]
        return super().score_batch(windows, alone)

    def _restore(self, tokens: Sequence[int]) -> Scored:
        stored, (mean, deviation) = self.cache[tokens], self.cache.spread
        states = stored.states * (deviation / STEPS) + mean
        return Scored(stored.signals, states.astype(np.float32, copy=False))


def _key(tokens: Sequence[int]) -> str:
    return hashlib.sha256(np.asarray(tokens, np.int32).tobytes()).hexdigest()[:24]


def open_scorer(bundle: Bundle, cache: Path | None) -> Scorer:
    return CachedScorer(bundle, cache) if cache else Scorer(bundle)
