"""American English vowels that the displays draw a voice against.

The figures are computed from the steady-state measurements of Hillenbrand, Getty, Clark and Wheeler
(1995), for 113 of their talkers.
"""

import math
from collections import deque
from dataclasses import dataclass
from statistics import median

from rtfront.analysis.events import Landmark


@dataclass(frozen=True)
class ReferenceVowel:
    arpabet: str
    ipa: str
    word: str
    # Each group's mean F1 and F2.
    men: tuple[int, int]
    women: tuple[int, int]
    children: tuple[int, int]


REFERENCE_VOWELS = (
    ReferenceVowel("iy", "i", "heed", (343, 2313), (440, 2764), (452, 3055)),
    ReferenceVowel("ih", "ɪ", "hid", (431, 2022), (484, 2379), (516, 2539)),
    ReferenceVowel("ey", "e", "hayed", (476, 2080), (531, 2532), (563, 2643)),
    ReferenceVowel("eh", "ɛ", "head", (587, 1788), (720, 2061), (731, 2258)),
    ReferenceVowel("ae", "æ", "had", (594, 1914), (679, 2340), (716, 2484)),
    ReferenceVowel("aa", "ɑ", "hod", (764, 1307), (918, 1538), (985, 1676)),
    ReferenceVowel("ao", "ɔ", "hawed", (659, 1021), (798, 1188), (835, 1298)),
    ReferenceVowel("ow", "o", "hoed", (497, 906), (556, 1038), (596, 1124)),
    ReferenceVowel("uh", "ʊ", "hood", (469, 1114), (520, 1239), (572, 1511)),
    ReferenceVowel("uw", "u", "who’d", (384, 998), (462, 1102), (496, 1388)),
    ReferenceVowel("ah", "ʌ", "hud", (623, 1172), (764, 1415), (733, 1542)),
    ReferenceVowel("er", "ɝ", "heard", (476, 1373), (522, 1590), (583, 1728)),
)
# Each group's median F0 and F3, over all vowels.
VOICES = {"men": (130, 2552), "women": (219, 2890), "children": (237, 3115)}
# F3 follows the length of the vocal tract, while a speaker moves F0 at will.
_F3_WEIGHT = 2.5


class NearestGroup:
    """Which group's vowels suit the voice of the latest landmarks."""

    def __init__(self) -> None:
        self.name = "women"  # between the other two
        self._heard: deque[tuple[float, float]] = deque(maxlen=40)

    def hear(self, landmark: Landmark) -> None:
        if not (landmark.f0 and landmark.f3):
            return
        self._heard.append((landmark.f0, landmark.f3))
        f0, f3 = map(median, zip(*self._heard, strict=True))

        def distance(group: str) -> float:
            usual_f0, usual_f3 = VOICES[group]
            away = math.hypot(math.log(f0 / usual_f0), _F3_WEIGHT * math.log(f3 / usual_f3))
            return away * (0.8 if group == self.name else 1)  # or a voice between two would flicker

        self.name = min(VOICES, key=distance)
