"""`Frame.speech` beside silero-vad, on sentences with a second of background on each side."""

from collections.abc import Iterator

import numpy as np

import rtfront
from benchmarks.speed import peers
from benchmarks.tables import Rows, table
from models import acoustics, corpora
from models.corpora import RATE, Utterance

_PAUSES = ("h#", "pau")
_SHORTEST_PAUSE = 0.2  # s. A shorter one inside a sentence counts as speech
_LATENESSES = (0, 0.016, 0.032, 0.048, 0.064)  # s. silero-vad is scored at its best one


def _is_speech(sentence: Utterance, times: np.ndarray) -> np.ndarray:
    inside = (times >= 0) & (times < sentence.phones[-1][1])
    for start, end, label in sentence.phones:
        if label == "h#" or (label in _PAUSES and end - start >= _SHORTEST_PAUSE):
            inside &= (times < start) | (times >= end)
    return inside


def _in_noise(samples: np.ndarray, noise: np.ndarray, snr_db: float) -> np.ndarray:
    """The ratio is to the power of the sentence alone."""
    padded = np.pad(samples, RATE)
    return acoustics.mix(padded, noise, snr_db + 10 * np.log10(len(samples) / len(padded)))


def heard_in_noise(snr_db: float) -> Iterator[tuple[np.ndarray, dict[str, np.ndarray], np.ndarray]]:
    """Each sentence's sound, its track, and which of its frames are speech."""
    noises = corpora.noises("test")
    for n, sentence in enumerate(corpora.timit()[::2]):
        sound = _in_noise(corpora.read(sentence.path), noises[n % len(noises)], snr_db)
        track = rtfront.track(sound, RATE)
        yield sound, track, _is_speech(sentence, track["time"] - 1)


@table("noise at | rtfront | silero-vad")
def frame_errors() -> Rows:
    """% of all frames that are missed and that are false, and their sum, for each detector."""
    silero = peers.Silero()
    for snr in (40, 20, 10, 0):
        truth, ours, theirs = [], [], []
        for sound, track, is_speech in heard_in_noise(snr):
            chances = np.array(silero(sound))
            truth.append(is_speech)
            ours.append(track["speech"] > 0.5)
            blocks = (np.add.outer(_LATENESSES, track["time"]) * RATE / 512).astype(int)
            theirs.append(chances[blocks.clip(max=len(chances) - 1)] > 0.5)
        speaking, late = np.concatenate(truth), np.hstack(theirs)
        row: list[object] = [f"{snr} dB"]
        for said in (np.concatenate(ours), late[(late != speaking).sum(axis=1).argmin()]):
            missed, false = 100 * np.mean(speaking & ~said), 100 * np.mean(~speaking & said)
            row.append(f"{missed + false:.1f} ({missed:.1f} + {false:.1f})")
        yield row
