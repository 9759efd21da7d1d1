"""A scorer in PyTorch at full precision: what Tellmark's speed and error are measured against."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers

from tellmark.arrays import Floats
from tellmark.bundle import source_of


class Reference:
    def __init__(self, model: str = "gpt2") -> None:
        logging: Any = transformers.logging  # It has no annotations.
        logging.disable_progress_bar()
        source = source_of(model)
        self.model: Any = transformers.AutoModelForCausalLM.from_pretrained(
            source.repository, revision=source.revision, dtype=torch.float32
        )

    def log_probabilities(self, tokens: Sequence[int]) -> Floats:
        """[tokens, vocabulary], from one pass."""
        with torch.inference_mode():
            inputs = torch.tensor([[self.model.config.bos_token_id, *tokens]])
            logits = self.model(inputs, use_cache=False).logits[0, :-1]
            return np.asarray(logits.log_softmax(-1).numpy())

    def surprisal(self, tokens: Sequence[int]) -> Floats:
        return -self.log_probabilities(tokens)[np.arange(len(tokens)), tokens]
