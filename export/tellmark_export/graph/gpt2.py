"""GPT-2's trunk, written straight from its safetensors file so that no PyTorch is needed."""

import json
from pathlib import Path

import numpy as np
import onnx_ir as ir
from safetensors.numpy import load_file

from tellmark_export.graph.builder import CONTRIB, OPSETS, Builder
from tellmark_export.graph.trunk import Trunk


def gpt2_trunk(folder: Path) -> Trunk:
    config = json.loads((folder / "config.json").read_bytes())
    weights = {
        name.removeprefix("transformer."): array
        for name, array in load_file(folder / "model.safetensors").items()
    }
    tokens = ir.val("tokens", ir.DataType.INT64, ["batch", "length"])
    op = Builder(ir.Graph([tokens], [], nodes=[], opset_imports=OPSETS, name="gpt2"))
    keys_and_values: set[ir.Value] = set()

    def norm(x: ir.Value, name: str) -> ir.Value:
        gain, bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
        return op("LayerNormalization", x, gain, bias, epsilon=config["layer_norm_epsilon"])

    def linear(x: ir.Value, name: str) -> ir.Value:
        return op("Add", op("MatMul", x, weights[f"{name}.weight"]), weights[f"{name}.bias"])

    def attention(x: ir.Value, name: str) -> ir.Value:
        matrices = np.split(weights[f"{name}.c_attn.weight"], 3, axis=1)
        biases = np.split(weights[f"{name}.c_attn.bias"], 3)
        products = [op("MatMul", x, matrix) for matrix in matrices]
        keys_and_values.update(products[1:])
        mixed = op(
            f"{CONTRIB}:MultiHeadAttention",
            *(op("Add", product, bias) for product, bias in zip(products, biases, strict=True)),
            num_heads=config["n_head"],
            unidirectional=1,
        )
        return linear(mixed, f"{name}.c_proj")

    def feed_forward(x: ir.Value, name: str) -> ir.Value:
        return linear(op(f"{CONTRIB}:FastGelu", linear(x, f"{name}.c_fc")), f"{name}.c_proj")

    embedding = op("Gather", weights["wte.weight"].astype(np.float16), tokens)
    positions = op("Slice", weights["wpe.weight"], [0], op("Shape", tokens, start=1), [0])
    stream = op("Add", op("Cast", embedding, to=ir.DataType.FLOAT), positions)
    layers = []
    for block in (f"h.{index}" for index in range(config["n_layer"])):
        stream = op("Add", stream, attention(norm(stream, f"{block}.ln_1"), f"{block}.attn"))
        stream = op("Add", stream, feed_forward(norm(stream, f"{block}.ln_2"), f"{block}.mlp"))
        layers.append(stream)
    layers[-1] = norm(stream, "ln_f")
    model = ir.Model(op.graph, ir_version=10, producer_name="tellmark")
    return Trunk(model, layers, weights["wte.weight"].T, keys_and_values)
