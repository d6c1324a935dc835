"""The words of a text or a transcript, placed in a recording."""

import math
import os
from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from pathlib import Path

import numpy as np

from rtfront.analysis.events import Word
from rtfront.analysis.sound.samples import check_rate
from rtfront.analysis.words import align as analysis
from rtfront.analysis.words.said import Agreement, check_length, phone_count
from rtfront.analysis.words.script import ScriptWord, read_script, script_of
from rtfront.edges.audio.decoder import Sound
from rtfront.edges.audio.recordings import Recording, is_textgrid
from rtfront.edges.audio.sound import PathOrSamples, naming, open_sound, open_speech
from rtfront.edges.labels.clocks import offset_by_length
from rtfront.edges.labels.textgrids import Interval, TextGrid, Tier, read_textgrid
from rtfront.edges.labels.transcripts import Passage, read_transcript
from rtfront.edges.pronouncing.pronounce import OwnDictionary, open_dictionary
from rtfront.errors import InputError

# A text of more is checked against the sound's length before its graph is built.
_MANY_WORDS = 2000


def align(
    source: PathOrSamples,
    sample_rate: int | None = None,
    *,
    text: str,
    language: str = "en",
    dictionary: OwnDictionary = None,
    channel: int | None = None,
) -> list[Word]:
    """A `Word` for each word of `text`, in order. One that was not said has no times and no phones.

    Args:
        source: a sound file, or samples at `sample_rate`.
        language: a code such as "fr". Any but English needs espeak-ng, or `dictionary`.
        dictionary: pronunciations that come before the language's: a dict with one or several for
            each word, in ARPABET or IPA, or a file in the CMU or Montreal format.
        channel: as for `FrontEnd`.
    """
    script = read_script(text, open_dictionary(language, dictionary))
    with open_speech(source, sample_rate) as (blocks, rate):
        if len(script) > _MANY_WORDS:
            check_length(phone_count(script), _longest(source, rate))
        return analysis.align_blocks(blocks, rate, script, channel)


def _longest(source: PathOrSamples, rate: int) -> float:
    """The seconds that it lasts at most, as far as that is quick to tell."""
    if not isinstance(source, str | os.PathLike):
        return np.size(source) / check_rate(rate)
    if os.path.isfile(source):  # a pipe can be opened only once
        with open_sound(source) as sound:
            return sound.frames / rate if sound.seeks_exactly else math.inf
    return math.inf


@dataclass(frozen=True)
class Aligned:
    """A recording's words in the order of its transcript, and as tiers."""

    words: list[tuple[str, Word]]  # each with its speaker, who is "" if there is only one
    grid: TextGrid
    # By speaker, for each interval of the tier of words.
    confidences: dict[str, list[tuple[float, float]]]
    # The seconds that were added to the transcript's times. All times here are the sound's.
    offset: float

    @property
    def guessed(self) -> set[str]:
        return {word.text.lower() for _, word in self.words if word.guessed}

    def confidence(self, speaker: str, time: float) -> float:
        """The probability that the speaker's word at this time is the right one."""
        starts = self.confidences[speaker]
        return starts[max(bisect_right(starts, (time, 1.0)) - 1, 0)][1]


