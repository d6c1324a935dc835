"""Says how well a word or a sentence was said, sound by sound."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal

import numpy as np

from rtfront.analysis.events import Phone, Word
from rtfront.analysis.practice import advice
from rtfront.analysis.practice.contrasts import Contrast, contrasts
from rtfront.analysis.practice.verdict import Outcome
from rtfront.analysis.words.align import Aligner
from rtfront.analysis.words.evidence import evidence_for
from rtfront.analysis.words.fit import compare
from rtfront.analysis.words.hearing import FRAME
from rtfront.analysis.words.script import ScriptWord

Script = Sequence[ScriptWord]

# Margins, from `python -m benchmarks saying.errors --set part tune`.
_GOOD, _WRONG = -0.5, -1.8
# Among many sounds some will seem wrong by chance, so the limits fall as a text grows past a word.
_SOUNDS_OF_A_WORD, _LENIENCE = 4, 0.6
# How likely a text must be, against its rivals, to be good.
_SURE = 0.6
# It was something else if its words are this unlikely, or more speech lies outside them than in.
_LEAST_CONFIDENCE, _UNTOLD_SECONDS = 0.35, 0.3
_RANKS = {"wrong": 0, "doubtful": 1, "good": 2}


@dataclass(frozen=True, slots=True)
class AssessedSound:
    ipa: str
    start: float
    end: float
    outcome: Outcome
    # From 0 to 1. A half or more is good.
    score: float
    # What it sounded most like. Empty if it was left out.
    heard: str
    headline: str
    advice: str


@dataclass(frozen=True, slots=True)
class AssessedWord:
    text: str
    # Empty if it was not said.
    sounds: tuple[AssessedSound, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Assessment:
    """It replaces any earlier one with the same `time`."""

    # Where the speech starts and ends.
    time: float
    end: float
    text: str
    # "unfinished" if only its first words were said, and "other" if something else was.
    outcome: Literal[Outcome, "unfinished", "other"]
    headline: str
    advice: str
    words: tuple[AssessedWord, ...]
    # The name of the caller's aim.
    aim: str = ""


def assess_samples(
    samples: np.ndarray,
    rate: int,
    script: Script,
    language: str,
    rivals: Sequence[Script] = (),
    skipped: float = 0,
) -> Assessment:
    """`rivals` must not be what was said. The samples start `skipped` seconds into their stream."""
    aligner = Aligner(script, rate)
    aligner.push(samples)
    words, agreement = aligner.finish()
    text, phones = _text(script), [phone for word in words for phone in word.phones]
    other = Assessment(
        time=skipped,
        end=skipped + len(samples) / rate,
        text=text,
        outcome="other",
        headline="That was something else",
        advice=f"Nothing was scored. Say “{text}”.",
        words=tuple(AssessedWord(word.text) for word in words),
    )
    if not phones or _is_other(words, agreement.speech * FRAME):
        return other
    found = contrasts(samples, rate, phones, evidence_for(script), language)
    lenience = _LENIENCE * math.log(max(len(phones) / _SOUNDS_OF_A_WORD, 1))
    sounds = [
        _sound(phone, contrast._replace(margin=contrast.margin + lenience), skipped)
        for phone, contrast in zip(phones, found, strict=True)
    ]
    if 2 * sum(sound.outcome == "wrong" for sound in sounds) > max(len(sounds), 2):
        return other
    rival, is_rival = _nearest_rival(samples, rate, script, rivals)
    if rival:
        sounds = _against(sounds, rival, "wrong" if is_rival else "doubtful")
    rest = iter(sounds)
    said = tuple(AssessedWord(w.text, tuple(next(rest) for _ in w.phones)) for w in words)
    result = _summed_up(
        replace(other, time=sounds[0].start, end=sounds[-1].end, words=said), script
    )
    if rival and is_rival:
        return replace(result, outcome="wrong", headline=f"Sounds like “{_text(rival)}”")
    if rival and result.outcome != "wrong":
        return replace(
            result, outcome="doubtful", headline=f"Not sure: “{text}” or “{_text(rival)}”"
        )
    return result


def _text(script: Script) -> str:
    return " ".join(word.text for word in script)


def _is_other(words: Sequence[Word], speech_seconds: float) -> bool:
    seconds = [sum(phone.end - phone.start for phone in word.phones) for word in words]
    confidence = sum(word.confidence * length for word, length in zip(words, seconds, strict=True))
    is_untold = speech_seconds - sum(seconds) > max(sum(seconds), _UNTOLD_SECONDS)
    return is_untold or confidence < _LEAST_CONFIDENCE * sum(seconds)


def _sound(phone: Phone, contrast: Contrast, skipped: float) -> AssessedSound:
    score = round(0.5 + 0.5 * math.tanh((contrast.margin - _GOOD) / 2), 2)
    is_good = contrast.margin >= _GOOD
    span = (phone.start, phone.end) if is_good or not contrast.span else contrast.span
    start, end = (round(skipped + time, 4) for time in span)
    sound = AssessedSound(
        phone.ipa, start, end, "good", score, phone.ipa, f"/{phone.ipa}/ is good", ""
    )
    if is_good:
        return sound
    return _faulted(sound, "wrong" if contrast.margin < _WRONG else "doubtful", contrast.rival)


def _faulted(sound: AssessedSound, outcome: Outcome, heard: str) -> AssessedSound:
    ipa, is_wrong = sound.ipa, outcome == "wrong"
    if heard:
        headline = (
            f"Sounds like /{heard}/, not /{ipa}/" if is_wrong else f"Not sure: /{ipa}/ or /{heard}/"
        )
    else:
        headline = f"/{ipa}/ was not heard" if is_wrong else f"Not sure that /{ipa}/ was said"
    cures = advice.phone_cures(heard, ipa)[: advice.MOST_MOVES] or ["say it a little more clearly"]
    changes = {"heard": heard, "headline": headline, "advice": advice.sentence(cures)}
    return replace(sound, outcome=outcome, score=min(sound.score, 0.49), **changes)  # type: ignore[arg-type]


def _nearest_rival(
    samples: np.ndarray, rate: int, script: Script, rivals: Sequence[Script]
) -> tuple[Script | None, bool]:
    """Any that may have been said instead, and whether it surely was. A homophone is no rival."""
    rivals = [rival for rival in rivals if _phones(rival) != _phones(script)]
    own, *others = compare(samples, rate, [script, *rivals]) if rivals else [1.0]
    if own >= _SURE:
        return None, False
    return rivals[int(np.argmax(others))], max(others) >= _SURE


def _phones(script: Script) -> list[str]:
    return [phone.ipa for word in script for phone in word.variants[0]]


def _against(sounds: list[AssessedSound], rival: Script, outcome: Outcome) -> list[AssessedSound]:
    """Faults the sounds in which the rival differs."""
    sounds, theirs = list(sounds), _phones(rival)
    matcher = SequenceMatcher(None, [sound.ipa for sound in sounds], theirs, autojunk=False)
    for change, start, stop, first, last in matcher.get_opcodes():
        instead = iter(theirs[first:last])
        for place in range(start, stop) if change != "equal" else ():
            heard = next(instead, "")
            if _RANKS[outcome] <= _RANKS[sounds[place].outcome]:
                sounds[place] = _faulted(sounds[place], outcome, heard)
    return sounds


def _summed_up(result: Assessment, script: Script) -> Assessment:
    """By the word that was left out, or else by the worst sound."""
    words = result.words
    unsaid = [n for n, word in enumerate(words) if not (word.sounds or script[n].optional)]
    if unsaid and not any(word.sounds for word in words[unsaid[0] :]):
        rest = _text(script[unsaid[0] :])
        return replace(result, outcome="unfinished", headline="Go on", advice=f"“…{rest}”")
    if unsaid:
        headline = f"“{words[unsaid[0]].text}” was not heard"
        return replace(result, outcome="wrong", headline=headline, advice="Say every word.")
    sounds = [(word.text, sound) for word in words for sound in word.sounds]
    text, worst = min(sounds, key=lambda pair: (_RANKS[pair[1].outcome], pair[1].score))
    if worst.outcome == "good":
        return replace(result, outcome="good", headline="Well said", advice="Every sound is good.")
    where = f"That is in “{text}”. " if len(words) > 1 else ""
    return replace(
        result, outcome=worst.outcome, headline=worst.headline, advice=where + worst.advice
    )
