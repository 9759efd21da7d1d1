"""A saved page, read as one author's text. Without a browser, only its tags say what is prose."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from tellmark.files.document import FORMULA, Document, Piece, assemble, split_piece
from tellmark.limits import MAX_NESTING, check_size
from tellmark.text.prose import Reason

_LEFT_OUT = (
    "head, script, style, template, noscript, nav, footer, button, select, textarea, svg, iframe,"
    "annotation, [hidden], [role=navigation], [role=contentinfo], sup:has(a), del"
)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_FORMULAS = "math, mjx-container, .katex, .MathJax, :not(pre) > code"
_INLINE = frozenset(
    "a abbr b bdi bdo big cite code del dfn em font i img ins kbd mark nobr o:p q s samp small "
    "span strike strong sub sup time tt u var wbr".split()
)
_REASONS: dict[str, Reason] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "label", "legend"), "too_short"),
    **dict.fromkeys(("th", "caption"), "table"),
    "figcaption": "not_prose",
    "blockquote": "quotation",
}
_SPACE = re.compile(r"\s+")


class _Shallow(BeautifulSoup):
    """Stops as soon as the nesting is too deep, before any selector has to climb it."""

    def pushTag(self, tag: Tag) -> None:
        check_size(len(self.tagStack), MAX_NESTING, "levels of nesting or more")
        super().pushTag(tag)


def read_html(source: str) -> Document:
    soup = _Shallow(source, "lxml")
    for tag in [*soup.select(_LEFT_OUT), *soup.find_all(style=_HIDDEN_STYLE)]:
        tag.extract()
    for tag in soup.select(_FORMULAS):
        tag.replace_with(FORMULA)

    pieces: list[Piece] = []
    run: list[str] = []
    for part in _parts(soup, None, preformatted=False):
        if isinstance(part, str):
            run.append(part)
        elif run:
            pieces += split_piece("".join(run), part.reason)
            run = []
    return assemble("html", pieces)


def _parts(tag: Tag, reason: Reason | None, preformatted: bool) -> Iterator[str | Piece]:
    """Text, with an empty piece wherever the run before it ends."""
    for child in tag.children:
        if type(child) is NavigableString:
            yield str(child) if preformatted else _SPACE.sub(" ", child)
        elif isinstance(child, Tag) and child.name == "br":
            yield "\n"
        elif isinstance(child, Tag) and child.name in _INLINE:
            yield from _parts(child, reason, preformatted)
        elif isinstance(child, Tag):
            is_code = child.name == "pre" and child.code is not None
            inner = reason or ("code" if is_code else _REASONS.get(child.name))
            yield Piece("", reason)
            yield from _parts(child, inner, preformatted or child.name == "pre")
            yield Piece("", inner)
    if tag.parent is None:
        yield Piece("", reason)
