"""Joins blocks across columns, pages, figures and footnotes, and mends hyphenated words."""

import re

from tellmark.files.document import Piece
from tellmark.files.pdf.blocks import Block, blocks_of, same_size
from tellmark.files.pdf.lines import Line
from tellmark.schema import Box

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]*[^\W\d_])-$")
_COMPOUND_OPENINGS = frozenset(
    "well self non long short high low large small fine real open cross state so full half".split()
)


def paragraphs_of(lines: list[Line]) -> list[Piece]:
    paragraphs: list[list[Block]] = []
    flowing: list[Block] | None = None
    for block in blocks_of(lines):
        in_flow = block.reason is None and not block.is_caption
        if in_flow and flowing and _continues(flowing[-1], block):
            flowing.append(block)
            continue
        paragraphs.append([block])
        if in_flow and not (flowing and _interrupts(flowing[-1], block)):
            flowing = paragraphs[-1]
    vocabulary = _vocabulary(lines)
    return [_piece(blocks, vocabulary) for blocks in paragraphs]


def _interrupts(before: Block, block: Block) -> bool:
    """A label, a formula or a table's note, after which the sentence before it may go on."""
    if not same_size(before.size, block.size):
        return block.size < before.size and len(before.lines) > 1 and not before.ends_sentence
    return (
        len(block.lines) == 1 and len(block.lines[0].text.split()) < 5 and not block.ends_sentence
    )


def _continues(before: Block, block: Block) -> bool:
    last, first = before.lines[-1], block.lines[0]
    if not same_size(before.size, block.size):
        return False
    if not before.ends_sentence and first.text[:1].islower():
        return True
    turned = first.page != last.page or first.baseline < last.baseline
    indented = len(block.lines) > 1 and first.left > block.lines[1].left + 0.6 * first.size
    width = before.right - last.left if len(before.lines) > 1 else block.right - first.left
    slack = 0.2 * last.size if before.ends_sentence else first.first_word + last.size
    full = last.right - last.left > width - slack
    return turned and full and not indented and (len(block.lines) > 1 or block.ends_sentence)


def _vocabulary(lines: list[Line]) -> set[str]:
    """The document's words, without the halves of broken ones."""
    words: set[str] = set()
    after_break = False
    for line in lines:
        found = _WORD.findall(line.text.lower())
        broken = line.text.endswith("-")
        words.update(found[after_break : len(found) - broken])
        after_break = broken
    return words


def _piece(blocks: list[Block], vocabulary: set[str]) -> Piece:
    lines = [line for block in blocks for line in block.lines]
    parts, boxes = [], []
    at = 0
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        text, gap = line.text, " " if following else ""
        if following and (broken := _BROKEN_WORD.search(text)):
            gap = ""
            text = text if _is_compound(broken[1], following.text, vocabulary) else text[:-1]
        boxes.append(
            Box(
                page=line.page,
                left=round(line.left, 1),
                top=round(line.baseline - 0.85 * line.size, 1),
                right=round(line.right, 1),
                bottom=round(line.baseline + 0.28 * line.size, 1),
                start=at,
                end=at + len(text),
            )
        )
        parts.append(text + gap)
        at += len(parts[-1])
    return Piece("".join(parts), blocks[0].reason, boxes)


def _is_compound(opening: str, next_line: str, vocabulary: set[str]) -> bool:
    """Whether the hyphen is the author's, judged by how the document spells things elsewhere."""
    rest = _WORD.match(next_line)
    if not rest:
        return True
    left, right = opening.lower(), rest[0].lower()
    if left + right in vocabulary:
        return False
    if f"{left}-{right}" in vocabulary or rest[0][0].isupper():
        return True
    both_words = (
        left in vocabulary and right.split("-")[0] in vocabulary and min(len(left), len(right)) > 2
    )
    return both_words or left.split("-")[-1] in _COMPOUND_OPENINGS
