"""Joins words into lines, and drops line numbers, page numbers and running heads."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from tellmark.files.pdf.pages import Page, Word

_NOTE_MARK = re.compile(r"[\d*∗†‡,]{1,5}")
_PAGE_NUMBER = re.compile(r"(?i)(?:page )?-? ?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:/|of) ?\d+)? ?-?")
_MARGIN = 0.11
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# TeX draws an accent apart from its letter, and PDFium cannot say which letter that was.
_LOOSE_ACCENTS = re.compile("[¨´ˆ˜ˇ˘˙¸]")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    first_word: float
    """Its width, which tells whether it would have fitted on the line before."""
    cells: int
    """How many parts wide gaps cut it into."""


def lines_of(page: Page) -> list[Line]:
    """In the order drawn, which is reading order for TeX, Word and browsers alike."""
    numbers = _line_numbers(page.words)
    rows: list[list[Word]] = []
    main: Word | None = None
    for word in page.words:
        if id(word) in numbers or not _LOOSE_ACCENTS.sub("", word.text):
            continue
        size = max(word.size, main.size) if main else 0
        if (
            not main
            or abs(word.baseline - main.baseline) > 0.6 * size
            or word.left < rows[-1][-1].left - 2 * size
        ):
            rows.append([])
            main = word
        rows[-1].append(word)
        main = word if word.size > main.size * 1.05 else main
    return [_line(row, page.number) for row in rows]


def without_running_heads(lines: list[Line], sizes: list[tuple[float, float]]) -> list[Line]:
    def key(line: Line) -> tuple[str, int] | None:
        in_margin = not _MARGIN < line.baseline / sizes[line.page - 1][1] < 1 - _MARGIN
        return (
            (re.sub(r"\d+", "", line.text).strip(), round(line.baseline / 4)) if in_margin else None
        )

    repeats = Counter(map(key, lines))
    enough = 2 if len(sizes) < 6 else 3
    return [
        line
        for line in lines
        if not (found := key(line))
        or (repeats[found] < enough and not _PAGE_NUMBER.fullmatch(line.text))
    ]


def _line(row: list[Word], page: int) -> Line:
    weights: Counter[float] = Counter()
    for word in row:
        weights[round(word.size, 1)] += len(word.text)
    size = weights.most_common(1)[0][0]
    baseline = median(word.baseline for word in row if round(word.size, 1) == size)
    text, cells, right = "", 1, row[0].left
    for word in row:
        gap = word.left - right
        right = word.right
        if word.size < 0.8 * size and word.baseline < baseline and _NOTE_MARK.fullmatch(word.text):
            continue
        cells += gap > 1.8 * size
        text += (" " if text and gap > 0.08 * size else "") + word.text
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    text = _LOOSE_ACCENTS.sub("", text)
    return Line(text, page, row[0].left, right, baseline, size, row[0].right - row[0].left, cells)


def _line_numbers(words: list[Word]) -> set[int]:
    """Drafts for review number their lines: a column of integers that count up."""
    found: set[int] = set()
    for edge in ("left", "right"):
        columns = defaultdict(list)
        for word in words:
            if word.text.isdecimal() and len(word.text) < 6:
                columns[round(getattr(word, edge) / 3)].append(word)
        for column in columns.values():
            steps = [int(below.text) - int(above.text) for above, below in pairwise(column)]
            if len(steps) >= 7 and max(steps.count(1), steps.count(5)) >= 0.8 * len(steps):
                found.update(map(id, column))
    return found
