"""The trunk of a model that Optimum has traced."""

from pathlib import Path

import numpy as np
import onnx_ir as ir
from onnx_ir.passes import common as passes

from tellmark_export.graph.builder import CONTRIB, OPSETS, Builder, constant_of, constant_products
from tellmark_export.graph.trunk import Trunk


def traced_trunk(folder: Path) -> Trunk:
    """`folder` holds what `optimum_script.py` wrote."""
    model = ir.load(folder / "trunk.onnx")
    model.opset_imports[CONTRIB] = OPSETS[CONTRIB]
    passes.IdentityEliminationPass()(model)
    graph = model.graph
    layers = list(graph.outputs)[1:]
    op = Builder(graph)
    _take_tokens_alone(op)
    _gemms_to_products(op)
    graph.sort()
    passes.RemoveUnusedNodesPass()(model)
    graph.outputs.clear()
    with np.load(folder / "source.npz") as source:
        return Trunk(model, layers, source["unembedding"].T, _attended(graph), source["bias"])


def _take_tokens_alone(op: Builder) -> None:
    """Every window starts at position 0 and is padded at its end, so the rest is implied."""
    tokens = ir.val("tokens", ir.DataType.INT64, ["batch", "length"])
    shape = op("Shape", tokens)
    positions = op("Range", np.int64(0), op("Gather", shape, np.int64(1)), np.int64(1))
    implied = {
        "input_ids": tokens,
        "attention_mask": op("Expand", [1], shape),
        "position_ids": op("Expand", positions, shape),
    }
    for value in op.graph.inputs:
        value.replace_all_uses_with(implied[str(value.name)])
    op.graph.inputs[:] = [tokens]


def _gemms_to_products(op: Builder) -> None:
    """GPT-2's layers flatten their input for a `Gemm`, which hides each token's position."""
    for node in [each for each in op.graph if each.op_type == "Gemm"]:
        flat, matrix, bias = node.inputs
        flatten = flat.producer() if flat else None
        restore = node.outputs[0].consumers()[0]
        plain = constant_of(matrix) is not None and not node.attributes.get_int("transB")
        if plain and flatten and flatten.op_type == restore.op_type == "Reshape":
            product = op("Add", op("MatMul", flatten.inputs[0], matrix), bias)
            restore.outputs[0].replace_all_uses_with(product)


def _attended(graph: ir.Graph) -> set[ir.Value]:
    """The products with weights that lead to a product of two activations."""
    weighted = set(constant_products(graph))
    waiting = [node for node in graph if node.op_type == "MatMul" and node not in weighted]
    seen: set[ir.Node] = set()
    while waiting:
        node = waiting.pop()
        if node not in seen and node not in weighted and node.op_type != "Shape":
            waiting += node.predecessors()
        seen.add(node)
    return {node.outputs[0] for node in seen & weighted}
