"""Groups lines that sit together on a page, and says which groups are not prose."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from tellmark.files.pdf.lines import Line
from tellmark.text.normalise import LIST_MARKER
from tellmark.text.prose import Reason, opens_references

SENTENCE_END = re.compile(r"[.!?:。][\"'”’)\]]{0,3}$")
_CAPTION = re.compile(r"(?:Table|Figure|Fig\.|Algorithm|Listing) ?[A-Z]?[\dIVX.]{1,5} ?[:.|]")
_ITEM = re.compile(rf"{LIST_MARKER} |•")
_APPENDIX = re.compile(r"(?i:appendi|supplementa|acknowledg)|[A-H](?:\.\d)?\.? [A-Z][^.,]{3,60}$")


@dataclass
class Block:
    lines: list[Line]
    right: float
    reason: Reason | None = None

    @property
    def size(self) -> float:
        return self.lines[0].size

    @property
    def is_caption(self) -> bool:
        return bool(_CAPTION.match(self.lines[0].text))

    @property
    def ends_sentence(self) -> bool:
        return bool(SENTENCE_END.search(self.lines[-1].text))


def same_size(one: float, other: float) -> bool:
    return abs(one - other) <= 0.06 * max(one, other)


def blocks_of(lines: list[Line]) -> list[Block]:
    leading = _usual_leading(lines)
    blocks: list[Block] = []
    for line in lines:
        if blocks and _continues(blocks[-1], line, leading.get(line.size, 1.2 * line.size)):
            blocks[-1].lines.append(line)
            blocks[-1].right = max(blocks[-1].right, line.right)
        else:
            blocks.append(Block([line], line.right))
    if blocks:
        _give_reasons(blocks)
    return blocks


def _usual_leading(lines: list[Line]) -> dict[float, float]:
    """For each type size, the commonest step within a sentence, which double spacing keeps."""
    steps: dict[float, Counter[float]] = defaultdict(Counter)
    for above, below in pairwise(lines):
        step = below.baseline - above.baseline
        if above.size == below.size and 0 < step < 3 * below.size and below.text[:1].islower():
            steps[below.size][round(step * 2) / 2] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def _continues(block: Block, line: Line, leading: float) -> bool:
    last = block.lines[-1]
    ended = block.ends_sentence
    runs_on = line.text[:1].islower() and not ended
    step = line.baseline - last.baseline
    if line.page != last.page or not 0 < step <= leading * (1.5 if runs_on else 1.2):
        return False
    if line.left > block.right or line.right < last.left or _is_row(line) != _is_row(last):
        return False
    if _ITEM.match(line.text) and (ended or line.text[0] == "•"):
        return False
    if runs_on or last.text.endswith("-"):
        return abs(line.size - last.size) < 0.25 * block.size
    if not same_size(line.size, block.size):
        return False
    hangs = len(block.lines) == 1 and _ITEM.match(last.text)
    if ended and line.left > last.left + 0.6 * line.size and not hangs:
        return False
    # A paragraph's last line leaves room that the next word would have taken.
    room = max(block.right, line.right) - last.right
    return _is_row(line) or room < line.first_word + line.size * (0.7 if ended else 3)


def _is_row(line: Line) -> bool:
    words = line.text.split()
    numbers = sum(not any(map(str.isalpha, word)) for word in words)
    return (
        line.cells > 1 and len(words) < 4 * line.cells and line.text[-1:] != "-"
    ) or numbers > 0.6 * len(words) > 1


def _give_reasons(blocks: list[Block]) -> None:
    characters: Counter[float] = Counter()
    in_references = False
    for block in blocks:
        first = block.lines[0].text
        opens = len(block.lines) == 1 and opens_references(first)
        if in_references and len(block.lines) <= 2 and not block.ends_sentence:
            larger = block.size > 1.05 * max(characters, key=characters.__getitem__, default=0)
            in_references = not (larger or (_APPENDIX.match(first) and "," not in first))
        if in_references:
            block.reason = "references"
        elif _is_row(block.lines[0]) and not (block.ends_sentence or block.is_caption):
            block.reason = "table"
        else:
            characters[block.size] += sum(len(line.text) for line in block.lines)
        in_references = in_references or opens

    body = max(characters, key=characters.__getitem__, default=0)
    lowest: dict[int, list[Block]] = defaultdict(list)
    for block in blocks:
        if block.reason is None and block.size >= 0.94 * body and len(block.lines) > 1:
            lowest[block.lines[0].page].append(block)
    for block in blocks:
        if block.reason is None and block.size < 0.94 * body and not block.is_caption:
            block.reason = _small_print(block, lowest[block.lines[0].page])


def _small_print(block: Block, body: list[Block]) -> Reason | None:
    """Abstracts are set small too, but are long, and have the body below them."""
    first = block.lines[0]
    column = [
        each for each in body if each.lines[-1].left < block.right and each.right > first.left
    ]
    if column and all(each.lines[0].baseline < first.baseline for each in column):
        return "footnote"
    words = sum(len(line.text.split()) for line in block.lines)
    return None if words >= 25 and words >= 4 * len(block.lines) else "not_prose"
