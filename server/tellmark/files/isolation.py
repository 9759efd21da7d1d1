"""Parses files in a worker process: a parser that crashes or hangs takes only that with it."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, TypeVarTuple

import anyio
from anyio import to_process

from tellmark.errors import TellmarkError
from tellmark.files.document import Document
from tellmark.limits import MAX_PARSING_BYTES, MAX_PARSING_SECONDS

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


async def read_isolated(data: bytes, name: str) -> Document:
    return await isolated(_read, data, name)


async def render_isolated(data: bytes, page: int, width: int) -> bytes:
    return await isolated(_render, data, page, width)


async def isolated(parse: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    # Workers must not import from the current folder, which may hold other people's files.
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        with anyio.fail_after(MAX_PARSING_SECONDS):
            return await to_process.run_sync(_capped, parse, *arguments, cancellable=True)
    except TimeoutError:
        fault = f"took over {MAX_PARSING_SECONDS} seconds to read"
    except TellmarkError:
        raise
    except Exception:
        fault = "crashed its reader"
    raise TellmarkError("damaged_file", f"The file {fault}, so it may be damaged. Save it again.")


def _capped(parse: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """A PDF's streams can swell without saying so beforehand. Only Linux enforces this limit."""
    if sys.platform == "linux":
        import resource

        # It fails if the user's own limit is lower, which serves as well.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_PARSING_BYTES, MAX_PARSING_BYTES))
    return parse(*arguments)


# The parsers are imported in the worker alone, which spares the server their memory.
def _read(data: bytes, name: str) -> Document:
    from tellmark.files.reading import read_document

    return read_document(data, name)


def _render(data: bytes, page: int, width: int) -> bytes:
    from tellmark.files.pdf.pages import render_page

    return render_page(data, page, width)
