"""The steps of `measure --consonants`: stops' times, and the moments of bursts and fricatives."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from typing import Unpack

from rtfront.analysis.obstruents.moments import Moments, burst_moments, fricative_moments
from rtfront.analysis.obstruents.stops import Stop, estimate_stop
from rtfront.edges.audio.recordings import Recording
from rtfront.edges.corpus.labelled_task import LabelledTask, LabelSettings
from rtfront.edges.corpus.vowel_windows import PhoneSound, phone_sounds
from rtfront.edges.jobs.results import Finished, Result
from rtfront.edges.labels.alphabets import UNRELEASED, is_pause, manner, read_phone
from rtfront.edges.tables import methods
from rtfront.edges.tables.formats import Row
from rtfront.errors import InputError

_LABELS = ("file", "speaker", "word", "label", "ipa", "manner", "previous", "next")
_MEASURED = tuple(field.name for record in (Stop, Moments) for field in fields(record))
_ALWAYS = (*_LABELS, "start", "end", "duration", *_MEASURED, "channel", "offset", "token")
# Seconds on either side of a consonant, for a stop's prevoicing and for the voice after it.
_MARGIN = 0.4
_OBSTRUENTS = ("stop", "affricate", "fricative")


class ConsonantTask(LabelledTask):
    of_vowels = False

    def __init__(self, **settings: Unpack[LabelSettings]) -> None:
        self.columns = (*_ALWAYS, "guessed_speaker")
        super().__init__(settings)
        self.columns = (*_ALWAYS, *self.extra_tiers, "guessed_speaker")

    def __call__(self, recording: Recording) -> Result:
        with self.labelled(recording) as found:
            if found.summary["marks"]:
                raise InputError("consonants need intervals, not points. Choose another --tier.")
            vowels = set(found.vowels)
            consonants = [p for p in found.phones if p not in vowels and not is_pause(p.label)]
            sounds = phone_sounds(found.sound, consonants, found.offset, found.channels, _MARGIN)
            rows = [found.cells(s.phone) | self._cells(s, found.sound.samplerate) for s in sounds]
        result = Result(found.summary | {"consonants": len(rows)})
        result.add(rows)
        return result

    def _cells(self, sound: PhoneSound, rate: int) -> Row:
        if not (ipa := self._ipa(sound.phone.label)):
            return {}
        row: Row = {"ipa": ipa, "manner": (kind := manner(ipa))}
        shift = sound.offset - sound.first / rate
        start, end = sound.phone.start + shift, sound.phone.end + shift
        if UNRELEASED in ipa or max(start, 0) >= min(end, len(sound.samples) / rate):
            return row
        moments = None
        if kind == "fricative":
            moments = fricative_moments(sound.samples, rate, start, end)
        elif kind in ("stop", "affricate"):
            stop = estimate_stop(sound.samples, rate, start, end)
            if stop.release is not None:
                row |= asdict(stop) | {"release": round(stop.release - shift, 4)}
                following = self._ipa(sound.phone.next)
                # The voice after another obstruent is that one's. An [h] may be the aspiration,
                # and [ʁ] is a liquid, as in French.
                if following not in ("", "h", "ɦ", "ʔ", "ʁ") and manner(following) in _OBSTRUENTS:
                    row |= {"lag": None, "vot": -stop.lead if stop.lead else None}
                if kind == "stop":
                    moments = burst_moments(sound.samples, rate, stop.release)
                elif stop.release < end:
                    moments = fricative_moments(sound.samples, rate, stop.release, end)
        return row | (asdict(moments) if moments else {})

    def _ipa(self, label: str) -> str:
        symbol = read_phone(label, self.labels.alphabet)
        return (symbol and symbol.consonant) or ""

    def finish(self, results: Iterable[Finished]) -> Iterator[Finished]:
        with self.named(results) as waiting:
            for recording, summary, batches in waiting():
                rows = [row for batch in batches for row in batch]
                final = Result(summary | {"speakers": sorted({row["speaker"] for row in rows})})
                final.add(rows)
                yield recording, final

    def conclude(self, summaries: list[Row]) -> str:
        return f"{methods.counted(summaries, 'consonant')}. Alphabet: {self.labels.alphabet}."

    def methods(self, summaries: list[Row]) -> str:
        return methods.aligning(summaries) + methods.measuring_consonants(summaries)
