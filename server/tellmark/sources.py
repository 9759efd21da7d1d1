"""The names that a scorer goes by: built in, on Hugging Face, or in a folder."""

import re
from pathlib import Path

from pydantic import BaseModel

from tellmark.errors import TellmarkError


class Source(BaseModel, frozen=True):
    """Exactly which weights a scorer has. A folder's revision is the hash of its files."""

    repository: str
    revision: str


BUILT_IN = {
    "gpt2": Source(
        repository="openai-community/gpt2", revision="607a30d783dfa663caf39e06633721c8d4cfcd7e"
    ),
    "smollm2-135m": Source(
        repository="HuggingFaceTB/SmolLM2-135M", revision="93efa2f097d58c2a74874c7e644dbc9b0cee75a2"
    ),
}
DIRECT = ("gpt2", "distilbert/distilgpt2")
"""The models whose graphs are written without Optimum."""
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def canonical(model: str) -> str:
    """A built-in scorer's short name, a folder's absolute path, or a Hugging Face id."""
    for name, source in BUILT_IN.items():
        if model.lower() in (name, source.repository.lower()):
            return name
    if model and Path(model).is_dir():
        return str(Path(model).resolve())
    if _HUB_ID.fullmatch(model):
        return model
    raise TellmarkError(
        "unknown_model",
        f"There is no model {model!r}. Choose {', '.join(BUILT_IN)}, a Hugging Face id such as "
        "distilbert/distilgpt2, or a model's folder.",
    )
