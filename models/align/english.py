"""Gives a first alignment to each English sentence that has none.

pocketsphinx aligns the sentence's text. Where a corpus has no text, wav2vec 2.0 transcribes it.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pocketsphinx
import torch
from tqdm import tqdm

from models import corpora

RECOGNIZER = "facebook/wav2vec2-base-960h"
# pocketsphinx counts frames of 160 samples. This offset makes its boundaries unbiased in time.
HOP, OFFSET = 160, 125


def given_text(sound: Path) -> str | None:
    """From a line `name words…` in any text file beside the sound."""
    for listing in sound.parent.glob("*.txt"):
        for line in listing.read_text().splitlines():
            if line.split()[:1] == [sound.stem]:
                return line.split(maxsplit=1)[1]
    return None


@cache
def recognizer() -> tuple[Any, Any]:
    import transformers  # slow, and seldom needed

    return (
        transformers.AutoTokenizer.from_pretrained(RECOGNIZER),
        transformers.AutoModelForCTC.from_pretrained(RECOGNIZER).eval(),
    )


def transcribe(samples: np.ndarray) -> str:
    tokenizer, model = recognizer()
    standard = torch.from_numpy((samples - samples.mean()) / samples.std())
    with torch.inference_mode():
        return str(tokenizer.decode(model(standard[None]).logits[0].argmax(-1)))


def pronounce(decoder: pocketsphinx.Decoder, word: str) -> str:
    """Spells a word that the dictionary lacks from the longest pieces that it has."""
    if not word:
        return ""
    for size in range(len(word), 1, -1):
        # Most short entries without a vowel are initialisms, which would add syllables.
        if set(word[:size]) & set("aeiouy") and (phones := decoder.lookup_word(word[:size])):
            return f"{phones} {pronounce(decoder, word[size:])}".strip()
    letters = {"a": "AH", "c": "K", "h": "HH", "i": "IH", "j": "JH", "o": "OW", "q": "K"}
    letters |= {"u": "AH", "x": "K S", "y": "IY", "e": "EH" if word[1:] else "", "'": ""}
    return f"{letters.get(word[0], word[0].upper())} {pronounce(decoder, word[1:])}".strip()


def align(decoder: pocketsphinx.Decoder, samples: np.ndarray, text: str) -> str:
    """The lines of a .phn file. Raises RuntimeError where the text doesn't fit the sound."""
    for word in text.split():
        if not decoder.lookup_word(word):
            decoder.add_word(word, pronounce(decoder, word), True)
    pcm = (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()
    # The first pass places the words, and the second their phones.
    for prepare in (lambda: decoder.set_align_text(text), decoder.set_alignment):
        prepare()
        decoder.start_utt()
        decoder.process_raw(pcm, full_utt=True)
        decoder.end_utt()
    return "".join(
        f"{phone.start * HOP + OFFSET} {(phone.start + phone.duration) * HOP + OFFSET} "
        f"{phone.name.lower() if phone.name.isalpha() else 'sil'}\n"
        for phone in decoder.get_alignment().phones()
    )


def align_missing() -> None:
    decoder = pocketsphinx.Decoder(lm=None, bestpath=False, loglevel="FATAL")
    pending = [
        utterance.path
        for corpus in corpora.ENGLISH
        for part in corpora.TRAINING_PARTS
        for utterance in corpora.sentences(corpus, part)
        if not utterance.phones
    ]
    for path in tqdm(pending, "aligning"):
        samples = corpora.read(path)
        try:
            lines = align(decoder, samples, (given_text(path) or transcribe(samples)).lower())
        except RuntimeError as error:
            tqdm.write(f"left out {path.name}: {error}")
            continue
        target = corpora.phones_path(path)
        target.parent.mkdir(exist_ok=True)
        target.write_text(lines)
