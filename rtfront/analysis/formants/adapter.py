"""The gated adapter of Dissen and Keshet's formant estimator, and how it is fitted.

With features c and the frozen core's formants f, the gate is s = sigmoid(w·c + b), and the result
is g = W f + bias + v s.
"""

from typing import NamedTuple

import numpy as np

_TYPICAL = np.array([550.0, 1600, 2700, 3800])  # Hz
_SPREAD = np.array([170.0, 550, 420, 450])
_NOISE = 0.04  # of a typical measurement, as a share of the formant
# How far each part of the adapter is expected to move, as a share of the formant. With few tokens
# only the loose parts do, which keeps a fit from learning their accidents.
_SCALE, _OFFSET, _MIXING, _SHIFT, _GATE = 0.1, 0.05, 0.012, 0.03, 0.1
_STEPS = 300


class Adapter(NamedTuple):
    """Each field is a weight of that name in a model file. Frequencies are in Hz."""

    gate_weights: np.ndarray  # w: (features, 1)
    gate_bias: np.ndarray  # b: (1,)
    matrix: np.ndarray  # W, transposed: (4, 4)
    bias: np.ndarray  # (4,)
    shift: np.ndarray  # v: (1, 4)

    def gate(self, features: np.ndarray) -> np.ndarray:
        return 0.5 + 0.5 * np.tanh((features @ self.gate_weights + self.gate_bias) / 2)

    def apply(self, features: np.ndarray, core: np.ndarray) -> np.ndarray:
        return core @ self.matrix + self.bias + self.gate(features) * self.shift


def identity(features: int) -> Adapter:
    return Adapter(np.zeros((features, 1)), np.zeros(1), np.eye(4), np.zeros(4), np.zeros((1, 4)))


def fit(start: Adapter, features: np.ndarray, core: np.ndarray, truth: np.ndarray) -> Adapter:
    """The adapter near `start` with the least relative error. NaN in `truth` is not known."""
    known, truth = np.isfinite(truth), np.nan_to_num(truth, nan=1.0)
    mean, spread = features.mean(axis=0), features.std(axis=0) + 0.02
    standard = ((features - mean) / spread).astype(np.float32)
    logits, linear = (
        features @ start.gate_weights + start.gate_bias,
        core @ start.matrix + start.bias,
    )
    basis = np.column_stack([(core - _TYPICAL) / _SPREAD * _MIXING, np.full(len(core), _OFFSET)])

    # Every parameter is in units of how far it is expected to move, so all share one penalty.
    parameters = np.zeros(28 + len(mean))
    scale, mixing, shift, gate = np.split(parameters, [4, 24, 28])
    mixing = mixing.reshape(5, 4)
    gate += np.random.default_rng(0).normal(0, 0.1, len(mean))  # a flat gate has no gradient
    momentum, power = np.zeros_like(parameters), np.zeros_like(parameters)
    for step in range(1, _STEPS + 1):
        s = 0.5 + 0.5 * np.tanh((logits + _GATE * (standard @ gate.astype("f4"))[:, None]) / 2)
        v = start.shift + _TYPICAL * _SHIFT * shift
        estimate = linear + _SCALE * scale * core + _TYPICAL * (basis @ mixing) + s * v
        # The slope of an absolute error whose corner is rounded, so that a typo has little pull.
        pull = known * np.tanh((estimate / truth - 1) / 0.01) / (core * _NOISE)
        to_gate = ((pull * v).sum(axis=1) * (s * (1 - s))[:, 0]).astype("f4")
        gradient = parameters + np.concatenate(
            [
                _SCALE * (pull * core).sum(axis=0),
                (_TYPICAL * (basis.T @ pull)).ravel(),
                _TYPICAL * _SHIFT * (pull * s).sum(axis=0),
                _GATE * (to_gate @ standard),
            ]
        )
        # Adam, with a step that shrinks to nothing.
        momentum += 0.1 * (gradient - momentum)
        power += max(0.02, 1 / step) * (gradient**2 - power)
        parameters -= 0.1 * (1 - step / _STEPS) * momentum / (np.sqrt(power) + 1e-9)

    weights, slopes = _GATE * gate / spread, _MIXING * _TYPICAL * mixing[:4] / _SPREAD[:, None]
    return Adapter(
        start.gate_weights + weights[:, None],
        start.gate_bias - mean @ weights,
        start.matrix + np.diag(_SCALE * scale) + slopes,
        start.bias + _OFFSET * _TYPICAL * mixing[4] - _TYPICAL @ slopes,
        start.shift + _TYPICAL * _SHIFT * shift,
    )
