"""`tellmark serve` in a process of its own."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import httpx

from harness.waiting import until

TELLMARK = [sys.executable, "-m", "tellmark"]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Server:
    def __init__(
        self,
        *options: str,
        port: int | None = None,
        command: Sequence[str | Path] = TELLMARK,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.port = port or free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.address, timeout=300, trust_env=False)
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        # The extension is copied to the data folder, which must not be the developer's own.
        own = {"XDG_DATA_HOME": self._folder.name, **(environment or {})}
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*command, "serve", "--port", str(self.port), *options],
                stdout=log,
                stderr=log,
                cwd=self._folder.name,
                env={**os.environ, **own},
            )

    def __enter__(self) -> Self:
        try:
            assert self.settled()["state"] == "ready", self.output
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def output(self) -> str:
        return self._log.read_text()

    def settled(self) -> Any:
        """The status, once it is no longer loading."""

        def status() -> Any:
            assert self.process.poll() is None, self.output
            try:
                found = self.http.get("/v1/status").json()
            except httpx.TransportError:
                return None
            return found if found["state"] != "loading" else None

        return until(status, seconds=900)

    def detect(self, **request: object) -> Any:
        return self.http.post("/v1/detect", json=request).raise_for_status().json()

    def stop(self) -> None:
        self.http.close()
        self.process.terminate()
        self.process.wait()
        self._folder.cleanup()
