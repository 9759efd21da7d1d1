"""Cuts labelled texts into passages whose length says nothing about their label."""

import math
import random
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import regex

from tellmark.classifier.card import TYPES
from tellmark.text.normalise import normalise
from tellmark.text.passages import read_paragraphs
from tellmark.text.prose import is_repetitive
from tellmark.text.split import split_paragraphs
from tellmark.text.windows import SENTENCE_GAP
from tellmark_export.data.labelled import Labelled

TRAINING_WORDS = (50, 180)
MEASURED_WORDS = (50, 160)
_MAX_PASSAGES_A_TEXT = 8
# Document verdicts are fitted on texts that are present whole: those of one group in ten.
_WHOLE_EVERY = 10
# False flags come from the rare human passage, so it takes more of them to learn from.
_HUMAN_WEIGHT = 2.2
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_SPACED_WORD = regex.compile(rf"(?:[{_UNSPACED}]\p{{P}}*|[^\s{_UNSPACED}]+)\s*")
_SENTENCE_END = regex.compile(rf"{SENTENCE_GAP.pattern}|(?<=[{_UNSPACED}])[。.!?]+ ?")


@dataclass(frozen=True)
class Sample:
    text: str
    """Normalised."""
    origin: Labelled
    position: int
    """Among the passages of its text."""


def stable_hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def spaced_words(text: str) -> list[str]:
    """Each with the space after it. In a script without spaces, a character counts as a word."""
    return _SPACED_WORD.findall(text)


def cut_passages(prose: str, words: tuple[int, int], chance: random.Random) -> list[str]:
    """Consecutive runs of whole sentences, each of a random length within `words`."""
    fewest, most = words
    ends = [match.end() for match in _SENTENCE_END.finditer(prose)]
    sentences = [spaced_words(prose[a:b]) for a, b in pairwise([0, *ends, len(prose)])]
    passages: list[list[str]] = [[]]
    target = chance.randint(fewest, most)
    for sentence in sentences:
        size = len(passages[-1])
        if size >= target or (size >= fewest and size + len(sentence) > most):
            passages.append([])
            target = chance.randint(fewest, most)
        passages[-1] += sentence
    return [
        " ".join("".join(passage[:most]).split()) for passage in passages if len(passage) >= fewest
    ]


def prose_of(text: str, languages: Collection[str]) -> str:
    """What Tellmark would read of `text`, as one line."""
    paragraphs = read_paragraphs([text[a:b] for a, b in split_paragraphs(text)], languages)
    # Pasted text often has its headings run into it, so half of the texts keep theirs.
    kept = (None, "too_short") if stable_hash(text) % 2 else (None,)
    return " ".join(each.mapped.text for each in paragraphs if each.reason in kept and each.words)


def without_repeats(texts: Iterable[tuple[Labelled, str]]) -> Iterator[tuple[Labelled, str]]:
    """Data sets share their human originals, which would otherwise be counted twice."""
    seen = set()
    for origin, line in texts:
        if origin.label == "human":
            if (opening := line.lower()[:300]) in seen:
                continue
            seen.add(opening)
        yield origin, line


def all_passages(texts: Iterable[Labelled], languages: Collection[str]) -> list[Sample]:
    samples = []
    for origin, prose in without_repeats((each, prose_of(each.text, languages)) for each in texts):
        cuts = cut_passages(prose, TRAINING_WORDS, random.Random(stable_hash(origin.text)))
        samples += [
            Sample(text, origin, position)
            for position, text in enumerate(cuts)
            if not is_repetitive(text.split())
        ]
    return samples


def choose(samples: list[Sample], count: int) -> list[Sample]:
    """The `count` most varied: every text gives one passage before any gives two, and each
    source and label gets a share that grows with the square root of its size."""
    cells: dict[tuple[str, str], dict[Labelled, list[Sample]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for sample in samples:
        if sample.position < _MAX_PASSAGES_A_TEXT:
            cells[sample.origin.source, sample.origin.label][sample.origin].append(sample)

    ranked: list[tuple[float, Sample]] = []
    for (_, label), by_text in cells.items():
        turns = []
        for origin, passages in by_text.items():
            chance = random.Random(stable_hash(origin.text))
            place, whole = chance.random(), stable_hash(origin.group) % _WHOLE_EVERY == 0
            chance.shuffle(passages)
            turns += [(place + (0 if whole else turn), each) for turn, each in enumerate(passages)]
        turns.sort(key=lambda turn: turn[0])
        weight = math.sqrt(len(turns)) * (_HUMAN_WEIGHT if label == "human" else 1)
        ranked += [(rank / weight, sample) for rank, (_, sample) in enumerate(turns)]
    ranked.sort(key=lambda entry: entry[0])
    return [sample for _, sample in ranked[:count]]


def one_passage_each(texts: Iterable[Labelled]) -> list[Sample]:
    """From anywhere in the text, prose or not, so that what gets skipped counts against it."""
    samples = []
    for origin, line in without_repeats((text, normalise(text.text).mapped.text) for text in texts):
        chance = random.Random(stable_hash(origin.text))
        if cuts := cut_passages(line, MEASURED_WORDS, chance):
            position = chance.randrange(len(cuts))
            samples.append(Sample(cuts[position], origin, position))
    return samples


def whole_texts(texts: Iterable[Labelled], raw: bool) -> list[Sample]:
    lines = without_repeats((text, normalise(text.text).mapped.text) for text in texts)
    return [
        Sample(origin.text if raw else line, origin, 0)
        for origin, line in lines
        if len(spaced_words(line)) >= MEASURED_WORDS[0]
    ]


def balanced(
    texts: list[Labelled], count: int, cut: Callable[[list[Labelled]], list[Sample]]
) -> list[Sample]:
    """As many of each type that occurs, taken in turn. The same files give the same samples."""
    shuffled = sorted(texts, key=lambda text: stable_hash(f"balance {text.text}"))
    kinds = list(filter(None, ([t for t in shuffled if t.label == name] for name in TYPES)))
    share = count // max(len(kinds), 1)
    # Some texts are too short to give a sample, so more than the share are cut.
    columns = [cut(kind[: 4 * share])[:share] for kind in kinds]
    return [sample for row in zip_longest(*columns) for sample in row if sample]
