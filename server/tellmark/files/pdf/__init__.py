"""PDF: from placed characters to words, lines, blocks and then paragraphs."""

from tellmark.errors import TellmarkError
from tellmark.files.document import Document, assemble
from tellmark.files.pdf.lines import lines_of, without_running_heads
from tellmark.files.pdf.pages import read_pages
from tellmark.files.pdf.paragraphs import paragraphs_of

# A scan often has a stamp or a page number as real text.
_FEWEST_WORDS_A_PAGE = 5


def read_pdf(data: bytes) -> Document:
    sizes, lines = [], []
    words = scanned = 0
    for page in read_pages(data):
        sizes.append((page.width, page.height))
        lines += lines_of(page)
        words += len(page.words)
        scanned += len(page.words) < _FEWEST_WORDS_A_PAGE and page.has_image()
    if not words or scanned > len(sizes) / 2:
        raise TellmarkError(
            "scanned_file",
            "This PDF has little or no text: it looks scanned, or made of images. Run OCR on it "
            "first, or ask for the original.",
        )
    document = assemble("pdf", paragraphs_of(without_running_heads(lines, sizes)))
    document.pages = sizes
    return document
