"""Writes the core and its adapter as one ONNX graph, by hand so that it has few nodes."""

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from models.formants import network
from rtfront._kernels.readings import DETAILS
from rtfront._kernels.segment import CELLS, CELLS_A_NEPER, LOWEST_CELL
from rtfront.analysis.formants.adapter import Adapter
from rtfront.analysis.formants.lanes import LANES
from rtfront.analysis.formants.model import VERSIONS


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def weight(self, values: object, name: str = "", dtype: str = "f4") -> str:
        name = name or f"weight{len(self.weights)}"
        self.weights.append(numpy_helper.from_array(np.asarray(values).astype(dtype), name))
        return name

    def add(self, op: str, *inputs: object, name: str = "", **attributes: object) -> str:
        """Inputs are the names of values, or constants."""
        names = [i if isinstance(i, str) else self.weight(i) for i in inputs]
        name = name or f"{op}{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, names, [name], **attributes))  # type: ignore[arg-type]
        return name

    def reshape(self, value: str, *shape: int) -> str:
        return self.add("Reshape", value, self.weight([-1, *shape], dtype="i8"))

    def stack(self, value: str, layers: list[tuple[Tensor, Tensor]]) -> str:
        for matrix, bias in layers:
            value = self.add("Relu", self.add("Gemm", value, matrix, bias))
        return value


def _layers(module: nn.Module) -> list[tuple[Tensor, Tensor]]:
    found = (m for m in module.modules() if isinstance(m, nn.Linear))
    return [(m.weight.detach().T, m.bias.detach()) for m in found]


def _add_core(graph: _Graph, core: network.Core) -> None:
    (matrix, bias), *rest = _layers(core.first)
    matrix = core.projection @ matrix  # the whitening folds into the first layer
    hidden = graph.stack("features", [(matrix, bias - core.mean @ matrix), *rest])
    [(matrix, bias)] = _layers(core.coarse)
    scale = network.COARSE_SCALE
    coarse = graph.add("Gemm", hidden, scale * matrix, scale * bias + network.USUAL_PLACES)
    anchor = graph.add("Clip", coarse, 0, CELLS - 1)

    cells = graph.add("Cast", graph.reshape(anchor, 4, 1), to=TensorProto.INT64)
    near = graph.reshape(graph.add("GatherND", "poles", cells, batch_dims=1), 4 * network.LOOKED_UP)
    is_place = np.arange(network.LOOKED_UP) < len(LANES)
    places = np.kron(np.eye(4), is_place)  # spreads a formant over its poles' places
    near = graph.add("Gemm", anchor, -network.ZOOM * places, near, beta=network.ZOOM)
    near = graph.add("Clip", near, -network.LIMIT, network.LIMIT)
    hidden = graph.stack(graph.add("Concat", hidden, near, axis=1), _layers(core.second))

    # Bandwidths get no trust, which spares slicing them off.
    [(matrix, bias)], columns = _layers(core.trust), np.tile(is_place, 4)
    wide_matrix, wide_bias = np.zeros((len(matrix), len(columns))), np.full(len(columns), -1e4)
    wide_matrix[:, columns], wide_bias[columns] = matrix, bias
    trust = graph.reshape(graph.add("Gemm", hidden, wide_matrix, wide_bias), network.LOOKED_UP)
    trust = graph.reshape(graph.add("Softmax", trust), len(columns))
    moves = graph.add("Mul", trust, near)

    [(matrix, bias)] = _layers(core.head)
    scales = network.DETAIL_SCALES
    usual = scales * bias[4:] + network.USUAL_DETAILS
    graph.add("Gemm", hidden, scales * matrix[:, 4:], usual, name="details")
    terms = graph.add("Concat", moves, hidden, anchor, axis=1)
    total = np.vstack([places.T / network.ZOOM, matrix[:, :4], np.eye(4)]) / CELLS_A_NEPER
    log_hertz = graph.add("Gemm", terms, total, bias[:4] / CELLS_A_NEPER + np.log(LOWEST_CELL))
    graph.add("Exp", log_hertz, name="core")


def _add_adapter(graph: _Graph, adapter: Adapter) -> None:
    for name, values in adapter._asdict().items():
        graph.weight(values, name)
    gate = graph.add("Sigmoid", graph.add("Gemm", "features", "gate_weights", "gate_bias"))
    graph.add("Gemm", gate, "shift", graph.add("Gemm", "core", "matrix", "bias"), name="formants")


@torch.no_grad()
def export(core: network.Core, adapter: Adapter) -> onnx.ModelProto:
    def values(**shapes: tuple[int, ...]) -> list[onnx.ValueInfoProto]:
        make = helper.make_tensor_value_info
        return [make(name, TensorProto.FLOAT, ["n", *shape]) for name, shape in shapes.items()]

    graph = _Graph()
    _add_core(graph, core)
    _add_adapter(graph, adapter)
    inputs = values(features=(len(core.mean),), poles=(CELLS, network.LOOKED_UP))
    outputs = values(formants=(4,), details=(DETAILS,), core=(4,))
    model = helper.make_model(
        helper.make_graph(graph.nodes, "formants", inputs, outputs, graph.weights),
        opset_imports=[helper.make_opsetid("", 17)],
        ir_version=8,
        producer_name="rtfront",
    )
    helper.set_model_props(model, VERSIONS)
    onnx.checker.check_model(model, full_check=True)
    return model
