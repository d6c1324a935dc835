"""The formants of labelled vowels."""

import os
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import fields
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Literal

from rtfront.analysis.events import Formants
from rtfront.analysis.formants.estimate import estimate_many
from rtfront.analysis.samples import check_channel
from rtfront.edges.audio.recordings import Recording, StrPath, find_recordings, printable
from rtfront.edges.audio.sound import naming, open_sound
from rtfront.edges.corpus import lobanov
from rtfront.edges.corpus.results import Finished, Result, Row
from rtfront.edges.corpus.runner import OnError, all_rows
from rtfront.edges.corpus.vowel_windows import find_origin, point_time, windows_at
from rtfront.edges.labels.labelled_vowels import Vowel, find_vowels, some_of
from rtfront.edges.labels.pairing import with_textgrids
from rtfront.edges.labels.textgrids import read_textgrid
from rtfront.edges.labels.vowel_labels import split_stress
from rtfront.errors import InputError

_LABELS = ("file", "speaker", "word", "label", "vowel", "stress", "previous", "next")
_TIMES = ("start", "end", "duration", "point", "time")
_MEASURED = tuple(field.name for field in fields(Formants))
_measurements = attrgetter(*_MEASURED)

_POINTS_A_CALL = 256


def measure(
    audio: StrPath | Iterable[StrPath],
    textgrid: StrPath | None = None,
    *,
    tier: str | Iterable[str] | None = None,
    vowels: str | Iterable[str] | None = None,
    points: float | str | Iterable[float] = 50,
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
        tier: str | Iterable[str] | None,
        vowels: str | Iterable[str] | None,
        points: float | str | Iterable[float],
        speaker: str | None,
        normalize: str | None,
        channel: int | None,
        model: StrPath | None,
    ) -> None:
        if isinstance(vowels, str):
            vowels = filter(None, map(str.strip, vowels.split("," if "," in vowels else None)))
        self.tiers = (tier,) if isinstance(tier, str) else () if tier is None else tuple(tier)
        self.vowels = () if vowels is None else tuple(vowels)
        self.points = _percentages(points)
        self.speaker, self.normalize, self.channel = speaker, normalize, channel
        self.model = None if model is None else Path(model).absolute()
        self._check()

    def _check(self) -> None:
        check_channel(self.channel)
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
            origin = find_origin(grid, vowels, recording.sound, sound.frames / sound.samplerate)
            result = Result()
            with naming(recording.sound):
                speakers = {
                    name: name or self._speaker(recording) for name in {v.speaker for v in vowels}
                }
                windows = windows_at(sound, vowels, self.points, origin, self.channel)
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


def _percentages(points: float | str | Iterable[float]) -> tuple[float, ...]:
    """Each once, since a point that came twice would count twice in every mean."""
    given = re.findall(r"[^\s,%]+", points) if isinstance(points, str) else points
    try:
        numbers = tuple(
            dict.fromkeys(map(float, given if isinstance(given, Iterable) else [given]))
        )
    except (TypeError, ValueError):
        numbers = ()
    # Points that are all within 1 were meant as fractions.
    if not numbers or not all(0 <= n <= 100 for n in numbers) or 0 < max(numbers) <= 1:
        raise InputError(
            f"The points are {points!r}. Give percentages of the vowel (0 to 100), like 20,50,80."
        )
    return numbers


def _row(
    file: str, speaker: str, vowel: Vowel, point: float, formants: Formants | InputError
) -> Row:
    quality, stress = split_stress(vowel.label)
    labels = (file, speaker, vowel.word, vowel.label, quality, stress, vowel.previous, vowel.next)
    duration = round(vowel.end - vowel.start, 9)
    times = (vowel.start, vowel.end, duration, point, point_time(vowel, point))
    # A vowel that can't be measured, such as one bleeped to silence, keeps its row.
    measured = (
        _measurements(formants) if isinstance(formants, Formants) else (None,) * len(_MEASURED)
    )
    return dict(zip(_LABELS + _TIMES + _MEASURED, labels + times + measured, strict=True))
