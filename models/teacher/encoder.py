"""What Whisper's encoder, which has heard many languages, makes of each 20 ms of a corpus."""

import numpy as np
import torch
from torch.nn import functional
from tqdm import trange

from models import corpora
from models.cache import stage
from models.corpora import RATE
from models.training import quick_type

MODEL, LAYERS, WIDTH = "openai/whisper-base", (3, 6), 1024
HOP = RATE // 50
# In hops: what it hears at a time, the context at each end of that, and a gap between recordings.
_WINDOW, _MARGIN, _GAP = 1500, 25, 5


@stage
def encoded(corpus: str) -> list[np.ndarray]:
    """For each of `corpora.sounds`, a row a hop, as the bits of bfloat16.

    The encoder takes as long for a word as for 30 s, so the recordings are laid end to end.
    """
    import transformers

    sounds = [corpora.read(path) for path in corpora.sounds(corpus)]
    counts = np.array([len(sound) // HOP for sound in sounds])
    starts = np.cumsum(counts + _GAP) - counts
    stream = np.zeros((starts[-1] + counts[-1] + 2 * _WINDOW) * HOP, np.float32)
    for sound, start, count in zip(sounds, starts + _MARGIN, counts, strict=True):
        stream[start * HOP : (start + count) * HOP] = 0.05 * sound[: count * HOP] / sound.std()
    mels = transformers.WhisperFeatureExtractor.from_pretrained(MODEL)
    encoder = transformers.WhisperModel.from_pretrained(MODEL).encoder.eval().to(quick_type())
    stride = _WINDOW - 2 * _MARGIN
    rows = np.empty((len(stream) // HOP, WIDTH), np.int16)
    for first in trange(0, starts[-1] + counts[-1], stride, desc=corpus, mininterval=20):
        window = stream[first * HOP : (first + _WINDOW) * HOP]
        heard = mels(window, sampling_rate=RATE, return_tensors="pt").input_features
        with torch.inference_mode():
            states = encoder(heard.to(quick_type()), output_hidden_states=True).hidden_states
            layers = [states[layer][0, _MARGIN:-_MARGIN] for layer in LAYERS]
            both = torch.cat([functional.layer_norm(x, x.shape[1:]) for x in layers], 1)
        rows[first : first + stride] = both.bfloat16().view(torch.int16).numpy()
    return [rows[start : start + count] for start, count in zip(starts, counts, strict=True)]
