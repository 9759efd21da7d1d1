"""Writes a SmolLM2 instruction model as the file that llama.cpp loads.

Usage: python -m harness.gguf_file REPOSITORY FILE
"""

import json
import sys
from pathlib import Path

import gguf
import huggingface_hub
from safetensors import safe_open

from tellmark.arrays import Floats


def write_gguf(repository: str, path: Path) -> None:
    wanted = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
    folder = Path(huggingface_hub.snapshot_download(repository, allow_patterns=wanted))
    config, tokenizer, chat = (json.loads((folder / name).read_bytes()) for name in wanted[:3])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

    writer = gguf.GGUFWriter(path, "llama", use_temp_file=True)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    ids, special = tokenizer["model"]["vocab"], {each["id"] for each in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(ids, key=ids.get))
    writer.add_token_types(
        [kinds.CONTROL if at in special else kinds.NORMAL for at in range(len(ids))]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(folder / "model.safetensors", "pt") as tensors:
        for name in tensors.keys():  # noqa: SIM118
            array = tensors.get_tensor(name).float().numpy()
            if count := heads.get(name.split(".")[-2]):
                array = _interleaved(array, count)
            halved = array.astype("float16") if array.ndim == 2 else array
            writer.add_tensor(str(names.get_name(name, [".weight"])), halved)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _interleaved(matrix: Floats, heads: int) -> Floats:
    """llama.cpp rotates neighbouring channels, where Transformers rotates a head's two halves."""
    return matrix.reshape(heads, 2, -1, matrix.shape[1]).swapaxes(1, 2).reshape(matrix.shape)


if __name__ == "__main__":
    write_gguf(sys.argv[1], Path(sys.argv[2]))
