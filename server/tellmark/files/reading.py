"""Chooses a file's reader."""

import re
from importlib import import_module
from pathlib import PurePath

from bs4.dammit import UnicodeDammit

from tellmark.errors import TellmarkError
from tellmark.files.document import Document, Kind, plain_document
from tellmark.limits import MAX_CHARACTERS, MAX_FILE_BYTES, check_size

KINDS: dict[str, Kind] = {
    ".pdf": "pdf",
    ".docx": "docx",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".tex": "latex",
    ".txt": "text",
}
_OFFICE_97 = b"\xd0\xcf\x11\xe0"
_HTML_OPENING = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)
_LATEX_OPENING = re.compile(r"^\\documentclass", re.MULTILINE)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a]")


def decode(data: bytes) -> UnicodeDammit:
    """By byte-order mark, else as UTF-8, else as Windows-1252."""
    # It takes an empty result for a failure to decode, and says so.
    return UnicodeDammit(data or b"\n", user_encodings=["utf-8", "windows-1252"])


def binary_kind(data: bytes) -> Kind | None:
    if data[:1024].lstrip().startswith(b"%PDF-"):
        return "pdf"
    return "docx" if data.startswith(b"PK\x03\x04") else None


def read_document(data: bytes, name: str = "") -> Document:
    """The content decides where it can, since downloads are often misnamed."""
    check_size(len(data), MAX_FILE_BYTES, "bytes")
    named = KINDS.get(PurePath(name).suffix.lower())
    if data.startswith(_OFFICE_97):
        raise TellmarkError(
            "unsupported_file",
            "This is an encrypted Word file or an old .doc. Save it as .docx with no password.",
        )
    if kind := binary_kind(data) or (named if named in ("pdf", "docx") else None):
        return _read_as(kind, data)
    text = decode(data).unicode_markup or ""
    if len(_CONTROLS.findall(text, 0, 4000)) > 0.01 * min(len(text), 4000) or text.startswith(
        "{\\rtf"
    ):
        raise TellmarkError(
            "unsupported_file",
            "This is not a PDF, DOCX, HTML, Markdown, LaTeX or UTF-8 text file. Save it as one.",
        )
    if named == "html" or (not named and _HTML_OPENING.match(text)):
        return _read_as("html", text)
    check_size(len(text), MAX_CHARACTERS, "characters")
    if named == "latex" or (not named and _LATEX_OPENING.search(text, 0, 4000)):
        return _read_as("latex", text)
    return _read_as("markdown", text) if named == "markdown" else plain_document(text)


def _read_as(kind: Kind, content: bytes | str) -> Document:
    # Each reader's library is imported only when a file needs it.
    reader = getattr(import_module(f"tellmark.files.{kind}"), f"read_{kind}")
    try:
        document: Document = reader(content)
    except RecursionError:
        raise TellmarkError(
            "too_large", "The file is nested too deeply. Save it as plain text."
        ) from None
    return document
