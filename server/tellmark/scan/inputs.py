"""Turns paths into the documents to judge: files, folders, table rows and standard input."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files.document import Document, plain_document
from tellmark.files.reading import KINDS
from tellmark.files.tables import is_table, read_rows
from tellmark.limits import MAX_FILE_BYTES, check_size

Reader = Callable[[bytes, str], Document]
# Plainly submissions, so a folder's scan reports them rather than passing them over.
_UNREADABLE = (".doc", ".rtf", ".odt", ".pages")


@dataclass(frozen=True)
class Name:
    path: str
    line: int | None = None
    id: str | None = None
    """A table row's own `id` column."""

    def __str__(self) -> str:
        return (
            self.path
            + (f":{self.line}" if self.line else "")
            + (f" ({self.id})" if self.id else "")
        )


@dataclass(frozen=True)
class Submission:
    name: Name
    sha256: str
    read: Callable[[], Document]


@dataclass(frozen=True)
class Failure:
    name: Name
    error: TellmarkError | OSError


def find_files(paths: list[str], outputs: list[Path]) -> tuple[list[str | Failure], int]:
    """The files to read, each once, and how many others the folders held."""
    found: list[str | Failure] = []
    seen = {path.resolve() for path in outputs}
    passed_over = 0

    def unlisted(error: OSError) -> None:
        found.append(Failure(Name(str(error.filename)), error))

    for given in paths:
        readable = False
        for path in _walk(given, unlisted) if os.path.isdir(given) else [given]:
            suffix = Path(path).suffix.lower()
            if path != given and not (suffix in (*KINDS, *_UNREADABLE) or is_table(Path(path))):
                passed_over += 1
                continue
            readable = True
            if (resolved := Path(path).resolve()) not in seen:
                seen.add(resolved)
                found.append(path)
        if not readable:
            nothing = f"The folder has no {', '.join(KINDS)}, .csv or .jsonl file."
            found.append(Failure(Name(given), TellmarkError("no_files", nothing)))
    return found, passed_over


def submissions(file: str | Failure, column: str, read: Reader) -> Iterator[Submission | Failure]:
    if isinstance(file, Failure):
        yield file
        return
    try:
        if is_table(Path(file)):
            yield from _rows(file, column)
        else:
            data = read_bytes(file)
            yield Submission(
                Name(file), hashlib.sha256(data).hexdigest(), partial(read, data, file)
            )
    except (TellmarkError, OSError) as error:
        yield Failure(Name(file), error)


def count_submissions(file: str | Failure, column: str) -> int:
    if isinstance(file, Failure) or not is_table(Path(file)):
        return 1
    try:
        return sum(1 for _ in read_rows(Path(file), column))
    except (TellmarkError, OSError):
        return 1


def read_bytes(file: str) -> bytes:
    if file == "-":
        return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    check_size(Path(file).stat().st_size, MAX_FILE_BYTES, "bytes")
    return Path(file).read_bytes()


def _walk(folder: str, unlisted: Callable[[OSError], None]) -> Iterator[str]:
    for parent, folders, files in os.walk(folder, onerror=unlisted):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        # "~$" begins the lock file of an open Word document.
        yield from (
            os.path.join(parent, name) for name in sorted(files) if not name.startswith((".", "~$"))
        )


def _rows(file: str, column: str) -> Iterator[Submission | Failure]:
    empty = True
    for row in read_rows(Path(file), column):
        empty = False
        own_id = row.cells.get("id")
        name = Name(file, row.line, None if own_id in (None, "") else str(own_id).strip())
        if row.fault:
            yield Failure(name, TellmarkError("bad_row", f"The row was not judged: {row.fault}."))
        else:
            digest = hashlib.sha256(row.text.encode()).hexdigest()
            yield Submission(name, digest, partial(plain_document, row.text))
    if empty:
        raise TellmarkError("no_rows", "The file has no rows.")
