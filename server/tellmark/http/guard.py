"""Turns away web pages, which can reach a loopback port from the user's own browser."""

import re

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from tellmark.errors import TellmarkError
from tellmark.http.replies import error_reply

_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?", re.IGNORECASE)
# An extension's id differs between installs, so any extension is let in.
_EXTENSION = re.compile(r"(?:chrome|moz)-extension://[a-z0-9-]+")


class LocalOnly:
    """Refuses before any handler runs, which CORS alone would not."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = _refusal(Headers(scope=scope)) if scope["type"] != "lifespan" else None
        await (error_reply(refusal) if refusal else self.app)(scope, receive, send)


def _refusal(headers: Headers) -> TellmarkError | None:
    host, origin = headers.get("host", ""), headers.get("origin")
    # A page on a name that was rebound to 127.0.0.1 still sends that name.
    if not _LOOPBACK.fullmatch(host):
        return TellmarkError("foreign_host", "Address Tellmark as 127.0.0.1 or localhost.")
    if origin is None or origin == f"http://{host}" or _EXTENSION.fullmatch(origin):
        return None
    return TellmarkError(
        "foreign_origin", "Web pages may not call Tellmark. Use the extension, or send no Origin."
    )
