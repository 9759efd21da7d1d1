"""Turns a request into paragraphs, passages and windows, before anything is scored."""

from collections.abc import Collection
from dataclasses import dataclass

from tokenizers import Tokenizer

from tellmark.errors import TellmarkError
from tellmark.limits import MAX_CHARACTERS, check_size
from tellmark.schema import Box, DetectRequest
from tellmark.text.passages import (
    Paragraph,
    Passage,
    form_passages,
    read_paragraphs,
    sections,
    surroundings,
)
from tellmark.text.split import Span, checked_split
from tellmark.text.windows import Window, cut_windows


@dataclass(frozen=True)
class Plan:
    spans: list[Span]
    """Every paragraph's place in the caller's text."""
    paragraphs: list[Paragraph]
    """Those to report, in order."""
    passages: list[tuple[Passage, list[Window]]]
    boxes: list[list[Box]] | None = None
    """Every paragraph's lines, if it came from a PDF."""

    @property
    def windows(self) -> list[list[int]]:
        """The tokens of every window, in order."""
        return [window.tokens for _, windows in self.passages for window in windows]

    @property
    def window_texts(self) -> list[str]:
        texts = [(passage.text, windows) for passage, windows in self.passages]
        return [
            text[window.offsets[0][0] : window.offsets[-1][1]].strip()
            for text, windows in texts
            for window in windows
        ]


def plan(request: DetectRequest, tokenizer: Tokenizer, languages: Collection[str]) -> Plan:
    sources, spans = _paragraphs_of(request)
    for name, indices in (("only", request.only or []), ("skip", request.skip)):
        if indices and max(indices) >= len(sources):
            raise TellmarkError(
                "invalid_request",
                f"{name}: There is no paragraph {max(indices)}; the text has {len(sources)}, "
                "counted from 0.",
            )
    wanted = range(len(sources)) if request.only is None else set(request.only)
    stretches = (
        sections(len(sources))
        if request.only is None
        else surroundings(sources, wanted, languages, request.skip)
    )
    reported: list[Paragraph] = []
    passages = []
    for stretch in stretches:
        paragraphs = read_paragraphs(sources, languages, request.skip, stretch)
        together = set()
        for passage in form_passages(paragraphs, languages):
            indices = [paragraph.index for paragraph in passage.paragraphs]
            if any(index in wanted for index in indices):
                passages.append((passage, cut_windows(passage.text, tokenizer)))
                together.update(indices)
        reported += [each for each in paragraphs if each.index in wanted or each.index in together]
    return Plan(spans, reported, passages)


def _paragraphs_of(request: DetectRequest) -> tuple[list[str], list[Span]]:
    if request.paragraphs is not None:
        check_size(sum(map(len, request.paragraphs)), MAX_CHARACTERS, "characters")
        return request.paragraphs, [(0, len(source)) for source in request.paragraphs]
    text = request.text or ""
    # An empty text still gets an entry, which says why it was not judged.
    spans = checked_split([text])[0] or [(0, len(text))]
    return [text[start:end] for start, end in spans], spans
