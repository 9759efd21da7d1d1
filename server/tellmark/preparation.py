"""Makes sure that a scorer's bundle and a classifier's compiled trees exist."""

import subprocess
import sys
from pathlib import Path

from tellmark.bundle import Bundle, find_bundle
from tellmark.classifier.trees import compiled_folder, toolchain
from tellmark.errors import TellmarkError


def ensure_bundle(model: str) -> Bundle:
    if bundle := find_bundle(model):
        return bundle
    failure = _run_exporter("bundle", model)
    if bundle := find_bundle(model):
        return bundle
    raise TellmarkError(
        "export_failed", failure or f"The export was stopped. Run `tellmark export {model}`."
    )


def ensure_compiled(classifier: Path) -> None:
    """A failure costs only speed, since the same trees can be interpreted."""
    if toolchain() and not compiled_folder(classifier).exists():
        _run_exporter("trees", str(classifier))


def _run_exporter(*arguments: str) -> str:
    """In its own process, which returns its gigabytes when it ends. Gives its error, if any."""
    # -P: a folder of submissions must not be able to supply a module of its own.
    command = [sys.executable, "-P", "-m", "tellmark_export", *arguments]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=False
    )
    return done.stdout.strip() if done.returncode else ""
