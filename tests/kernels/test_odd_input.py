"""Odd lengths, strides and values. benchmarks/sanitizers.py runs these under ASan and UBSan."""

import contextlib
import dataclasses
import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import rtfront
from rtfront.analysis.sound.samples import to_mono

VALUES = {
    "noise": lambda rng, shape: rng.uniform(-1, 1, shape),
    "loudest": lambda rng, shape: rng.choice([-16.0, 16.0], shape),
    "denormal": lambda rng, shape: rng.uniform(-1e-40, 1e-40, shape),
    "zero": lambda rng, shape: np.zeros(shape),
    "constant": lambda rng, shape: np.full(shape, 0.7),
    "clicks": lambda rng, shape: 1.0 * (rng.random(shape) < 0.003),
    "any size": lambda rng, shape: rng.uniform(-1, 1, shape) * 10 ** rng.uniform(-30, 0),
    "buzz": lambda rng, shape: np.sin(np.indices(shape)[0] * rng.uniform(0, 0.2)) ** 9,
}
rates = st.sampled_from([8000, 15999, 16000, 16001, 192000]) | st.integers(8000, 192000)


@st.composite
def sounds(draw, channels):
    rng = np.random.default_rng(draw(st.integers(0, 2**31)))
    frames = draw(st.integers(0, 9) | st.integers(0, 20000))
    step = draw(st.sampled_from([1, 1, 3, -1]))
    values = VALUES[draw(st.sampled_from(sorted(VALUES)))](rng, (frames * abs(step), channels))
    return values.astype(draw(st.sampled_from(["f4", "f8", ">f4"])), draw(st.sampled_from("CF")))[
        ::step
    ]


def is_finite(record):
    values = dataclasses.astuple(record)
    return all(math.isfinite(value) for value in values if isinstance(value, float))


@settings(max_examples=80)
@given(rates, st.sampled_from([1, 2, 3, 64]), st.sampled_from(["learned", "paper"]), st.data())
def test_a_stream_gives_finite_events_in_its_own_time(rate, channels, detector, data):
    front_end = rtfront.FrontEnd(rate, detector=detector, sensitivity=0.9999)
    events = []
    for _ in range(3):
        events += front_end.push_events(data.draw(sounds(channels)), spectra=True)
    events += front_end.flush_events()
    assert all(is_finite(event) for event in events)
    assert all(0 <= event.time <= front_end.seconds + 0.005 for event in events)


@settings(max_examples=80)
@given(rates, st.sampled_from([1, 2, 5]).flatmap(sounds))
def test_a_segment_gives_finite_numbers_or_a_clear_error(rate, samples):
    assert np.abs(to_mono(samples)).max(initial=0) <= np.abs(samples).max(initial=0) * 1.001 + 1e-30
    with contextlib.suppress(rtfront.InputError):
        assert is_finite(rtfront.estimate_formants(samples, rate))
