"""Says whether a vowel is on target, and if not, what to change."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rtfront.analysis.phones.vowel_chart import VowelSound
from rtfront.analysis.practice import advice
from rtfront.analysis.practice.advice import BACK, CLOSE, FORWARD, OPEN
from rtfront.analysis.practice.readings import Measures
from rtfront.analysis.practice.symbols import SURE, likeliest
from rtfront.analysis.practice.targets import Band, Goal

Outcome = Literal["good", "doubtful", "wrong"]

_OPEN_BAND_STEP = 0.15  # about a Bark, at the F3 of an /r/


@dataclass(frozen=True, slots=True)
class Verdict:
    outcome: Outcome
    # From 0 to 1, by the part of the goal that is met worst. A half or more is good.
    score: float
    headline: str
    advice: str
    # The Bark from the ring's centre. None without a ring.
    distance: float | None


class _Check(NamedTuple):
    """How one part of a goal was met."""

    # 0 at its best, 1 at its limit.
    miss: float
    # The rest is said only if it is missed, but for the `fact`.
    fault: str
    moves: list[str]
    fact: str = ""
    # Whether it may have been met after all.
    is_doubt: bool = False


def judge(
    measures: Measures,
    probabilities: Mapping[str, float],
    goal: Goal,
    sounds: Mapping[str, VowelSound],
) -> Verdict:
    """`sounds` has each symbol of `probabilities`, and the target's."""
    checks, distance = [], None
    if (target := goal.target) and measures.f1 and measures.f2:
        distance = round(math.hypot(*target.offset(measures.f1, measures.f2)), 2)
        offset = target.in_rings(measures.f1, measures.f2)
        ring = _check_ring(*offset, distance)
        if target.ipa is None or probabilities.get(target.ipa, 0) >= SURE:
            checks.append(ring)
        else:
            checks += _check_symbol(probabilities, target.ipa, ring, offset, sounds)
    elif target:
        checks.append(_unmeasured("Too unclear to tell", "say it a little louder"))
    if goal.f3_band:
        checks.append(
            _check_band("F3", measures.f3, goal.f3_band, advice.RAISE_F3, advice.LOWER_F3)
        )
    if goal.f0_band:
        cures = "raise your pitch", "lower your pitch"
        checks.append(_check_band("pitch", measures.f0, goal.f0_band, *cures))

    score = round(1 / (1 + max(check.miss for check in checks)), 2)
    facts = advice.sentence([check.fact for check in checks if check.fact])
    missed = sorted((check for check in checks if check.miss > 1), key=lambda c: c.is_doubt)
    if not missed:
        return Verdict("good", score, "On target", facts, distance)
    moves = list(dict.fromkeys(move for check in missed for move in check.moves))
    words = f"{advice.sentence(moves[: advice.MOST_MOVES])} {facts}".strip()
    outcome: Outcome = "doubtful" if missed[0].is_doubt else "wrong"
    return Verdict(outcome, min(score, 0.49), missed[0].fault, words, distance)


def _unmeasured(fault: str, move: str) -> _Check:
    return _Check(math.inf, fault, [move], is_doubt=True)


def _check_ring(along_f1: float, along_f2: float, distance: float) -> _Check:
    """Names the move that matters most, and the other if it matters too."""
    steps = {
        CLOSE if along_f1 > 0 else OPEN: abs(along_f1),
        BACK if along_f2 > 0 else FORWARD: abs(along_f2),
    }
    first, second = sorted(steps, key=steps.__getitem__, reverse=True)
    moves = [first, second] if steps[second] > 0.6 else [first]
    fact = f"{distance:.1f} Bark from the centre"
    return _Check(math.hypot(along_f1, along_f2), "Outside the ring", moves, fact)


def _check_symbol(
    probabilities: Mapping[str, float],
    wanted: str,
    ring: _Check,
    offset: tuple[float, float],
    sounds: Mapping[str, VowelSound],
) -> list[_Check]:
    """For a vowel that was not surely heard as the one wanted."""
    heard, probability, rival = likeliest(probabilities)
    miss, is_doubt = 1.01 + probability - probabilities.get(wanted, 0), heard == wanted
    if is_doubt:
        heard, fault = rival or heard, f"Not sure: /{wanted}/ or /{rival}/"
    elif rival:
        fault = f"More like /{heard}/ than /{wanted}/"
    else:
        fault = f"Sounds like /{heard}/, not /{wanted}/"
    cures = list(advice.vowel_cures(sounds[heard], sounds[wanted]))
    # The chart knows best where the tongue is.
    if ring.miss > 1:
        uncharted = [cure for cure in cures if cure in advice.UNCHARTED][:1]
        return [_Check(miss, fault, uncharted, is_doubt=is_doubt), ring]
    away = {OPEN: offset[0], CLOSE: -offset[0], FORWARD: offset[1], BACK: -offset[1]}
    moves = [cure for cure in cures if away.get(cure, 0) <= 0] or ring.moves
    return [_Check(miss, fault, moves, "in the ring", is_doubt)]  # its distance would mislead


def _check_band(name: str, hertz: float | None, band: Band, up: str, down: str) -> _Check:
    if hertz is None:
        return _unmeasured(f"No {name} could be measured", "say it in a clear voice")
    low, high = band
    # A band that is open below is met best from one step under its top.
    reach = math.log(high / low) / 2 if low else _OPEN_BAND_STEP
    miss = math.log(hertz / high) / reach + 1
    fact = f"{name} {hertz:.0f} Hz"
    if low and miss < 0:
        return _Check(-miss, f"The {name} is too low", [up], fact)
    return _Check(max(miss, 0), f"The {name} is too high", [down], fact)
