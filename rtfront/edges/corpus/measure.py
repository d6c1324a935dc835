"""The formants of labelled vowels."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import fields
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Literal

import numpy as np

from rtfront.analysis.events import Formants
from rtfront.analysis.formants.estimate import estimate_many
from rtfront.analysis.normalization import normalized
from rtfront.analysis.samples import check_channel, check_rate
from rtfront.edges.audio.recordings import Recording, StrPath, find_recordings
from rtfront.edges.audio.sound import naming, open_sound
from rtfront.edges.corpus.results import Finished, Result, Row, Task, spooled
from rtfront.edges.corpus.runner import OnError, all_rows, ordered_map
from rtfront.edges.corpus.vowel_windows import channel_of_each_speaker, point_time, windows_at
from rtfront.edges.labels import speakers
from rtfront.edges.labels.clocks import sound_offset
from rtfront.edges.labels.labelled_vowels import Vowel, find_vowels
from rtfront.edges.labels.pairing import textgrid_of, with_textgrids
from rtfront.edges.labels.tiers import phone_tiers
from rtfront.edges.labels.vowel_labels import VowelLabels
from rtfront.errors import InputError

_LABELS = ("file", "speaker", "word", "label", "vowel", "stress", "previous", "next")
_TIMES = ("start", "end", "duration", "point", "time")
_MEASURED = tuple(field.name for field in fields(Formants))
_SOURCE = ("channel", "offset")
_LOBANOV = ("f1_lobanov", "f2_lobanov", "f3_lobanov")
_measurements = attrgetter(*_MEASURED)

_POINTS_A_CALL = 256
# Among fewer, a z-score says more about the list of words than about the vowel.
_FEWEST_TOKENS, _FEWEST_VOWELS = 6, 3


def measure(
    audio: StrPath | Iterable[StrPath],
    textgrid: StrPath | None = None,
    *,
    tier: str | Iterable[str] | None = None,
    vowels: str | Iterable[str] | None = None,
    alphabet: str | None = None,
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
        vowels: the labels to measure. By default, all the vowels.
        alphabet: of the labels, such as "sampa". By default, the one that fits all the files.
        points: where to measure, in percent of each vowel.
        speaker: "folder", "file", "tier", or a regular expression whose first group finds the
            speaker in the file's path.
        normalize: "lobanov" adds F1 to F3 as z-scores within each speaker.
        channel, model: as for `FrontEnd`.
        executor: where files are measured. By default, a thread for each core.
        on_error: is given each bad file's error, and the rest go on. By default it is raised.
    """
    task = MeasureTask(
        tier=tier,
        vowels=vowels,
        alphabet=alphabet,
        points=points,
        speaker=speaker,
        normalize=normalize,
        channel=channel,
        model=model,
    )
    return all_rows(task, with_textgrids(find_recordings(audio), textgrid), executor, on_error)


