"""python -m benchmarks.tracks [tune]: tracks against Hillenbrand's contours, beside Praat's."""

import sys

import numpy as np
import parselmouth

from benchmarks.formants.scores import mean_error, slashed
from benchmarks.formants.tokens import CEILINGS
from benchmarks.report import print_table
from models import acoustics, corpora
from models.corpora import RATE, Part, Word
from rtfront import FrontEnd, TrackPoint, VowelEnd
from rtfront.analysis.events import Event

STEP = 0.01
Track = tuple[np.ndarray, np.ndarray]  # times, and F1 to F3 at each


def follow(samples: np.ndarray) -> list[Event]:
    front_end = FrontEnd(RATE)
    return front_end.push_events(samples) + front_end.flush_events()


def ours(events: list[Event]) -> Track:
    points = [event for event in events if isinstance(event, TrackPoint)]
    hertz = np.array([(point.f1, point.f2, point.f3) for point in points], float)
    return np.array([point.time for point in points]), hertz.reshape(-1, 3)


def praat(samples: np.ndarray, ceiling: float) -> Track:
    track = parselmouth.Sound(samples.astype(float), RATE).to_formant_burg(STEP, 5, ceiling)
    times = track.xs()
    return times, np.array([[track.get_value_at_time(n, t) for n in (1, 2, 3)] for t in times])


def moments(word: Word) -> np.ndarray:
    start, end, _ = word.phones[0]
    return start + (end - start) * np.arange(1, 9) / 10


def covers(track: Track, times: np.ndarray) -> np.ndarray:
    return np.abs(times[:, None] - track[0]).min(axis=1, initial=1) <= STEP / 2 + 1e-6


def read_at(track: Track, times: np.ndarray) -> np.ndarray:
    if not len(track[0]):
        return np.full((len(times), 3), np.nan)
    return np.column_stack([np.interp(times, track[0], formant) for formant in track[1].T])


def jitter(tracks: list[Track], words: list[Word]) -> np.ndarray:
    """How far a point lies from the middle of its two neighbours, on average."""
    bends = [
        np.diff(hertz[(times >= moments(word)[0]) & (times <= moments(word)[-1])], 2, axis=0) / 2
        for (times, hertz), word in zip(tracks, words, strict=True)
    ]
    return np.nanmean(np.abs(np.concatenate(bends)), axis=0)


def score(tracks: list[Track], words: list[Word], scored: np.ndarray) -> list[str]:
    truth = np.concatenate([word.contour for word in words])[scored]

    def read(lag: float) -> np.ndarray:
        pairs = zip(tracks, words, strict=True)
        return np.concatenate([read_at(t, moments(word) + lag) for t, word in pairs])[scored]

    lag = min(range(-20, 21), key=lambda ms: np.nanmean(np.abs(np.log(read(ms / 1000) / truth))))
    return [slashed(mean_error(read(0), truth)), slashed(jitter(tracks, words)), str(lag)]


def timing(events: list[list[Event]], words: list[Word]) -> np.ndarray:
    """The median error of the vowels' ends and of their durations, in ms."""
    misses = []
    for some, word in zip(events, words, strict=True):
        start, end, _ = word.phones[0]
        ends = [e for e in some if isinstance(e, VowelEnd) and start <= e.landmark_time < end]
        misses += [(e.time - end, e.duration - (end - start)) for e in ends[:1]]
    return 1000 * np.median(np.abs(misses), axis=0)


def main(part: Part) -> None:
    words, noises = corpora.hillenbrand(part), corpora.noises(part)
    clean = [corpora.read(word.path) for word in words]
    noisy = [acoustics.mix(sound, noises[i % len(noises)], 10) for i, sound in enumerate(clean)]
    ceilings = [CEILINGS[word.group] for word in words]
    scores, spans = [], []
    for condition, sounds in {"clean": clean, "noise at 10 dB": noisy}.items():
        events = [follow(samples) for samples in sounds]
        tracks = {
            "rtfront": [ours(some) for some in events],
            "Praat, told the speaker": list(map(praat, sounds, ceilings)),
            "Praat, default ceiling": [praat(samples, 5500) for samples in sounds],
        }
        scored = np.concatenate(list(map(covers, tracks["rtfront"], map(moments, words))))
        scores += [[condition, name, *score(each, words, scored)] for name, each in tracks.items()]
        spans.append([condition, 100 * scored.mean(), *timing(events, words)])
    print_table(
        "Contours", "sound | tracker | error of F1/F2/F3, Hz | jitter, Hz | lag, ms", scores
    )
    header = "sound | points covered, % | median error of the end, ms | of the duration, ms"
    print_table("Spans", header, spans)


if __name__ == "__main__":
    main("tune" if sys.argv[1:] == ["tune"] else "test")
