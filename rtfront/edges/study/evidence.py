"""What a person needs to judge a token: its sound, its picture, its labels and other analyses."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from rtfront.analysis.formants.alternatives import alternatives
from rtfront.analysis.formants.model import FormantModel, load_model
from rtfront.analysis.sound.channels import to_speech
from rtfront.analysis.sound.resampling import RATE, to_working_rate
from rtfront.analysis.sound.samples import check_rate
from rtfront.analysis.sound.spectrogram import spectrogram
from rtfront.analysis.statistics.trajectories import frame_shares, track_many, windows_around
from rtfront.edges.audio.sound import naming, open_sound, read_span
from rtfront.edges.labels.textgrids import TextGrid, read_textgrid
from rtfront.edges.study.decided import to_hertz
from rtfront.edges.study.review import Review, ReviewedFormants
from rtfront.errors import Error, InputError

_HEARD = 0.5  # seconds on either side of the vowel
_LONGEST = 30.0
_COLUMNS = 400  # at most, of the spectrogram
_BINS = 97  # up to 6 kHz
_MOST_TIERS, _MOST_ANALYSES = 3, 5
_SAME = 0.05  # a formant whose values are all this near to the table's is no other
_OVERHANG = 0.1  # aligners round times to their frames


class Label(NamedTuple):
    start: float
    end: float
    text: str


class Evidence(msgspec.Struct):
    """Times are the table's."""

    # 16-bit mono at 16 kHz, from `sound_start` on, at a comfortable level.
    sound: bytes
    sound_start: float
    # The spectrogram from `view`'s start to its end, in columns of bytes as in `Spectrum`.
    spectra: bytes
    bins: int
    view: tuple[float, float]
    tiers: list[list[Label]]
    # The first is the table's own.
    analyses: list[ReviewedFormants]


