"""Decides which paragraphs are judged, and which are judged together."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from tellmark.text import prose
from tellmark.text.characters import Tampering
from tellmark.text.language import identify
from tellmark.text.mapped import Mapped
from tellmark.text.normalise import normalise, words_of
from tellmark.text.prose import Reason

MIN_WORDS = 30
"""Less text than this is not judged."""
ALONE_WORDS = 45
"""A paragraph this long is judged without its neighbours."""
JOINED_WORDS = 60
"""Short neighbours are joined until they reach this."""
SECTION = 200
"""Nothing joins across a multiple of this many paragraphs, which bounds the work of reading one."""


@dataclass
class Paragraph:
    index: int
    mapped: Mapped
    words: list[str]
    warnings: list[Tampering]
    reason: Reason | None = None
    """Why it is not judged."""
    language: str | None = None


@dataclass(frozen=True)
class Passage:
    paragraphs: list[Paragraph]

    @property
    def text(self) -> str:
        # A space, so that where an author breaks paragraphs is no evidence.
        return " ".join(paragraph.mapped.text for paragraph in self.paragraphs)

    @property
    def words(self) -> list[str]:
        return [word for paragraph in self.paragraphs for word in paragraph.words]


def read_paragraphs(
    sources: Sequence[str],
    languages: Collection[str],
    skip: Mapping[int, Reason] | None = None,
    stretch: range | None = None,
) -> list[Paragraph]:
    """Normalise each paragraph, and give a `reason` to those that are not prose to judge."""
    paragraphs = []
    under_references = False
    for index in range(len(sources)) if stretch is None else stretch:
        paragraph = _read(index, sources[index], languages, skip or {}, under_references)
        under_references = prose.opens_references(paragraph.mapped.text) or (
            under_references and paragraph.reason is not None
        )
        paragraphs.append(paragraph)
    return paragraphs


def sections(count: int) -> list[range]:
    return [range(start, min(start + SECTION, count)) for start in range(0, count, SECTION)]


def surroundings(
    sources: Sequence[str],
    wanted: Iterable[int],
    languages: Collection[str],
    skip: Mapping[int, Reason],
) -> list[range]:
    """Stretches that hold `wanted` and form the same passages as the whole text would.

    Nothing joins or carries across a long paragraph of plain prose, so a stretch ends at one.
    A few paragraphs of a huge page then cost no more than they would alone.
    """

    def is_wall(index: int) -> bool:
        paragraph = _read(index, sources[index], languages, skip, under_references=True)
        return paragraph.reason is None and len(paragraph.words) >= ALONE_WORDS

    stretches: list[range] = []
    done = 0
    for index in sorted(wanted):
        if index < done:
            continue
        start, end = index, index + 1
        if not is_wall(index):
            while start > done and start % SECTION and not is_wall(start - 1):
                start -= 1
            while end < len(sources) and end % SECTION and not is_wall(end):
                end += 1
        stretches.append(range(start, end))
        done = end
    return stretches


def _read(
    index: int,
    source: str,
    languages: Collection[str],
    skip: Mapping[int, Reason],
    under_references: bool,
) -> Paragraph:
    normalised = normalise(source)
    text = normalised.mapped.text
    words = words_of(text)
    paragraph = Paragraph(index, normalised.mapped, words, normalised.warnings)
    paragraph.reason = skip.get(index) or prose.why_not_prose(source, text, words, under_references)
    # A word said over and over is in no language.
    if paragraph.reason is None and not prose.is_repetitive(words):
        _check_language(Passage([paragraph]), languages)
    return paragraph


def form_passages(paragraphs: list[Paragraph], languages: Collection[str]) -> list[Passage]:
    """The passages to score. Every paragraph left out of them gets a `reason`."""
    passages = []
    for passage in _join([each for each in paragraphs if each.reason is None]):
        words = passage.words
        if len(words) < MIN_WORDS or prose.is_repetitive(words):
            for paragraph in passage.paragraphs:
                paragraph.reason = "too_short" if len(words) < MIN_WORDS else "repetitive"
        # Lines too short to identify alone may show their language once joined.
        elif len(passage.paragraphs) == 1 or _check_language(passage, languages):
            passages.append(passage)
    return passages


def _check_language(passage: Passage, languages: Collection[str]) -> bool:
    language = identify(passage.text, passage.words)
    if language not in languages:
        for paragraph in passage.paragraphs:
            paragraph.reason, paragraph.language = "language", language
    return language in languages


def _join(paragraphs: list[Paragraph]) -> Iterator[Passage]:
    """A short paragraph never joins a long one, whose verdict would be put on it unread."""
    run: list[Paragraph] = []
    for paragraph in paragraphs:
        if len(paragraph.words) < ALONE_WORDS:
            run.append(paragraph)
        else:
            yield from _join_run(run)
            yield Passage([paragraph])
            run = []
    yield from _join_run(run)


def _join_run(run: list[Paragraph]) -> Iterator[Passage]:
    left = sum(len(paragraph.words) for paragraph in run)
    group: list[Paragraph] = []
    size = 0
    for paragraph in run:
        group.append(paragraph)
        size += len(paragraph.words)
        left -= len(paragraph.words)
        if size >= JOINED_WORDS and left >= ALONE_WORDS:
            yield Passage(group)
            group, size = [], 0
    if group:
        yield Passage(group)