class MeasureTask(Task):
    """Takes the settings of `measure`."""

    def __init__(
        self,
        *,
        tier: str | Iterable[str] | None,
        vowels: str | Iterable[str] | None,
        alphabet: str | None,
        points: float | str | Iterable[float],
        speaker: str | None,
        normalize: str | None,
        channel: int | None,
        model: StrPath | None,
    ) -> None:
        check_channel(channel)
        speakers.check_rule(speaker)
        if normalize not in (None, "lobanov"):
            raise InputError(f"There is no normalization {normalize!r}. Use 'lobanov'.")
        self.tiers = (tier,) if isinstance(tier, str) else () if tier is None else tuple(tier)
        self.labels = VowelLabels.given(vowels, alphabet)
        self.points = _percentages(points)
        self.speaker, self.normalize, self.channel = speaker, normalize, channel
        self.model = None if model is None else Path(model).absolute()
        self.columns = _LABELS + _TIMES + _MEASURED + _SOURCE + (_LOBANOV if normalize else ())

    def plan(self, recordings: list[Recording], executor: Executor | None) -> None:
        """Reads every TextGrid for the alphabet and the speakers. A bad one fails in its turn."""
        outcomes = zip(recordings, ordered_map(self._survey, recordings, executor), strict=True)
        read = {r: found for r, found in outcomes if not isinstance(found, InputError)}
        by_file = {str(r.textgrid): labels for r, (labels, _) in read.items()}
        self.labels = self.labels.settled(by_file, all_vowels=bool(self.normalize))
        if self.normalize and self.speaker is None:
            speakers.check_grouping({r: names for r, (_, names) in read.items()})

    def _survey(self, recording: Recording) -> tuple[set[str], set[str]]:
        tiers = phone_tiers(textgrid_of(recording), self.tiers)
        labels = {label for tier in tiers for label in tier.phones.labels}
        return labels, {tier.speaker for tier in tiers if tier.phones.labels}

    def __call__(self, recording: Recording) -> Result:
        result = Result()
        with open_sound(recording.sound) as sound:
            grid = textgrid_of(recording)
            tiers = phone_tiers(grid, self.tiers)
            labels = {label for tier in tiers for label in tier.phones.labels}
            every_vowel = find_vowels(tiers, self.labels.vowels(labels, grid))
            asked_for = self.labels.asked_for(labels)
            # A speaker's z-scores come from all their vowels, also those that get no row.
            vowels = [v for v in every_vowel if self.normalize or v.label in asked_for]
            names = {tier.speaker for tier in tiers if tier.phones.labels}
            speaker_of = speakers.name_speakers(self.speaker, recording, names)
            offset = sound_offset(grid, sound)
            with naming(recording.sound):
                rate = check_rate(sound.samplerate)
                channel_of = channel_of_each_speaker(sound, every_vowel, offset, self.channel)
                windows = windows_at(sound, vowels, self.points, offset, channel_of)
                while batch := list(islice(windows, _POINTS_A_CALL)):
                    found = estimate_many([sound for *_, sound in batch], rate, model=self.model)
                    result.add(
                        [
                            self._row(recording.name, speaker_of[v.speaker], v, point, formants)
                            | {"channel": channel_of[v.speaker] + 1, "offset": offset}
                            for (v, point, _), formants in zip(batch, found, strict=True)
                        ]
                    )
        shown = [vowel for vowel in vowels if vowel.label in asked_for]
        result.summary = {
            "file": recording.name,
            "vowels": len(shown),
            "speakers": sorted({speaker_of[vowel.speaker] for vowel in shown}),
            "labels": sorted(labels),
        }
        return result

    def _row(
        self, file: str, speaker: str, vowel: Vowel, point: float, formants: Formants | InputError
    ) -> Row:
        name, stress = self.labels.split(vowel.label)
        labels = (file, speaker, vowel.word, vowel.label, name, stress, vowel.previous, vowel.next)
        duration = round(vowel.end - vowel.start, 9)
        times = (vowel.start, vowel.end, duration, point, point_time(vowel, point))
        # A vowel that can't be measured, such as one bleeped to silence, keeps its row.
        measured = (
            _measurements(formants) if isinstance(formants, Formants) else (None,) * len(_MEASURED)
        )
        return dict(zip(_LABELS + _TIMES + _MEASURED, labels + times + measured, strict=True))

    def finish(self, results: Iterable[Finished]) -> Iterator[Finished]:
        if not self.normalize:
            yield from results
            return
        with spooled(results) as waiting:
            scores = iter(self._lobanov(row for _, result in waiting for row in result.rows()))
            for recording, result in waiting:
                asked_for = self.labels.asked_for(result.summary["labels"])
                final = Result(result.summary)
                for rows in result.batches():
                    for row, z_scores in zip(rows, scores, strict=False):
                        cells = [None if z != z else z for z in z_scores.tolist()]
                        row.update(zip(_LOBANOV, cells, strict=True))
                    final.add([row for row in rows if row["label"] in asked_for])
                yield recording, final

    def _lobanov(self, rows: Iterable[Row]) -> np.ndarray:
        number: dict[str, int] = {}
        vowels: dict[str, Counter[str]] = defaultdict(Counter)

        def gathered(row: Row) -> tuple[float, ...]:
            vowels[row["speaker"]].update([row["vowel"]] if row["f1"] else [])
            return number.setdefault(row["speaker"], len(number)), row["f1"], row["f2"], row["f3"]

        table = np.fromiter(map(gathered, rows), (float, 4))
        for speaker, counts in vowels.items():
            tokens = counts.total() // len(self.points)
            if tokens < _FEWEST_TOKENS or len(counts) < _FEWEST_VOWELS:
                raise InputError(
                    f"The speaker {speaker!r} has too few vowels to normalize: {tokens}, of "
                    f"{len(counts)} kinds, where {_FEWEST_TOKENS} of {_FEWEST_VOWELS} kinds are "
                    "needed. Group the files with --speaker, or leave this speaker's out."
                )
        return normalized("lobanov", table[:, 1:], table[:, 0].astype(int)) if number else table

    def conclude(self, summaries: list[Row]) -> str:
        """Shows what was taken for a vowel, since a wrong guess would otherwise go unseen."""
        names, labels = ({x for s in summaries for x in s[key]} for key in ("speakers", "labels"))
        counts = sum(summary["vowels"] for summary in summaries), len(names), len(summaries)
        things = zip(counts, ("vowel", "speaker", "file"), strict=True)
        line = "{} of {} in {}. ".format(*(f"{n} {thing}{'s' * (n != 1)}" for n, thing in things))
        return line + self.labels.describe(labels)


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
