"""A model made ready for finishing, whichever way its trunk is written."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from tellmark.arrays import Floats
from tellmark.bundle import TOKENIZER
from tellmark.sources import DIRECT
from tellmark.text.windows import WINDOW_TOKENS
from tellmark_export.graph.gpt2 import gpt2_trunk
from tellmark_export.graph.traced import traced_trunk
from tellmark_export.graph.trunk import Observer, Trunk
from tellmark_export.tracing import trace


@dataclass(frozen=True)
class Origin:
    new_trunk: Callable[[], Trunk]
    observe: Observer
    tokenizer: Tokenizer
    start_token: int
    check_texts: list[list[int]]
    check_surprisal: Floats
    """The source model's, for every token of `check_texts`."""


def open_origin(model: str, folder: Path, scratch: Path) -> Origin:
    # Both are model-written prose. The quantizer learns from one, and is judged on the other.
    calibration, check = (
        (files(__package__) / f"graph/{name}.txt").read_text("utf-8").splitlines()
        for name in ("calibration", "check")
    )
    if direct := model in DIRECT:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        start = tokenizer.get_vocab()["<|endoftext|>"]
    else:
        trace(model, folder, scratch, check)
        tokenizer = Tokenizer.from_file(str(scratch / TOKENIZER))
        with np.load(scratch / "source.npz") as source:
            start, surprisal = int(source["start_token"]), source["surprisal"]

    def new_trunk() -> Trunk:
        return gpt2_trunk(folder) if direct else traced_trunk(scratch)

    def encode(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False).ids[:WINDOW_TOKENS])

    shortest = min(len(encode(text)) for text in calibration)
    trunk, texts = new_trunk(), list(map(encode, check))
    observe = Observer(trunk, [[start, *encode(text)[:shortest]] for text in calibration], scratch)
    if direct:
        # Without PyTorch, the source model is its own weights in float32.
        states = np.concatenate([observe.final_states([start, *text])[:-1] for text in texts])
        logits = states @ trunk.unembedding
        logits -= logits.max(axis=1, keepdims=True)
        came = logits[np.arange(len(logits)), np.concatenate(texts)]
        surprisal = np.log(np.exp(logits).sum(axis=1)) - came
    observe.close()
    return Origin(new_trunk, observe, tokenizer, start, texts, surprisal)
