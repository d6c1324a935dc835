"""Where `align` puts phones, and what a faulty transcript does to it."""

from collections.abc import Callable, Iterator

import numpy as np

import rtfront
from benchmarks.landmarks.conditions import conditions
from benchmarks.tables import Rows, table
from benchmarks.words import sentences
from benchmarks.words.sentences import Sentence, Start, milliseconds_off
from models import corpora
from models.corpora import RATE

_CONDITIONS = ("clean", "noise at 10 dB", "office: RT60 0.4 s, direct sound +6 dB", "telephone")


def starts(samples: np.ndarray, text: str, dictionary: dict[str, str] | None = None) -> list[Start]:
    try:
        words = rtfront.align(samples, RATE, text=text, dictionary=dictionary)
    except rtfront.InputError:
        return []
    return [(phone.start, phone.ipa) for word in words for phone in word.phones]


def _row(name: str, pairs: list[tuple[list[Start], list[Start]]]) -> list[object]:
    errors = np.concatenate([milliseconds_off(*pair) for pair in pairs])
    paired = len(errors) / sum(len(wanted) for wanted, _ in pairs)
    shares = np.array([paired, np.mean(errors <= 10), np.mean(errors <= 25)])
    return [name, float(errors.mean()), *(100 * float(share) for share in shares)]


def _with_own_phones(corpus: str) -> Iterator[tuple[list[Start], list[Start]]]:
    """Without a text, each stretch between pauses is a word, with its transcribers' phones."""
    for utterance in corpora.transcribed(corpus):
        wanted = sentences.whole_stops(utterance.phones)
        words: dict[str, list[str]] = {}
        pauses = [start for start, _, label in utterance.phones if label == "sil"]
        for time, label in wanted:
            words.setdefault(f"w{np.searchsorted(pauses, time)}", []).append(label)
        # The mark of stress keeps plain letters from being taken for ARPABET.
        dictionary = {word: "ˈ " + " ".join(labels) for word, labels in words.items()}
        yield wanted, starts(corpora.read(utterance.path), " ".join(words), dictionary)


@table("speech | mean error, ms | phones paired, % | within 10 ms, % | within 25 ms, %")
def boundaries() -> Rows:
    said = sentences.timit()
    for name in _CONDITIONS:
        hear = conditions()[name]
        found = [starts(hear(s.samples, n), s.text) for n, s in enumerate(said)]
        yield _row(name, [(s.starts, each) for s, each in zip(said, found, strict=True)])
    known = [s for s in said if sentences.peer_knows(s.words)]
    by_peer = [(s.starts, sentences.peer_starts(s.samples, s.words)) for s in known]
    yield _row("clean, by pocketsphinx", by_peer)
    yield _row("acted German", list(_with_own_phones("german")))
    yield _row("field words in 28 languages", list(_with_own_phones("field-words")))


def _in_one_piece(
    said: list[Sentence], heard: Callable[[int], bool], told: Callable[[int], bool]
) -> list[object]:
    sounds = [sentence.samples[: None if heard(n) else 0] for n, sentence in enumerate(said)]
    edges = np.cumsum([0, *map(len, sounds)]) / RATE
    text = [(n, word) for n, sentence in enumerate(said) if told(n) for word in sentence.words]
    words = rtfront.align(np.concatenate(sounds), RATE, text=" ".join(word for _, word in text))
    pairs = [(n, word) for (n, _), word in zip(text, words, strict=True)]
    inside = [
        bool(word.phones) and edges[n] <= word.phones[0].start < word.phones[-1].end <= edges[n + 1]
        for n, word in pairs
        if heard(n)
    ]
    left_out = [not word.phones or word.confidence < 0.5 for n, word in pairs if not heard(n)]
    return [100 * float(np.mean(shares)) if shares else "" for shares in (inside, left_out)]


@table("transcript | words in their sentence, % | unsaid words left out or doubted, %")
def faulty_transcripts() -> Rows:
    """With all the sentences in one recording."""
    said, hear = sentences.timit(), conditions()["noise at 10 dB"]
    noisy = [s._replace(samples=hear(s.samples, n)) for n, s in enumerate(said)]

    def tenth(left_out: int) -> Callable[[int], bool]:
        return lambda n: n % 10 != left_out

    yield ["right", *_in_one_piece(said, tenth(-1), tenth(-1))]
    both = "a tenth of the sentences left out, and another tenth not said"
    yield [both, *_in_one_piece(said, tenth(5), tenth(0))]
    yield ["the same, in noise at 10 dB", *_in_one_piece(noisy, tenth(5), tenth(0))]
    long = _in_one_piece(said, lambda n: not 70 <= n < 110, lambda n: not 10 <= n < 50)
    yield ["two minutes left out, and two not said", *long]


@table("one sentence | refused, %")
def refusals() -> Rows:
    said, hear = sentences.timit(), conditions()["noise at 0 dB"]
    others = said[37:] + said[:37]
    cases = {
        "with its own text": [(s.samples, s.text) for s in said],
        "the same, in noise at 0 dB": [(hear(s.samples, n), s.text) for n, s in enumerate(said)],
        "with another's text": [(s.samples, o.text) for s, o in zip(said, others, strict=True)],
    }
    for name, pairs in cases.items():
        yield [name, 100 * float(np.mean([not starts(*pair) for pair in pairs]))]
