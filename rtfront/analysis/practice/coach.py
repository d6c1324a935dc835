"""Reads each vowel of one speaker, and holds it against what they aim for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace

from rtfront.analysis.events import Event, Landmark
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.phones.inventories import ReferenceVowel, Vowels, inventory
from rtfront.analysis.phones.vowel_chart import ipa_vowel, spelled_out
from rtfront.analysis.practice.readings import Measures, Reader, Reading
from rtfront.analysis.practice.symbols import by_chart, kept_off, likeliest
from rtfront.analysis.practice.targets import PITCHES, Goal, Target, pitch_band
from rtfront.analysis.practice.verdict import Verdict, judge
from rtfront.analysis.practice.voices import GROUPS, Group, NearestGroup
from rtfront.analysis.practice.weak_vowels import WeakVowels
from rtfront.errors import InputError

_OF_A_READING = [field.name for field in fields(Reading)]


@dataclass(frozen=True, slots=True)
class Aim:
    """What a speaker is trying to say or sing."""

    # The symbol of one of the coach's vowels, or a target of one's own.
    target: str | Target | None = None
    # A pitch, in Hz.
    f0: float | None = None
    # Whose reference vowels are meant. None picks the group nearest to the voice.
    group: Group | None = None
    # Yours to choose. It comes back with each attempt.
    name: str = ""

    def __post_init__(self) -> None:
        if self.f0 is not None and not PITCHES[0] <= self.f0 <= PITCHES[1]:
            raise InputError(f"f0 is {self.f0}; aim for {PITCHES[0]} to {PITCHES[1]} Hz")
        if self.group not in (None, *GROUPS):
            raise InputError(f"the group is {self.group!r}; choose from {', '.join(GROUPS)}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Attempt(Reading):
    """A vowel and the verdict on it. It replaces any earlier attempt with the same `time`."""

    ipa: str
    probability: float
    # The likeliest other symbol, if this one is in doubt.
    rival: str | None
    # The aim's name, and the group whose reference vowels it was held against.
    aim: str
    group: Group
    # The group nearest to the voice so far.
    nearest_group: Group
    # None without an aim, and while it is too early to tell.
    verdict: Verdict | None
    # The `time` of a vowel, this one or one before, that has proved to be a word's weak vowel.
    minor: float | None


class Coach:
    """Gives verdicts and advice on one speaker's vowels. Call it from one thread at a time.

    Args:
        vowels: what to name each vowel among, as for `FeatureDetector`.
        aim: what to hold each against. It may be changed at any time.
    """

    def __init__(self, vowels: Vowels = None, aim: Aim | None = None) -> None:
        self.inventory = inventory(vowels)
        self._vowels = {spelled_out(vowel.ipa): vowel for vowel in self.inventory.vowels}
        self._sounds = {vowel.ipa: vowel.sound for vowel in self.inventory.vowels}
        # By its symbol, so the e and o of the twelve American vowels can be held.
        self._steady = [v for v in self.inventory.vowels if not ipa_vowel(v.ipa).offglide]
        self._reader = Reader(FeatureDetector(self.inventory))
        self._voice = NearestGroup(self.inventory)
        self._weak_vowels = WeakVowels()
        self.aim = aim or Aim()

    @property
    def aim(self) -> Aim:
        return self._aim

    @aim.setter
    def aim(self, aim: Aim) -> None:
        symbol = aim.target.ipa if isinstance(aim.target, Target) else aim.target
        wanted = self._vowels.get(spelled_out(symbol)) if symbol else None
        if isinstance(aim.target, str) and not wanted:
            raise InputError(
                f"there is no vowel {aim.target!r} to aim for; choose from {' '.join(self._sounds)}"
            )
        self._aim, self._wanted = aim, wanted
        self._wants_diphthong = wanted is not None and wanted not in self._steady

    def hear(self, event: Event) -> Attempt | None:
        """Give it all of a stream's events in order, with their tracks.

        A vowel gives an attempt at its landmark, ten a second while it is held, and one at its end.
        """
        if not (reading := self._reader.read(event, diphthong=self._wants_diphthong)):
            return None
        if isinstance(event, Landmark):
            self._voice.hear(event, reading.features.ipa)
        return self._attempt(reading, self._weak_vowels)

    def judge(self, earlier: Iterable[Reading]) -> list[Attempt]:
        """Holds earlier attempts, of any coach and in their order, against the present aim."""
        weak_vowels, detector, attempts = WeakVowels(), FeatureDetector(self.inventory), []
        for reading in earlier:
            if reading.features.probabilities.keys() != self._sounds.keys():
                reading = replace(reading, features=detector.detect(reading.cues))
            attempts.append(self._attempt(reading, weak_vowels))
        return attempts

    def goal(self) -> Goal:
        target, wanted, f0 = self._aim.target, self._wanted, self._aim.f0
        if isinstance(target, Target):  # no vowel can be heard as a symbol of another language
            target = replace(target, ipa=wanted.ipa if wanted else None)
        elif wanted:
            f1, f2, f3 = getattr(wanted, self._group)
            target = Target(wanted.ipa, f1, f2, f3, wanted.ipa)
        else:
            target = None
        f3_band = target.f3_band(self._wants_r) if target else None
        return Goal(target, f3_band, pitch_band(f0) if f0 else None)

    def _attempt(self, reading: Reading, weak_vowels: WeakVowels) -> Attempt:
        goal, measures = self.goal(), Measures.of(reading)
        probabilities, verdict, minor = reading.features.probabilities, None, None
        if reading.is_stretch and (places := self._places()):
            probabilities = by_chart(reading.features, measures, places)
        # A diphthong can't be judged until it is over.
        is_over = reading.phase == "ended"
        is_ready = is_over or (reading.phase == "held" and not self._wants_diphthong)
        if is_ready and (goal.target or goal.f0_band):
            verdict = judge(measures, probabilities, goal, self._sounds)
        if is_over:
            as_r = verdict if self._wants_r else None
            minor = weak_vowels.minor(reading, as_r, is_sung=goal.f0_band is not None)
        return Attempt(
            **{name: getattr(reading, name) for name in _OF_A_READING},
            **likeliest(probabilities)._asdict(),
            aim=self._aim.name,
            group=self._group,
            nearest_group=self._voice.name,
            verdict=verdict,
            minor=minor,
        )

    @property
    def _wants_r(self) -> bool:
        return bool(self._wanted and self._wanted.sound.rhotic)

    @property
    def _group(self) -> Group:
        return self._aim.group or self._voice.name

    def _places(self) -> dict[ReferenceVowel, Sequence[float]]:
        """Of the steady vowels. A target of one's own takes over from its symbol's reference."""
        places = {vowel: getattr(vowel, self._group) for vowel in self._steady}
        if not (wanted := self._wanted) or wanted not in places:
            return places
        centre, own = places[wanted], self._aim.target
        if isinstance(own, Target):
            centre = own.f1, own.f2, own.f3 or centre[2]
        rivals = {vowel: kept_off(place, centre) for vowel, place in places.items()}
        return rivals | {wanted: centre}
