"""A small builder for ONNX graphs, so that published weights run without torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper

MICROSOFT = "com.microsoft"
TINY = np.float32(1e-6)


class Graph:
    """Collects nodes and constants. Values are passed around by name."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def constant(self, value: ArrayLike) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def op(self, kind: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        """Add a node and return its output. Arrays become constants."""
        names = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        result = f"v{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def linear(self, x: str, weight: NDArray[Any], bias: NDArray[Any] | None = None) -> str:
        """x @ weight.T + bias."""
        product = self.op("MatMul", x, weight.T)
        return product if bias is None else self.op("Add", product, bias)

    def quantised_linear(
        self, x: str, weight: NDArray[Any], bias: NDArray[Any] | None, typical: NDArray[Any]
    ) -> str:
        """`linear` in 8-bit integers. `typical` is each input's mean and root mean square."""
        mean, size = typical
        # Inputs that the weights hardly use are often huge. Trading scale evens both out.
        trade = np.sqrt((np.linalg.norm(weight, axis=0) + 1e-4) / (size + 0.02 * size.mean()))
        integers, scale = _quantise(weight / trade)
        x = self.op("Mul", x, trade)
        # Each frame is scaled on its own, or one loud frame would round the quiet ones away.
        peak = self.op("Add", self.op("ReduceMax", self.op("Abs", x), axes=[-1]), TINY)
        level = self.op("Div", x, peak)
        product = self.op("DynamicQuantizeMatMul", level, integers.T, scale, domain=MICROSOFT)
        product = self.op("Mul", product, peak)
        if bias is None:
            return product
        lost_on_average = weight @ mean - scale * (integers @ (mean * trade))
        return self.op("Add", product, bias + lost_on_average)

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain=MICROSOFT)

    def serialise(self, inputs: Sequence[str], outputs: dict[str, str]) -> bytes:
        def floats(name: str) -> onnx.ValueInfoProto:
            return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)

        renames = [helper.make_node("Identity", [v], [name]) for name, v in outputs.items()]
        graph = helper.make_graph(
            self._nodes + renames,
            "voicecheck",
            [floats(name) for name in inputs],
            [floats(name) for name in outputs],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=8)
        return bytes(model.SerializeToString())


def _quantise(weight: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[Any]]:
    """Integers, and a scale for each row.

    x86 without VNNI adds neighbouring products in 16 bits, and saturates (VPMADDUBSW). Holding
    each pair of weights to a sum of 128 rules that out, and rounds less than seven bits would.
    """
    pairs = weight[:, ::2] + weight[:, 1::2]
    scale = np.abs(np.hstack([weight, pairs])).max(axis=1, initial=1e-12) / 127
    return np.round(weight / scale[:, None]).astype(np.int8), scale
