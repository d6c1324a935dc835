"""The labels that the teacher starts from: pocketsphinx's, of one corpus of clear English."""

from pathlib import Path

import numpy as np

from models import corpora
from models.corpora import RATE, Phone
from models.phones import labelled
from rtfront.analysis.phones.table import FROM_ARPABET, PAUSE

CORPUS = "librispeech"
# pocketsphinx counts frames of 160 samples. This offset makes its boundaries unbiased in time.
_HOP, _OFFSET = 160, 125


def first_labels(sound: Path) -> list[Phone]:
    """From the .phn file beside the sound, which is pocketsphinx's work, or else made now."""
    beside = sound.with_suffix(".phn")
    phones = corpora.read_phones(beside) if beside.exists() else _aligned(sound)
    named = ((start, end, FROM_ARPABET.get(label, PAUSE)) for start, end, label in phones)
    return [(start, end, labelled(ipa, ipa, 0)) for start, end, ipa in named]


def _aligned(sound: Path) -> list[Phone]:
    """None if the dictionary lacks a word, or the text doesn't fit."""
    import pocketsphinx

    decoder = pocketsphinx.Decoder(lm=None, bestpath=False, loglevel="FATAL")
    pcm = (np.clip(corpora.read(sound), -1, 1) * 32767).astype("<i2").tobytes()
    text = corpora.texts(sound.parent)[sound.stem].lower()
    try:
        # The first pass places the words, and the second their phones.
        for prepare in (lambda: decoder.set_align_text(text), decoder.set_alignment):
            prepare()
            decoder.start_utt()
            decoder.process_raw(pcm, full_utt=True)
            decoder.end_utt()
    except RuntimeError:
        return []
    spans = [(p.start, p.start + p.duration, p.name) for p in decoder.get_alignment().phones()]
    return [
        ((a * _HOP + _OFFSET) / RATE, (b * _HOP + _OFFSET) / RATE, p.lower()) for a, b, p in spans
    ]
