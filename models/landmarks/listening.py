"""Runs the live kernel over a recording, and keeps what training and studies need to see."""

from dataclasses import dataclass

import numpy as np

from models.corpora import RATE
from rtfront._kernels.stream import CUE_COUNT, FRAME_LEAD, FRAME_SAMPLES, FRAMES_KEPT, Stream
from rtfront.analysis.landmarks import detectors
from rtfront.analysis.sound.resampling import filter_phases

# Enough of an MLP to run the kernel before the real one is trained.
NO_MLP = {"mlp.hidden": np.zeros((1, 2)), "mlp.output": np.zeros((1, 2))}
BAND_ONLY = detectors.paper(NO_MLP)


@dataclass(frozen=True)
class Heard:
    """Every frame, and every candidate peak whether or not it would fire."""

    frames: np.ndarray
    times: np.ndarray
    decided_at: np.ndarray
    confidence: np.ndarray
    cues: np.ndarray


def frame_times(count: int, delay: int) -> np.ndarray:
    return (np.arange(1, count + 1) * FRAME_SAMPLES - FRAME_LEAD - delay) / RATE


def listen(samples: np.ndarray, detector: detectors.Detector = BAND_ONLY) -> Heard:
    """`samples` are at 16 kHz. The end is not flushed."""
    block = np.ascontiguousarray(samples, np.float32)[:, None]
    stream = Stream(RATE, 1, filter_phases(RATE), detector, threshold=0, width=1)
    # Plain bytes copy much faster than records.
    ring = stream.frames.view(np.uint8).reshape(FRAMES_KEPT, -1)
    frames, peaks, cues, at = [ring[:0]], [], [np.empty((0, CUE_COUNT), np.float32)], 0
    while at < len(block):
        first = stream.frame_count
        at, found = stream.feed(block, at, min(at + FRAMES_KEPT * FRAME_SAMPLES, len(block)))
        frames.append(ring[np.arange(first, stream.frame_count) % FRAMES_KEPT])
        cues.append(stream.cues[: len(found)].copy())
        peaks += [
            (stream.frame_time(one.peak), stream.heard(one.settled), one.confidence)
            for one in found
        ]
    times, decided_at, confidence = np.reshape(peaks, (-1, 3)).T
    records = np.concatenate(frames).view(stream.frames.dtype)[:, 0]
    return Heard(records, times, decided_at, confidence, np.concatenate(cues))
