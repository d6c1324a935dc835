from dataclasses import replace

import numpy as np
import pytest

from models.corpora import hillenbrand
from rtfront.edges.displays.reference_vowels import REFERENCE_VOWELS, VOICES, NearestGroup
from tests.wire.helpers import landmark

GROUPS = {"m": "men", "w": "women", "b": "children", "g": "children"}


@pytest.mark.parametrize("group", VOICES)
def test_the_figures_are_those_of_hillenbrands_tables(data, group):
    words = [word for part in ("train", "tune", "test") for word in hillenbrand(part)]
    words = [word for word in words if GROUPS[word.speaker[0]] == group]
    for vowel in REFERENCE_VOWELS:
        measured = [word.formants[:2] for word in words if word.phones[0][2] == vowel.arpabet]
        assert getattr(vowel, group) == pytest.approx(np.nanmean(measured, 0), abs=0.51)
    voices = [(word.f0, word.formants[2]) for word in words]
    assert VOICES[group] == pytest.approx(np.nanmedian(voices, 0), abs=0.51)


def test_the_nearest_group_follows_a_new_speaker_but_not_a_stray_vowel():
    group = NearestGroup()
    for name, f0, f3 in [("men", 110, 2450), ("children", 280, 3400), ("women", 200, 2800)]:
        for _ in range(30):
            group.hear(replace(landmark(), f0=f0, f3=f3))
        group.hear(replace(landmark(), f0=450, f3=1600))
        group.hear(replace(landmark(), f0=None, f3=None))
        assert group.name == name
