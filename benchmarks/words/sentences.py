"""The transcribed speech that words are scored on, and pocketsphinx as their peer."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
import pocketsphinx

from models import corpora
from models.corpora import RATE
from rtfront.analysis.phones.table import BY_IPA, FROM_ARPABET, nearest

_PAUSES = ("h#", "pau", "epi", "q", "sil")
# TIMIT's narrow phones that are no single phone of a dictionary.
_BROAD = {"dx": "t", "el": "l", "em": "m", "en": "n", "eng": "ng"}
_HOP, _OFFSET = 160, 125  # of pocketsphinx's frames, in samples

# When a phone starts, and its IPA.
Start = tuple[float, str]


class Sentence(NamedTuple):
    samples: np.ndarray
    text: str
    starts: list[Start]

    @property
    def words(self) -> list[str]:
        return re.findall(r"[a-z]+(?:'[a-z]+)?", self.text.lower())


@cache
def timit() -> list[Sentence]:
    """Without the two sentences that every speaker reads."""
    return [
        Sentence(
            corpora.read(utterance.path),
            utterance.path.with_suffix(".txt").read_text().split(maxsplit=2)[2].strip(),
            [(time, from_arpabet(label)) for time, label in whole_stops(utterance.phones)],
        )
        for utterance in corpora.timit()
        if not utterance.path.stem.startswith("sa")
    ]


def from_arpabet(name: str) -> str:
    return FROM_ARPABET[_BROAD.get(name, name)]


def whole_stops(phones: list[corpora.Phone]) -> list[Start]:
    """A closure and its release are one phone."""
    starts: list[Start] = []
    closed = None
    for start, _, label in phones:
        plain = label.removesuffix("cl").removesuffix("\u031a")
        if (
            closed
            and plain == label
            and (label.startswith(closed) or closed + label in ("tch", "djh"))
        ):
            starts[-1] = starts[-1][0], label
        elif label not in _PAUSES:
            starts.append((start, plain))
        closed = plain if plain != label else None
    return starts


def milliseconds_off(wanted: list[Start], found: list[Start]) -> list[float]:
    """Of the phones that the cheapest edit pairs up. It never pairs a vowel with a consonant."""
    rows: list[tuple[float, tuple[float, ...]]] = [(n, ()) for n in range(len(found) + 1)]
    for number, (time, ipa) in enumerate(wanted, 1):
        above, rows = rows, [(number, ())]
        for n, (other_time, other) in enumerate(found):
            paired = above[n][0] + _difference(ipa, other), (*above[n][1], abs(time - other_time))
            cost, errors = min(above[n + 1], rows[n], key=lambda cell: cell[0])
            rows.append(paired if paired[0] <= cost + 1 else (cost + 1, errors))
    return [1000 * error for error in rows[-1][1]]


@cache
def _difference(*pair: str) -> float:
    one, other = (BY_IPA[nearest(ipa) or "h"] for ipa in pair)
    if one.arpabet == other.arpabet:
        return 0
    return 0.8 if (one.manner == "vowel") == (other.manner == "vowel") else 2.1


def decode(decoder: pocketsphinx.Decoder, samples: np.ndarray) -> None:
    decoder.start_utt()
    decoder.process_raw((samples.clip(-1, 1) * 32767).astype("<i2").tobytes(), full_utt=True)
    decoder.end_utt()


@cache
def peer() -> pocketsphinx.Decoder:
    return pocketsphinx.Decoder(samprate=RATE, lm=None, loglevel="FATAL", bestpath=False)


def peer_knows(words: list[str]) -> bool:
    return all(map(peer().lookup_word, words))


def peer_starts(samples: np.ndarray, words: list[str]) -> list[Start]:
    """None at all where it finds no path."""
    decoder = peer()
    decoder.set_align_text(" ".join(words))
    decode(decoder, samples)
    if not decoder.hyp():
        return []
    decoder.set_alignment()
    decode(decoder, samples)
    return [
        ((phone.start * _HOP + _OFFSET) / RATE, from_arpabet(phone.name.lower()))
        for phone in decoder.get_alignment().phones()
        if phone.name.lower() in FROM_ARPABET
    ]
