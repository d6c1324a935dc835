import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rtfront.edges.audio.source import Audio, Gap
from rtfront.edges.audio.timekeeper import Timekeeper

RATE, BLOCK = 1000, 10


def replay(arrivals, overflow_at=None):
    """Feeds (block number, time) pairs. Returns each passed block's error in time, and the gaps."""
    timekeeper, clock, errors, gaps = Timekeeper(RATE), 0, [], []
    for number, now in arrivals:
        if number == overflow_at:
            timekeeper.expect_gap()
        for item in timekeeper.feed(Audio(np.full((BLOCK, 1), number), now), now):
            if isinstance(item, Gap):
                gaps.append(item.frames / RATE)
                clock += item.frames
            else:
                errors.append((clock - item.samples[0, 0] * BLOCK) / RATE)
                clock += BLOCK
    return np.array(errors), gaps


def on_time(numbers, pace=1.0):
    return [(number, 100 + number * pace * BLOCK / RATE) for number in numbers]


@given(st.integers(1, 1000))
def test_late_audio_is_not_lost_audio(stall):
    resumed = on_time([50 + stall])[0][1]
    arrivals = [
        (n, max(now, resumed + (n - 50) * 1e-3) if n >= 50 else now)
        for n, now in on_time(range(1300))
    ]
    errors, gaps = replay(arrivals)
    assert (len(errors), gaps, errors.any()) == (1300, [], False)


@given(st.integers(8, 1000), st.integers(0, 100), st.integers(0, 100))
def test_times_stay_true_wherever_a_backlog_hides_the_loss(lost, kept_before, kept_after):
    hole = 50 + kept_before
    resume = hole + lost + kept_after
    backlog = [*range(50, hole), *range(hole + lost, resume)]
    resumed = on_time([resume])[0][1]
    arrivals = on_time(range(50)) + [(n, resumed) for n in backlog]
    errors, gaps = replay(arrivals + on_time(range(resume, resume + 100)))
    assert np.abs(errors).max() < 0.002
    assert gaps == [pytest.approx((resume + 1 - 50) * BLOCK / RATE, abs=0.002)]


@pytest.mark.parametrize("seed", range(20))
def test_audio_that_is_late_for_seconds_on_a_busy_machine_is_not_lost(seed):
    """The sound server and the reader get their turns at different times."""
    dice, arrivals = np.random.default_rng(seed), on_time(range(50))
    now = arrivals[-1][1]
    while len(arrivals) < 300:
        now += dice.exponential(0.05)
        fetched = now - 0.07 - dice.exponential(0.1)
        arrivals += [(n, now) for n, at in on_time(range(len(arrivals), 999)) if at <= fetched]
    arrivals += [(n, max(at, now)) for n, at in on_time(range(len(arrivals), 600))]
    errors, gaps = replay(arrivals)
    assert (len(errors), gaps, errors.any()) == (600, [], False)


def test_a_loss_is_found_also_on_a_device_that_delivers_in_bursts():
    kept = on_time([*range(50), *range(100, 1000)])
    errors, gaps = replay([(n, at + (-n - 1) % 25 * BLOCK / RATE * (n > 50)) for n, at in kept])
    assert (len(gaps), np.abs(errors).max()) == (1, 0)


def test_a_flagged_overflow_is_a_gap_however_short():
    errors, gaps = replay(on_time([*range(50), *range(51, 150)]), overflow_at=51)
    assert (len(gaps), np.abs(errors).max()) == (1, 0)


@pytest.mark.parametrize("pace", [0.998, 1.002])
def test_a_drifting_clock_is_no_loss(pace):
    assert replay(on_time(range(20000), pace))[1] == []


def test_frames_overwritten_in_the_ring_are_an_exact_gap():
    timekeeper, audio = Timekeeper(RATE), Audio(np.zeros((BLOCK, 1)), 0)
    timekeeper.feed(audio, 0)
    assert timekeeper.feed(audio, 5.01, overwritten=5000) == [Gap(5000), audio]
