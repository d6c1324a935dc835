"""Picks the reference vowels that suit a voice: those of men, of women or of children."""

import math
from collections import deque
from statistics import median
from typing import Literal

from rtfront.analysis.events import Landmark
from rtfront.analysis.phones.inventories import Inventory

Group = Literal["men", "women", "children"]
GROUPS: tuple[Group, ...] = ("men", "women", "children")

# A voice's scale is its F2 and F3 over those of women, for the same vowel. It follows the length of
# the vocal tract, and so counts for more than F0, which a speaker moves at will.
_SCALE_WEIGHT = 2
# The borders, from Hillenbrand's training talkers. Women and children overlap, and F0 doesn't part
# them. That border is nearer the children, so that few women are taken for them.
_MEN_BELOW_F0, _MEN_BELOW_SCALE = 166, 0.93
_CHILDREN_ABOVE_SCALE = 1.04
# The share by which a voice must cross a border, or else one that lies on it would flicker.
_MARGIN = 0.01
_VOWELS_KEPT = 24


class NearestGroup:
    """Which group's vowels suit the voice of the latest landmarks."""

    def __init__(self, inventory: Inventory) -> None:
        self._women = {vowel.ipa: vowel.women for vowel in inventory.vowels}
        self.name: Group = "women"  # between the other two
        self._heard: deque[tuple[float, float]] = deque(maxlen=_VOWELS_KEPT)

    def hear(self, landmark: Landmark, ipa: str) -> None:
        """`ipa` is what the landmark was heard as."""
        if not (landmark.f0 and landmark.f2 and landmark.f3):
            return
        _, f2, f3 = self._women[ipa]
        scale = math.log(landmark.f2 / f2 * landmark.f3 / f3) / 2
        self._heard.append((math.log(landmark.f0), scale))
        pitch, scale = map(median, zip(*self._heard, strict=True))
        over_men = scale - math.log(_MEN_BELOW_SCALE)
        over_men += (pitch - math.log(_MEN_BELOW_F0)) / _SCALE_WEIGHT
        over_women = scale - math.log(_CHILDREN_ABOVE_SCALE)
        margin = _MARGIN * (1 + 4 / len(self._heard))  # a few vowels prove little
        if over_men < (margin if self.name == "men" else -margin):
            self.name = "men"
        elif over_women > (-_MARGIN if self.name == "children" else margin):
            self.name = "children"
        else:
            self.name = "women"
