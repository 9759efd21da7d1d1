"""Runs Optimum, from the `export` extra or from an environment of its own."""

import errno
import os
import subprocess
import sys
from importlib.metadata import requires
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.optimum import DOWNLOAD_SIZE, optimum_python, own_environment, python_in
from tellmark.storage import replacing
from tellmark_export.fetching import unsuitable


def check_optimum(model: str) -> None:
    if not optimum_python():
        raise TellmarkError(
            "missing_extra",
            f"{model} needs Optimum and PyTorch, a download of {DOWNLOAD_SIZE}. Run "
            f"`tellmark export {model} --install-optimum`, or install the `export` extra.",
        )


def install_optimum() -> None:
    """Apart, because Optimum holds back libraries that the running server has loaded."""
    wanted = [each.partition(";")[0] for each in requires("tellmark") or [] if "'export'" in each]
    with replacing(own_environment()) as draft:
        for command in (
            [sys.executable, "-I", "-m", "venv", str(draft)],
            [str(python_in(draft)), "-I", "-m", "pip", "install", "--no-cache-dir", *wanted],
        ):
            if (done := _run(command)).returncode:
                last = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2]
                raise TellmarkError(
                    "install_failed",
                    f"Optimum could not be set up: {last} In Tellmark's folder, you can run "
                    'this instead: uv tool install --force ".[export]"',
                )


def trace(model: str, folder: Path, out: Path, texts: list[str]) -> None:
    script = Path(__file__).with_name("optimum_script.py")
    done = _run([str(optimum_python()), "-I", str(script), str(folder), str(out), *texts])
    if os.strerror(errno.ENOSPC) in done.stdout:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(out))
    if done.returncode and (cause := done.stdout.strip()):
        raise unsuitable(model, cause.rpartition("\n")[2])
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or "It may have run out of memory."
        raise TellmarkError("export_failed", f"Optimum stopped while exporting {model}. {cause}")


def _run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