class Examiner:
    def __init__(self, review: Review) -> None:
        self._review, self._tokens = review, review.tokens
        self._speakers = np.unique(self._tokens.text("speaker"), return_inverse=True)[1]
        self._vowels = np.unique(self._tokens.vowels, return_inverse=True)[1]
        self._offsets, self._channels = self._tokens.table.offsets(), self._tokens.table.channels()
        self._textgrid = lru_cache(maxsize=8)(read_textgrid)

    def examine(self, token: int) -> Evidence:
        _, _, start, end, _ = self._tokens.places[token]
        seconds = end - start
        if seconds > _LONGEST:
            raise InputError(f"This vowel lasts over {_LONGEST:g} s. Check its boundaries.")
        sound, first, rate = self._read(token)
        margin = min(max(0.4 * seconds, 0.09), _HEARD)
        left = max(round((start - margin - first) * RATE), 0)
        shown = sound[left : round((end + margin - first) * RATE)]
        levels = spectrogram(shown, max(len(shown) // _COLUMNS, RATE // 1000))[:, :_BINS]
        view = (first + left / RATE, first + (left + len(shown)) / RATE)

        windows = windows_around(sound, start - first + frame_shares(seconds) * seconds, seconds)
        return Evidence(
            (sound * (16000 / max(np.abs(sound).max(), 1e-3))).astype("<i2").tobytes(),
            first,
            np.clip(2 * (levels - levels.max() + 100), 0, 255).astype(np.uint8).tobytes(),
            _BINS,
            view,
            self._tiers(token, *view),
            self._analyses(token, windows, rate)[:_MOST_ANALYSES],
        )

    def _analyses(self, token: int, windows: np.ndarray, rate: int) -> list[ReviewedFormants]:
        tracks = track_many(self._model(), [windows], rate)[0].hertz[:, :3].round()
        analyses = [ReviewedFormants(self._review.measured(token), "Measured", to_hertz(tracks))]
        measured = np.array(analyses[0].values, float)
        # The frame of each point. Between two, a track that jumps would give what is in neither.
        frames = (np.array(self._tokens.points(token)) * len(tracks) / 100).astype(int)
        for name, other in alternatives(windows, tracks, self._usual(token)):
            values = other.take(frames, axis=0, mode="clip").round()
            # A formant that it agrees on stays as measured, and so is not set by hand.
            agrees = np.isclose(values, measured, rtol=_SAME).all(axis=0)
            values = np.where(agrees, measured, values)
            merged = to_hertz(np.where(agrees, tracks, other.round()))
            is_new = all(to_hertz(values) != known.values for known in analyses)
            if is_new and (np.diff(values) > 0).all():
                analyses.append(ReviewedFormants(to_hertz(values), name, merged))
        return analyses

    def _read(self, token: int) -> tuple[np.ndarray, float, int]:
        """The sound around it at 16 kHz, the time at which that starts, and the file's rate."""
        name, _, start, end, _ = self._tokens.places[token]
        if (path := self._review.inputs.find(name)) is None:
            raise InputError(
                f"The recording {name} has been moved or renamed. Put it back, or start "
                "rtfront review with --sounds and the folder that holds it now."
            )
        row = self._tokens.middles[token]
        offset, channel = float(self._offsets[row]), self._channels[row]
        with open_sound(path) as sound, naming(name):
            rate, duration = check_rate(sound.samplerate), sound.frames / sound.samplerate
            if not -_OVERHANG < (start + end) / 2 + offset < duration + _OVERHANG:
                raise InputError(
                    f"it lasts {duration:g} s, and this vowel is at {start:g} s. "
                    "Put back the recording that was measured"
                )
            first = max(start + offset - _HEARD, 0)
            samples = read_span(sound, first, end + offset + _HEARD)
            mono = to_speech(samples, rate, channel)
        # Silence stands for what a vowel has beyond the end of its sound.
        return (
            np.pad(to_working_rate(mono, rate), (0, round(_OVERHANG * RATE))),
            first - offset,
            rate,
        )

    def _model(self) -> FormantModel:
        """The one that measured the table, if that is still at hand."""
        name = self._review.record.setting("model")
        return load_model(self._review.inputs.find(name) if name else None)

    def _usual(self, token: int) -> np.ndarray:
        """The median of the speaker's other tokens of the vowel, or else anybody's, scaled."""
        hertz = self._tokens.row_hertz[self._tokens.middles]
        known = np.isfinite(hertz).all(axis=1)
        known[token] = False
        vowel = known & (self._vowels == self._vowels[token])
        speaker = known & (self._speakers == self._speakers[token])
        if (vowel & speaker).sum() >= 3:
            return np.median(hertz[vowel & speaker], axis=0)
        if not vowel.any():
            return np.full(3, np.nan)
        usual = np.median(hertz[vowel], axis=0)
        if speaker.sum() < 5:
            return usual
        return usual * np.exp(np.log(hertz[speaker]).mean() - np.log(hertz[known]).mean())

    def _tiers(self, token: int, left: float, right: float) -> list[list[Label]]:
        """The vowel's own tier and those near it, or without its TextGrid, what the table says."""
        name, _, start, end, label = self._tokens.places[token]
        grid = self._grid(name)
        tiers = [
            [Label(*i) for i in tier.intervals if i.end > left and i.start < right and i.label]
            for tier in (grid.tiers if grid else ())
        ]
        for own, tier in enumerate(tiers):
            if any(abs(i.start - start) < 0.001 and i.text == label for i in tier):
                nearest = sorted(range(len(tiers)), key=lambda n: abs(n - own))
                return [tiers[n] for n in nearest if tiers[n]][:_MOST_TIERS]
        before, after = (self._tokens.cell(token, c) for c in ("previous", "next"))
        return [[Label(left, start, before), Label(start, end, label), Label(end, right, after)]]

    def _grid(self, sound: str) -> TextGrid | None:
        name = self._review.record.inputs.get(sound) or str(Path(sound).with_suffix(".TextGrid"))
        try:
            return self._textgrid(path) if (path := self._review.inputs.find(name)) else None
        except Error:
            return None
