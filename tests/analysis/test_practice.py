from dataclasses import replace

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rtfront
from rtfront.analysis.events import VowelEnd
from rtfront.analysis.phones.inventories import CODES, inventory
from rtfront.analysis.practice.coach import Aim, Coach
from rtfront.analysis.practice.readings import Measures, Reading
from rtfront.analysis.practice.targets import Target
from rtfront.analysis.practice.verdict import judge
from rtfront.analysis.practice.voices import NearestGroup
from tests.sounds import RATE, silence, vowel
from tests.wire.helpers import landmark

HOD, HEED = (750, 1250, 2550, 3500), (330, 2320, 3000, 3600)


def verdict_on(heard, hertz, aim, language=None):
    """For a man's vowel with this F0 to F3. `heard` is a symbol, or each one's probability."""
    coach = Coach(language, replace(aim, group="men"))
    sounds = {vowel.ipa: vowel.sound for vowel in coach.inventory.vowels}
    probabilities = {heard: 1} if isinstance(heard, str) else heard
    return judge(Measures(*hertz, None), probabilities, coach.goal(), sounds)


def centre_of(ipa, language=None):
    return next(vowel.men for vowel in inventory(language).vowels if vowel.ipa == ipa)


def attempts_at(aim, *sounds, language=None):
    coach, front_end = rtfront.Coach(language, aim), rtfront.FrontEnd(RATE)
    events = front_end.push_events(np.concatenate([silence(0.3), *sounds, silence(0.6)]))
    return list(filter(None, map(coach.hear, events + front_end.flush_events())))


@pytest.mark.parametrize(
    ("language", "target", "heard", "words"),
    [
        (None, "ɝ", "ʊ", "lower F3"),
        (None, "ɪ", "e", "keep it short"),
        (None, "ɛ", "æ", "Raise your jaw"),
        ("fr", "y", "i", "Round your lips"),
        ("fr", "ɔ̃", "o", "through your nose"),
        ("en", "aɪ", "ɑ", "Glide toward i"),
    ],
)
def test_another_vowel_at_the_very_centre_is_told_what_it_lacks(language, target, heard, words):
    centre = centre_of(target, language)
    verdict = verdict_on(heard, (120, *centre), Aim(target), language)
    assert (verdict.outcome, verdict.distance) == ("wrong", 0)
    assert f"/{heard}/, not /{target}/" in verdict.headline
    assert words in verdict.advice
    assert verdict_on(target, (120, *centre), Aim(target), language).outcome == "good"


@given(st.data(), st.sampled_from(CODES), st.floats(0.6, 1.5), st.floats(0.6, 1.5))
def test_on_target_means_the_right_symbol_inside_the_ring(data, language, f1_scale, f2_scale):
    vowels = inventory(language).vowels
    wanted = data.draw(st.sampled_from(vowels))
    heard = data.draw(st.just(wanted) | st.sampled_from(vowels))
    f1, f2, f3 = np.multiply(wanted.men, (f1_scale, f2_scale, 1))
    verdict = verdict_on(heard.ipa, (120, f1, f2, f3), Aim(wanted.ipa), language)
    inside = np.hypot(*Target("", *wanted.men).in_rings(f1, f2)) <= 1
    is_good = verdict.outcome == "good"
    assert is_good == (inside and heard == wanted) == (verdict.score >= 0.5)
    assert verdict.advice.count(".") >= (1 if is_good else 2)
    away = {"lower your jaw": f1_scale > 1, "raise your jaw": f1_scale < 1}
    away |= {"tongue forward": f2_scale > 1, "tongue back": f2_scale < 1}
    assert not [move for move in away if away[move] and move in verdict.advice.lower()]


def test_a_dot_below_the_centre_of_æ_is_not_sent_lower():
    f1, f2, f3 = centre_of("æ")
    assert (
        verdict_on("ɛ", (120, f1 + 60, f2, f3), Aim("æ")).advice == "Raise your jaw. In the ring."
    )


