"""The shapes of a mouth."""

from itertools import pairwise

import numpy as np
import pytest

import rtfront
from benchmarks import phones, visemes
from rtfront.analysis.phones.visemes import SHAPES, VISEMES
from tests.sounds import RATE


def only_visemes(events):
    return [event for event in events if isinstance(event, rtfront.Viseme)]


def test_each_phone_has_its_usual_shape():
    usual = "sil p f θ t k tʃ s n ɹ ɑ ɛ ɪ o u", "sil m v ð d ŋ ʒ z l ɝ a e j ɔ w"
    for row in usual:
        assert tuple(SHAPES[ipa][0] for ipa in row.split()) == VISEMES
    assert [ipa for ipa, shapes in SHAPES.items() if "PP" in shapes] == ["p", "b", "m"]
    assert SHAPES["aʊ"] == ("aa", "ou")


@pytest.mark.parametrize("size", [97, 5000])
def test_changes_come_within_the_delay_that_the_docs_give_whatever_the_blocks(speech, size):
    front_end, sound = rtfront.FrontEnd(RATE), speech[: 3 * RATE + 33]
    blocks = np.split(sound, range(size, len(sound), size))
    events = [event for block in blocks for event in front_end.push_events(block, visemes=True)]
    found = only_visemes(events + front_end.flush_events(visemes=True))
    assert found == only_visemes(rtfront.analyze(sound, RATE, visemes=True))
    assert all(a.time < b.time and a.name != b.name for a, b in pairwise(found))
    assert all(0 <= viseme.decided_at - viseme.time <= 0.15 for viseme in found)
    assert {"PP", "FF", "aa"} < {viseme.name for viseme in found}
    assert found[-1].name == "sil"


def test_the_lips_shut_for_real_labials_and_seldom_else(data):
    labials, others, *_ = visemes.score(phones.english()[::2])
    assert labials >= 85
    assert others <= 5
