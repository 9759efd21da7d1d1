"""`tellmark doctor`: what Tellmark needs of this machine, and the fix for each fault."""

import http.client
import os
import socket
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import onnxruntime

from tellmark.bundle import bundles_folder, find_bundle
from tellmark.classifier.locate import find_classifier
from tellmark.classifier.trees import Trees, compiled_folder, toolchain
from tellmark.defaults import Device, DeviceChoice
from tellmark.devices import cuda_fault, has_gpu, usable_cores
from tellmark.errors import TellmarkError
from tellmark.extension_files import extension_is_current, installed_folder
from tellmark.scorer import Scorer
from tellmark.status import Status
from tellmark.storage import cache_folder


@dataclass(frozen=True)
class Finding:
    subject: str
    found: str
    fix: str = ""

    def __str__(self) -> str:
        line = f"{'FAULT' if self.fix else 'ok':<6}{self.subject:<12}{self.found}"
        return f"{line}\n{'':<6}{'fix':<12}{self.fix}" if self.fix else line


def examine(model: str, classifier: str, choice: DeviceChoice, port: int) -> Iterator[Finding]:
    wanted = choice == "cuda" or (choice == "auto" and has_gpu())
    fault = cuda_fault() if wanted else None
    device: Device = "cuda" if wanted and not fault else "cpu"
    using = "CUDA" if device == "cuda" else f"{usable_cores()} CPU cores"
    listed = ", ".join(onnxruntime.get_available_providers()).replace("ExecutionProvider", "")
    found = f"Using {using}. ONNX Runtime {onnxruntime.__version__} lists {listed}."
    yield Finding("providers", found, fault or "")
    yield _cache()
    yield _bundle(model, device)
    yield from _classifier(model, classifier)
    yield _port(port)
    if extension_is_current():
        yield Finding("extension", str(installed_folder()))
    else:
        found = f"{installed_folder()} is absent or outdated."
        yield Finding("extension", found, "Run `tellmark extension`, and follow its steps.")


def _cache() -> Finding:
    folder = cache_folder()
    if os.access(next(each for each in (folder, *folder.parents) if each.exists()), os.W_OK):
        return Finding("cache", str(folder))
    return Finding("cache", f"{folder} is read-only.", "Set TELLMARK_HOME to a folder of yours.")


def _bundle(model: str, device: Device) -> Finding:
    fix = f"Run `tellmark export {model}`."
    if not (bundle := find_bundle(model, device)):
        state = "incomplete or outdated" if any(bundles_folder(model).glob("*")) else "not exported"
        return Finding("bundle", f"{model} is {state}.", fix)
    try:
        Scorer(bundle).score([1, 2, 3])
    # ONNX Runtime and the tokenizer have exceptions of their own.
    except Exception as error:
        return Finding("bundle", f"{bundle.folder} does not run: {error}", fix)
    made = bundle.manifest
    return Finding(
        "bundle",
        f"{made.name} in {made.precision}: surprisal error {made.error:.3f} nats, "
        f"{made.tokens_per_second:,.0f} tokens/s at export.",
    )


def _classifier(model: str, classifier: str) -> Iterator[Finding]:
    try:
        folder, card = find_classifier(model, classifier)
    except TellmarkError as error:
        yield Finding("classifier", "None suits this scorer.", error.message)
        return
    yield Finding("classifier", f"{card.name}, for {', '.join(card.languages)}")
    if not (compiler := toolchain()):
        # Not a fault: the verdicts are the same, and the time differs by under a thousandth.
        yield Finding("compiler", "None, so the trees are interpreted. gcc or clang compiles them.")
    elif compiled_folder(folder).exists() and not Trees(folder).compiled:
        fix = f"Repair {compiler}, then delete {compiled_folder(folder)}."
        yield Finding("compiler", f"{compiler} failed, so the trees are interpreted.", fix)
    else:
        yield Finding("compiler", compiler)


def _port(port: int) -> Finding:
    try:
        socket.create_server(("127.0.0.1", port)).close()
        return Finding("port", f"{port} is free. `tellmark serve` starts the server.")
    except OSError:
        pass
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=3)) as connection:
            connection.request("GET", "/v1/status")
            status = Status.model_validate_json(connection.getresponse().read(1 << 20))
    except (OSError, ValueError, http.client.HTTPException):
        fix = "Stop that program, or pass --port and set the same port in the extension's options."
        return Finding("port", f"{port} is held by another program.", fix)
    return Finding(
        "port", f"{port}: Tellmark {status.version} is {status.state}.", status.message or ""
    )