@pytest.mark.parametrize(
    ("aim", "hertz", "headline"),
    [
        (Aim("ɝ"), (120, 476, 1373, 1400), "On target"),
        (Aim("ɝ"), (120, 476, 1373, 2200), "The F3 is too high"),
        (Aim("ɝ"), (120, None, None, None), "Too unclear to tell"),
        (Aim("ɝ", f0=200), (120, 476, 1373, 1700), "The pitch is too low"),
        (Aim(f0=200), (220, 900, 1373, 3000), "On target"),
        (Aim(f0=200), (230, 900, 1373, 3000), "The pitch is too high"),
        (Aim(f0=200), (None, 900, 1373, 3000), "No pitch could be measured"),
        (Aim(Target("own", 400, 1400, 2500)), (120, 410, 1380, 2450), "On target"),
        (Aim(Target("own", 400, 1400, 2500)), (120, 410, 1380, 1900), "The F3 is too low"),
        (Aim(Target("own", 400, 1400, ipa="y")), (120, 410, 1380, 1900), "On target"),
        (Aim(Target("own", 400, 1400)), (120, 500, 1400, 2500), "On target"),
        (Aim(Target("own", 400, 1400, tight=True)), (120, 500, 1400, 2500), "Outside the ring"),
    ],
)
def test_every_part_of_an_aim_must_be_met(aim, hertz, headline):
    verdict = verdict_on("ɝ", hertz, aim)
    assert (verdict.headline, verdict.outcome == "good") == (headline, headline == "On target")


