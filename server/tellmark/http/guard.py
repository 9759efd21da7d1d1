"""Turns away web pages, and other computers that lack the token."""

import re
import secrets

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from tellmark.errors import TellmarkError
from tellmark.http.replies import error_reply
from tellmark.loopback import is_loopback

_LOOPBACK = re.compile(r"(?:127(?:\.\d{1,3}){3}|localhost|\[::1\])(?::\d{1,5})?", re.IGNORECASE)
# An extension's id differs between installs, so any extension is let in.
_EXTENSION = re.compile(r"(?:chrome|moz)-extension://[a-z0-9-]+")


class Guard:
    """Refuses before any handler runs, which CORS alone would not."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app = app
        self._bearer = f"Bearer {token}".encode() if token else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] != "lifespan" else None
        await (error_reply(refusal) if refusal else self.app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> TellmarkError | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        # A page on a name that was rebound to 127.0.0.1 still sends that name.
        if not (_LOOPBACK.fullmatch(host) and is_loopback((scope.get("client") or [""])[0])):
            if not self._bearer:
                return TellmarkError("foreign_host", "Address Tellmark as 127.0.0.1 or localhost.")
            given = headers.get("authorization", "").encode("latin-1")
            if not secrets.compare_digest(given, self._bearer):
                return TellmarkError("bad_token", "Send the header Authorization: Bearer TOKEN.")
        if origin is None or origin == f"http://{host}" or _EXTENSION.fullmatch(origin):
            return None
        return TellmarkError(
            "foreign_origin",
            "Web pages may not call Tellmark. Use the extension, or send no Origin.",
        )
