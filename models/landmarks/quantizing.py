"""Layers as the kernels run them: with bytes for weights, and for values from 0 to 2."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from rtfront._kernels.stream import BYTE_ONE, GROUP_SIZE
from rtfront.analysis.landmarks.layers import LARGEST_WEIGHT

INPUT_RANGE = 3  # the kernel's bytes hold inputs within this much of 0
_GATE_SCALES = torch.tensor([0.5, 0.5, 1, 0.5])  # the kernel gets its sigmoids from tanh(x / 2)

Layers = dict[str, np.ndarray]


def from_bytes(inputs: Tensor) -> Tensor:
    return (inputs.float() / BYTE_ONE - 1) * INPUT_RANGE


def rectify(x: Tensor) -> Tensor:
    return nn.functional.hardtanh(x, 0, 2)


@torch.no_grad()
def exported(name: str, layer: Any, rectified: slice = slice(0), gain: float = 1) -> Layers:
    """Of a Linear or an LSTM: whole weights, and each row's scale and bias.

    In the kernel, all inputs but the `rectified` are 1 higher, so that a byte can hold them.
    """
    if isinstance(layer, nn.LSTM):
        [(inward, recurrent, one, other)] = layer.all_weights
        scales = _GATE_SCALES.repeat_interleave(layer.hidden_size)
        weight, bias = torch.cat([inward, recurrent], 1) * scales[:, None], (one + other) * scales
    else:
        weight, bias = gain * layer.weight, layer.bias
    scale = weight.abs().amax(1) / LARGEST_WEIGHT
    whole = (weight / scale[:, None]).round()
    raised = whole.sum(1) - whole[:, rectified].sum(1)
    affine, rows = torch.column_stack([scale, bias - scale * raised]), -len(whole) % GROUP_SIZE
    return {
        name: np.pad(whole.numpy().astype(np.int8), [(0, rows), (0, 0)]),
        f"{name}.affine": np.pad(affine.numpy(), [(0, rows), (0, 0)]),
    }
