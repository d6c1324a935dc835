from models.laff.hearing import Heard
from tests.wire.helpers import landmark


def test_only_the_first_landmark_in_a_phone_is_labelled():
    phones = [(0, 1, "s"), (1, 2, "iy"), (3, 4, "er")]
    heard = Heard(list(map(landmark, [0.5, 1.2, 1.8, 2.5, 3.5])), phones)
    assert [phone and phone[2] for *_, phone in heard.vowels()] == ["s", "iy", None, None, "er"]
