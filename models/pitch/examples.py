"""The candidates' cues for streams and for lone windows, from the code that runs live."""

from collections.abc import Iterator

import numpy as np
from tqdm import tqdm

from models.acoustics import Rng, log_uniform
from models.corpora import Part
from models.formants import synthetic
from models.formants.clips import Clip, speed_up
from models.formants.degrading import Degrader
from models.pitch import voices
from models.synthesizer import FRAME
from rtfront._kernels.pitch import SAMPLES_AHEAD, stream_cues, window_cues

SOURCES = ("speech", "speech, transposed", "synthetic voices", "tones and noises")
_SHARE = 0.3  # of a stream's frames that are kept, since neighbours are alike


def _clips(rng: Rng, part: Part, degrade: Degrader) -> Iterator[tuple[int, Clip]]:
    speech = voices.real(part)
    sources = synthetic.voiced_stretches(speech)
    for piece in (piece for clip in 2 * speech for piece in voices.pieces(clip)):
        yield 0, piece
        if rng.random() < 0.4:
            yield 1, speed_up(piece, int(rng.choice([-16, -12, -8, 8, 16, 32, 48])))
    for _ in range(10 * len(speech)):
        pitch = log_uniform(rng, voices.LOWEST, voices.HIGHEST) if rng.random() < 0.8 else None
        clip = synthetic.synthetic_clip(rng, [] if pitch else sources, pitch=pitch)
        yield 2, voices.between_pauses(rng, clip)
    for _ in range(len(speech)):
        yield 3, voices.between_pauses(rng, voices.tone(rng))
        yield 3, voices.ringing(rng)
        yield 3, voices.with_f0(degrade.noise(80 * FRAME), np.zeros(80))


def _cues(rng: Rng, clip: Clip) -> tuple[np.ndarray, np.ndarray]:
    """Cues, and the true F0 of each."""
    cues = stream_cues(clip.samples)
    frames = 2 * np.arange(1, len(cues) + 1) - SAMPLES_AHEAD // FRAME
    kept = (frames > 2) & (rng.random(len(frames)) < _SHARE)
    span = int(rng.choice([4, 5, 6, 8, 10, 10, 10]))
    firsts = rng.integers(len(clip.f0) - span, size=kept.sum() // 2)
    windows = clip.samples[firsts[:, None] * FRAME + np.arange(span * FRAME)]
    truth = (clip.f0[np.r_[frames[kept], firsts + span // 2] - side] for side in (0, 1))
    return np.vstack([cues[kept], window_cues(windows)]), np.sqrt(np.multiply(*truth))


def make(part: Part) -> dict[str, np.ndarray]:
    rng = np.random.default_rng([4, part == "train"])
    degrade, found = Degrader(rng, part), []
    for source, clip in tqdm(_clips(rng, part, degrade), part, unit=" clips", mininterval=5):
        degraded = rng.random() < 0.55
        cues, f0 = _cues(rng, degrade(clip) if degraded else clip)
        known = np.isfinite(f0) & (cues[:, 0, 0] > 0)
        found.append((cues[known], f0[known], np.tile([source, degraded], (known.sum(), 1))))
    cues, f0, kinds = map(np.concatenate, zip(*found, strict=True))
    return {"cues": cues, "f0": f0, "source": kinds[:, 0], "degraded": kinds[:, 1]}
