"""Fits the adapter to measured vowels, and tells how well it does on those that it did not see."""

from dataclasses import dataclass

import numpy as np

from rtfront._kernels.pooling import shares
from rtfront.analysis.formants.adapter import Adapter, fit
from rtfront.analysis.formants.model import FormantModel
from rtfront.analysis.formants.segments import check_sound, described

FOLDS = 5


@dataclass(frozen=True)
class Token:
    """What the frozen core made of each window of one vowel, and how much each window counts."""

    features: np.ndarray
    core: np.ndarray
    shares: np.ndarray

    def formants(self, adapter: Adapter) -> np.ndarray:
        return (adapter.apply(self.features, self.core) * self.shares).sum(axis=0)


def run_core(model: FormantModel, sound: np.ndarray) -> Token:
    """`sound` is what `segments.prepare` gives."""
    parts = []
    for features, poles, voice in described(model, sound):
        _, details, _ = model.run(features, poles, voice)
        parts.append((features, model.core(features, poles), details, voice))
    features, core, details, voice = map(np.concatenate, zip(*parts, strict=True))
    check_sound(voice)
    return Token(features, core, shares(details, voice))


def fit_tokens(
    start: Adapter, tokens: list[Token], truth: np.ndarray
) -> tuple[Adapter, np.ndarray]:
    """The adapter for all tokens, and each token's formants from a fit that held it out."""
    features = np.array([token.shares[:, 0] @ token.features for token in tokens])
    core = np.array([(token.shares * token.core).sum(axis=0) for token in tokens])
    held_out = np.empty_like(truth)
    # Runs of neighbours, since those may be the same vowel again or overlap.
    for fold in np.array_split(np.arange(len(tokens)), FOLDS):
        adapter = fit(start, *(np.delete(table, fold, 0) for table in (features, core, truth)))
        held_out[fold] = [tokens[i].formants(adapter) for i in fold]
    return fit(start, features, core, truth), held_out