def test_a_held_vowel_is_followed_into_the_ring_and_counts_where_it_ends():
    attempts = attempts_at(Aim("i", group="men"), vowel(3, (HOD, HEED)))
    held = [a.verdict for a in attempts if a.phase == "held"]
    assert len(held) >= 15
    assert held[0].distance > 4 > held[len(held) // 2].distance > 1 > held[-1].distance
    assert "move your tongue forward" in held[0].advice.lower()
    assert (attempts[-1].phase, attempts[-1].verdict.outcome) == ("ended", "good")


@pytest.mark.parametrize(
    ("language", "ipa"),
    [(None, "ʊ"), (None, "ɝ"), (None, "æ"), ("fr", "ɔ"), ("de", "uː"), ("de", "ʏ")],
)
@pytest.mark.parametrize("seconds", [0.9, 1.6])
def test_a_vowel_held_at_the_rings_centre_is_on_target_and_stays_so(language, ipa, seconds):
    centre = centre_of(ipa, language)
    attempts = attempts_at(
        Aim(ipa, group="men"), vowel(seconds, (*centre, 3500)), language=language
    )
    assert [attempt.verdict.headline for attempt in attempts[-5:]] == ["On target"] * 5


def test_so_is_one_held_at_a_target_of_ones_own_that_lies_off_its_reference():
    own = Target("my i", 400, 2100, 2750, "i", tight=True)
    attempts = attempts_at(Aim(own, group="men"), vowel(0.7, (400, 2100, 2750, 3500)))
    assert attempts[-1].verdict.headline == "On target"


def test_a_slow_word_is_judged_as_a_whole_and_not_by_where_it_ends():
    hayed = vowel(1, ((480, 2050, 2700, 3500), HEED))
    reading = attempts_at(Aim("e", group="men"), hayed)[-1]
    assert not reading.is_stretch and reading.f1 > 370


@pytest.mark.parametrize(
    ("chances", "outcome", "headline"),
    [
        ({"y": 0.7, "i": 0.3}, "good", "On target"),
        ({"y": 0.5, "i": 0.3, "ø": 0.2}, "doubtful", "Not sure: /y/ or /i/"),
        ({"y": 0.38, "i": 0.5, "ø": 0.12}, "wrong", "More like /i/ than /y/"),
        ({"y": 0.3, "i": 0.7}, "wrong", "Sounds like /i/, not /y/"),
    ],
)
def test_doubt_is_never_praise_even_at_the_rings_centre(chances, outcome, headline):
    verdict = verdict_on(chances, (120, *centre_of("y", "fr")), Aim("y"), "fr")
    assert (verdict.outcome, verdict.headline) == (outcome, headline)


@pytest.mark.parametrize(("first", "second", "outcome"), [(180, 220, "good"), (220, 294, "wrong")])
def test_a_softer_note_after_a_breath_is_judged_alone(first, second, outcome):
    notes = vowel(1, HOD, first), silence(0.25), vowel(0.25, HOD, second) / 3
    ended = [attempt for attempt in attempts_at(Aim(f0=220), *notes) if attempt.phase == "ended"]
    assert [attempt.minor for attempt in ended] == [None, None]
    assert (ended[-1].verdict.outcome, ended[-1].f0) == (outcome, pytest.approx(second, abs=3))


def test_a_note_counts_where_it_is_held_and_says_where_that_was():
    slide = np.interp(np.arange(int(1.2 * RATE)) / RATE, [0, 0.5, 0.7], [180, 190, 220])
    attempt = attempts_at(Aim(f0=220), vowel(1.2, HOD, slide))[-1]
    assert (attempt.verdict.outcome, attempt.f0) == ("good", pytest.approx(220, abs=3))
    assert 1 <= attempt.pitch_span[0] < attempt.pitch_span[1] <= 1.5


def test_earlier_attempts_are_judged_as_if_the_aim_had_been_set_before():
    sounds = vowel(0.22, HEED), silence(0.6), vowel(0.9, HOD), silence(0.6), vowel(0.2, HOD)
    earlier = msgspec.json.encode(attempts_at(Aim(), *sounds))
    earlier = msgspec.json.decode(earlier, type=list[Reading])
    aim = Aim("i", group="men", name="mine")
    expected = attempts_at(aim, *sounds)
    assert [(a.ipa, a.verdict, a.minor, a.aim) for a in Coach(aim=aim).judge(earlier)] == [
        (a.ipa, a.verdict, a.minor, "mine") for a in expected
    ]
    in_spanish = [a for a in Coach("es", replace(aim, target="a")).judge(earlier) if a.verdict]
    assert [(a.ipa, a.verdict.outcome) for a in (in_spanish[0], in_spanish[-1])] == [
        ("i", "wrong"),
        ("a", "good"),
    ]


@pytest.mark.parametrize(
    ("aim", "words"),
    [({"target": "y"}, "no vowel 'y'"), ({"f0": 0}, "50 to 1000"), ({"group": "boys"}, "children")],
)
def test_an_aim_that_could_never_be_met_is_refused(aim, words):
    with pytest.raises(rtfront.InputError, match=words):
        Coach(aim=rtfront.Aim(**aim))


def test_a_diphthong_is_judged_only_as_a_whole_however_slow():
    attempts = attempts_at(Aim("aɪ"), vowel(1.6, (HOD, HEED)), language="en")
    assert {attempt.phase for attempt in attempts if attempt.verdict} == {"ended"}
    assert not any(attempt.is_stretch for attempt in attempts if attempt.verdict)


def test_a_word_is_judged_as_a_whole_and_not_before():
    begun, ended = attempts_at(Aim("i"), vowel(0.22, HEED))
    assert (begun.phase, begun.verdict) == ("begun", None)
    assert (ended.verdict.outcome, ended.nearest_group) == ("good", "men")


def test_a_word_is_judged_by_its_main_vowel_and_each_repeat_counts():
    coach, minor = Coach(inventory()), []
    # Each vowel's onset, duration and level: "a-LOUD-uh", a quick repeat, and two softer words.
    vowels = [(1, 0.06, -24), (1.15, 0.3, -20), (1.55, 0.05, -26), (1.8, 0.25, -22), (3, 0.1, -40)]
    vowels += [(4, 0.27, -17), (4.45, 0.22, -23)]
    vowels += [(6, 0.8, -17), (7.05, 0.22, -27)]  # a slow word's release
    for onset, duration, level in vowels:
        coach.hear(replace(landmark(onset), onset=onset, level=level))
        minor.append(coach.hear(VowelEnd(onset + duration, onset, duration)).minor)
    assert minor == [None, 1, 1.55, None, None, None, None, None, 7.05]


@pytest.mark.parametrize(
    ("f3", "target", "minor"), [(1700, "ɝ", 1), (2500, "ɝ", 1), (2500, "ʊ", 1.4)]
)
def test_the_weak_vowel_of_teacher_counts_right_or_wrong_but_only_for_r(f3, target, minor):
    coach = Coach(aim=Aim(target, group="men"))
    for onset, level, hertz in [(1, -20, HEED[:3]), (1.4, -30, (480, 1350, f3))]:
        coach.hear(replace(landmark(onset), onset=onset, level=level))
        attempt = coach.hear(VowelEnd(onset + 0.15, onset, 0.15, onset, 120, *hertz))
    assert attempt.minor == minor


def test_the_end_of_a_vowel_that_was_not_heard_to_begin_is_passed_over():
    assert Coach(inventory()).hear(VowelEnd(1.2, 1, 0.3, f1=300, f2=2300)) is None


def test_the_nearest_group_follows_a_new_speaker_but_not_a_stray_vowel():
    group = NearestGroup(inventory())
    for name, f0 in [("men", 110), ("children", 250), ("women", 250), ("men", 150)]:
        for reference in inventory().vowels * 2:
            _, f2, f3 = getattr(reference, name)
            group.hear(replace(landmark(), f0=f0, f2=f2, f3=f3), reference.ipa)
        group.hear(replace(landmark(), f0=450, f3=1600), "i")
        group.hear(replace(landmark(), f0=None, f3=None), "i")
        assert group.name == name


def test_right_words_pass_and_their_neighbours_do_not(data):
    from benchmarks.practice import scores, trials
    from models.corpora import hillenbrand

    accepted = scores(list(trials(hillenbrand("test"))))
    assert accepted["right words"] >= 0.85
    assert accepted["nearest neighbours"] <= 0.1
