"""Words from landmarks, beside pocketsphinx."""

import itertools
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
import pocketsphinx

from benchmarks.tables import Rows, table
from models import corpora
from models.corpora import RATE, Part
from models.laff.cut_words import in_silence
from models.laff.hearing import Setting
from models.words.speech import events_of
from rtfront import Lexicon

DIGITS = {
    "0": "z ih r ow", "1": "w ah n", "2": "t uw", "3": "th r iy", "4": "f ao r",
    "5": "f ay v", "6": "s ih k s", "7": "s eh v ah n", "8": "ey t", "9": "n ay n",
}  # fmt: skip
_SHORTEST_WORD = 0.2  # s
_HOP, _OFFSET = 160, 125  # of pocketsphinx's frames, in samples

Words = dict[str, list[str]]
Recognizer = Callable[[np.ndarray], str | None]


class Task(NamedTuple):
    words: Words
    said: list[tuple[np.ndarray, str]]


def dictionary() -> Words:
    """The one that comes with pocketsphinx."""
    words = defaultdict(list)
    for line in Path(pocketsphinx.Config()["dict"]).read_text(encoding="utf-8").splitlines():
        word, phones = line.split(maxsplit=1)
        words[word.partition("(")[0]].append(phones)
    return words


def spread_over(words: Words, count: int) -> Words:
    """So many, evenly from the alphabet's start to its end."""
    return dict(list(words.items())[:: len(words) // count][:count])


def digits() -> Task:
    paths = sorted(corpora.data_folder().glob("digits/*.ogg"))
    said = [(corpora.read(path), path.name[0]) for path in paths]
    return Task({digit: [phones] for digit, phones in DIGITS.items()}, said)


def hillenbrand(part: Part) -> Task:
    said = [(corpora.read(word.path), word.phones[0][2]) for word in corpora.hillenbrand(part)]
    return Task({vowel: [f"hh {vowel} d"] for _, vowel in said}, said)


def cut_from_sentences(part: Part, known: Words, count: int = 500) -> Task:
    """One token each of this many words, at the times that pocketsphinx aligns them to."""
    decoder = pocketsphinx.Decoder(lm=None, loglevel="FATAL")
    tokens: dict[str, tuple[np.ndarray, str]] = {}
    for path, text in _sentences(part):
        spoken, samples = re.findall(r"[a-z']+", text.lower()), corpora.read(path)
        if all(word in known for word in spoken):
            decoder.set_align_text(" ".join(spoken))
            _decode(decoder, samples)
            for segment in decoder.seg() or ():
                start, end = (
                    _HOP * n + _OFFSET for n in (segment.start_frame, segment.end_frame + 1)
                )
                word = segment.word.partition("(")[0]
                if word in known and end - start >= _SHORTEST_WORD * RATE:
                    # Keyed by sound, so that there are no homophones.
                    tokens.setdefault(known[word][0], (in_silence(samples[start:end]), word))
        if len(tokens) >= count:
            break
    said = list(tokens.values())[:count]
    return Task({word: known[word] for _, word in said}, said)


def _sentences(part: Part) -> list[tuple[Path, str]]:
    """Shuffled, so that the words are by all the speakers."""
    if part == "test":
        found = [(u.path, u.path.with_suffix(".txt").read_text()) for u in corpora.timit()]
    else:
        listings = corpora.data_folder().glob("librispeech/*/text.txt")
        texts = dict(line.split(" ", 1) for p in listings for line in p.read_text().splitlines())
        found = [(u.path, texts[u.path.stem]) for u in corpora.sentences("librispeech", part)]
    return [found[n] for n in np.random.default_rng(0).permutation(len(found))]


def by_telephone(task: Task) -> Task:
    call = Setting(telephone=True, upsampled=True)
    return Task(task.words, [(call.record(samples)[0], word) for samples, word in task.said])


def ours(words: Words) -> Recognizer:
    lexicon = Lexicon(words)

    def recognize(samples: np.ndarray) -> str | None:
        ranked = lexicon.rank(events_of(samples, RATE), limit=1)
        return ranked[0][0] if ranked else None

    return recognize


def peer(words: Words) -> Recognizer:
    """With its own English model, and a grammar that allows any one of the words."""
    with tempfile.TemporaryDirectory() as folder:
        lines = (
            f"w{number}{f'({n + 1})' * bool(n)} {phones.upper()}\n"
            for number, variants in enumerate(words.values())
            for n, phones in enumerate(variants)
        )
        (listing := Path(folder, "words.dict")).write_text("".join(lines))
        decoder = pocketsphinx.Decoder(lm=None, dict=str(listing), loglevel="FATAL")
    names = {f"w{number}": word for number, word in enumerate(words)}
    decoder.add_jsgf_string("any", f"#JSGF V1.0; grammar any; public <w> = {'|'.join(names)};")
    decoder.activate_search("any")

    def recognize(samples: np.ndarray) -> str | None:
        _decode(decoder, samples)
        return names.get(found.hypstr) if (found := decoder.hyp()) else None

    return recognize


def _decode(decoder: pocketsphinx.Decoder, samples: np.ndarray) -> None:
    decoder.start_utt()
    decoder.process_raw((samples.clip(-1, 1) * 32767).astype("<i2").tobytes(), full_utt=True)
    decoder.end_utt()


def score(recognize: Recognizer, task: Task) -> tuple[float, float]:
    """The percentage right, and the ms of CPU from a word's sound to its name."""
    padded = [(np.pad(samples, RATE // 4), word) for samples, word in task.said]
    started = time.process_time()
    right = mean(recognize(samples) == word for samples, word in padded)
    return 100.0 * right, 1000 * (time.process_time() - started) / len(padded)


def row(name: str, task: Task) -> list[object]:
    (right, ms), (peer_right, peer_ms) = (score(r(task.words), task) for r in (ours, peer))
    return [name, len(task.words), len(task.said), right, peer_right, ms, peer_ms / ms]


@table("speech | lexicon | words said | right, % | pocketsphinx, % | ms a word | times as fast")
def recognized(part: Part = "test") -> Rows:
    known = dictionary()
    cut = cut_from_sentences(part, known)
    many = spread_over({w: p for w, p in known.items() if w not in cut.words}, 9500) | cut.words
    tasks = {"digits": digits()} if part == "test" else {}
    tasks |= {
        "/hVd/ words": hillenbrand(part),
        "cut from sentences": cut,
        "the same, by telephone": by_telephone(cut),
        "a fifth of the same, among more words": Task(many, cut.said[::5]),
    }
    return itertools.starmap(row, tasks.items())


@table("said to a lexicon of digits | named rightly, % | none of these, %")
def none_of_these() -> Rows:
    """The French words are Lingua Libre's, and the wake words Picovoice's."""
    task = digits()
    lexicon = Lexicon(task.words)
    others = {
        name: [(corpora.read(path), "") for path in sorted(corpora.data_folder().glob(pattern))]
        for name, pattern in (
            ("French words", "french-words/*.ogg"),
            ("wake words", "wake-*/*/*.ogg"),
        )
    }
    for name, said in {"digits": task.said, **others}.items():
        heard = (events_of(np.pad(samples, RATE // 4), RATE) for samples, _ in said)
        best = [[*lexicon.rank(events, limit=1, none=True), (None, 1)][0][0] for events in heard]
        right = 100.0 * mean(found == word for found, (_, word) in zip(best, said, strict=True))
        yield [name, right or "", 100.0 * mean(found is None for found in best)]