@dataclass
class Aligner:
    """Aligns recordings with the transcripts that they are paired with."""

    language: str = "en"
    dictionary: OwnDictionary = None
    # Of a TextGrid of utterances, or the speakers of a dialogue. By default, all.
    tiers: Collection[str] = ()

    def __post_init__(self) -> None:
        if isinstance(self.dictionary, str | os.PathLike):
            self.dictionary = Path(self.dictionary).absolute()  # for workers elsewhere
        open_dictionary(self.language, self.dictionary)  # refuses once, and not for each recording

    def __repr__(self) -> str:
        """An interrupted run resumes only while this stays the same."""
        edited = isinstance(self.dictionary, Path) and self.dictionary.stat().st_mtime_ns
        return f"Aligner{(*vars(self).values(), edited)}"

    def survey(self, recording: Recording) -> tuple[set[str], set[str]]:
        """The labels that its phones may get, and its speakers. The sound is not read."""
        passages, scripts = self._read(recording)
        phones = {p for script in scripts for word in script for way in word.variants for p in way}
        heading = passages[0].heading.difference(self.tiers)
        speakers = self._speakers(passages, _transcript(recording)) - heading
        return {phone.label for phone in phones}, speakers

    def align(
        self, recording: Recording, channel: int | None = None, offset: float | None = None
    ) -> Aligned:
        passages, scripts = self._read(recording)
        path, every_word = _transcript(recording), [word for each in scripts for word in each]
        speakers = self._speakers(passages, path)
        with open_sound(recording.sound) as sound:
            if not is_textgrid(path):
                offset = 0.0
            elif offset is None:
                offset = offset_by_length(read_textgrid(path), sound) or 0.0
            passages = [p._replace(start=p.start + offset, end=p.end + offset) for p in passages]
            if len(every_word) > _MANY_WORDS:
                with naming(path):
                    check_length(phone_count(every_word), _longest(sound.path, sound.samplerate))
            with naming(recording.sound):
                found, duration = _alignments(sound, passages, scripts, channel)
        with naming(path):
            reduce(Agreement.plus, (each.agreement for each in found.values())).check()
        words = [
            pair
            for number, passage in enumerate(passages)
            for pair in zip(passage.speakers, found[number].words, strict=True)
            if pair[0] in speakers
        ]
        return _as_tiers(words, path, duration, offset)

    def _speakers(self, passages: list[Passage], path: Path) -> set[str]:
        """Those that are asked for. All of a dialogue is aligned, since it has no times."""
        found = {speaker for passage in passages for speaker in passage.speakers}
        if not self.tiers or is_textgrid(path) or len(found) == 1:
            return found
        if found.isdisjoint(self.tiers):
            raise InputError(
                f"{path} has no speaker {' or '.join(map(repr, self.tiers))}. "
                f"Choose from {', '.join(map(repr, sorted(found)))}."
            )
        return found.intersection(self.tiers)

    def _read(self, recording: Recording) -> tuple[list[Passage], list[list[ScriptWord]]]:
        path = _transcript(recording)
        passages = read_transcript(path, self.tiers)
        dictionary = open_dictionary(self.language, self.dictionary)
        with naming(path):
            whole = iter(script_of([word for p in passages for word in p.words], dictionary))
        return passages, [list(islice(whole, len(passage.words))) for passage in passages]


def _transcript(recording: Recording) -> Path:
    if recording.textgrid is None:
        raise InputError(
            f"{recording.sound} has no transcript of its name. Put a .txt, .lab, .srt, .vtt or "
            "TextGrid beside it, or say where it is with --transcript."
        )
    return recording.textgrid


def _alignments(
    sound: Sound, passages: list[Passage], scripts: list[list[ScriptWord]], channel: int | None
) -> tuple[dict[int, analysis.Alignment], float]:
    """Each passage's by its number, and the sound's duration, from one pass over it."""
    rate, heard, done = sound.samplerate, 0, {}
    waiting = sorted(range(len(passages)), key=lambda number: -passages[number].start)
    running: dict[int, analysis.Aligner] = {}
    for block in sound.blocks():
        stop = heard + len(block)
        while waiting and (first := round(passages[waiting[-1]].start * rate)) < stop:
            number = waiting.pop()
            running[number] = analysis.Aligner(scripts[number], rate, channel, max(first, 0))
        for number, aligner in list(running.items()):
            first = round(passages[number].start * rate)
            last = round(min(passages[number].end * rate, stop + 1))
            aligner.push(block[max(first - heard, 0) : max(last - heard, 0)])
            if last <= stop:
                done[number] = running.pop(number).finish()
        heard = stop
    running |= {number: analysis.Aligner(scripts[number], rate, channel) for number in waiting}
    return done | {number: aligner.finish() for number, aligner in running.items()}, heard / rate


def _as_tiers(words: list[tuple[str, Word]], path: Path, duration: float, offset: float) -> Aligned:
    """Named and spelled as the Montreal Forced Aligner has them."""
    tiers, confidences = [], {}
    # A label such as "Date:" above an interview is nobody's.
    heard = [speaker for speaker, word in words if word.phones]
    for speaker in dict.fromkeys(heard or (speaker for speaker, _ in words)):
        said = [word for name, word in words if name == speaker and word.phones]
        spans = [Interval(w.phones[0].start, w.phones[-1].end, w.text.lower()) for w in said]
        phones = [Interval(p.start, p.end, p.label or p.ipa) for w in said for p in w.phones]
        before = f"{speaker} - " if speaker else ""
        tiers += [Tier(f"{before}words", spans), Tier(f"{before}phones", phones)]
        confidences[speaker] = [(word.phones[0].start, word.confidence) for word in said]
    return Aligned(words, TextGrid(path, 0, duration, tiers, []), confidences, offset)
