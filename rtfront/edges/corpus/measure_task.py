"""The steps of `measure`: measure each recording's vowels, and add what needs the whole table."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from typing import Unpack

import numpy as np

from rtfront.analysis.events import Formants
from rtfront.analysis.sound.samples import check_rate
from rtfront.analysis.statistics.normalization import BY_SPEAKER
from rtfront.analysis.statistics.trajectories import MOST_COEFFICIENTS, Track, dct, dct_columns
from rtfront.edges.audio.recordings import Recording, StrPath
from rtfront.edges.corpus.formant_files import formant_paths, tracks_as_formant
from rtfront.edges.corpus.labelled_task import Labelled, LabelledTask, LabelSettings
from rtfront.edges.corpus.points import percentages
from rtfront.edges.corpus.vowel_windows import (
    MeasuredVowel,
    measure_vowels,
    phone_sounds,
    point_time,
)
from rtfront.edges.jobs.results import Finished, Result
from rtfront.edges.labels import speakers
from rtfront.edges.labels.labelled_phones import LabelledPhone
from rtfront.edges.tables import methods
from rtfront.edges.tables.atomic import check_outputs, write_output
from rtfront.edges.tables.derived import JUMPS, Measurements, normalized_names, parse_methods
from rtfront.edges.tables.formats import Row
from rtfront.edges.tables.table import cells
from rtfront.errors import InputError

_LABELS = ("file", "speaker", "word", "label", "vowel", "stress", "previous", "next")
_TIMES = ("start", "end", "duration", "point", "time")
_MEASURED = tuple(field.name for field in fields(Formants))
_ALWAYS = (*_LABELS, *_TIMES, *_MEASURED, "channel", "offset", "token", "doubt")
_measurements = attrgetter(*_MEASURED)


class MeasureTask(LabelledTask):
    """Takes the settings of `measure`."""

    def __init__(
        self,
        *,
        points: float | str | Iterable[float],
        normalize: str | Iterable[str] | None,
        dct: int,
        formant_files: StrPath | None,
        overwrite: bool,
        model: StrPath | None,
        **settings: Unpack[LabelSettings],
    ) -> None:
        if not (isinstance(dct, int | np.integer) and 0 <= dct <= MOST_COEFFICIENTS):
            raise InputError(f"dct is {dct!r}. Give 1 to {MOST_COEFFICIENTS} coefficients.")
        self.columns = (*_ALWAYS, "guessed_speaker")
        super().__init__(settings)
        self.points, self.dct = percentages(points), int(dct)
        self.normalize = parse_methods(normalize)
        self.by_speaker = any(method in BY_SPEAKER for method in self.normalize)
        self.formant_files = None if formant_files is None else Path(formant_files)
        self.overwrite = overwrite and formant_files is not None  # or it would stop a resume
        self.model = None if model is None else Path(model).absolute()
        asked_for = (*self.extra_tiers, *dct_columns(dct), *normalized_names(self.normalize))
        self.columns = (*_ALWAYS, *asked_for, "guessed_speaker")

    def check_speakers(self, tiers: dict[Recording, set[str]]) -> None:
        if self.by_speaker:
            speakers.check_known(speakers.name_speakers(self.speaker, tiers))
        if folder := self.formant_files:
            each = (formant_paths(folder, recording, names) for recording, names in tiers.items())
            check_outputs([path for paths in each for path in paths.values()], (), self.overwrite)

    def __call__(self, recording: Recording) -> Result:
        with self.labelled(recording) as found:
            result, tracked = Result(found.summary), bool(self.dct or self.formant_files)
            if found.summary["marks"] and (tracked or self.points != (50,)):
                raise InputError(
                    "a point tier says where to measure, and has no vowels' ends. "
                    "Leave out --points, --dct and --formant-files, or choose another --tier."
                )
            asked_for = self._asked_for(found.summary)
            # A speaker is normalized by all their vowels, also those that get no row.
            vowels = [v for v in found.vowels if self.by_speaker or v.label in asked_for]
            tracks: dict[str, list[tuple[LabelledPhone, Track]]]
            tracks = {name: [] for name, _ in found.summary["tiers"]}
            rate = check_rate(found.sound.samplerate)
            sounds = phone_sounds(found.sound, vowels, found.offset, found.channels)
            for batch in measure_vowels(sounds, rate, self.points, tracked, self.model):
                result.add([row for measured in batch for row in self._rows(found, measured)])
                for vowel, _, _, track in batch if self.formant_files else ():
                    if vowel.label in asked_for:
                        tracks[vowel.speaker].append((vowel, track))
        result.summary["vowels"] = sum(vowel.label in asked_for for vowel in vowels)
        if self.formant_files:
            result.summary["tracks"] = {n: tracks_as_formant(found.grid, tracks[n]) for n in tracks}
        return result

    def _asked_for(self, summary: Row) -> set[str]:
        return self.labels.asked_for(summary["labels"], summary["marks"])

    def _rows(self, labelled: Labelled, measured: MeasuredVowel) -> Iterator[Row]:
        common = labelled.cells(vowel := measured.vowel)
        if labelled.aligned:
            common["doubt"] = 1 - labelled.aligned.confidence(vowel.speaker, point_time(vowel, 50))
        common["vowel"], common["stress"] = self.labels.split(vowel.label)
        if self.dct:
            coefficients = dct(measured.track.hertz[:, :3], self.dct).T.ravel().round(2)
            common |= zip(dct_columns(self.dct), cells(coefficients), strict=True)
        for point, found, jumps in zip(self.points, measured.points, measured.jumps, strict=True):
            row = common | {"point": point, "time": point_time(vowel, point), JUMPS: jumps}
            # A vowel that can't be measured, such as one bleeped to silence, keeps its row.
            if found:
                row |= zip(_MEASURED, _measurements(found), strict=True)
            yield row

    def finish(self, results: Iterable[Finished]) -> Iterator[Finished]:
        with self.named(results) as waiting:
            all_rows = (row for _, _, batches in waiting() for rows in batches for row in rows)
            whole = Measurements.of_rows(all_rows)
            whole.check_speakers(
                self.normalize, "Group the files with --speaker, or leave this speaker's out."
            )
            derived = {"doubt": whole.doubt(), **whole.normalized(self.normalize)}
            values = map(cells, np.column_stack(list(derived.values())))
            for recording, summary, batches in waiting():
                self._write_tracks(recording, summary.pop("tracks", {}))
                asked_for, final, names = self._asked_for(summary), Result(summary), set()
                for rows in batches:
                    for row, its_values in zip(rows, values, strict=False):
                        del row[JUMPS]
                        of_word = row["doubt"]
                        row |= zip(derived, its_values, strict=True)
                        if of_word:  # the formants may be wrong, or the word
                            row["doubt"] = round(1 - (1 - row["doubt"]) * (1 - of_word), 5)
                    final.add(rows := [row for row in rows if row["label"] in asked_for])
                    names |= {row["speaker"] for row in rows}
                summary["speakers"] = sorted(names)
                yield recording, final

    def _write_tracks(self, recording: Recording, files: dict[str, bytes]) -> None:
        if self.formant_files:
            for name, path in formant_paths(self.formant_files, recording, files).items():
                with write_output(path, self.overwrite) as file:
                    file.write(files[name])

    def conclude(self, summaries: list[Row]) -> str:
        """Shows what was taken for a vowel, since a wrong guess would otherwise go unseen."""
        labels = {label for summary in summaries for label in summary["labels"]}
        return f"{methods.counted(summaries)}. {self.labels.describe(labels) if labels else ''}"

    def methods(self, summaries: list[Row]) -> str:
        points = () if any(summary["marks"] for summary in summaries) else self.points
        measuring = methods.measuring(summaries, points, self.dct, adapted=bool(self.model))
        return f"{methods.aligning(summaries)}{measuring} {methods.normalizing(self.normalize)}"
