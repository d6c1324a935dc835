"""The steps of `measure`: survey the TextGrids, measure each recording, and finish the rows."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rtfront.analysis.events import Formants
from rtfront.analysis.sound.samples import check_channel, check_rate
from rtfront.analysis.statistics.normalization import BY_SPEAKER
from rtfront.analysis.statistics.trajectories import MOST_COEFFICIENTS, Track, dct, dct_columns
from rtfront.edges.audio.recordings import Recording, StrPath
from rtfront.edges.audio.sound import naming, open_sound
from rtfront.edges.corpus.formant_files import formant_paths, tracks_as_formant
from rtfront.edges.corpus.points import percentages
from rtfront.edges.corpus.token_ids import fingerprint, token_id
from rtfront.edges.corpus.vowel_windows import (
    MeasuredVowel,
    channel_of_each_speaker,
    measure_vowels,
    point_time,
    vowel_sounds,
)
from rtfront.edges.jobs.results import Finished, Result, Task, spooled
from rtfront.edges.jobs.runner import ordered_map
from rtfront.edges.labels import speakers
from rtfront.edges.labels.clocks import sound_offset
from rtfront.edges.labels.extra_tiers import ExtraTiers
from rtfront.edges.labels.labelled_vowels import LabelledVowel, find_vowels
from rtfront.edges.labels.pairing import textgrid_of
from rtfront.edges.labels.tiers import PhoneTier, describe_tiers, phone_tiers
from rtfront.edges.labels.vowel_labels import VowelLabels
from rtfront.edges.tables import methods
from rtfront.edges.tables.atomic import check_outputs, write_output
from rtfront.edges.tables.derived import JUMPS, Measurements, normalized_names, parse_methods
from rtfront.edges.tables.formats import Row
from rtfront.edges.tables.table import cells, is_reserved
from rtfront.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor

_LABELS = ("file", "speaker", "word", "label", "vowel", "stress", "previous", "next")
_TIMES = ("start", "end", "duration", "point", "time")
_MEASURED = tuple(field.name for field in fields(Formants))
_ALWAYS = (*_LABELS, *_TIMES, *_MEASURED, "channel", "offset", "token", "doubt")
_measurements = attrgetter(*_MEASURED)


class _Survey(NamedTuple):
    """What one TextGrid has."""

    labels: set[str]
    speakers: set[str]
    extra_tiers: set[str]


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
        normalize: str | Iterable[str] | None,
        dct: int,
        extra_tiers: str | Iterable[str],
        formant_files: StrPath | None,
        overwrite: bool,
        channel: int | None,
        model: StrPath | None,
    ) -> None:
        check_channel(channel)
        speakers.check_rule(speaker)
        if not (isinstance(dct, int | np.integer) and 0 <= dct <= MOST_COEFFICIENTS):
            raise InputError(f"dct is {dct!r}. Give 1 to {MOST_COEFFICIENTS} coefficients.")
        self.tiers = _names(tier)
        self.labels = VowelLabels.given(vowels, alphabet)
        self.points = percentages(points)
        self.speaker, self.channel, self.dct = speaker, channel, int(dct)
        self.shared_groups: list[str] = []
        self.normalize = parse_methods(normalize)
        # By the name of its column.
        self.extra_tiers = {f"{n}_tier" if is_reserved(n) else n: n for n in _names(extra_tiers)}
        self.formant_files = None if formant_files is None else Path(formant_files)
        self.overwrite = overwrite and formant_files is not None  # or it would stop a resume
        self.model = None if model is None else Path(model).absolute()
        asked_for = (*self.extra_tiers, *dct_columns(dct), *normalized_names(self.normalize))
        self.columns = _ALWAYS + asked_for

    @property
    def _by_speaker(self) -> bool:
        return any(method in BY_SPEAKER for method in self.normalize)

    def plan(self, recordings: list[Recording], executor: "Executor | None") -> None:
        """Reads every TextGrid for the alphabet and the speakers. A bad one fails in its turn."""
        outcomes = zip(recordings, ordered_map(self._survey, recordings, executor), strict=True)
        read = {r: found for r, found in outcomes if not isinstance(found, InputError)}
        by_file = {str(r.textgrid): survey.labels for r, survey in read.items()}
        self.labels = self.labels.settled(by_file, all_vowels=self._by_speaker)
        named = {r: survey.speakers for r, survey in read.items()}
        if self._by_speaker and self.speaker is None:
            speakers.check_grouping(named)
        self.shared_groups = speakers.shared_groups(self.speaker, named)
        for name in self.extra_tiers.values():
            if read and not any(name in survey.extra_tiers for survey in read.values()):
                grid = textgrid_of(next(iter(read)))
                raise InputError(
                    f"No TextGrid has an interval tier {name!r}. Choose another. "
                    f"The first is {grid.path}. {describe_tiers(grid)}"
                )
        if folder := self.formant_files:
            each = (formant_paths(folder, recording, names) for recording, names in named.items())
            check_outputs([path for paths in each for path in paths.values()], (), self.overwrite)

    def _survey(self, recording: Recording) -> _Survey:
        grid = textgrid_of(recording)
        labels, names = _labels_and_speakers(phone_tiers(grid, self.tiers))
        return _Survey(labels, names, ExtraTiers(grid, self.extra_tiers.values(), names).found)

    def __call__(self, recording: Recording) -> Result:
        result = Result()
        with open_sound(recording.sound) as sound:
            grid = textgrid_of(recording)
            tiers = phone_tiers(grid, self.tiers)
            labels, names = _labels_and_speakers(tiers)
            every_vowel = find_vowels(tiers, self.labels.vowels(labels, grid))
            asked_for = self.labels.asked_for(labels)
            # A speaker is normalized by all their vowels, also those that get no row.
            vowels = [v for v in every_vowel if self._by_speaker or v.label in asked_for]
            speaker_of = speakers.name_speakers(self.speaker, recording, names, self.shared_groups)
            offset, identity = sound_offset(grid, sound, every_vowel), fingerprint(recording.sound)
            extras = ExtraTiers(grid, self.extra_tiers.values(), names)
            tracks: dict[str, list[tuple[LabelledVowel, Track]]] = {name: [] for name in names}
            with naming(recording.sound):
                rate = check_rate(sound.samplerate)
                channel_of = channel_of_each_speaker(sound, every_vowel, offset, self.channel)
                sounds = vowel_sounds(sound, vowels, offset, channel_of)
                tracked = bool(self.dct or self.formant_files)
                for batch in measure_vowels(sounds, rate, self.points, tracked, self.model):
                    rows = []
                    for measured in batch:
                        vowel, name = measured.vowel, measured.vowel.speaker
                        context: Row = {"channel": channel_of[name] + 1, "offset": offset}
                        context |= {"token": token_id(identity, vowel), "doubt": None}
                        context |= zip(self.extra_tiers, extras.labels(vowel), strict=True)
                        rows += self._rows(recording.name, speaker_of[name], measured, context)
                        if self.formant_files and vowel.label in asked_for:
                            tracks[name].append((vowel, measured.track))
                    result.add(rows)
        shown = [vowel for vowel in vowels if vowel.label in asked_for]
        result.summary = {
            "file": recording.name,
            "vowels": len(shown),
            "speakers": sorted({speaker_of[vowel.speaker] for vowel in shown}),
            "labels": sorted(labels),
            "fingerprint": identity,
        }
        if self.formant_files:
            result.summary["tracks"] = {n: tracks_as_formant(grid, tracks[n]) for n in names}
        return result

    def _rows(self, file: str, speaker: str, measured: MeasuredVowel, context: Row) -> list[Row]:
        vowel, rows = measured.vowel, []
        name, stress = self.labels.split(vowel.label)
        labels = (file, speaker, vowel.word, vowel.label, name, stress, vowel.previous, vowel.next)
        duration = round(vowel.end - vowel.start, 9)
        if self.dct:
            coefficients = dct(measured.track.hertz[:, :3], self.dct).T.ravel().round(2)
            context |= dict(zip(dct_columns(self.dct), cells(coefficients), strict=True))
        for point, found, jumps in zip(self.points, measured.points, measured.jumps, strict=True):
            times = (vowel.start, vowel.end, duration, point, point_time(vowel, point))
            # A vowel that can't be measured, such as one bleeped to silence, keeps its row.
            values = _measurements(found) if found else (None,) * len(_MEASURED)
            row = dict(zip(_ALWAYS, labels + times + values, strict=False))
            rows.append(row | context | {JUMPS: jumps})
        return rows

    def finish(self, results: Iterable[Finished]) -> Iterator[Finished]:
        with spooled(results) as waiting:
            whole = Measurements.of_rows(row for _, result in waiting() for row in result.rows())
            whole.check_speakers(
                self.normalize, "Group the files with --speaker, or leave this speaker's out."
            )
            derived = {"doubt": whole.doubt(), **whole.normalized(self.normalize)}
            values = map(cells, np.column_stack(list(derived.values())))
            copies: Counter[str] = Counter()
            for recording, result in waiting():
                self._write_tracks(recording, result.summary.pop("tracks", {}))
                # Copies of one file under one name would share their ids.
                identity = result.summary.pop("fingerprint")
                copies[identity] += 1
                ending = f"-{copies[identity]}" if copies[identity] > 1 else ""
                asked_for = self.labels.asked_for(result.summary["labels"])
                final = Result(result.summary)
                for rows in result.batches():
                    for row, its_values in zip(rows, values, strict=False):
                        del row[JUMPS]
                        row.update(
                            zip(derived, its_values, strict=True), token=row["token"] + ending
                        )
                    final.add([row for row in rows if row["label"] in asked_for])
                yield recording, final

    def _write_tracks(self, recording: Recording, files: dict[str, bytes]) -> None:
        if self.formant_files:
            for name, path in formant_paths(self.formant_files, recording, files).items():
                with write_output(path, self.overwrite) as file:
                    file.write(files[name])

    def conclude(self, summaries: list[Row]) -> str:
        """Shows what was taken for a vowel, since a wrong guess would otherwise go unseen."""
        labels = {label for summary in summaries for label in summary["labels"]}
        return f"{methods.counted(summaries)}. {self.labels.describe(labels)}"

    def methods(self, summaries: list[Row]) -> str:
        measuring = methods.measuring(summaries, self.points, self.dct, adapted=bool(self.model))
        return f"{measuring} {methods.normalizing(self.normalize)}"


def _labels_and_speakers(tiers: list[PhoneTier]) -> tuple[set[str], set[str]]:
    labels = {label for tier in tiers for label in tier.phones.labels}
    return labels, {tier.speaker for tier in tiers if tier.phones.labels}


def _names(given: str | Iterable[str] | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())
