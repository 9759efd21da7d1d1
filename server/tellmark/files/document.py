"""What every reader makes of a file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field

from tellmark.schema import Box
from tellmark.text.prose import Reason
from tellmark.text.split import checked_split

Kind = Literal["pdf", "docx", "html", "markdown", "latex", "text"]
FORMULA = "\ufffc"
"""Stands where a reader left out maths or code from a sentence."""


class Block(BaseModel):
    start: int
    end: int
    reason: Reason | None = Field(
        default=None, description="Set if the file shows that this is not prose."
    )
    boxes: list[Box] = []


class Document(BaseModel):
    kind: Kind
    text: str = Field(description="A text file's own text; otherwise the paragraphs, joined.")
    blocks: list[Block]
    pages: list[tuple[float, float]] = Field(
        default=[], description="Each page's width and height."
    )


@dataclass
class Piece:
    """A paragraph on its way into a document. Its boxes count from its own start."""

    text: str
    reason: Reason | None = None
    boxes: list[Box] = field(default_factory=list)


def assemble(kind: Kind, pieces: Iterable[Piece]) -> Document:
    texts, blocks = [], []
    at = 0
    for piece in pieces:
        if piece.text.strip():
            boxes = [
                box.model_copy(update={"start": at + box.start, "end": at + box.end})
                for box in piece.boxes
            ]
            blocks.append(
                Block(start=at, end=at + len(piece.text), reason=piece.reason, boxes=boxes)
            )
            texts.append(piece.text)
            at += len(piece.text) + 2
    return Document(kind=kind, text="\n\n".join(texts), blocks=blocks)


def split_piece(text: str, reason: Reason | None) -> list[Piece]:
    """A run of text whose line breaks may or may not end paragraphs."""
    return [Piece(text[start:end], reason) for start, end in checked_split([text])[0]]


def plain_document(text: str) -> Document:
    blocks = [Block(start=start, end=end) for start, end in checked_split([text])[0]]
    return Document(kind="text", text=text, blocks=blocks)
