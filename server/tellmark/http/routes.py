"""What each address does."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from anyio import to_thread
from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from tellmark.files.document import Document
from tellmark.files.isolation import read_isolated, render_isolated
from tellmark.http.engine import Engine
from tellmark.http.exchange import answer, read_body, read_json, read_query
from tellmark.http.replies import json_reply
from tellmark.limits import MAX_FILE_BYTES
from tellmark.schema import DetectRequest, FileQuery, PageQuery, Report, SplitReply, SplitRequest
from tellmark.status import ExportRequest, ExportState, Status
from tellmark.text.split import checked_split


async def status(request: Request) -> Response:
    """Whether the model is ready, and how often each verdict is wrong."""
    return json_reply(_engine(request).status)


async def detect(request: Request) -> Response:
    """Judge one author's text."""
    asked = await read_json(request, DetectRequest)
    return await answer(request, await to_thread.run_sync(_engine(request).detector.start, asked))


async def split(request: Request) -> Response:
    """Find the paragraphs of plain texts, as `/v1/detect` would."""
    asked = await read_json(request, SplitRequest)
    return json_reply(SplitReply(spans=await to_thread.run_sync(checked_split, asked.texts)))


async def read(request: Request) -> Response:
    """Find the paragraphs of a file, without judging them."""
    query = read_query(request, FileQuery)
    return json_reply(await read_isolated(await read_body(request, MAX_FILE_BYTES), query.name))


async def file(request: Request) -> Response:
    """Judge a PDF, DOCX, HTML, Markdown, LaTeX or plain text file."""
    query = read_query(request, FileQuery)
    data = await read_body(request, MAX_FILE_BYTES)
    detector = _engine(request).detector
    document = await read_isolated(data, query.name)
    job = await to_thread.run_sync(
        detector.start_document, document, query.level, query.explain, query.deep
    )
    return await answer(request, job)


async def page(request: Request) -> Response:
    """Draw one page of a PDF."""
    query = read_query(request, PageQuery)
    image = await render_isolated(await read_body(request, MAX_FILE_BYTES), query.page, query.width)
    return Response(image, media_type="image/png", headers={"Cache-Control": "no-store"})


async def export_state(request: Request) -> Response:
    """The built-in scorers, and how the latest export is going."""
    return json_reply(await to_thread.run_sync(_engine(request).export_state))


async def export(request: Request) -> Response:
    """Export a built-in scorer in the background, then switch to it."""
    asked = await read_json(request, ExportRequest, example='{"model": "gpt2"}')
    return json_reply(await to_thread.run_sync(_engine(request).start_export, asked))


@dataclass(frozen=True)
class Operation:
    """A route, with the types that both validate it and describe it."""

    method: str
    path: str
    handler: Callable[[Request], Awaitable[Response]]
    reply: type[BaseModel] | None
    """None for an image."""
    body: type[BaseModel] | None = None
    query: type[BaseModel] | None = None
    """A route with a query takes a file's bytes as its body."""


OPERATIONS = [
    Operation("GET", "/v1/status", status, Status),
    Operation("POST", "/v1/detect", detect, Report, body=DetectRequest),
    Operation("POST", "/v1/split", split, SplitReply, body=SplitRequest),
    Operation("POST", "/v1/file", file, Report, query=FileQuery),
    Operation("POST", "/v1/read", read, Document, query=FileQuery),
    Operation("POST", "/v1/page", page, None, query=PageQuery),
    Operation("GET", "/v1/export", export_state, ExportState),
    Operation("POST", "/v1/export", export, ExportState, body=ExportRequest),
]


def _engine(request: Request) -> Engine:
    engine: Engine = request.app.state.engine
    return engine
