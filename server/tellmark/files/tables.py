"""Rows of a CSV or JSON Lines file with a text column, as people and spreadsheets save them."""

import csv
import gzip
import io
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from tellmark.errors import TellmarkError
from tellmark.files.reading import decode
from tellmark.limits import MAX_FILE_BYTES

_CSV = (".csv", ".tsv")
_JSON_LINES = (".jsonl", ".ndjson")
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 20


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, Any]
    """By column name, in lower case."""
    fault: str | None = None
    text: str = ""


def is_table(path: Path) -> bool:
    return _suffix(path) in _CSV + _JSON_LINES


def read_rows(path: Path, column: str) -> Iterator[Row]:
    """Every row that is not empty. One without text in `column` has a `fault`."""
    if not is_table(path):
        raise TellmarkError("unsupported_file", f"{path} is not a .csv, .tsv or .jsonl file.")
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            encoding = decode(file.read()).original_encoding
        with opener(path, "rt", encoding=encoding, newline="") as lines:
            # A byte-order mark survives decoding, since the codec is named with its byte order.
            if lines.read(1) != "\ufeff":
                lines.seek(0)
            column = _name(column)
            rows = _csv_rows(lines, column) if _suffix(path) in _CSV else _json_rows(lines)
            for row in rows:
                if isinstance(text := row.cells.get(column), str):
                    # JSON can spell half of a character, which nothing later could encode.
                    yield replace(row, text=text.encode(errors="replace").decode())
                else:
                    yield replace(row, fault=row.fault or f'it has no "{column}" string')
    except (UnicodeError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise TellmarkError(
            "damaged_file", "The file is damaged. Save it again as UTF-8."
        ) from error


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _name(heading: str) -> str:
    return heading.strip().lower()


def _json_rows(lines: io.TextIOBase) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield Row(number, {_name(key): value for key, value in json.loads(line).items()})
            except (ValueError, AttributeError, RecursionError):
                yield Row(number, {}, "it is not a JSON object")


def _csv_rows(lines: io.TextIOBase, column: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_FILE_BYTES)
    skipped, delimiter, header = _find_header(lines, column)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=len(header) > 1, strict=True)
    while True:
        line = skipped + reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error as error:
            raise TellmarkError(
                "damaged_file",
                f"The row at line {line} has unbalanced quotes. Save it again as CSV.",
            ) from error
        if cells is None:
            return
        # With one column, a comma is only ever part of the text.
        if len(header) == 1:
            cells = [delimiter.join(cells)]
        if [_name(cell) for cell in cells] == header or not any(map(str.strip, cells)):
            continue
        if any(map(str.strip, cells[len(header) :])):
            yield Row(
                line, {}, f"it has more cells than the header; quote text that holds {delimiter!r}"
            )
        else:
            yield Row(line, dict(zip(header, cells, strict=False)))


def _find_header(lines: io.TextIOBase, column: str) -> tuple[int, str, list[str]]:
    """The first line that names `column`, which also shows the delimiter."""
    for number, line in enumerate(islice(lines, _TITLE_ROWS), 1):
        splits = {
            delimiter: [
                _name(cell)
                for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            ]
            for delimiter in _DELIMITERS
        }
        for delimiter, header in splits.items():
            if column in header:
                if header.count(column) > 1:
                    raise TellmarkError(
                        "ambiguous_column", f'Two columns are called "{column}". Rename one.'
                    )
                return number, delimiter, header
    raise TellmarkError(
        "missing_column",
        f'No column is called "{column}". Rename one, or pass --column with its name.',
    )
