"""The candidates' cues for streams and for lone windows, from the code that runs live."""

from collections.abc import Iterator

import numpy as np
from tqdm import tqdm

from models.acoustics import Rng, log_uniform
from models.cache import stage
from models.formants import synthetic
from models.formants.clips import Clip, speed_up
from models.formants.degrading import Degrader
from models.pitch import voices
from models.provenance import Run
from models.synthesizer import FRAME
from rtfront._kernels.pitch import SAMPLES_AHEAD, stream_cues, window_cues

_SHARE = 0.4  # of a stream's frames that are kept, since neighbours are alike


def _clips(rng: Rng, speech: list[Clip], degrade: Degrader) -> Iterator[Clip]:
    sources = synthetic.voiced_stretches(speech)
    for piece in (piece for clip in 2 * speech for piece in voices.pieces(clip)):
        yield piece
        if rng.random() < 0.4:
            yield speed_up(piece, int(rng.choice([-16, -12, -8, 8, 16, 32, 48])))
    for _ in range(7 * len(speech)):
        pitch = log_uniform(rng, voices.LOWEST, voices.HIGHEST) if rng.random() < 0.8 else None
        clip = synthetic.synthetic_clip(rng, [] if pitch else sources, pitch=pitch)
        yield voices.between_pauses(rng, clip)
    for _ in range(len(speech)):
        yield voices.between_pauses(rng, voices.tone(rng))
        yield voices.ringing(rng)
        yield voices.with_f0(degrade.noise(80 * FRAME), np.zeros(80))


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


@stage
def examples(run: Run) -> tuple[np.ndarray, np.ndarray]:
    """Each example's candidates with their cues, and its true F0 or 0."""
    rng = np.random.default_rng(run.seed)
    degrade, found = Degrader(rng, "train"), []
    for clip in tqdm(_clips(rng, voices.real(run.scale), degrade), unit=" clips", mininterval=20):
        cues, f0 = _cues(rng, degrade(clip) if rng.random() < 0.55 else clip)
        known = np.isfinite(f0) & (cues[:, 0, 0] > 0)
        found.append((cues[known], f0[known]))
    cues, f0 = map(np.concatenate, zip(*found, strict=True))
    return cues, f0
