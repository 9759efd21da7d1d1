"""Markdown: the parser says which lines are not prose, and the rest is split as plain text is."""

import re
from bisect import bisect_right

from markdown_it import MarkdownIt

from tellmark.files.document import Document, plain_document
from tellmark.text.prose import Reason

_REASONS: dict[str, Reason] = {
    "blockquote_open": "quotation",
    "code_block": "code",
    "table_open": "table",
    "heading_open": "too_short",
}
_FRONT_MATTER = re.compile(r"---\r?\n\w+:.*?\n---\r?\n", re.DOTALL)


def read_markdown(text: str) -> Document:
    line_starts = [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text)), len(text)]
    front_matter = _FRONT_MATTER.match(text)
    aside: list[tuple[int, int, Reason]] = [(0, front_matter.end() if front_matter else 0, "code")]
    for token in MarkdownIt().enable("table").disable("inline").parse(text):
        if token.map and (token.type in _REASONS or token.content.startswith("<!--")):
            start, end = (line_starts[line] for line in token.map)
            if start >= aside[-1][1]:
                aside.append((start, end, _REASONS.get(token.type, "code")))

    document = plain_document(text)
    document.kind = "markdown"
    for block in document.blocks:
        _, end, reason = aside[bisect_right(aside, block.start, key=lambda span: span[0]) - 1]
        if block.end <= end:
            block.reason = reason
    return document
