"""Tellmark judges, on your own computer, how likely it is that an AI wrote a text."""

from importlib import import_module
from typing import TYPE_CHECKING

from tellmark.errors import TellmarkError

if TYPE_CHECKING:
    from tellmark.deep.check import DeepSettings
    from tellmark.detector import Detector
    from tellmark.schema import DetectRequest, Report

__all__ = ["DeepSettings", "DetectRequest", "Detector", "Report", "TellmarkError"]

_MODULES = {
    "DeepSettings": "deep.check",
    "Detector": "detector",
    "DetectRequest": "schema",
    "Report": "schema",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `tellmark --help` does not wait for ONNX Runtime.
    if name not in _MODULES:
        raise AttributeError(f"module 'tellmark' has no attribute {name!r}")
    return getattr(import_module(f"tellmark.{_MODULES[name]}"), name)
