"""All that touches PDFium: each page's upright words, and its picture."""

import ctypes
import io
import math
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pypdfium2
from pypdfium2 import raw

from tellmark.errors import TellmarkError
from tellmark.limits import MAX_CHARACTERS, MAX_PAGES, check_size

# PDFium puts U+FFFE or U+0002 for a hyphen that ends a line, and no line break after it.
_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?")
_AS_PRINTED = str.maketrans({"\ufffe": "-", "\x02": "-", "\xad": "-", "\uf0b7": "•"})
_NOTE_MARK = "0123456789*†‡,"
_MAX_PIXELS = 4000
_not_thread_safe = threading.Lock()


@dataclass(slots=True)
class Word:
    """In points from the top left of the page as it is shown."""

    text: str
    left: float
    right: float
    baseline: float
    size: float


@dataclass(frozen=True)
class Page:
    number: int
    width: float
    height: float
    words: list[Word]
    has_image: Callable[[], bool]


def read_pages(data: bytes) -> Iterator[Page]:
    characters = 0
    with _opened(data) as pdf:
        check_size(len(pdf), MAX_PAGES, "pages")
        for number, page in enumerate(pdf, 1):
            text_page = page.get_textpage()
            characters += text_page.count_chars()
            check_size(characters, MAX_CHARACTERS, "characters or more")

            def has_image(page: Any = page) -> bool:
                return any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))

            width, height = page.get_size()
            yield Page(number, width, height, list(_words(page, text_page)), has_image)
            page.close()


def render_page(data: bytes, number: int, width: int) -> bytes:
    with _opened(data) as pdf:
        if number > len(pdf):
            raise TellmarkError(
                "invalid_request", f"There is no page {number}; the PDF has {len(pdf)}."
            )
        page = pdf[number - 1]
        scale = min(width / page.get_width(), _MAX_PIXELS / page.get_height())
        picture = io.BytesIO()
        page.render(scale=scale).to_pil().save(picture, "PNG", compress_level=1)
        return picture.getvalue()


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    try:
        with _not_thread_safe, pypdfium2.PdfDocument(data) as pdf:
            yield pdf
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise TellmarkError(
                "encrypted_file",
                "This PDF is encrypted. Open it with its password and save a copy without one.",
            ) from None
        raise TellmarkError(
            "damaged_file", "This PDF is damaged, or is not a PDF. Download or export it again."
        ) from None


def _words(page: Any, text_page: Any) -> Iterator[Word]:
    handle = text_page.raw
    text = text_page.get_text_range(errors="replace")
    if len(text) != text_page.count_chars():
        # The bulk call drops or merges some characters, and then its indices are off.
        codes = (raw.FPDFText_GetUnicode(handle, at) for at in range(text_page.count_chars()))
        text = "".join(chr(code) if 0 < code <= 0x10FFFF else " " for code in codes)
    shown = _placement(page)
    origin_x, origin_y = shown(0, 0)
    matrix, box = raw.FS_MATRIX(), raw.FS_RECTF()
    x, y = ctypes.c_double(), ctypes.c_double()

    def size_at(index: int) -> float:
        raw.FPDFText_GetMatrix(handle, index, matrix)
        return abs(float(raw.FPDFText_GetFontSize(handle, index))) * math.hypot(matrix.c, matrix.d)

    for match in _WORD.finditer(text):
        start, end = match.span()
        size = size_at(start)
        along, across = shown(matrix.a, matrix.b)
        # Sideways and slanting text is a stamp, a watermark or an axis label.
        if size < 1 or abs(across - origin_y) > 0.1 * (along - origin_x):
            continue
        raw.FPDFText_GetCharOrigin(handle, start, x, y)
        left, baseline = shown(x.value, y.value)
        raw.FPDFText_GetLooseCharBox(handle, end - 1, box)
        right = max(shown(box.left, box.bottom)[0], shown(box.right, box.top)[0], left)
        while end > start + 1 and text[end - 1] in _NOTE_MARK and size_at(end - 1) < 0.8 * size:
            end -= 1
        if text[start] in _NOTE_MARK:
            size = max(size, size_at(end - 1))
        word = text[start:end].translate(_AS_PRINTED)
        # Some platforms give a character outside the first plane as two halves.
        word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield Word(word, left, right, baseline, size)


def _placement(page: Any) -> Callable[[float, float], tuple[float, float]]:
    left, bottom, right, top = page.get_bbox()
    placements: dict[int, Callable[[float, float], tuple[float, float]]] = {
        0: lambda x, y: (x - left, top - y),
        90: lambda x, y: (y - bottom, x - left),
        180: lambda x, y: (right - x, y - bottom),
        270: lambda x, y: (top - y, right - x),
    }
    return placements[page.get_rotation()]
