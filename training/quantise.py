"""Make an ONNX graph's dense layers multiply in 8 bits, which is two to three times as fast.

onnxruntime's own dynamic quantisation scales a whole batch at once, so a title's answer would depend on its
batch. Here each row has its own scale, and the integer sums are exact.
"""

import numpy as np
import onnx
from onnx import numpy_helper
from onnx.helper import get_attribute_value, make_node, make_opsetid

_RUNTIME = "com.microsoft"
_WEIGHT_STEPS = 63  # With 8 bits, sums of products overflow on processors without VNNI.
_SHARED = {
    "last_axis": np.array([-1]),
    "least": np.array(1e-12, np.float32),
    "step": np.array(1 / 127, np.float32),
    "zero": np.array(128, np.uint8),
}


def quantise(model: onnx.ModelProto) -> None:
    graph = model.graph
    arrays = {each.name: numpy_helper.to_array(each) for each in graph.initializer} | _SHARED
    nodes, scaled = [], set()
    for node in graph.node:
        if node.op_type not in ("Gemm", "MatMul") or node.input[1] not in arrays:
            nodes.append(node)
            continue
        (rows, name, *bias), (out,) = node.input, node.output
        if rows not in scaled:
            nodes += _scaling(rows)
            scaled.add(rows)
        transposed = any(each.name == "transB" and get_attribute_value(each) for each in node.attribute)
        weights = arrays[name].T if transposed else arrays[name]
        steps = np.maximum(abs(weights).max(0), 1e-12) / _WEIGHT_STEPS
        arrays |= {f"{out}.weights": np.rint(weights / steps).astype(np.int8), f"{out}.steps": steps}
        factors = [f"{rows}.bytes", f"{out}.weights", "step", f"{out}.steps", "zero"]
        nodes.append(make_node("MatMulIntegerToFloat", factors, [f"{out}.unit"], domain=_RUNTIME))
        nodes.append(make_node("Mul", [f"{out}.unit", f"{rows}.scale"], [f"{out}.plain" if bias else out]))
        if bias:
            nodes.append(make_node("Add", [f"{out}.plain", *bias], [out]))
    used = {name for node in nodes for name in node.input}
    tensors = [numpy_helper.from_array(array, name) for name, array in arrays.items() if name in used]
    graph.CopyFrom(onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors))
    model.opset_import.append(make_opsetid(_RUNTIME, 1))


def _scaling(rows: str) -> list[onnx.NodeProto]:
    return [
        make_node("Abs", [rows], [f"{rows}.sizes"]),
        make_node("ReduceMax", [f"{rows}.sizes", "last_axis"], [f"{rows}.most"]),
        make_node("Add", [f"{rows}.most", "least"], [f"{rows}.scale"]),
        make_node("Div", [rows, f"{rows}.scale"], [f"{rows}.scaled"]),
        make_node("QuantizeLinear", [f"{rows}.scaled", "step", "zero"], [f"{rows}.bytes"]),
    ]
