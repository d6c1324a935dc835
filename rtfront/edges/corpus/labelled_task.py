"""What measuring vowels and consonants share: whose each labelled phone is, and where it sounds."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple, TypedDict

import numpy as np

from rtfront.analysis.sound.hearing import Hearing, hear
from rtfront.analysis.sound.samples import check_channel, check_rate
from rtfront.edges.audio.decoder import Sound
from rtfront.edges.audio.recordings import Recording, is_textgrid
from rtfront.edges.audio.sound import naming, open_sound
from rtfront.edges.corpus.label_source import LabelSource, Survey
from rtfront.edges.corpus.token_ids import token_id
from rtfront.edges.jobs.results import Finished, Result, Task, spooled
from rtfront.edges.jobs.runner import ordered_map
from rtfront.edges.labels import speakers
from rtfront.edges.labels.alphabets import is_pause
from rtfront.edges.labels.clocks import sound_offset
from rtfront.edges.labels.heard_phones import own_channels, vowel_likeness
from rtfront.edges.labels.labelled_phones import LabelledPhone, find_phones, spans
from rtfront.edges.labels.pairing import textgrid_of
from rtfront.edges.labels.textgrids import TextGrid
from rtfront.edges.labels.tiers import describe_tiers
from rtfront.edges.labels.vowel_labels import VowelLabels
from rtfront.edges.tables.column_names import is_reserved
from rtfront.edges.tables.formats import Row
from rtfront.edges.tables.record import fingerprint
from rtfront.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from rtfront.edges.corpus.align import Aligned
    from rtfront.edges.pronouncing.pronounce import OwnDictionary

# The mean probability of a vowel from which a label sounds like one. Only [j] comes near.
_LIKE_A_VOWEL = 0.45
# So many of a label's tokens settle that before the run's end.
_ENOUGH_TOKENS = 30


class LabelSettings(TypedDict):
    tier: str | Iterable[str] | None
    vowels: str | Iterable[str] | None
    alphabet: str | None
    speaker: str | None
    extra_tiers: str | Iterable[str]
    channel: int | None
    offset: float | None
    language: str
    dictionary: "OwnDictionary"


class Labelled(NamedTuple):
    """An open recording with its labels."""

    sound: Sound
    grid: TextGrid
    aligned: "Aligned | None"
    phones: list[LabelledPhone]  # all but the pauses, and like the vowels in order of time
    vowels: list[LabelledPhone]
    offset: float
    channels: dict[LabelledPhone, int]
    # Gives a phone's cells that need no measuring. Its speaker is still the tier's name.
    cells: Callable[[LabelledPhone], Row]
    summary: Row


class LabelledTask(Task):
    """A task on the labelled phones of each recording."""

    of_vowels = True
    by_speaker = False  # whether a row depends on all its speaker's vowels

    def __init__(self, settings: LabelSettings) -> None:
        self.speaker, self.channel = settings["speaker"], settings["channel"]
        check_channel(self.channel)
        speakers.check_rule(self.speaker)
        self.offset = offset = settings["offset"]
        if offset is not None and not (isinstance(offset, Real) and math.isfinite(offset)):
            raise InputError(f"The offset is {offset!r}. Give a number of seconds.")
        self.labels = VowelLabels.given(settings["vowels"], settings["alphabet"])
        # By the name of its column.
        self.extra_tiers = {
            f"{name}_tier" if is_reserved(name) or name in self.columns else name: name
            for name in _names(settings["extra_tiers"])
        }
        self.source = LabelSource(
            _names(settings["tier"]),
            tuple(self.extra_tiers.values()),
            self.labels.listed,
            settings["language"],
            settings["dictionary"],
        )

    def plan(self, recordings: list[Recording], executor: "Executor | None") -> None:
        """Reads all the labels for the alphabet and the speakers. A bad one fails in its turn."""
        outcomes = zip(recordings, ordered_map(self._survey, recordings, executor), strict=True)
        read = {r: found for r, found in outcomes if not isinstance(found, InputError)}
        by_file = {str(r.textgrid): survey.labels for r, survey in read.items()}
        marks = {mark for survey in read.values() for mark in survey.marks}
        self.labels = self.labels.settled(by_file, self.by_speaker, marks)
        for name in (*self.source.tiers, *self.source.extra_tiers):
            if read and not any(name in survey.tiers for survey in read.values()):
                kind = "a tier" if name in self.source.tiers else "an interval tier"
                grids = (textgrid_of(r) for r in read if r.textgrid and is_textgrid(r.textgrid))
                first = (f" The first is {grid.path}. {describe_tiers(grid)}" for grid in grids)
                raise InputError(
                    f"No TextGrid has {kind} {name!r}. Choose another.{next(first, '')}"
                )
        self.check_speakers({recording: survey.speakers for recording, survey in read.items()})

    def check_speakers(self, tiers: dict[Recording, set[str]]) -> None:
        """Before any work, given the names that each recording's tiers give."""

    @abstractmethod
    def conclude(self, summaries: list[Row]) -> str:
        """A line for the user about the whole run."""

    @abstractmethod
    def methods(self, summaries: list[Row]) -> str:
        """For the table's record."""

    def _survey(self, recording: Recording) -> Survey:
        speakers.speaker_by_path(self.speaker, recording)
        return self.source.survey(recording)

    @contextmanager
    def labelled(self, recording: Recording) -> Iterator[Labelled]:
        speakers.speaker_by_path(self.speaker, recording)
        with open_sound(recording.sound) as sound:
            grid, tiers, extras, survey, aligned = self.source.read(
                recording, self.channel, self.offset
            )
            vowel_labels = self.labels.vowels(survey.labels, grid)
            spoken = {label for label in survey.labels if not is_pause(label)}
            phones = find_phones(tiers, spoken | vowel_labels | survey.marks)
            vowels = [phone for phone in phones if phone.is_point or phone.label in vowel_labels]

            @cache
            def hearing() -> Hearing:
                with naming(recording.sound):
                    return hear(sound.blocks(), check_rate(sound.samplerate), self.channel)

            offset = 0.0 if aligned else self.offset
            if offset is None:
                offset = sound_offset(grid, sound, hearing, spans(vowels), spans(phones))
            channels = dict.fromkeys(phones, self.channel or 0)
            if self.channel is None and sound.channels > 1:
                channels |= own_channels(hearing(), phones, vowels, offset)
            identity = fingerprint(recording.sound)

            def cells(phone: LabelledPhone) -> Row:
                start, end, label, speaker, word, previous, following, is_point = phone
                row: Row = {"file": recording.name, "speaker": speaker, "word": word}
                row |= {"label": label, "previous": previous, "next": following}
                if not is_point:
                    row |= {"start": start, "end": end, "duration": round(end - start, 9)}
                row |= {"channel": channels[phone] + 1, "offset": offset}
                row |= zip(self.extra_tiers, extras.labels(phone), strict=True)
                return dict.fromkeys(self.columns) | row | {"token": token_id(identity, phone)}

            # In a study of consonants, they may be all that is labelled.
            nuclei = vowel_labels if self.of_vowels else vowel_labels | {""}
            doubtful = find_phones(tiers, self.labels.doubtful(survey.labels))
            summary = {
                "file": recording.name,
                "fingerprint": identity,
                "labels": sorted(survey.labels),
                "marks": sorted(survey.marks),
                "tiers": sorted({(p.speaker, channel + 1) for p, channel in channels.items()}),
                "doubtful": vowel_likeness(hearing, doubtful, nuclei, offset),
                # None unless it was aligned.
                "guessed": aligned and sorted(aligned.guessed),
            }
            with naming(recording.sound):
                yield Labelled(
                    sound, grid, aligned, phones, vowels, offset, channels, cells, summary
                )

    @contextmanager
    def named(self, results: Iterable[Finished]) -> Iterator[Callable[[], Iterator["Named"]]]:
        """Waits for all the results. Each call goes through them, with their speakers named."""
        tiers: dict[Recording, list[tuple[str, int]]] = {}

        def checked() -> Iterator[Finished]:
            heard: dict[str, np.ndarray] = {}
            labels: set[str] = set()
            for recording, result in results:
                tiers[recording] = result.summary.pop("tiers")
                labels.update(result.summary["labels"])
                for label, likeness in result.summary.pop("doubtful").items():
                    heard[label] = np.add(heard.get(label, 0), likeness)
                if _like_vowels(heard, _ENOUGH_TOKENS):
                    break
                yield recording, result
            self.labels.check_left_out(_like_vowels(heard, 1), labels)

        with spooled(checked()) as waiting:
            names = {recording: dict(pairs).keys() for recording, pairs in tiers.items()}
            speakers_of = speakers.name_speakers(self.speaker, names)

            def replay() -> Iterator[Named]:
                copies: Counter[str] = Counter()
                for recording, result in waiting():
                    # Copies of one file under one name would share their ids.
                    copies[identity := result.summary.pop("fingerprint")] += 1
                    ending = f"-{copies[identity]}" if copies[identity] > 1 else ""
                    people = _people(speakers_of[recording], tiers[recording])
                    yield recording, result.summary, _renamed(result, people, ending)

            yield replay


# A recording, its summary, and its rows in batches.
Named = tuple[Recording, Row, Iterator[list[Row]]]


def _like_vowels(heard: dict[str, np.ndarray], fewest: int) -> list[str]:
    return [x for x, (total, n) in heard.items() if n >= fewest and total > _LIKE_A_VOWEL * n]


def _people(
    by_tier: dict[str, speakers.Speaker], tiers: list[tuple[str, int]]
) -> dict[tuple[str, int], speakers.Speaker]:
    """By tier and channel. A tier that is spoken into two microphones holds two people."""
    people, microphones = {}, Counter(name for name, _ in tiers)
    for name, channel in tiers:
        ending = f" channel {channel}" * (microphones[name] > 1)
        people[name, channel] = by_tier[name]._replace(name=by_tier[name].name + ending)
    return people


def _renamed(
    result: Result, people: dict[tuple[str, int], speakers.Speaker], ending: str
) -> Iterator[list[Row]]:
    for rows in result.batches():
        for row in rows:
            name, is_guessed = people[row["speaker"], row["channel"]]
            row.update(speaker=name, token=row["token"] + ending)
            row["guessed_speaker"] = name if is_guessed else None
        yield rows


def _names(given: str | Iterable[str] | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())
