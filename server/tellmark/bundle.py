"""An exported scorer in the user's cache: graph, tokenizer and manifest."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from tellmark.errors import TellmarkError
from tellmark.storage import cache_folder

MANIFEST = "manifest.json"
GRAPH = "scorer.onnx"
TOKENIZER = "tokenizer.json"


class Source(BaseModel, frozen=True):
    """Exactly which weights a scorer has."""

    repository: str
    revision: str


BUILT_IN = {
    "gpt2": Source(
        repository="openai-community/gpt2", revision="607a30d783dfa663caf39e06633721c8d4cfcd7e"
    ),
}


class Manifest(BaseModel, frozen=True):
    format: Literal[1] = 1
    name: str
    source: Source
    start_token: int
    vocabulary: int
    state_width: int
    sizes: dict[str, int]
    """Each file's bytes, by which a truncated bundle is noticed."""


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest


def source_of(model: str) -> Source:
    if model not in BUILT_IN:
        raise TellmarkError(
            "unknown_model", f"There is no model {model!r}. Choose from: {', '.join(BUILT_IN)}."
        )
    return BUILT_IN[model]


def bundle_folder(model: str) -> Path:
    return cache_folder() / "bundles" / model


def find_bundle(model: str) -> Bundle | None:
    """None if it is absent, incomplete or outdated: an export mends all three."""
    source, folder = source_of(model), bundle_folder(model)
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        whole = all((folder / name).stat().st_size == size for name, size in manifest.sizes.items())
    except (OSError, ValidationError):
        return None
    return Bundle(folder, manifest) if whole and manifest.source == source else None
