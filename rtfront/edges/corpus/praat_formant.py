"""Formant tracks as a file that Praat opens as a Formant."""

from collections.abc import Iterator

import numpy as np

_START = 'File type = "ooTextFile"\nObject class = "Formant 2"\n\n'
_USUAL_BANDWIDTH = 100.0
_FRAMES_A_PIECE = 4096


def formant_file(
    hertz: np.ndarray,
    level: np.ndarray,
    *,
    first: float,
    step: float,
    span: tuple[float, float],
    bandwidths: np.ndarray | None = None,
) -> Iterator[bytes]:
    """Praat's short text format, in pieces.

    Args:
        hertz: (frames, formants). A frame has the formants before its first NaN.
        level: (frames,) in dB relative to full scale.
        first, step: the time of the first frame, and the seconds between frames.
        span: the start and the end of the sound.
        bandwidths: like `hertz`. The format can't leave one out, so an unknown one is 100 Hz.
    """
    header = (*span, len(hertz), step, first, hertz.shape[1])
    yield (_START + "".join(f"{number:.12g}\n" for number in header)).encode()
    for at in range(0, len(hertz), _FRAMES_A_PIECE):
        piece = slice(at, at + _FRAMES_A_PIECE)
        yield _frames(hertz[piece], level[piece], None if bandwidths is None else bandwidths[piece])


def _frames(hertz: np.ndarray, level: np.ndarray, bandwidths: np.ndarray | None) -> bytes:
    frames, formants = hertz.shape
    known = np.isfinite(hertz).cumprod(axis=1, dtype=bool)
    widths = np.full_like(hertz, np.nan) if bandwidths is None else bandwidths
    pairs = np.stack([hertz, np.nan_to_num(widths, nan=_USUAL_BANDWIDTH)], axis=2)
    numbers = np.c_[np.nan_to_num(10 ** (level / 10)), pairs.reshape(frames, 2 * formants)]
    written = np.c_[np.ones(frames, bool), known.repeat(2, axis=1)]
    # One pattern for all the frames is several times as fast as one for each number.
    patterns = [f"%.4g\n{count}\n" + "%.6g\n" * 2 * count for count in range(formants + 1)]
    pattern = "".join(patterns[count] for count in known.sum(axis=1).tolist())
    return (pattern % tuple(numbers[written].tolist())).encode()
