"""Tells whether labelled vowels lie where the sound has its vowels, by its level alone."""

from collections.abc import Sequence

import numpy as np

STEP = 0.01  # s
# Nearer than this, labels are where they belong, as far as levels can tell.
NEAR = 0.03
# A vowel is compared with so many seconds on either side of it.
_FLANK = 0.06
# dB under the loudest parts: where speech is no longer loud, and where all is the same silence.
_LOUD, _SILENT = 15, 45
# dB of prominence that can be trusted. Vowels in their place have 5 to 12.
_CLEAR = 3


def step_levels(block: np.ndarray, step: int) -> np.ndarray:
    """dB for each `step` samples of (frames, channels), without the last part of a step."""
    steps = block[: len(block) // step * step].reshape(-1, step, block.shape[1])
    return 10 * np.log10(steps.var(axis=1).sum(axis=1) + 1e-12)


class LabelFit:
    """`levels` has one for each `step` seconds. `vowels` are their starts and ends in seconds."""

    def __init__(
        self, levels: np.ndarray, step: float, vowels: Sequence[tuple[float, float]]
    ) -> None:
        levels = np.nan_to_num(np.append(levels, -120), nan=-120)
        self._levels = np.maximum(levels - np.percentile(levels, 98) + _SILENT, 0)
        self._times = np.arange(len(levels) + 1) * step
        # Without the mean, what lies beyond the sound's ends counts as neither loud nor quiet.
        self._sums = np.append(0, (self._levels - self._levels.mean()).cumsum()) * step
        self._edges = np.array([(a - _FLANK, a, b, b + _FLANK) for a, b in vowels])

    def is_better_at(self, *shifts: float) -> bool:
        """Whether the vowels clearly belong so many seconds later than they are labelled."""
        best = max((self._prominence(shift) for shift in shifts if abs(shift) >= NEAR), default=0)
        # A few vowels may fit anywhere by chance.
        return best > max(self._prominence(0), 0) + _CLEAR * (1 + 2 / len(self._edges))

    def is_in_place(self, most_late: float) -> bool:
        """Whether the vowels fit as labelled, and not rather up to `most_late` seconds later."""
        nearby = np.arange(-50, 51) * STEP
        later = [*nearby[(nearby >= 0) & (nearby < most_late)], most_late]
        fits = self._prominence(0) > _CLEAR and max(later, key=self._prominence) <= NEAR
        return fits and not self.is_better_at(*nearby)

    def loud_share_after(self, time: float) -> float:
        return float(np.mean(self._times[:-1][self._levels > _SILENT - _LOUD] > time))

    def _prominence(self, shift: float) -> float:
        """The mean dB by which the vowels, shifted, stand above the sound beside them."""
        sums = np.interp(self._edges + shift, self._times, self._sums)
        before, inside, after = (np.diff(sums) / np.diff(self._edges)).mean(axis=0)
        return float(inside - (before + after) / 2)
