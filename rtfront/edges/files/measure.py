"""The formants of labelled vowels."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import fields
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Literal

import numpy as np
import soundfile

from rtfront.analysis.events import Formants
from rtfront.analysis.formants.estimate import estimate_many
from rtfront.analysis.samples import as_block, check_channel, check_rate
from rtfront.edges.files import lobanov
from rtfront.edges.files.labelled_vowels import Vowel, find_vowels, some_of
from rtfront.edges.files.recordings import (
    Recording,
    StrPath,
    find_recordings,
    printable,
    with_textgrids,
)
from rtfront.edges.files.results import Finished, Result, Row
from rtfront.edges.files.runner import OnError, all_rows
from rtfront.edges.files.sound import Samples, naming, open_sound, read_spans
from rtfront.edges.files.textgrids import TextGrid, read_textgrid
from rtfront.edges.files.vowel_labels import split_stress
from rtfront.errors import InputError

_LABELS = ("file", "speaker", "word", "label", "vowel", "stress", "previous", "next")
_TIMES = ("start", "end", "duration", "point", "time")
_MEASURED = tuple(field.name for field in fields(Formants))
_measurements = attrgetter(*_MEASURED)

# Seconds of sound measured at a point: as much as the vowel has around it, within these limits.
_LONGEST_WINDOW, _SHORTEST_WINDOW = 0.04, 0.03
# Aligners round times to their frames, so a last interval may lie just after the sound.
_OVERHANG = 0.1
_POINTS_A_CALL = 256


def measure(
    audio: StrPath | Iterable[StrPath],
    textgrid: StrPath | None = None,
    *,
    tier: str | Iterable[str] = (),
    vowels: str | Iterable[str] = (),
    points: Iterable[float] = (50,),
    speaker: str | None = None,
    normalize: Literal["lobanov"] | None = None,
    channel: int | None = None,
    model: StrPath | None = None,
    executor: Executor | None = None,
    on_error: OnError | None = None,
) -> list[Row]:
    """A dict for each point of each labelled vowel, which `pandas.DataFrame` takes as it is.

    Args:
        audio: sound files or folders.
        textgrid: the TextGrid, or a folder of them. By default, the one beside each sound.
        tier: the name of the phone tier, or of several. By default they are found.
        vowels: the labels to measure. By default, the vowels of ARPABET and IPA.
        points: where to measure, in percent of each vowel.
        speaker: for tiers that name none: "folder", "file", or a regular expression whose first
            group finds the speaker in the file's path.
        normalize: "lobanov" adds F1 to F3 as z-scores within each speaker.
        channel, model: as for `FrontEnd`.
        executor: where files are measured. By default, a thread for each core.
        on_error: is given each bad file's error, and the rest go on. By default it is raised.
    """
    task = MeasureTask(
        tier=tier,
        vowels=vowels,
        points=points,
        speaker=speaker,
        normalize=normalize,
        channel=channel,
        model=model,
    )
    return all_rows(task, with_textgrids(find_recordings(audio), textgrid), executor, on_error)


class MeasureTask:
    """Takes the settings of `measure`."""

    def __init__(
        self,
        *,
        tier: str | Iterable[str],
        vowels: str | Iterable[str],
        points: Iterable[float],
        speaker: str | None,
        normalize: str | None,
        channel: int | None,
        model: StrPath | None,
    ) -> None:
        if isinstance(vowels, str):
            vowels = filter(None, map(str.strip, vowels.split("," if "," in vowels else None)))
        self.tiers = (tier,) if isinstance(tier, str) else tuple(tier)
        self.vowels = tuple(vowels)
        self.points = tuple(map(float, points))
        self.speaker, self.normalize, self.channel = speaker, normalize, channel
        self.model = None if model is None else Path(model).absolute()
        self._check()

    def _check(self) -> None:
        check_channel(self.channel)
        in_range = self.points and all(0 <= point <= 100 for point in self.points)
        if not in_range or 0 < max(self.points) <= 1:
            raise InputError(
                f"The points are {list(self.points)}. Give percentages of the vowel, from 0 to 100."
            )
        if self.normalize not in (None, "lobanov"):
            raise InputError(f"There is no normalization {self.normalize!r}. Use 'lobanov'.")
        try:
            re.compile(self.speaker or "")
        except re.error as error:
            raise InputError(
                f"The speaker pattern {self.speaker!r} is wrong: {error}. "
                "Give folder, file or a regular expression."
            ) from None

    @property
    def columns(self) -> tuple[str, ...]:
        return _LABELS + _TIMES + _MEASURED + (lobanov.COLUMNS if self.normalize else ())

    def __call__(self, recording: Recording) -> Result:
        with open_sound(recording.sound) as sound:
            if recording.textgrid is None:
                raise InputError(
                    f"{recording.sound} has no TextGrid of its name. "
                    "Put one beside it, or say where it is with --textgrid."
                )
            grid = read_textgrid(recording.textgrid)
            vowels, left_out = find_vowels(grid, self.tiers, self.vowels)
            origin = _origin(grid, vowels, recording.sound, sound.frames / sound.samplerate)
            result = Result()
            with naming(recording.sound):
                speakers = {
                    name: name or self._speaker(recording) for name in {v.speaker for v in vowels}
                }
                windows = self._windows(sound, vowels, origin)
                while batch := list(islice(windows, _POINTS_A_CALL)):
                    segments = [segment for *_, segment in batch]
                    found = estimate_many(segments, sound.samplerate, model=self.model)
                    result.add(
                        [
                            _row(recording.name, speakers[vowel.speaker], vowel, point, formants)
                            for (vowel, point, _), formants in zip(batch, found, strict=True)
                        ]
                    )
        result.summary = {
            "file": recording.name,
            "vowels": len(vowels),
            "speakers": sorted(speakers.values()),
            "measured": sorted({split_stress(vowel.label)[0] for vowel in vowels}),
            "left_out": sorted(left_out),
        }
        return result

    def finish(self, results: Iterable[Finished]) -> Iterator[Finished]:
        count = 0
        labels: set[str] = set()
        for recording, result in lobanov.normalized(results) if self.normalize else results:
            count += result.summary["vowels"]
            labels.update(result.summary["left_out"])
            yield recording, result
        # One file of a corpus may well lack the vowels that were listed, but not all of them.
        if self.vowels and labels and not count:
            raise InputError(
                f"None of {some_of(self.vowels)} is in the phone tiers. "
                f"Choose among their labels: {some_of(labels, 100)}."
            )

    def _speaker(self, recording: Recording) -> str:
        folder = recording.relative.parent
        if self.speaker == "folder" and not folder.name:
            return printable(Path(os.path.abspath(recording.sound)).parent.name)
        if self.speaker == "file":
            return printable(recording.relative.with_suffix("").as_posix())
        if self.speaker in (None, "folder"):
            return printable(folder.as_posix() if folder.name else recording.sound.stem)
        match = re.search(str(self.speaker), recording.name)
        if match is None:
            raise InputError(f"the speaker pattern {self.speaker!r} is not in this path; change it")
        return match[1 if match.lastindex else 0] or ""

    def _windows(
        self, sound: soundfile.SoundFile, vowels: list[Vowel], origin: float
    ) -> Iterator[tuple[Vowel, float, Samples]]:
        """The sound around each point of each vowel."""
        rate = check_rate(sound.samplerate)
        margin = math.ceil(_LONGEST_WINDOW * rate)
        bounds = [
            (
                max(round((vowel.start - origin) * rate), 0),
                max(round((vowel.end - origin) * rate), 0),
            )
            for vowel in vowels
        ]
        channels = _channel_of_each_speaker(sound, vowels, bounds) if self.channel is None else {}
        spans = [
            (max(min(first, sound.frames) - margin, 0), last + margin) for first, last in bounds
        ]
        for vowel, (first, _), span in zip(vowels, spans, read_spans(sound, spans), strict=True):
            samples = as_block(span, channels.get(vowel.speaker, self.channel))
            for point in self.points:
                time = _time(vowel, point)
                inside = 2 * min(time - vowel.start, vowel.end - time)
                length = round(min(max(inside, _SHORTEST_WINDOW), _LONGEST_WINDOW) * rate)
                at = round((time - origin) * rate) - length // 2 - first
                if at < len(samples):  # or there is nothing to measure
                    at = max(min(at, len(samples) - length), 0)
                # A copy, so that a batch of windows doesn't keep all their blocks alive.
                yield vowel, point, samples[at : at + length].copy()


def _origin(grid: TextGrid, vowels: list[Vowel], sound: Path, duration: float) -> float:
    """The TextGrid's time of the sound's first sample."""
    # Praat can keep the times of a part that it extracts, but a sound file always starts at 0.
    origin = grid.start if abs(grid.end - grid.start - duration) < 0.001 else 0.0
    last = max((vowel.start for vowel in vowels), default=origin)
    if not last - origin <= duration + _OVERHANG:
        raise InputError(
            f"{grid.path} has a vowel at {last:g} s, but {sound} lasts {duration:g} s. "
            "Check that they belong together."
        )
    return origin


def _channel_of_each_speaker(
    sound: soundfile.SoundFile, vowels: list[Vowel], spans: list[tuple[int, int]]
) -> dict[str, int]:
    """Where speakers have a microphone each, a mix would blend their vowels when they overlap."""
    if sound.channels == 1 or len({vowel.speaker for vowel in vowels}) < 2:
        return {}
    levels: dict[str, Samples] = defaultdict(lambda: np.zeros(sound.channels, np.float32))
    for vowel, span in zip(vowels, read_spans(sound, spans), strict=True):
        if len(span):
            # Logarithms, so that a few overlaps with a louder speaker don't decide.
            levels[vowel.speaker] += np.log(span.var(axis=0) + 1e-10)
    return {speaker: int(level.argmax()) for speaker, level in levels.items()}


def _time(vowel: Vowel, point: float) -> float:
    return round(vowel.start + (vowel.end - vowel.start) * point / 100, 9)


def _row(
    file: str, speaker: str, vowel: Vowel, point: float, formants: Formants | InputError
) -> Row:
    quality, stress = split_stress(vowel.label)
    labels = (file, speaker, vowel.word, vowel.label, quality, stress, vowel.previous, vowel.next)
    duration = round(vowel.end - vowel.start, 9)
    times = (vowel.start, vowel.end, duration, point, _time(vowel, point))
    # A vowel that can't be measured, such as one bleeped to silence, keeps its row.
    measured = (
        _measurements(formants) if isinstance(formants, Formants) else (None,) * len(_MEASURED)
    )
    return dict(zip(_LABELS + _TIMES + _MEASURED, labels + times + measured, strict=True))
