"""A request past each limit: its route, and what makes its body."""

import io
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

import pypdfium2

from harness.texts import AI
from tellmark import limits


def many_pages() -> bytes:
    pdf = pypdfium2.PdfDocument.new()
    for _ in range(limits.MAX_PAGES + 1):
        pdf.new_page(100, 100)
    pdf.save(file := io.BytesIO())
    return file.getvalue()


def swelling_docx() -> bytes:
    with zipfile.ZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("word/document.xml", bytes(limits.MAX_UNZIPPED_BYTES + 1))
    return file.getvalue()


def endless() -> Iterator[bytes]:
    return (bytes(1 << 20) for _ in range(limits.MAX_FILE_BYTES >> 19))


PAST_LIMITS: dict[str, tuple[str, Callable[[], dict[str, Any]]]] = {
    "too many characters": (
        "/v1/detect",
        lambda: {"json": {"text": "a" * (limits.MAX_CHARACTERS + 1)}},
    ),
    "too many lines": (
        "/v1/detect",
        lambda: {"json": {"text": "a\n" * (limits.MAX_PARAGRAPHS + 1)}},
    ),
    "too many paragraphs": ("/v1/detect", lambda: {"json": {"paragraphs": [""] * 10**6}}),
    "endless chunked JSON": ("/v1/detect", lambda: {"content": endless()}),
    "an endless chunked file": ("/v1/file", lambda: {"content": endless()}),
    "too many pages": ("/v1/file", lambda: {"content": many_pages()}),
    "a DOCX that swells": ("/v1/file", lambda: {"content": swelling_docx()}),
    "nested HTML": ("/v1/file?name=a.html", lambda: {"content": "<div>" * 50_000 + AI[0]}),
    "nested LaTeX": ("/v1/file?name=a.tex", lambda: {"content": "{" * 50_000 + AI[0]}),
}
