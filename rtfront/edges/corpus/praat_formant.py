"""Formant tracks as a file that Praat opens as a Formant."""

import numpy as np

_USUAL_BANDWIDTH = 100.0


def formant_file(
    hertz: np.ndarray,
    level: np.ndarray,
    *,
    first: float,
    step: float,
    span: tuple[float, float],
    bandwidths: np.ndarray | None = None,
) -> bytes:
    """Praat's short text format.

    Args:
        hertz: (frames, formants). A frame has the formants before its first NaN.
        level: (frames,) in dB relative to full scale.
        first, step: the time of the first frame, and the seconds between frames.
        span: the start and the end of the sound.
        bandwidths: like `hertz`. The format can't leave one out, so an unknown one is 100 Hz.
    """
    counts = np.isfinite(hertz).cumprod(axis=1).sum(axis=1)
    widths = np.full_like(hertz, np.nan) if bandwidths is None else bandwidths
    pairs = np.stack([hertz, np.nan_to_num(widths, nan=_USUAL_BANDWIDTH)], axis=2)
    powers = np.nan_to_num(10 ** (level / 10))
    lines = ['File type = "ooTextFile"', 'Object class = "Formant 2"', ""]
    lines += (f"{number:.12g}" for number in (*span, len(hertz), step, first, hertz.shape[1]))
    for power, count, frame in zip(powers.tolist(), counts.tolist(), pairs, strict=True):
        lines += (f"{power:.4g}", str(count))
        lines += (f"{number:.6g}" for number in frame[:count].ravel().tolist())
    return "\n".join([*lines, ""]).encode()
