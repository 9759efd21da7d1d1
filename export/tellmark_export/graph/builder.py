"""A terse way to append operators to an ONNX graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx_ir as ir
from numpy.typing import NDArray

from tellmark.arrays import Floats

CONTRIB = "com.microsoft"
OPSETS = {"": 21, CONTRIB: 1}

Operand = ir.Value | NDArray[Any] | np.generic | list[int] | None


class Builder:
    """Adds nodes to `graph`. Arrays become initializers, and lists become int64 ones."""

    def __init__(self, graph: ir.Graph) -> None:
        self.graph = graph
        self._constants = len(graph.initializers)

    def __call__(self, operator: str, *inputs: Operand, **attributes: Any) -> ir.Value:
        return self.many(operator, 1, *inputs, **attributes)[0]

    def many(
        self, operator: str, outputs: int, *inputs: Operand, **attributes: Any
    ) -> Sequence[ir.Value]:
        domain, _, kind = operator.rpartition(":")
        operands = [None if each is None else self.value(each) for each in inputs]
        node = ir.node(kind, operands, attributes, domain=domain, num_outputs=outputs)
        self.graph.append(node)
        return node.outputs

    def value(self, operand: Operand) -> ir.Value:
        if isinstance(operand, ir.Value):
            return operand
        array = np.asarray(operand, np.int64 if isinstance(operand, list) else None, order="C")
        while (name := f"constant_{self._constants}") in self.graph.initializers:
            self._constants += 1
        self._constants += 1
        value = ir.val(name, const_value=ir.tensor(array, name=name))
        self.graph.register_initializer(value)
        return value

    def output(self, name: str, value: ir.Value) -> None:
        value.name = name
        value.dtype = ir.DataType.FLOAT
        self.graph.outputs.append(value)


def constant_of(value: ir.Value | None) -> Floats | None:
    return None if value is None or value.const_value is None else value.const_value.numpy()


def constant_products(graph: ir.Graph) -> list[ir.Node]:
    """The products of an activation with a matrix of weights."""
    return [
        node
        for node in graph
        if node.op_type == "MatMul" and constant_of(node.inputs[1]) is not None
    ]
