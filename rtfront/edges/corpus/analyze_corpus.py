"""The landmarks of many recordings, as one table."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import fields
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from rtfront.analysis.events import Event, Formants, Landmark, SpeechEnd, SpeechStart, VowelEnd
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.kinds import KINDS, VOWELS, Kinds, Options, split_options
from rtfront.analysis.settings import Settings
from rtfront.analysis.statistics import pace
from rtfront.analysis.statistics.turns import Levels
from rtfront.edges.audio.recordings import Recording, StrPath, find_recordings
from rtfront.edges.audio.sound import open_speech
from rtfront.edges.corpus.analyze import stream
from rtfront.edges.corpus.channel_speakers import ChannelSpeaker, channel_speakers
from rtfront.edges.jobs.results import Result, Task
from rtfront.edges.jobs.runner import OnError, all_rows
from rtfront.edges.tables import formats
from rtfront.edges.tables.column_names import FEATURES, VALUES, WHOLE_FEATURES
from rtfront.edges.tables.formats import Row
from rtfront.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from rtfront.analysis.laff.detector import FeatureDetector
    from rtfront.analysis.phones.inventories import Inventory

SUMMARY_COLUMNS = ("file", "duration", "vowels", "speaking_rate", *pace.Pace._fields, "channel")

_MEASURED = [field.name for field in fields(Formants)]
_VOWEL = ("time", "decided_at", "confidence", "onset", *_MEASURED)
# Of the other records that have rows: their `kind`, unless they have their own, and their columns.
_OTHERS = {
    record: (name, tuple(field.name for field in fields(record) if field.name != "phones"))
    for kind in KINDS.values()
    if kind.rows
    for name, record in kind.records.items()
}
_MIDDLE = {f"{name}_middle": name for name in ("f0", "f1", "f2", "f3", "f4")}
_WHOLE_VOWEL = {"onset": "onset", "end": "time", "duration": "duration", **_MIDDLE}
# No landmark is decided this many seconds after its time.
_LATEST = 2.0


def analyze_corpus(
    paths: StrPath | Iterable[StrPath],
    *,
    whole_vowels: bool = False,
    features: bool = False,
    vowels: "str | Iterable[str] | Inventory | None" = None,
    executor: "Executor | None" = None,
    on_error: OnError | None = None,
    **options: Unpack[Options],
) -> list[Row]:
    """A dict for each landmark of files and folders, with `file` and the landmark's fields.

    A recording with a speaker on each channel has the rows of each in turn, with their `channel`.

    Args:
        whole_vowels: adds each vowel's `end`, `duration`, and `f0_middle` to `f4_middle`.
        features: adds each vowel's LAFF features, from a new detector for each file.
        vowels: a language's code or IPA vowels, as for `FeatureDetector`. It implies `features`.
        executor: where files are analyzed. By default, a thread for each core.
        on_error: is given each bad file's error, and the rest go on. By default it is raised.
        options: the settings of `FrontEnd`, and keywords such as `consonants=True`. Those add
            rows, and the column `kind`, which is "V" for a vowel.
    """
    kinds, settings = split_options(options)
    task = AnalyzeTask(settings, kinds, whole_vowels, features, vowels)
    return all_rows(task, find_recordings(paths), executor, on_error)


class AnalyzeTask(Task):
    """Takes the settings of `analyze_corpus`."""

    def __init__(
        self,
        settings: Settings,
        kinds: Kinds,
        whole_vowels: bool,
        features: bool,
        vowels: "str | Iterable[str] | Inventory | None",
    ) -> None:
        self.model = Path(model).absolute() if (model := settings.get("model")) else None
        self.settings: Settings = {**settings, "model": self.model}
        if (words := settings.get("words")) is not None:
            from rtfront.edges.pronouncing.pronounce import pronounce

            self.settings["words"], kinds = pronounce(words), kinds | {"words"}
        self.kinds, self.whole_vowels, self.inventory = kinds, whole_vowels, None
        others = [name for name in KINDS if name in kinds - VOWELS]
        if rowless := [name for name in others if not KINDS[name].rows]:
            raise InputError(f"a table of landmarks has no room for {rowless[0]}; use analyze")
        columns = [
            "file",
            *["kind"] * bool(others),
            *_VOWEL,
            *(_WHOLE_VOWEL if whole_vowels else ()),
        ]
        if features or vowels is not None:
            from rtfront.analysis.phones.inventories import inventory

            self.inventory = inventory(vowels)
            columns += (*FEATURES, *VALUES)
            columns += WHOLE_FEATURES if whole_vowels else ()
        for name in others:
            columns += (c for record in KINDS[name].records.values() for c in _OTHERS[record][1])
        self.columns = tuple(dict.fromkeys([*columns, "channel"]))

    def check_format(self, format: str) -> None:
        if self.inventory and format in formats.ONE_RECORDING:
            raise InputError(f"Format {format} has no room for features. Use csv or jsonl.")
        if self.whole_vowels and format == "lm":
            raise InputError("Format lm has no room for whole vowels. Use csv, jsonl or textgrid.")

    def __call__(self, recording: Recording) -> Result:
        """Its summary has `speakers`: a row of SUMMARY_COLUMNS for each."""
        result = Result()
        summary, levels, times = self._hear(recording, result)
        rows = [summary]
        if self.settings.get("channel") is None and (
            speakers := channel_speakers(recording.sound, levels, times)
        ):
            result = Result()
            rows = [self._hear(recording, result, speaker)[0] for speaker in speakers]
        result.summary = summary | {"vowels": sum(row["vowels"] for row in rows), "speakers": rows}
        return result

    def _hear(
        self, recording: Recording, result: Result, speaker: ChannelSpeaker | None = None
    ) -> tuple[Row, Levels, list[float]]:
        """Adds the rows to `result`, and returns their summary, the levels and vowels' times."""
        times: list[float] = []
        stretches: list[pace.Span] = []

        def noted(events: list[Event]) -> list[Event]:
            times.extend(event.time for event in events if isinstance(event, Landmark))
            stretches.extend((e.time - e.duration, e.time) for e in events if type(e) is SpeechEnd)
            if "speech" in self.kinds:
                return events
            return [event for event in events if not isinstance(event, SpeechStart | SpeechEnd)]

        settings: Settings = (
            {**self.settings, "channel": speaker.channel} if speaker else self.settings
        )
        whose = {"file": recording.name} | ({"channel": speaker.channel + 1} if speaker else {})
        with open_speech(recording.sound, None) as (blocks, rate):
            front_end, levels = FrontEnd(rate, **settings), Levels(rate)
            if settings.get("channel") is None:
                blocks = levels.of(blocks)
            pauses = front_end.can_give & {"speech"}
            batches = stream(front_end, blocks, self.kinds | pauses, self.whole_vowels)
            for rows in self._rows(whose, map(noted, speaker.own(batches) if speaker else batches)):
                result.add(rows)
        summary: Row = dict.fromkeys(SUMMARY_COLUMNS) | whose
        summary |= {"duration": front_end.seconds, "vowels": len(times)}
        summary["speaking_rate"] = pace.speaking_rate(times, front_end.seconds)
        return summary | (pace.pace(times, stretches)._asdict() if pauses else {}), levels, times

    def _rows(self, whose: Row, batches: Iterable[list[Event]]) -> Iterator[list[Row]]:
        """In order of time, which is not quite the order in which landmarks are decided."""
        detector = self._detector()
        start = whose if self.kinds == VOWELS else whose | {"kind": "V"}
        rows: list[Row] = []
        sounding: dict[float, Row] = {}
        for events in batches:
            for event in events:
                if other := _OTHERS.get(type(event)):
                    row = whose | {"kind": other[0]} | {n: getattr(event, n) for n in other[1]}
                    row.setdefault("time", row.get("start"))
                    rows.append(row)
                    continue
                if isinstance(event, Landmark):
                    rows.append(row := start | {n: getattr(event, n) for n in _VOWEL})
                    if self.whole_vowels:
                        sounding[event.time] = row
                else:
                    assert isinstance(event, VowelEnd)
                    row = sounding.pop(event.landmark_time)
                    row |= {column: getattr(event, name) for column, name in _WHOLE_VOWEL.items()}
                if detector:
                    row |= _feature_cells(detector, event)
            rows.sort(key=itemgetter("time"))
            settled = min([rows[-1]["time"] - _LATEST if rows else math.inf, *sounding])
            yield [row for row in rows if row["time"] < settled]
            rows = [row for row in rows if row["time"] >= settled]
        yield rows

    def _detector(self) -> "FeatureDetector | None":
        if self.inventory is None:
            return None
        from rtfront.analysis.laff.detector import FeatureDetector

        return FeatureDetector(vowels=self.inventory)

    def text(self, format: str, result: Result) -> Iterable[bytes]:
        if format == "textgrid":
            return [formats.textgrid(result.rows(), result.summary["duration"])]
        return (
            [formats.speechmark(result.rows())] if format == "lm" else super().text(format, result)
        )

    def record(self, output: str, recordings: list[Recording], summaries: list[Row]) -> None:
        """Writes, beside the table, how it was made."""
        from rtfront.edges.tables import methods, record

        settings = {
            **{name: name in self.kinds for name, kind in KINDS.items() if kind.rows},
            **self.settings,
            "whole_vowels": self.whole_vowels,
            "vowels": self.inventory and [vowel.ipa for vowel in self.inventory.vowels],
        }
        text = methods.analyzing(summaries, adapted=bool(self.model))
        record.record_run(output, "analyze", settings, recordings, summaries, text)

    def describe(self, summary: Row) -> str:
        return "; ".join(map(_described, summary["speakers"]))


def _described(summary: Row) -> str:
    line = "{file}, channel {channel}: " if summary["channel"] else "{file}: "
    line += "{vowels} vowels in {duration:.1f} s, speaking rate {speaking_rate:.1f}/s"
    if summary["articulation_rate"] is not None:
        line += " ({articulation_rate:.1f}/s between pauses)"
    return line.format_map(summary)


def _feature_cells(detector: "FeatureDetector", vowel: Landmark | VowelEnd) -> Row:
    features = detector.detect(vowel)
    cells = {name: getattr(features, name) for name in FEATURES}
    cells |= {column: features.values[name] for column, name in VALUES.items()}
    if isinstance(vowel, VowelEnd):
        cells |= {name: getattr(features, name) for name in WHOLE_FEATURES}
    return cells
