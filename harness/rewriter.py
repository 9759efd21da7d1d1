"""llama.cpp's server with a small instruction model, and a deep classifier that accepts it."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from harness import ROOT
from harness.browser import program
from harness.server import free_port
from harness.waiting import until
from tellmark.deep.card import DEEP_CARD, find_deep_card
from tellmark.defaults import DEFAULT_MODEL

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
NAME = "smollm2-135m-instruct"


@contextmanager
def real_rewriter() -> Iterator[str]:
    """Gives its address."""
    from harness.gguf_file import write_gguf  # It needs PyTorch.

    if not (weights := ROOT / ".tools" / f"{NAME}.gguf").exists():
        weights.parent.mkdir(exist_ok=True)
        write_gguf(REPOSITORY, draft := weights.with_suffix(".draft"))
        shutil.move(draft, weights)
    port = free_port()
    command = [program("llama-server"), "-m", str(weights), "--alias", NAME, "--port", str(port)]

    def is_ready() -> bool:
        try:
            return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
        except httpx.TransportError:
            return False

    with subprocess.Popen([*command, "-c", "4096"], stderr=subprocess.DEVNULL) as process:
        try:
            until(is_ready, 60)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def borrowed_classifier(folder: Path, **changes: str) -> Path:
    """The shipped one under this rewriter's name. It tests the path, and not the probabilities."""
    card = find_deep_card(DEFAULT_MODEL, None).model_copy(update={"rewriter": NAME, **changes})
    (folder / DEEP_CARD).write_text(card.model_dump_json())
    return folder
