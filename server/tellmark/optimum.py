"""Where Optimum is, if anywhere. Every scorer but GPT-2 is exported with it."""

import sys
from importlib.metadata import distributions
from pathlib import Path

from tellmark.storage import cache_folder

# PyPI's PyTorch for Linux brings NVIDIA's libraries.
DOWNLOAD_SIZE = "about 3 GB" if sys.platform == "linux" else "about 300 MB"


def own_environment() -> Path:
    return cache_folder() / f"optimum-python{sys.version_info.major}.{sys.version_info.minor}"


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def optimum_python() -> Path | None:
    if any(distributions(name="optimum-onnx")):
        return Path(sys.executable)
    return own if (own := python_in(own_environment())).exists() else None
