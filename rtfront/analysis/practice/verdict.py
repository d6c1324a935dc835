"""Says whether a vowel is on target, and if not, what to change."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rtfront.analysis.laff.features import Features, features_of
from rtfront.analysis.phones.vowel_chart import VowelSound
from rtfront.analysis.practice.readings import Measures
from rtfront.analysis.practice.targets import Band, Goal

_OPEN, _CLOSE = "lower your jaw", "raise your jaw"
_BACK, _FORWARD = "move your tongue back", "move your tongue forward"
_RAISE_F3, _LOWER_F3 = "flatten your tongue to raise F3", "bunch or curl your tongue to lower F3"
# How to make a feature − and +, the most telling first.
_CURES = {
    "rhotic": (_RAISE_F3, _LOWER_F3),
    "nasal": ("keep the sound out of your nose", "let the sound through your nose"),
    "round": ("unround your lips", "round your lips"),
    "tense": ("relax it and keep it short", "make it tenser and longer"),
    "low": (_CLOSE, _OPEN),
    "high": (_OPEN, _CLOSE),
    "back": (_FORWARD, _BACK),
}
_GLIDES = {
    "steady": "hold your tongue still",
    "front": "glide toward i",
    "back": "glide toward u",
    "open": "open your mouth as it ends",
}
_UNCHARTED = {*_CURES["rhotic"], *_CURES["nasal"], *_CURES["round"]}
_MOST_MOVES = 2
_OPEN_BAND_STEP = 0.15  # about a Bark, at the F3 of an /r/


@dataclass(frozen=True, slots=True)
class Verdict:
    on_target: bool
    # From 0 to 1, by the part of the goal that is met worst. A half or more is on target.
    score: float
    headline: str
    advice: str
    # The F1 and F2 of the ring's centre, and the Bark from there. None without a ring.
    centre: tuple[float, float] | None
    distance: float | None


class _Check(NamedTuple):
    """How one part of a goal was met."""

    # 0 at its best, 1 at its limit.
    miss: float
    # The rest is said only if it is missed, but for the `fact`.
    fault: str
    moves: list[str]
    fact: str = ""


def assess(
    measures: Measures, features: Features, goal: Goal, sounds: Mapping[str, VowelSound]
) -> Verdict:
    """`sounds` has the symbol that was heard, and the target's."""
    checks, centre, distance = [], None, None
    if (target := goal.target) and measures.f1 and measures.f2:
        centre = target.f1, target.f2
        distance = round(math.hypot(*target.offset(measures.f1, measures.f2)), 2)
        ring = _check_ring(*target.in_rings(measures.f1, measures.f2), distance)
        if target.ipa is None or target.ipa == features.ipa:
            checks.append(ring)
        else:
            checks += _check_symbol(features, target.ipa, ring, sounds)
    elif target:
        checks.append(_Check(math.inf, "Too unclear to tell", ["say it a little louder"]))
    if goal.f3_band:
        checks.append(_check_band("F3", measures.f3, goal.f3_band, _RAISE_F3, _LOWER_F3))
    if goal.f0_band:
        cures = "raise your pitch", "lower your pitch"
        checks.append(_check_band("pitch", measures.f0, goal.f0_band, *cures))

    score = round(1 / (1 + max(check.miss for check in checks)), 2)
    facts = _sentence([check.fact for check in checks if check.fact])
    if not (missed := [check for check in checks if check.miss > 1]):
        return Verdict(True, score, "On target", facts, centre, distance)
    moves = list(dict.fromkeys(move for check in missed for move in check.moves))[:_MOST_MOVES]
    advice = f"{_sentence(moves)} {facts}".strip()
    return Verdict(False, min(score, 0.49), missed[0].fault, advice, centre, distance)


def _check_ring(along_f1: float, along_f2: float, distance: float) -> _Check:
    """Names the move that matters most, and the other if it matters too."""
    steps = {
        _CLOSE if along_f1 > 0 else _OPEN: abs(along_f1),
        _BACK if along_f2 > 0 else _FORWARD: abs(along_f2),
    }
    first, second = sorted(steps, key=steps.__getitem__, reverse=True)
    moves = [first, second] if steps[second] > 0.6 else [first]
    fact = f"{distance:.1f} Bark from the centre"
    return _Check(math.hypot(along_f1, along_f2), "Outside the ring", moves, fact)


def _check_symbol(
    features: Features, wanted: str, ring: _Check, sounds: Mapping[str, VowelSound]
) -> list[_Check]:
    """For a vowel that was heard as another."""
    heard = features.ipa
    miss = 1.01 + features.vowel_probability - features.probabilities[wanted]
    fault, cures = f"Sounds like /{heard}/, not /{wanted}/", _cures(sounds[heard], sounds[wanted])
    if ring.miss <= 1:  # how near it lies would only mislead
        return [_Check(miss, fault, list(cures) or ring.moves, "in the ring")]
    # The chart knows best where the tongue is, but shows nothing of these.
    return [_Check(miss, fault, [cure for cure in cures if cure in _UNCHARTED][:1]), ring]


def _check_band(name: str, hertz: float | None, band: Band, up: str, down: str) -> _Check:
    if hertz is None:
        return _Check(math.inf, f"No {name} could be measured", ["say it in a clear voice"])
    low, high = band
    # A band that is open below is met best from one step under its top.
    reach = math.log(high / low) / 2 if low else _OPEN_BAND_STEP
    miss = math.log(hertz / high) / reach + 1
    fact = f"{name} {hertz:.0f} Hz"
    if low and miss < 0:
        return _Check(-miss, f"The {name} is too low", [up], fact)
    return _Check(max(miss, 0), f"The {name} is too high", [down], fact)


def _cures(heard: VowelSound, wanted: VowelSound) -> Iterator[str]:
    has, needs = features_of(heard), features_of(wanted)
    for name, cures in _CURES.items():
        if name in has and name in needs and has[name] != needs[name]:
            yield cures[needs[name]]
            if name == "rhotic":  # the rest would distract from it
                return
        if name == "tense" and heard.direction != wanted.direction:
            yield _GLIDES[wanted.direction]
    if heard.long != wanted.long:
        yield "hold it longer" if wanted.long else "keep it short"


def _sentence(parts: list[str]) -> str:
    text = ", ".join(parts)
    return text and f"{text[0].upper()}{text[1:]}."
