"""The search through a transcript, on probabilities that are made from a known string of phones."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rtfront.analysis.phones.graphs import COLUMNS, STATES
from rtfront.analysis.words.english import cmu
from rtfront.analysis.words.script import read_script
from rtfront.analysis.words.walk import Walk, in_order
from rtfront.edges.pronouncing.pronounce import open_dictionary


@pytest.fixture(scope="module")
def script():
    vocabulary = [w for w in cmu.column("word", "word_phonemes") if w.isalpha() and len(w) < 8]
    words = np.random.default_rng(0).choice(vocabulary[::40], 1500)
    return read_script(" ".join(words), open_dictionary())


def spoken(words):
    """The rows, of which a fifth of the phones are misheard, and the frame at which each starts."""
    rng, columns, starts = np.random.default_rng(1), [0] * 20, []
    for number, word in enumerate(words):
        starts.append(len(columns))
        for phone in word.variants[0]:
            heard = phone.nucleus if rng.random() < 0.8 else rng.integers(1, COLUMNS // STATES)
            columns += np.repeat(STATES * heard + np.arange(STATES), 3).tolist()
        columns += [1] * 40 * (number % 9 == 8)
    rows = np.full((len(columns), COLUMNS), 0.1 / COLUMNS, np.float32)
    rows[np.arange(len(columns)), columns] += 0.9
    return rows, starts


def walked(script, rows, block=50):
    walk = Walk(script)
    groups = [g for at in range(0, len(rows), block) for g in walk.hear(rows[at : at + block])]
    words = [word for cues in groups + walk.finish() for word in cues.words]
    return {words[n].number: words[n].starts[0] for n in in_order([w.number for w in words])}


@pytest.mark.parametrize(
    ("said", "told"),
    [
        pytest.param([(0, 400)], [(0, 400)], id="all"),
        pytest.param([(0, 700)], [(0, 100), (600, 700)], id="minutes are left out"),
        pytest.param([(0, 100), (1300, 1400)], [(0, 1400)], id="pages were not said"),
        pytest.param([(1000, 1100)], [(0, 1500)], id="an excerpt"),
        pytest.param([(0, 400)], [(300, 330)], id="a few sentences of a long talk"),
        pytest.param([(0, 80), (200, 300), (500, 600)], [(0, 200), (500, 600)], id="other words"),
    ],
)
def test_words_stay_in_place_whatever_else_is_missing(script, said, told):
    said, told = ([n for span in spans for n in range(*span)] for spans in (said, told))
    rows, starts = spoken([script[n] for n in said])
    found = {told[n]: frame for n, frame in walked([script[n] for n in told], rows).items()}
    true = {number: frame for number, frame in zip(said, starts, strict=True) if number in told}
    right = [abs(found.get(number, -99) - frame) < 20 for number, frame in true.items()]
    assert np.mean(right) >= 0.97
    assert len(found.keys() - true.keys()) <= 2


def test_a_passage_that_is_read_again_and_again_is_followed(script):
    rows, starts = spoken(script[:30] * 12)
    found = walked(script[:30] * 12, rows)
    assert np.mean([abs(found.get(n, -99) - frame) < 20 for n, frame in enumerate(starts)]) > 0.97


def test_a_slip_does_not_lead_to_another_copy_of_the_passage(script):
    said = [word for _ in range(4) for word in (*script[:40], *script[37:100])]
    rows, _ = spoken(said)
    assert len(walked(script[:100] * 4, rows)) > 390


def test_a_false_start_does_not_lose_the_rest(script):
    rows, starts = spoken(script[900:940] + script[:200])
    found = walked(script[:1000], rows)
    assert np.mean([abs(found.get(n, -99) - at) < 20 for n, at in enumerate(starts[40:])]) > 0.97


def test_the_size_of_blocks_changes_nothing(script):
    rows, _ = spoken(script[:120])
    assert walked(script[:120], rows, 7) == walked(script[:120], rows, 5000)


@settings(max_examples=100)
@given(st.lists(st.integers(0, 9), max_size=9))
def test_the_most_words_in_order_are_kept(numbers):
    longest = []
    for at, number in enumerate(numbers):
        longest.append(1 + max((longest[n] for n in range(at) if numbers[n] < number), default=0))
    kept = in_order(numbers)
    assert len(kept) == max(longest, default=0) and kept == sorted(kept)
    assert [numbers[n] for n in kept] == sorted({numbers[n] for n in kept})
