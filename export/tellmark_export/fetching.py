"""Finds a model's files, on Hugging Face or in a folder, and checks that it can be a scorer."""

import errno
import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import huggingface_hub
from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

from tellmark.errors import TellmarkError
from tellmark.sources import BUILT_IN, DIRECT, Source

_DIRECT_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_SMALL_FILES = ["*.json", "vocab.txt", "merges.txt", "tokenizer.model"]
# The second is a pickle, which PyTorch is told to read as plain tensors.
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
_CAUSAL = ("ForCausalLM", "LMHeadModel")


def identify(model: str) -> Source:
    """Needs only the configuration, so an unsuitable model is refused before its weights come."""
    if model in BUILT_IN:
        return BUILT_IN[model]
    if (folder := Path(model)).is_absolute():
        _check_causal(model, folder / "config.json")
        return Source(repository=folder.name, revision=_digest(folder))
    with _hub_errors(model):
        config = Path(huggingface_hub.hf_hub_download(model, "config.json"))
    _check_causal(model, config)
    return Source(repository=model, revision=config.parent.name)


def fetch(model: str, source: Source) -> Path:
    """The folder that holds the model's files, downloaded unless the hub's cache has them."""
    if Path(model).is_absolute():
        return Path(model)
    repository, revision = source.repository, source.revision
    with _hub_errors(repository):
        if model in DIRECT:
            for name in _DIRECT_FILES:
                path = huggingface_hub.hf_hub_download(repository, name, revision=revision)
            return Path(path).parent
        for weights in _WEIGHTS:
            folder = Path(
                huggingface_hub.snapshot_download(
                    repository,
                    revision=revision,
                    allow_patterns=[*_SMALL_FILES, weights],
                    ignore_patterns="*/*",
                )
            )
            if weight_files(folder):
                break
    return folder


def weight_files(folder: Path) -> list[Path]:
    return next(filter(None, (sorted(folder.glob(pattern)) for pattern in _WEIGHTS)), [])


def unsuitable(model: str, cause: str) -> TellmarkError:
    return TellmarkError(
        "unsuitable_model",
        f"{model} cannot be a scorer. {cause} Choose a causal language model, such as a Llama.",
    )


def _check_causal(model: str, config: Path) -> None:
    try:
        kinds = [str(kind) for kind in json.loads(config.read_bytes()).get("architectures") or []]
    except (OSError, ValueError, AttributeError):
        raise unsuitable(model, "It has no readable config.json.") from None
    if kinds and not kinds[0].endswith(_CAUSAL):
        raise unsuitable(model, f"It is a {kinds[0]}, which does not predict the next token.")


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in [folder / "config.json", *weight_files(folder)]:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


@contextmanager
def _hub_errors(repository: str) -> Iterator[None]:
    try:
        yield
    # The hub's client raises its HTTP library's errors too, and wraps a refusal in its own.
    except Exception as error:
        cause = error.__cause__ or error
        status = getattr(getattr(cause, "response", None), "status_code", None)
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EROFS, errno.EACCES):
            raise
        if isinstance(error, GatedRepoError):
            raise TellmarkError(
                "gated_model",
                f"{repository} is gated. Accept its terms at https://huggingface.co/{repository}, "
                "set HF_TOKEN to your access token, and run this again.",
            ) from error
        if isinstance(error, RepositoryNotFoundError) or status in (401, 403, 404):
            raise TellmarkError(
                "missing_model",
                f"There is no folder {repository}, and Hugging Face has no such model for you. "
                "Check the name; for a private model, set HF_TOKEN.",
            ) from error
        raise TellmarkError(
            "download_failed",
            f"Could not download {repository}: {str(error).partition(chr(10))[0]} "
            "The first use of a model needs the internet; run this again to continue.",
        ) from error
