"""Finds where a text was said in a stream, and has it assessed."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from rtfront.analysis.events import Event, Landmark, SpeechEnd
from rtfront.analysis.practice.assessment import Assessment, Script, assess_samples
from rtfront.analysis.words.script import read_script
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.displays.web.messages import AimRequest
from rtfront.edges.pronouncing.pronounce import open_dictionary

_MARGIN_SECONDS = 0.25
# Of a pause after which a text may be continued, and of all of it.
LONGEST_PAUSE, _LONGEST_SECONDS = 3, 25


class Sayings:
    """Each pause may be the text's end, so each brings work."""

    def __init__(self, sound: RecentSound, aim: AimRequest) -> None:
        self._sound, self._aim = sound, aim
        self._since = sound.end - _MARGIN_SECONDS
        # Of the stretches of speech that may be its first parts.
        self._starts: list[float] = []
        self._last_end = self._last_vowel = -np.inf

    def hear(self, event: Event) -> Callable[[], Assessment] | None:
        """Returns slow work, which can be pickled. Give its result to `note`."""
        if isinstance(event, Landmark):
            self._last_vowel = event.time
        if not isinstance(event, SpeechEnd):
            return None
        start, end = event.time - event.duration, event.time
        if not self._since <= start <= self._last_vowel:  # meant for another text, or a noise
            return None
        earlier = self._starts if start - self._last_end <= LONGEST_PAUSE else []
        earliest = end - _LONGEST_SECONDS
        self._starts = [*(each for each in earlier if each >= earliest), max(start, earliest)]
        self._last_end, origin = end, max(self._starts[0] - _MARGIN_SECONDS, 0)
        samples, rate = self._sound.read(origin, end + _MARGIN_SECONDS), self._sound.sample_rate
        starts = {self._starts[0], self._starts[-1]}
        return partial(_assess, self._aim, samples, rate, origin, sorted(starts, reverse=True))

    def note(self, result: Assessment) -> None:
        is_over = result.outcome not in ("unfinished", "other")
        self._starts = [s for s in self._starts if s >= (result.end if is_over else result.time)]


def scripts_of(aim: AimRequest) -> list[Script]:
    """Its text's, and then its rivals'."""
    return [_script_of(text, aim.language) for text in (aim.text, *aim.rivals)]


@lru_cache(maxsize=64)
def _script_of(text: str, language: str) -> Script:
    return read_script(text, open_dictionary(language))


def prepare(aim: AimRequest) -> None:
    """Raises if a text can't be pronounced. Otherwise the first verdict will find all loaded."""
    _assess(aim, np.zeros(8000, np.int16), 16000, 0, [0])


def _assess(
    aim: AimRequest, samples: np.ndarray, rate: int, origin: float, starts: list[float]
) -> Assessment:
    """The last stretch alone, unless with those before it more of the text was said."""
    script, *rivals = scripts_of(aim)
    results = []
    for start in starts:
        skipped = max(start - _MARGIN_SECONDS, origin)
        sound = samples[round((skipped - origin) * rate) :]
        result = assess_samples(sound, rate, script, aim.language, rivals, skipped)
        results.append(replace(result, time=start, text=aim.text, aim=aim.name))
        if all(word.sounds for word in result.words):
            break
    if all(result.outcome == "other" for result in results):
        return results[-1]
    return max(results, key=lambda result: sum(bool(word.sounds) for word in result.words))
