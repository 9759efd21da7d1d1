"""Finds the paragraphs of plain text, however its lines were wrapped."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

import regex

from tellmark.limits import MAX_CHARACTERS, MAX_PARAGRAPHS, check_size
from tellmark.text.normalise import LIST_MARKER

Span = tuple[int, int]

_LINE = regex.compile(r"[^\n\r\f\x85\u2028\u2029]*+(?:\r\n|[\n\r\f\x85\u2028\u2029]|\Z)")
_FENCE = regex.compile(r"(`{3,}+|~{3,}+)[^`]*+$")
_SENTENCE_END = regex.compile(r"(?r)[.!?:。！？…][\"'”’»)\]*_]{0,4}(?:\[\d{1,3}\]){0,5}$")
_ITEM = regex.compile(rf"{LIST_MARKER}\s|\[\d{{1,3}}\]\s\p{{Lu}}")
_OWN_LINE = regex.compile(r"#{1,6}\s|[-=*_]{3,}+$|\*\*[^*]{1,80}\*\*:?$")
_RUNS_ON = regex.compile(r"[\p{Cf}(*_]{0,4}\p{Ll}")


def checked_split(texts: list[str]) -> list[list[Span]]:
    """`split_paragraphs` on each text, after a quick refusal of too much."""
    check_size(sum(map(len, texts)), MAX_CHARACTERS, "characters")
    check_size(
        sum(max(text.count("\n"), text.count("\r")) for text in texts), MAX_PARAGRAPHS, "lines"
    )
    return [split_paragraphs(text) for text in texts]


def split_paragraphs(text: str) -> list[Span]:
    """Each paragraph's offsets, without the white space around it."""
    spans: list[Span] = []
    for lines, fenced in _blocks(text):
        starts = [0] if fenced else [0, *_breaks([text[start:end] for start, end in lines])]
        spans += [(lines[a][0], lines[b - 1][1]) for a, b in pairwise([*starts, len(lines)])]
    return spans


def _blocks(text: str) -> Iterator[tuple[list[Span], bool]]:
    """Runs of lines between blank ones, and fenced code whole."""
    spans = []
    for match in _LINE.finditer(text):
        start = match.end() - len(match[0].lstrip().lstrip("\ufeff"))
        spans.append((start, max(start, match.start() + len(match[0].rstrip()))))
    marks = [index for index, span in enumerate(spans) if _FENCE.match(text[slice(*span)])]
    # An unclosed fence is only a line: it must not hide the rest of the text from judgement.
    closes = dict(zip(marks[::2], marks[1::2], strict=False))

    lines: list[Span] = []
    index = 0
    while index < len(spans):
        start, end = spans[index]
        if start < end and index not in closes:
            lines.append((start, end))
        elif lines:
            yield lines, False
            lines = []
        if index in closes:
            yield [spans[index], spans[closes[index]]], True
            index = closes[index]
        index += 1
    if lines:
        yield lines, False


def _breaks(lines: list[str]) -> Iterator[int]:
    """The lines that begin a new paragraph, as opposed to continuing a wrapped one."""
    wrapped = [
        len(line)
        for line, following in pairwise(lines)
        if not _SENTENCE_END.match(line)
        and _RUNS_ON.match(following)
        and not _ITEM.match(following)
    ]
    width = median(wrapped) if wrapped else 0
    for index, (line, following) in enumerate(pairwise(lines), 1):
        ended = bool(_SENTENCE_END.match(line))
        # A wrapped line is full: the next word would not have fitted on it.
        reach = len(line) + 1 + len(following.split(maxsplit=1)[0] if following.strip() else "")
        full = reach >= 0.85 * width and len(line) <= 1.5 * width
        if (
            _OWN_LINE.match(line)
            or _OWN_LINE.match(following)
            or ((line[0] == ">") != (following[0] == ">") and not (full and not ended))
        ):
            yield index
        elif _is_row(line) or _is_row(following):
            if _is_row(line) != _is_row(following):
                yield index
        elif _ITEM.match(following):
            if ended or not full or _ITEM.match(line):
                yield index
        elif not full and line[0] != ">" and (ended or not _RUNS_ON.match(following)):
            yield index


def _is_row(line: str) -> bool:
    return line.startswith("|") and line.endswith("|")
