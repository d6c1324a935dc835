"""The one table of phones."""

import pytest

from rtfront.analysis.phones.table import BY_IPA, FROM_ARPABET, SEGMENTS, nearest


@pytest.mark.parametrize(
    ("label", "phone"),
    [("tʰ", "t"), ("t͡ɕ", "tʃ"), ("ã", "ɑ̃"), ("aːɪ̯", "aɪ"), ("ç", "x"), ("g", "ɡ"), ("ǃ", None)],
)
def test_any_spelling_has_its_nearest_phone(label, phone):
    assert nearest(label) == phone


def test_english_has_39_phones_and_every_other_has_a_nearest_one():
    english = {segment.arpabet for segment in SEGMENTS[1:] if segment.is_english}
    assert len(english) == 39
    assert all(BY_IPA[FROM_ARPABET[segment.arpabet]].is_english for segment in SEGMENTS[1:])


def test_only_anterior_tells_s_from_esh():
    s, esh = BY_IPA["s"].features, BY_IPA["ʃ"].features
    assert [name for name in s if s[name] != esh[name]] == ["anterior"]
