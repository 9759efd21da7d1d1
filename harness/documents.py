"""Makes pages and files around given paragraphs."""

import io
from collections.abc import Iterable
from html import escape

from reportlab.lib.enums import TA_JUSTIFY
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

RUNNING_HEAD = "Under review as a conference paper"


def p(*paragraphs: str) -> str:
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)


def page(body: str, css: str = "") -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>A submission</title><style>'
        f"body {{ width: 620px; margin: 30px 60px; font: 16px/1.5 serif }} {css}</style>{body}"
    )


def two_column_pdf(paragraphs: Iterable[str], password: str | None = None) -> bytes:
    """With indents and no gaps between paragraphs, a running head and page numbers."""

    def decorate(canvas: Canvas, _: object) -> None:
        canvas.setFont("Times-Roman", 9)
        canvas.drawString(60, 805, RUNNING_HEAD)
        canvas.drawCentredString(A4[0] / 2, 35, str(canvas.getPageNumber()))

    style = ParagraphStyle(
        "body", fontName="Times-Roman", fontSize=10, firstLineIndent=12, alignment=TA_JUSTIFY
    )
    columns = [Frame(left, 60, 240, 720) for left in (52, 303)]
    file = io.BytesIO()
    document = BaseDocTemplate(file, pagesize=A4, encrypt=password)
    document.addPageTemplates([PageTemplate(frames=columns, onPage=decorate)])
    document.build([Paragraph(escape(paragraph), style) for paragraph in paragraphs])
    return file.getvalue()
