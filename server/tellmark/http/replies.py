"""JSON replies, and the status code of each error."""

import logging
import traceback

from pydantic import BaseModel
from starlette.responses import Response

from tellmark.errors import TellmarkError
from tellmark.schema import ErrorReply, Problem

_STATUS = {
    "invalid_json": 400,
    "bad_token": 401,
    "foreign_host": 403,
    "foreign_origin": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "export_running": 409,
    "needs_optimum": 409,
    "too_large": 413,
    "unsupported_file": 415,
    "cancelled": 499,
    "internal": 500,
    "rewriter_failed": 502,
    "rewriter_mismatch": 502,
    "rewriter_slow": 504,
    "loading": 503,
    "failed": 503,
    "stopping": 503,
    "busy": 503,
}
_log = logging.getLogger("tellmark")


def json_reply(body: BaseModel, status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    return Response(body.model_dump_json(), status, headers, "application/json")


def error_body(error: Exception) -> ErrorReply:
    if not isinstance(error, TellmarkError):
        # An exception's message may quote the user's text, so only its kind and place are logged.
        _log.error(
            "%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
        )
        error = TellmarkError("internal", "Tellmark hit a bug. Please report the server's output.")
    return ErrorReply(error=Problem(code=error.code, message=error.message))


def error_reply(error: Exception) -> Response:
    body = error_body(error)
    reply = json_reply(body, _STATUS.get(body.error.code, 422))
    if body.error.code in ("loading", "busy"):
        reply.headers["Retry-After"] = "2"
    if body.error.code == "bad_token":
        reply.headers["WWW-Authenticate"] = "Bearer"
    return reply
