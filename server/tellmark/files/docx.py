"""Word files, read as they look with all tracked changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from tellmark.errors import TellmarkError
from tellmark.files.document import FORMULA, Document, assemble, split_piece
from tellmark.limits import MAX_UNZIPPED_BYTES, check_size
from tellmark.text.prose import Reason

_STYLES: list[tuple[re.Pattern[str], Reason]] = [
    (re.compile(r"heading|title|toc "), "too_short"),
    (re.compile(r"quot|block text"), "quotation"),
    (re.compile(r"bibliograph"), "references"),
    (re.compile(r"code|preformatted"), "code"),
    (re.compile(r"caption"), "not_prose"),
]
_CHARACTERS = {
    qn("w:tab"): " ",
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:noBreakHyphen"): "-",
    qn("m:oMath"): FORMULA,
}
# Word writes each text box twice: the second is for old readers.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_NOT_SHOWN = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), qn("w:txbxContent"), _FALLBACK}
# Review forms put their answers in tables, so only short cells are taken for data.
_PROSE_CELL_WORDS = 15


def read_docx(data: bytes) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unzipped = sum(entry.file_size for entry in archive.infolist())
        check_size(unzipped, MAX_UNZIPPED_BYTES, "bytes once unzipped")
        word = docx.Document(io.BytesIO(data))
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise TellmarkError(
            "damaged_file", "This is not a Word document, or it is damaged. Save it again as .docx."
        ) from error
    styles = {style.style_id: _reason_of(style.name or "") for style in word.styles}

    pieces = []
    for paragraph in word.element.body.iter(qn("w:p")):
        around = {ancestor.tag for ancestor in paragraph.iterancestors()}
        if around & (_NOT_SHOWN - {qn("w:txbxContent")}):
            continue
        text = "".join(_characters(paragraph))
        in_data_cell = qn("w:tc") in around and len(text.split()) < _PROSE_CELL_WORDS
        pieces += split_piece(text, "table" if in_data_cell else styles.get(paragraph.style))
    return assemble("docx", pieces)


def _reason_of(style: str) -> Reason | None:
    return next((reason for pattern, reason in _STYLES if pattern.search(style.lower())), None)


def _characters(element: Any) -> Iterator[str]:
    for child in element:
        if child.tag == qn("w:t"):
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag not in _NOT_SHOWN and not _is_hidden(child):
            yield from _characters(child)


def _is_hidden(run: Any) -> bool:
    vanish = run.find(f"{qn('w:rPr')}/{qn('w:vanish')}")
    return vanish is not None and bool(vanish.val)
