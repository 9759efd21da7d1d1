"""Reads a request within limits, and answers it from a job without blocking the event loop."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

import anyio
from anyio import to_thread
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from tellmark.errors import TellmarkError
from tellmark.http.replies import error_body, error_reply, json_reply
from tellmark.job import Job
from tellmark.limits import MAX_HELD_BYTES, MAX_JSON_BYTES, MAX_UPLOAD_SECONDS, MAX_WAITING
from tellmark.schema import EXAMPLE, invalid_request

NDJSON = "application/x-ndjson"
_ALWAYS_TAKEN_BYTES = 1 << 20

Model = TypeVar("Model", bound=BaseModel)


class Endpoint:
    """Runs a handler unless too many are running, and turns its faults into JSON."""

    def __init__(self, handler: Callable[[Request], Awaitable[Response]]) -> None:
        self._handler = handler
        self._running = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        request.state.held = 0
        self._running += 1
        try:
            await (await self._reply(request))(scope, receive, send)
        finally:
            self._running -= 1
            request.app.state.held -= request.state.held

    async def _reply(self, request: Request) -> Response:
        try:
            if self._running > MAX_WAITING:
                raise TellmarkError("busy", f"{MAX_WAITING} requests are waiting. Try again soon.")
            return await self._handler(request)
        # Only a server that is shutting down cancels a request.
        except asyncio.CancelledError:
            return error_reply(TellmarkError("stopping", "The server is stopping. Start it again."))
        except Exception as error:
            return error_reply(error)


async def read_body(request: Request, limit: int) -> bytes:
    too_large = TellmarkError("too_large", f"The body is over {limit >> 20} MB. Send it in parts.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        with anyio.fail_after(MAX_UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise too_large
                _hold(request, len(chunk))
    except (ClientDisconnect, TimeoutError):
        raise TellmarkError(
            "invalid_json", "The body did not arrive whole. Send it again."
        ) from None
    return bytes(body)


def _hold(request: Request, size: int) -> None:
    """Counts a body until its request ends, so that many large ones cannot fill the memory."""
    request.state.held += size
    request.app.state.held += size
    if request.app.state.held > MAX_HELD_BYTES and request.state.held > _ALWAYS_TAKEN_BYTES:
        raise TellmarkError("busy", "Other large requests are being answered. Try again soon.")


async def read_json(request: Request, model: type[Model], example: str = EXAMPLE) -> Model:
    body = await read_body(request, MAX_JSON_BYTES)
    try:
        return model.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        raise invalid_request(error, example) from None


def read_query(request: Request, model: type[Model]) -> Model:
    try:
        return model.model_validate(dict(request.query_params))
    except ValidationError as error:
        raise invalid_request(error, example="?name=paper.pdf&level=1") from None


async def answer(request: Request, job: Job) -> Response:
    """The whole report, or a line for each paragraph if the client accepts NDJSON."""
    if NDJSON in request.headers.get("accept", ""):
        return _Lines(job)

    async def cancel_when_client_leaves() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        job.cancel()

    async with anyio.create_task_group() as watchers:
        watchers.start_soon(cancel_when_client_leaves)
        try:
            reply = await _wait_for(lambda: json_reply(job.report()))
        except Exception as error:
            reply = error_reply(error)
        finally:
            job.cancel()
            watchers.cancel_scope.cancel()
    return reply


class _Lines(StreamingResponse):
    def __init__(self, job: Job) -> None:
        super().__init__(self._lines(), media_type=NDJSON, headers={"Cache-Control": "no-store"})
        self._job = job

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._job.cancel()

    async def _lines(self) -> AsyncIterator[str]:
        paragraphs = self._job.paragraphs()
        try:
            while paragraph := await _wait_for(lambda: next(paragraphs, None)):
                yield f'{{"paragraph":{paragraph.model_dump_json()}}}\n'
            report = await _wait_for(self._job.report)
            yield report.model_dump_json(exclude={"paragraphs"}) + "\n"
        except Exception as error:
            yield error_body(error).model_dump_json() + "\n"


Result = TypeVar("Result")


async def _wait_for(blocking: Callable[[], Result]) -> Result:
    # A limiter of its own: waiting threads must not use up those that plan new requests.
    return await to_thread.run_sync(
        blocking, abandon_on_cancel=True, limiter=anyio.CapacityLimiter(1)
    )
