"""Runs the server until it is interrupted."""

import errno
import mimetypes
import socket

import uvicorn

from tellmark.classifier.locate import find_classifier
from tellmark.detector import Detector
from tellmark.errors import TellmarkError
from tellmark.extension_files import installed_folder, keep_extension_current, loading_steps
from tellmark.http.app import create_app
from tellmark.http.engine import Engine
from tellmark.schema import Status
from tellmark.terminal import console

HOST = "127.0.0.1"


def serve(port: int, model: str, classifier: str) -> None:
    find_classifier(model, classifier)
    listener = _listen(port)
    address = f"http://{HOST}:{listener.getsockname()[1]}"
    # Windows' registry can call scripts plain text, and browsers refuse such modules.
    mimetypes.add_type("text/javascript", ".js")

    def announce(status: Status) -> None:
        if status.state == "failed":
            console.print(f"tellmark: {status.message}\nPress Ctrl-C to stop.")
            return
        console.print(f"Tellmark is ready at {address} ({status.model}, {status.provider}).")
        first_run = not installed_folder().exists()
        keep_extension_current()
        console.print(
            loading_steps() if first_run else "`tellmark extension` adds it to a browser."
        )

    engine = Engine(model, lambda: Detector(model, classifier))
    config = uvicorn.Config(
        create_app(engine),
        log_level="error",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    engine.start(announce)
    uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port), backlog=256)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise TellmarkError(
            "port_busy",
            f"Port {port} is in use: Tellmark may be running already. Stop it, or pass --port.",
        ) from None
    # Without this, each reply on a kept connection waits 40 ms for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
