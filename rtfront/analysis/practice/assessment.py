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
_GOOD, _WRONG = -0.5, -2.5
# It was something else if most sounds are poor. Among many some will be so by chance, so the limit
# falls as a text grows past a word. That of a good sound must not, or a sentence hides its faults.
_POOR, _SOUNDS_OF_A_WORD, _LENIENCE = -1.8, 4, 0.6
# How likely a text must be, against its rivals, to be good.
_SURE = 0.7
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
    poor = _POOR - _LENIENCE * math.log(max(len(phones) / _SOUNDS_OF_A_WORD, 1))
    if 2 * sum(contrast.margin < poor for contrast in found) > max(len(found), 2):
        return other
    sounds = [
        _sound(phone, contrast, min(poor, _WRONG), skipped)
        for phone, contrast in zip(phones, found, strict=True)
    ]
    rest = iter(sounds)
    said = tuple(AssessedWord(w.text, tuple(next(rest) for _ in w.phones)) for w in words)
    result = _summed_up(
        replace(other, time=sounds[0].start, end=sounds[-1].end, words=said), script
    )
    # A homophone is no rival, and until the text is over, what tells them apart may be to come.
    rivals = [rival for rival in rivals if _phones(rival) != _phones(script)]
    if not rivals or result.outcome == "unfinished":
        return result
    own, *others = compare(samples, rate, [script, *rivals])
    if own >= _SURE:
        return result
    rival = rivals[int(np.argmax(others))]
    return _taken_for(result, script, rival, "wrong" if max(others) >= _SURE else "doubtful")


def _text(script: Script) -> str:
    return " ".join(word.text for word in script)


def _is_other(words: Sequence[Word], speech_seconds: float) -> bool:
    seconds = [sum(phone.end - phone.start for phone in word.phones) for word in words]
    confidence = sum(word.confidence * length for word, length in zip(words, seconds, strict=True))
    is_untold = speech_seconds - sum(seconds) > max(sum(seconds), _UNTOLD_SECONDS)
    return is_untold or confidence < _LEAST_CONFIDENCE * sum(seconds)


def _sound(phone: Phone, contrast: Contrast, wrong: float, skipped: float) -> AssessedSound:
    score = round(0.5 + 0.5 * math.tanh((contrast.margin - _GOOD) / 2), 2)
    is_good = contrast.margin >= _GOOD
    span = (phone.start, phone.end) if is_good or not contrast.span else contrast.span
    start, end = (round(skipped + time, 4) for time in span)
    sound = AssessedSound(
        phone.ipa, start, end, "good", score, phone.ipa, f"/{phone.ipa}/ is good", ""
    )
    if is_good:
        return sound
    return _faulted(sound, "wrong" if contrast.margin < wrong else "doubtful", contrast.rival)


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


def _phones(script: Script) -> list[str]:
    return [phone.ipa for word in script for phone in word.variants[0]]


def _sounds(result: Assessment) -> list[AssessedSound]:
    return [sound for word in result.words for sound in word.sounds]


def _differences(result: Assessment, rival: Script) -> tuple[dict[int, str], str]:
    """By its place, what the rival has for each sound in which it differs; and what it adds."""
    # A word that both have is taken as it was said, since it may have several pronunciations.
    left, theirs = list(result.words), []
    for word in rival:
        if shared := next((each for each in left if each.text == word.text), None):
            left.remove(shared)
        theirs += [sound.ipa for sound in shared.sounds] if shared else _phones([word])
    matcher = SequenceMatcher(None, [s.ipa for s in _sounds(result)], theirs, autojunk=False)
    instead: dict[int, str] = {}
    added = ""
    for change, start, stop, first, last in matcher.get_opcodes():
        if change != "equal":
            others = iter(theirs[first:last])
            instead |= {place: next(others, "") for place in range(start, stop)}
            added += "".join(others)
    return instead, added


def _taken_for(result: Assessment, script: Script, rival: Script, outcome: Outcome) -> Assessment:
    """Faults the sounds in which the rival differs."""
    sounds, (instead, added) = _sounds(result), _differences(result, rival)
    for place, heard in instead.items():
        if _RANKS[outcome] <= _RANKS[sounds[place].outcome]:
            sounds[place] = _faulted(sounds[place], outcome, heard)
    rest = iter(sounds)
    words = (replace(w, sounds=tuple(next(rest) for _ in w.sounds)) for w in result.words)
    result = _summed_up(replace(result, words=tuple(words)), script)
    if outcome == "doubtful" and result.outcome == "wrong":
        return result
    either = f"Not sure: “{result.text}” or “{_text(rival)}”"
    return replace(
        result,
        outcome=outcome,
        headline=f"Sounds like “{_text(rival)}”" if outcome == "wrong" else either,
        advice=f"Leave out /{added}/." if added and not instead else result.advice,
    )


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
    good = sum(all(s.outcome == "good" for s in word.sounds) for word in words if word.sounds)
    if worst.outcome == "doubtful" and good:
        headline = f"Good words: {good} of {sum(bool(word.sounds) for word in words)}"
        doubt = f"{worst.headline}, in “{text}”. {worst.advice}"
        return replace(result, outcome="doubtful", headline=headline, advice=doubt)
    where = f"That is in “{text}”. " if len(words) > 1 else ""
    return replace(
        result, outcome=worst.outcome, headline=worst.headline, advice=where + worst.advice
    )
