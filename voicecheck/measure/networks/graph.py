"""A small builder for ONNX graphs, so that published weights run without torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper

MICROSOFT = "com.microsoft"
# Weights keep to 7 bits: on x86 without VNNI, 8-bit products saturate and results would differ.
WEIGHT_LIMIT = 63
BLOCK = 256
TINY = np.float32(1e-6)


class Graph:
    """Collects nodes and constants. Values are passed around by name."""

    def __init__(self, *, quantised: bool = False) -> None:
        self.quantised = quantised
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
        """x @ weight.T + bias, in integers if the graph is quantised."""
        if self.quantised:
            # Inputs that the weights hardly use are often huge. Trading scale evens both out.
            trade = np.sqrt(np.linalg.norm(weight, axis=0) + 1e-4)
            x, weight = self.op("Mul", x, trade), weight / trade
            scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / WEIGHT_LIMIT
            integers = np.round(weight.T / scale).astype(np.int8)
            # Each frame is scaled on its own, or one loud frame would round the quiet ones away.
            peak = self.op("Add", self.op("ReduceMax", self.op("Abs", x), axes=[-1]), TINY)
            level = self.op("Div", x, peak)
            product = self.op("DynamicQuantizeMatMul", level, integers, scale, domain=MICROSOFT)
            product = self.op("Mul", product, peak)
        else:
            product = self.op("MatMul", x, weight.T)
        return product if bias is None else self.op("Add", product, bias)

    def fine_linear(self, x: str, weight: NDArray[Any]) -> str:
        """Like `linear`, with a scale for each block of inputs: slower, and far more exact."""
        if not self.quantised:
            return self.linear(x, weight)
        outputs, inputs = weight.shape
        blocks = weight.reshape(outputs, -1, BLOCK)
        scale = np.maximum(np.abs(blocks).max(axis=2), 1e-12) / 127
        integers = (np.round(blocks / scale[..., None]) + 128).astype(np.uint8)
        shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK}
        return self.op(
            "MatMulNBits", x, integers, scale, domain=MICROSOFT, accuracy_level=4, **shape
        )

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
