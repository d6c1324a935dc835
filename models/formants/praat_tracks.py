"""Praat's raw tracks of open speech at three ceilings, from which labels are made."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import parselmouth
from scipy import signal
from tqdm import tqdm

import rtfront
from models import corpora
from models.cache import stage
from models.corpora import RATE, Part, Utterance
from models.teacher.transcripts import Transcript, transcripts

_CEILINGS = (4500, 5000, 5500, 6000, 6600)
STEP = 0.01
# Many speakers teach more than much of a few: the utterances of each, and the seconds of each.
AMOUNTS = {
    "librispeech-unlabelled": (1, 8),
    "librispeech": (5, 6),
    "librispeech-other": (4, 6),
    "speechocean": (2, 4),
    "accents": (1, 5),
    "common-voice": (1, 4),
}


@dataclass(frozen=True)
class Tracked:
    """Frame i is at i * STEP seconds. NaN marks what Praat did not find."""

    utterance: Utterance
    samples: np.ndarray
    f0: np.ndarray  # (frames,)
    ceiling: int  # that a phonetician would pick for this voice
    formants: np.ndarray  # (3, frames, 5): at that ceiling and the one on each side


def track(utterance: Utterance, samples: np.ndarray) -> Tracked:
    sound = parselmouth.Sound(samples.astype(float), RATE)
    times = np.arange(0, sound.duration, STEP)

    def on_grid(frames: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.interp(times, frames, np.where(values > 0, values, np.nan), np.nan, np.nan)

    pitch = sound.to_pitch(STEP, 60, 600)
    f0 = on_grid(pitch.xs(), pitch.selected_array["frequency"])
    lowest = int(np.searchsorted([158, 255], np.median(np.r_[f0[f0 > 0], 160])))
    ceilings, formants = _CEILINGS[lowest : lowest + 3], np.empty((3, len(times), 5), np.float32)
    whole_frames = sound.values[0, : len(samples) // 160 * 160]
    for row, ceiling in zip(formants, ceilings, strict=True):
        # Praat would resample in the same way, and take twice as long over it as over the rest.
        narrow = signal.resample(whole_frames, len(whole_frames) * 2 * ceiling // RATE)
        found = parselmouth.Sound(narrow, 2 * ceiling).to_formant_burg(STEP, 5, ceiling)
        for n in range(5):
            values = parselmouth.praat.call(found, "To Matrix", n + 1).values[0]
            row[:, n] = on_grid(found.xs(), values)
    return Tracked(utterance, samples, f0, ceilings[1], formants)


@stage
def tracked(corpus: str, part: Part) -> list[Tracked]:
    count, seconds = AMOUNTS[corpus]
    speakers = defaultdict(list)
    for recording in transcripts(corpus):
        if recording.part == part:
            speakers[recording.speaker].append(recording)
    chosen = [recording for all_its in speakers.values() for recording in all_its[:count]]
    progress = tqdm(chosen, f"Praat on {corpus}, {part}", mininterval=5)
    return [track(*_heard(recording, seconds)) for recording in progress]


def _heard(recording: Transcript, seconds: int) -> tuple[Utterance, np.ndarray]:
    """Its start, with the shipped network's phones. They only choose frames and find outliers."""
    samples = corpora.read(recording.path)[: seconds * RATE].copy()
    events = rtfront.analyze(samples, RATE, phones=True)
    phones = [(e.start, e.end, e.ipa) for e in events if isinstance(e, rtfront.Phone)]
    return Utterance(recording.path, recording.speaker, phones), samples
