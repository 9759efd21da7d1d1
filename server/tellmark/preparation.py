"""Makes sure that a scorer's bundle and a classifier's compiled trees exist."""

import atexit
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel

from tellmark.bundle import Bundle, find_bundle
from tellmark.classifier.trees import compiled_folder, toolchain
from tellmark.defaults import Device, Precision
from tellmark.errors import TellmarkError
from tellmark.terminal import console


class ExportOrder(BaseModel):
    model: str
    device: Device = "cpu"
    precision: Precision | None = None
    install_optimum: bool = False
    unless_present: bool = False
    """Another process may have made it while this one waited."""


class Progress(BaseModel):
    message: str
    done: float
    code: str | None = None
    """Set if the message is an error."""


def _show(progress: Progress) -> None:
    console.print(progress.message)


def ensure_bundle(model: str, device: Device = "cpu") -> Bundle:
    order = ExportOrder(model=model, device=device, unless_present=True)
    return find_bundle(model, device) or export(order)


def export(order: ExportOrder, watch: Callable[[Progress], None] = _show) -> Bundle:
    finished = _run_exporter("bundle", order.model_dump_json(), watch)
    if finished and (bundle := find_bundle(order.model, order.device)):
        return bundle
    raise TellmarkError(
        "export_failed",
        f"The export was stopped, or ran out of memory. Run `tellmark export {order.model}`.",
    )


def ensure_compiled(classifier: Path) -> None:
    """A failure costs only speed, since the same trees can be interpreted."""
    if toolchain() and not compiled_folder(classifier).exists():
        try:
            _run_exporter("trees", str(classifier), _show)
        except TellmarkError as error:
            console.print(f"{error} The trees will be interpreted instead of compiled.")


def _run_exporter(step: str, argument: str, watch: Callable[[Progress], None]) -> bool:
    """In its own process, which returns its gigabytes when it ends."""
    # -P: a folder of submissions must not be able to supply a module of its own.
    command = [sys.executable, "-P", "-X", "utf8", "-m", "tellmark_export", step, argument]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as child:
        atexit.register(child.terminate)
        try:
            # Libraries print lines of their own.
            for line in (each for each in child.stdout or () if each.startswith(b'{"message"')):
                progress = Progress.model_validate_json(line)
                if progress.code:
                    raise TellmarkError(progress.code, progress.message)
                watch(progress)
        finally:
            atexit.unregister(child.terminate)
    return child.returncode == 0
