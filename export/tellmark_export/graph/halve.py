"""Half precision for a GPU's tensor cores.

The residual stream and the normalisations stay in float32: some models' activations reach tens
of thousands there, and their squares would overflow.
"""

import numpy as np
import onnx_ir as ir

from tellmark_export.graph.builder import Builder, constant_of, constant_products

_FUSED = ("MultiHeadAttention", "FastGelu")


def halve_trunk(op: Builder) -> None:
    graph = op.graph
    products = set(constant_products(graph))
    halves: dict[ir.Value | None, ir.Value] = {}

    def half(value: ir.Value | None) -> ir.Value:
        if value not in halves:
            constant = constant_of(value)
            halves[value] = (
                op("Cast", value, to=ir.DataType.FLOAT16)
                if constant is None
                else op.value(constant.astype(np.float16))
            )
        return halves[value]

    for node in list(graph):
        adds_bias = node.op_type == "Add" and constant_of(node.inputs[1]) is not None
        after_product = adds_bias and node.inputs[0] in halves
        if node in products or node.op_type in _FUSED or after_product:
            attributes = {name: each.value for name, each in node.attributes.items()}
            result = op(f"{node.domain}:{node.op_type}", *map(half, node.inputs), **attributes)
            widened = op("Cast", result, to=ir.DataType.FLOAT)
            node.outputs[0].replace_all_uses_with(widened)
            halves[widened] = result
