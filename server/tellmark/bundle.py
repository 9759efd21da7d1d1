"""An exported scorer in the user's cache: graph, tokenizer and manifest.

Each export is a new folder, since Windows cannot replace files that a running server has open.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from tellmark.defaults import Device, Precision
from tellmark.errors import TellmarkError
from tellmark.sources import BUILT_IN, Source, canonical
from tellmark.storage import cache_folder

MANIFEST = "manifest.json"
GRAPH = "scorer.onnx"
TOKENIZER = "tokenizer.json"


class Manifest(BaseModel, frozen=True):
    format: Literal[2] = 2
    name: str
    source: Source
    device: Device
    precision: Precision
    start_token: int
    error: float
    """The mean difference in a token's surprisal from the source model's, in nats."""
    tokens_per_second: float
    sizes: dict[str, int]
    """Each file's bytes, by which a truncated bundle is noticed."""


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest


def bundles_folder(model: str) -> Path:
    name = canonical(model)
    if name not in BUILT_IN:
        name = f"{Path(name).name}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return cache_folder() / "bundles" / name


def find_bundle(model: str, device: Device | None = "cpu") -> Bundle | None:
    """The newest. None if it is absent, incomplete or outdated: an export mends all three."""
    pinned = BUILT_IN.get(canonical(model))
    for folder in sorted(bundles_folder(model).glob(f"{device or '[a-z]*'}-*"), reverse=True):
        try:
            manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
            sizes = {name: (folder / name).stat().st_size for name in manifest.sizes}
        except (OSError, ValidationError):
            continue
        if sizes == manifest.sizes and pinned in (None, manifest.source):
            return Bundle(folder, manifest)
    return None


def source_of(model: str) -> Source:
    if pinned := BUILT_IN.get(canonical(model)):
        return pinned
    if bundle := find_bundle(model, None):
        return bundle.manifest.source
    raise TellmarkError("not_exported", f"{model} is not exported. Run `tellmark export {model}`.")
