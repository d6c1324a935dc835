"""Reads each vowel of one speaker, and holds it against what they aim for."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rtfront.analysis.events import Event
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.laff.inventories import Inventory, Vowel
from rtfront.analysis.laff.vowel_chart import ipa_vowel
from rtfront.analysis.pace import PAUSE, articulation_rate
from rtfront.analysis.practice.held_symbol import renamed
from rtfront.analysis.practice.readings import Reader, Reading
from rtfront.analysis.practice.targets import Goal, Target, pitch_band
from rtfront.analysis.practice.verdict import Verdict, assess
from rtfront.analysis.practice.voices import Group, NearestGroup

_VOWELS_PACED = 20
# A symbol that is less likely than this is shown with its rival.
_SURE = 0.6
# A word is judged by its main vowel. One beside it with this much less energy is no attempt: it is
# unstressed, or only the release of a consonant.
_MINOR_DB = 5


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
    # The second likeliest symbol, if the first is in doubt.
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
        self._main: Reading | None = None
        self._times: deque[float] = deque(maxlen=_VOWELS_PACED)

    def goal(self) -> Goal:
        target = self._target()
        rhotic = bool(target and target.ipa and self._sounds[target.ipa].rhotic)
        f3_band = target.f3_band(rhotic) if target else None
        return Goal(target, f3_band, pitch_band(self.aim.f0) if self.aim.f0 else None)

    def hear(self, event: Event) -> Attempt | None:
        wanted = self.aim.target.ipa if isinstance(self.aim.target, Target) else self.aim.target
        diphthong = wanted in self._diphthongs
        if not (reading := self._reader.read(event, diphthong=diphthong)):
            return None
        if reading.is_stretch and self._steady:
            features = renamed(reading.features, reading.measures, self._places())
            reading = replace(reading, features=features)
        features = reading.features
        if reading.phase == "begun":
            self._times.append(reading.landmark.time)
            self._voice.hear(reading.landmark, features.ipa)
        verdict = None
        # A diphthong can't be judged until it is over.
        is_ready = reading.phase == "ended" or (reading.phase == "held" and not diphthong)
        if is_ready and ((goal := self.goal()).target or goal.f0_band):
            verdict = assess(reading.measures, features, goal, self._sounds)
        others = {ipa: p for ipa, p in features.probabilities.items() if ipa != features.ipa}
        rival = max(others, key=others.__getitem__) if features.vowel_probability < _SURE else None
        rate = articulation_rate(list(self._times))
        return Attempt(reading, rival, self._voice.name, rate, verdict, self._minor(reading))

    @property
    def _group(self) -> Group:
        return self.aim.group or self._voice.name

    def _places(self) -> dict[Vowel, Sequence[float]]:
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

    def _minor(self, reading: Reading) -> float | None:
        if reading.phase != "ended":
            return None
        main, self._main = self._main, reading
        if main is None or reading.onset - main.until > PAUSE:
            return None
        if reading.energy < main.energy - _MINOR_DB:
            self._main = main
            return reading.landmark.time
        return main.landmark.time if main.energy < reading.energy - _MINOR_DB else None
