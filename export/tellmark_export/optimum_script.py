"""Exports a causal model's layers with Optimum. Usage: optimum_script.py MODEL OUT TEXTS

It may run in an environment that holds Optimum alone, so it imports nothing of Tellmark's. It
writes `trunk.onnx`, `tokenizer.json` and `source.npz`, or prints why the model is unsuitable.
"""

import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import optimum.exporters.onnx.model_configs  # noqa: F401  It registers the architectures.
import torch
import transformers
from optimum.exporters.onnx import export
from optimum.exporters.tasks import TasksManager

POSITIONS = 256


def main(folder: Path, out: Path, texts: list[str]) -> None:
    library: Any = transformers
    library.logging.set_verbosity_error()
    config = library.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if getattr(config, "max_position_embeddings", POSITIONS) < POSITIONS:
        raise ValueError(f"It reads fewer than {POSITIONS} tokens at once.")
    describe = TasksManager.get_exporter_config_constructor(
        "onnx", task="text-generation", model_type=config.model_type, library_name="transformers"
    )
    tokenizer = library.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    if not tokenizer.is_fast:
        raise ValueError("Its tokenizer has no form that the `tokenizers` library reads.")
    tokenizer.backend_tokenizer.no_truncation()
    tokenizer.backend_tokenizer.no_padding()
    tokenizer.backend_tokenizer.save(str(out / "tokenizer.json"), pretty=False)
    # A model without a first token of its own was trained on texts that follow an end token.
    starts = (tokenizer.bos_token_id, tokenizer.cls_token_id, tokenizer.eos_token_id)
    if (start := next((each for each in starts if each is not None), None)) is None:
        raise ValueError("Its tokenizer has no token that starts or ends a text.")

    model, loading = library.AutoModelForCausalLM.from_pretrained(
        folder,
        dtype=torch.float32,
        attn_implementation="eager",
        trust_remote_code=False,
        output_loading_info=True,
    )
    if missing := loading["missing_keys"]:
        raise ValueError(f"Its files lack the weights {min(missing)}.")
    model.config.use_cache = False
    head = model.get_output_embeddings()
    # Under tracing, a model's last hidden state may come before its final normalisation.
    into_head: dict[str, Any] = {}
    head.register_forward_pre_hook(lambda _, inputs: into_head.update(states=inputs[0]))
    surprisal = []
    for text in texts:
        ids = tokenizer.encode(text, add_special_tokens=False)[: POSITIONS - 1]
        result = model(torch.tensor([[start, *ids]]), output_hidden_states=True)
        if not torch.allclose(head(into_head["states"]), result.logits, atol=1e-3):
            raise ValueError("It scales or caps its logits, which Tellmark cannot reproduce.")
        surprisal += (-result.logits[0].log_softmax(-1)[range(len(ids)), ids]).tolist()
    np.savez(
        out / "source.npz",
        start_token=start,
        surprisal=surprisal,
        unembedding=head.weight.detach().numpy(),
        bias=np.zeros(1, "f4") if head.bias is None else head.bias.detach().numpy(),
    )

    described = describe(model.config)
    names = [f"hidden_states.{at}" for at in range(len(result.hidden_states))]
    outputs = {name: {0: "batch_size", 1: "sequence_length"} for name in names}
    described.__class__ = type("Layers", (type(described),), {"outputs": outputs})
    model.register_forward_hook(
        lambda _, __, found: {"hidden_states": (*found["hidden_states"][:-1], into_head["states"])}
    )
    export(
        model,
        described,
        out / "trunk.onnx",
        opset=18,
        disable_dynamic_axes_fix=True,
        model_kwargs={"output_hidden_states": True},
    )


if __name__ == "__main__":
    try:
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
    # Transformers, Optimum and PyTorch each have exceptions of their own.
    except Exception as error:
        print(" ".join(str(error).strip("\"'").split(". ")[0].split()).rstrip(".") + ".")
        sys.exit(1)
