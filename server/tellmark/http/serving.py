"""Runs the server until it is interrupted."""

import errno
import mimetypes
import os
import signal
import socket

import uvicorn

from tellmark.classifier.locate import find_classifier
from tellmark.deep.card import find_deep_card
from tellmark.deep.check import DeepSettings, open_rewriter
from tellmark.defaults import DeviceChoice
from tellmark.detector import Detector
from tellmark.errors import TellmarkError
from tellmark.extension_files import installed_folder, keep_extension_current, loading_steps
from tellmark.http.app import create_app
from tellmark.http.engine import Engine
from tellmark.loopback import is_loopback
from tellmark.sources import canonical
from tellmark.status import Status
from tellmark.terminal import console

_SHORTEST_TOKEN = 16


def serve(
    host: str,
    port: int,
    model: str,
    classifier: str,
    device: DeviceChoice,
    deep: DeepSettings | None,
) -> None:
    def check(scorer: str) -> None:
        find_classifier(scorer, classifier)
        if deep:
            open_rewriter(deep, find_deep_card(scorer, deep.classifier))

    token = os.environ.get("TELLMARK_TOKEN")
    if (token or not is_loopback(host)) and len(token or "") < _SHORTEST_TOKEN:
        raise TellmarkError(
            "needs_token",
            "To listen beyond this computer, set TELLMARK_TOKEN to a secret of "
            f"{_SHORTEST_TOKEN} characters or more.",
        )
    check(model)
    listener = _listen(host, port)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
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

    engine = Engine(
        canonical(model), device, check, lambda scorer: Detector(scorer, classifier, device, deep)
    )
    config = uvicorn.Config(
        create_app(engine, token),
        # Faults are logged where they are caught, without the text that they may quote.
        log_level="critical",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    # Uvicorn stops on Ctrl-C even where the shell ignores it, and then passes it on to this.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    engine.start(announce)
    uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=256)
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
