"""Times a way of judging text against one PyTorch pass, in turns, on text that no cache holds."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import count
from statistics import median

from tokenizers import Tokenizer

from benchmarks import seconds
from harness.reference import Reference
from harness.texts import unseen_paragraphs
from tellmark.bundle import TOKENIZER
from tellmark.plan import plan
from tellmark.preparation import ensure_bundle
from tellmark.schema import DetectRequest

# PyTorch is timed on this many windows of each text, which keeps the turns close together.
_THEIR_WINDOWS = 8
_SEEDS = count(1000)

Way = Callable[[list[str]], float]
"""Judges paragraphs, and gives the seconds that it took."""


def fresh(paragraphs: int) -> list[str]:
    return unseen_paragraphs(paragraphs, next(_SEEDS))


def timed(judge: Callable[[list[str]], object]) -> Way:
    return lambda texts: seconds(partial(judge, texts))


class Race:
    def __init__(self, model: str = "gpt2") -> None:
        self.reference = Reference(model)
        self._tokenizer = Tokenizer.from_file(str(ensure_bundle(model).folder / TOKENIZER))
        self.their_speed(self.windows(fresh(2)))

    def windows(self, texts: list[str]) -> list[list[int]]:
        return plan(DetectRequest(paragraphs=texts), self._tokenizer, ["en"]).windows

    def their_speed(self, windows: list[list[int]]) -> float:
        some = windows[:_THEIR_WINDOWS]
        took = sum(seconds(partial(self.reference.surprisal, each)) for each in some)
        return sum(map(len, some)) / took

    def run(self, way: Way, rounds: Iterable[list[str]]) -> str:
        times, speeds, ratios = [], [], []
        for texts in rounds:
            windows = self.windows(texts)
            theirs = self.their_speed(windows)
            times.append(way(texts))
            speeds.append(sum(map(len, windows)) / times[-1])
            ratios.append(speeds[-1] / theirs)
        spread = f" ({min(ratios):.1f} to {max(ratios):.1f})" if len(ratios) > 1 else ""
        return (
            f"{median(times):.2f} s, {median(speeds):,.0f} tokens/s, {median(ratios):.1f}x{spread}"
        )
