"""LaTeX: the text of the document's body, without comments, floats, maths or citation marks."""

import re
from collections.abc import Iterator
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from tellmark.files.document import FORMULA, Document, Piece, assemble
from tellmark.text.prose import Reason

_ENVIRONMENTS: dict[str, Reason] = {
    **dict.fromkeys(("quote", "quotation", "displayquote", "verse"), "quotation"),
    **dict.fromkeys(("verbatim", "lstlisting", "minted", "algorithm", "algorithmic"), "code"),
    **dict.fromkeys(("table", "tabular", "tabularx", "longtable", "wraptable"), "table"),
    **dict.fromkeys(("figure", "wrapfigure", "tikzpicture"), "not_prose"),
    "thebibliography": "references",
}
_DISPLAYED = ("equation", "align", "gather", "multline", "eqnarray", "displaymath", "flalign")
_HEADINGS = ("chapter", "section", "subsection", "subsubsection", "paragraph", "title", "author")
_REFERENCES = ("ref", "eqref", "autoref", "cref", "Cref", "pageref")
_CITATIONS = ("cite", "citep", "citet", "autocite", "parencite", "textcite")
_FILES = ("bibliography", "bibliographystyle", "input", "include")
_DROPPED = (*_CITATIONS, *_FILES, "footnote", "thanks", "label", "vspace")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


def read_latex(source: str) -> Document:
    # A comment takes its line break with it, but must leave the blank line that may follow.
    source = re.sub(r"(?m)^[ \t]*%.*\n", "", source.replace("\r\n", "\n"))
    parsing = latexwalker.get_default_latex_context_db()
    parsing.add_context_category(
        "tellmark",
        macros=[macrospec.MacroSpec(name, "*[[{") for name in (*_DROPPED, *_REFERENCES, *_HEADINGS)]
        + [macrospec.MacroSpec("href", "{{")],
        prepend=True,
    )
    nodes, _, _ = latexwalker.LatexWalker(source, parsing, tolerant_parsing=True).get_latex_nodes()
    bodies = [node.nodelist for node in nodes if _environment(node) == "document"]

    pieces: list[Piece] = []
    prose: list[str] = []
    for part in [*_parts(bodies[0] if bodies else nodes, _writer()), Piece("")]:
        if isinstance(part, str):
            prose.append(part)
        else:
            pieces += [Piece(" ".join(each.split())) for each in _BLANK_LINE.split("".join(prose))]
            pieces.append(part)
            prose = []
    return assemble("latex", pieces)


def _writer() -> Any:
    def write(names: tuple[str, ...], text: str) -> list[Any]:
        return [latex2text.MacroTextSpec(name, simplify_repl=lambda _: text) for name in names]

    context = latex2text.get_default_latex_context_db()
    context.add_context_category(
        "tellmark",
        macros=[
            *write((*_DROPPED, "maketitle"), ""),
            *write(_REFERENCES, "1"),
            *write(("item",), "\n\n"),
            latex2text.MacroTextSpec("href", simplify_repl="%(2)s"),
        ],
        prepend=True,
    )
    return latex2text.LatexNodes2Text(context, math_mode="remove", strict_latex_spaces=True)


def _parts(nodes: list[Any], writer: Any) -> Iterator[str | Piece]:
    for node in nodes:
        environment = _environment(node)
        if isinstance(node, latexwalker.LatexMathNode) or environment in _DISPLAYED:
            yield FORMULA
        elif isinstance(node, latexwalker.LatexCommentNode):
            yield "\n" * node.comment_post_space.count("\n")
        elif environment in _ENVIRONMENTS:
            yield Piece(node.latex_verbatim(), _ENVIRONMENTS[environment])
        elif environment and environment != "comment":
            yield "\n\n"
            yield from _parts(node.nodelist, writer)
            yield "\n\n"
        elif getattr(node, "macroname", None) in _HEADINGS and node.nodeargd:
            yield Piece(writer.nodelist_to_text(node.nodeargd.argnlist[-1:]), "too_short")
        elif isinstance(node, latexwalker.LatexCharsNode):
            yield node.chars
        elif not environment:
            yield writer.node_to_text(node)


def _environment(node: Any) -> str:
    return str(getattr(node, "environmentname", "")).rstrip("*")
