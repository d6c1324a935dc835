"""Reads each vowel of one speaker, and holds it against what they aim for."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rtfront.analysis.events import Event
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.laff.features import Features
from rtfront.analysis.phones.inventories import Inventory, ReferenceVowel
from rtfront.analysis.phones.vowel_chart import ipa_vowel
from rtfront.analysis.practice.readings import Reader, Reading
from rtfront.analysis.practice.symbols import named_by_chart, with_benefit_of_doubt
from rtfront.analysis.practice.targets import Goal, Target, pitch_band
from rtfront.analysis.practice.verdict import Verdict, assess
from rtfront.analysis.practice.voices import Group, NearestGroup
from rtfront.analysis.practice.words import Words
from rtfront.analysis.statistics.pace import articulation_rate

_VOWELS_PACED = 20
# A symbol that is less likely than this is shown with its rival.
_SURE = 0.6


@dataclass(frozen=True, slots=True)
class Aim:
    # The symbol of a vowel of the inventory, or a target of one's own.
    target: str | Target | None = None
    f0: float | None = None
    # Whose reference vowels are meant. None picks the group nearest to the voice.
    group: Group | None = None


@dataclass(frozen=True, slots=True)
class Attempt:
    reading: Reading
    # The likeliest other symbol, if the reading's is in doubt.
    rival: str | None
    # The group nearest to the voice so far.
    nearest_group: Group
    articulation_rate: float | None
    # None without an aim, and while it is too early to tell.
    verdict: Verdict | None
    # The landmark time of a vowel, this one or one before, that has proved to be no attempt.
    minor: float | None


class Coach:
    """Give it a stream's events in order, tracks among them. `aim` may change at any time."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.aim = Aim()
        self._vowels = {vowel.ipa: vowel for vowel in inventory.vowels}
        self._sounds = {vowel.ipa: vowel.sound for vowel in inventory.vowels}
        self._diphthongs = {ipa for ipa in self._vowels if ipa_vowel(ipa).offglide}
        self._steady = [vowel for vowel in inventory.vowels if vowel.ipa not in self._diphthongs]
        self._reader = Reader(FeatureDetector(inventory))
        self._voice = NearestGroup(inventory)
        self._words = Words()
        self._times: deque[float] = deque(maxlen=_VOWELS_PACED)
        self._rate: float | None = None

    def goal(self) -> Goal:
        target = self._target()
        f3_band = target.f3_band(self._is_rhotic(target)) if target else None
        return Goal(target, f3_band, pitch_band(self.aim.f0) if self.aim.f0 else None)

    def hear(self, event: Event) -> Attempt | None:
        wanted = self.aim.target.ipa if isinstance(self.aim.target, Target) else self.aim.target
        diphthong = wanted in self._diphthongs
        if not (reading := self._reader.read(event, diphthong=diphthong)):
            return None
        if reading.phase == "begun":
            self._times.append(reading.landmark.time)
            self._rate = articulation_rate(list(self._times))
            self._voice.hear(reading.landmark, reading.features.ipa)
        goal = self.goal()
        features = self._named(reading, goal.target)
        reading, verdict = replace(reading, features=features), None
        # A diphthong can't be judged until it is over.
        is_ready = reading.phase == "ended" or (reading.phase == "held" and not diphthong)
        if is_ready and (goal.target or goal.f0_band):
            verdict = assess(reading.measures, features, goal, self._sounds)
        others = {ipa: p for ipa, p in features.probabilities.items() if ipa != features.ipa}
        rival = max(others, key=others.__getitem__) if features.vowel_probability < _SURE else None
        as_r = verdict if self._is_rhotic(goal.target) else None
        minor = self._words.minor(reading, as_r) if reading.phase == "ended" else None
        return Attempt(reading, rival, self._voice.name, self._rate, verdict, minor)

    def _named(self, reading: Reading, target: Target | None) -> Features:
        features, (_, f1, f2, _, _) = reading.features, reading.measures
        if reading.is_stretch and self._steady:
            return named_by_chart(features, reading.measures, self._places())
        if target and target.ipa and f1 and f2 and math.hypot(*target.in_rings(f1, f2)) <= 1:
            return with_benefit_of_doubt(features, self._vowels[target.ipa])
        return features

    def _is_rhotic(self, target: Target | None) -> bool:
        return bool(target and target.ipa and self._sounds[target.ipa].rhotic)

    @property
    def _group(self) -> Group:
        return self.aim.group or self._voice.name

    def _places(self) -> dict[ReferenceVowel, Sequence[float]]:
        """Of the steady vowels. A target of one's own takes over from its symbol's reference."""
        places = {vowel: getattr(vowel, self._group) for vowel in self._steady}
        own = self.aim.target
        for vowel, (_, _, f3) in places.items():
            if isinstance(own, Target) and own.ipa == vowel.ipa:
                places[vowel] = own.f1, own.f2, own.f3 or f3
        return places

    def _target(self) -> Target | None:
        wanted = self.aim.target
        if isinstance(wanted, Target):  # no vowel can be heard as a symbol of another language
            return wanted if wanted.ipa in self._vowels else replace(wanted, ipa=None)
        if wanted is None or wanted not in self._vowels:
            return None
        f1, f2, f3 = getattr(self._vowels[wanted], self._group)
        return Target(wanted, f1, f2, f3, wanted)
