"""A web site on loopback whose pages are set by the caller."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self
from urllib.parse import urlsplit


@dataclass
class Resource:
    body: str | bytes
    kind: str = "text/html; charset=utf-8"
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    cookie: str = ""
    """Without this cookie, the answer is 403."""
    gate: threading.Event | None = None
    """The answer waits for it."""


class Site:
    """Addressed as `localhost`, for which the extension has no permission until it is clicked."""

    def __init__(self, port: int = 0) -> None:
        self.resources: dict[str, Resource] = {}
        self.requests: list[str] = []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self) -> None:
                site.requests.append(f"{self.command} {self.path}")
                found = site.resources.get(urlsplit(self.path).path, Resource("", status=404))
                self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if found.gate:
                    found.gate.wait()
                if found.cookie not in self.headers.get("Cookie", ""):
                    found = Resource("Sign in", status=403)
                body = found.body.encode() if isinstance(found.body, str) else found.body
                self.send_response(found.status)
                sent = {"Content-Type": found.kind, "Content-Length": len(body), **found.headers}
                for name, value in sent.items():
                    self.send_header(name, str(value))
                with suppress(ConnectionError):
                    self.end_headers()
                    self.wfile.write(b"" if self.command == "HEAD" else body)

            do_GET = do_HEAD = do_POST = answer

            def log_message(self, *_: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self.port = self._server.server_port

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        for gate in filter(None, (each.gate for each in self.resources.values())):
            gate.set()
        self._server.shutdown()
        self._server.server_close()

    def add(self, resource: Resource | str, path: str = "", host: str = "localhost") -> str:
        """Returns its address."""
        path = path or f"/{len(self.resources)}"
        self.resources[path] = Resource(resource) if isinstance(resource, str) else resource
        return f"http://{host}:{self.port}{path}"
