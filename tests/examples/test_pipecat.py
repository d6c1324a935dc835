import asyncio
from collections import Counter

import numpy as np
import pytest

import rtfront
from tests.live.helpers import pcm
from tests.sounds import RATE, landmarks, silence, vowel

pytest.importorskip("pipecat")

from pipecat.frames.frames import (
    ErrorFrame,
    InputAudioRawFrame,
    InterruptionFrame,
    OutputAudioRawFrame,
    TextFrame,
    TTSAudioRawFrame,
    TTSStoppedFrame,
    UserAudioRawFrame,
    VADUserStartedSpeakingFrame,
    VADUserStoppedSpeakingFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.processors.audio.vad_processor import VADProcessor
from pipecat.tests.utils import run_test

from rtfront.edges.pipecat import EventFrame, LandmarkFrame, LandmarkProcessor, VoiceAnalyzer


def frames_of(samples, rate=RATE, kind=InputAudioRawFrame, **more):
    samples = pcm(samples).reshape(len(samples), -1)
    blocks = np.split(samples, range(rate // 50, len(samples), rate // 50))
    return [kind(block.tobytes(), rate, samples.shape[1], **more) for block in blocks]


def through_a_pipeline(frames, **options):
    """The landmark frames, the others that came out, and those that were sent back."""
    running = run_test(LandmarkProcessor(**options), frames_to_send=frames, start_timeout=60)
    down, up = asyncio.run(running)
    found = [frame for frame in down if isinstance(frame, LandmarkFrame)]
    return found, [frame for frame in down if not isinstance(frame, LandmarkFrame)], up


def test_audio_passes_untouched_and_the_landmarks_are_those_of_streaming(speech):
    sent = [*frames_of(speech[: 4 * RATE]), TextFrame("hello")]
    found, passed, _ = through_a_pipeline(sent, features=True)
    assert [id(frame) for frame in passed] == [id(frame) for frame in sent]
    assert b"".join(frame.audio for frame in passed[:-1]) == pcm(speech[: 4 * RATE]).tobytes()
    expected, detector = landmarks(pcm(speech[: 4 * RATE])), rtfront.FeatureDetector()
    assert len(expected) >= 5
    assert [frame.landmark for frame in found] == expected
    assert [frame.features for frame in found] == list(map(detector.detect, expected))


def test_the_end_brings_the_pending_landmark():
    sound = np.r_[silence(0.3), vowel(0.06)]
    assert rtfront.FrontEnd(RATE).push(pcm(sound)) == []
    [frame], _, _ = through_a_pipeline(frames_of(sound))
    assert ([frame.landmark], frame.features) == (landmarks(pcm(sound)), None)


def test_users_are_kept_apart_and_interruptions_lose_nothing(speech):
    sounds = {"a": speech[: 2 * RATE], "b": speech[2 * RATE : 4 * RATE]}
    each = [frames_of(sound, kind=UserAudioRawFrame, user_id=who) for who, sound in sounds.items()]
    sent = [frame for pair in zip(*each, strict=True) for frame in (*pair, InterruptionFrame())]
    found, _, _ = through_a_pipeline(sent)
    for who, sound in sounds.items():
        assert [f.landmark for f in found if f.user_id == who] == landmarks(pcm(sound))


def test_the_clock_runs_on_through_a_new_format_and_the_bots_voice_is_ignored():
    sound = np.r_[silence(0.4), vowel(0.2), silence(0.4)]
    stereo = np.column_stack([sound, sound]).repeat(3, axis=0)
    bot = frames_of(sound, kind=OutputAudioRawFrame)
    found, _, _ = through_a_pipeline(frames_of(sound) + bot + frames_of(stereo, 3 * RATE))
    assert [frame.landmark.time for frame in found] == pytest.approx([0.5, 1.5], abs=0.1)


def test_the_bots_turn_gives_every_kind_of_event_before_it_ends(speech):
    sound, kinds = speech[: 2 * RATE], {"tracks": True, "consonants": True, "frames": True}
    sent = [*frames_of(sound, kind=TTSAudioRawFrame), stopped := TTSStoppedFrame()]
    processor = LandmarkProcessor(hear="bot", vowels="fr", **kinds)
    down, _ = asyncio.run(
        run_test(processor, frames_to_send=frames_of(sound) + sent, start_timeout=60)
    )
    ours = [frame for frame in down if isinstance(frame, LandmarkFrame | EventFrame)]
    front_end = rtfront.FrontEnd(RATE)
    expected = front_end.push_events(pcm(sound), **kinds) + front_end.flush_events(**kinds)
    events = [getattr(frame, "landmark", None) or frame.event for frame in ours]
    assert Counter(events) == Counter(expected)
    assert down[-1] is stopped
    assert all(frame.from_bot for frame in ours)
    named = [event for event, frame in zip(events, ours, strict=True) if frame.features]
    assert set(map(type, named)) == {rtfront.Landmark, rtfront.VowelEnd}


def test_a_keyword_comes_as_a_frame(speech):
    processor, sent = (
        LandmarkProcessor(words=["her father"]),
        frames_of(speech[4 * RATE : 7 * RATE]),
    )
    down, _ = asyncio.run(run_test(processor, frames_to_send=sent, start_timeout=60))
    assert [frame.event.text for frame in down if isinstance(frame, EventFrame)] == ["her father"]


def test_the_bot_and_the_user_have_a_clock_each():
    sound = np.r_[silence(0.4), vowel(0.2), silence(0.4)]
    sent = frames_of(sound) + frames_of(sound, kind=OutputAudioRawFrame)
    found, _, _ = through_a_pipeline(sent, hear="both")
    assert {frame.from_bot: [frame.landmark] for frame in found} == dict.fromkeys(
        [False, True], landmarks(pcm(sound))
    )


@pytest.mark.parametrize(("audio", "rate"), [(bytes(321), RATE), (bytes(320), 4000)])
def test_bad_audio_is_passed_on_and_reported_once(audio, rate):
    bad = [InputAudioRawFrame(audio, rate, 1) for _ in range(3)]
    good = frames_of(np.r_[silence(0.3), vowel(0.2)])
    found, passed, [error] = through_a_pipeline(bad + good)
    assert (len(found), passed) == (1, bad + good)
    assert isinstance(error, ErrorFrame)
    assert not error.fatal


def test_the_second_channel_can_be_chosen():
    sound = np.r_[silence(0.3), vowel(0.2), silence(0.3)]
    found, _, _ = through_a_pipeline(frames_of(np.column_stack([0 * sound, sound])), channel=1)
    assert [frame.landmark for frame in found] == landmarks(pcm(sound)) != []


def test_the_end_of_a_turn_at_one_destination_cuts_no_vowel_at_another():
    sound = np.r_[silence(0.3), vowel(0.4), silence(0.3)]
    sent = frames_of(sound, kind=TTSAudioRawFrame)
    for frame in sent:
        frame.transport_destination = "translation"
    sent.insert(len(sent) // 2, TTSStoppedFrame())
    _, passed, _ = through_a_pipeline(sent, hear="bot", tracks=True)
    front_end = rtfront.FrontEnd(RATE)
    expected = front_end.push_events(pcm(sound)) + front_end.flush_events()
    events = [frame.event for frame in passed if isinstance(frame, EventFrame)]
    assert Counter(events) == Counter(e for e in expected if not isinstance(e, rtfront.Landmark))


def test_a_bad_setting_is_refused_at_once():
    with pytest.raises(rtfront.InputError, match="sensitivity"):
        LandmarkProcessor(sensitivity=3.0)


@pytest.mark.parametrize("place", ["alone", "after", "before"])
def test_pipecat_hears_two_turns_and_a_shared_analysis_is_done_once(place, monkeypatch):
    turn = np.r_[silence(0.6), vowel(0.8)]
    sound = np.r_[turn, turn, silence(0.6)].repeat(3 if place == "alone" else 1)
    rate, landmarks = 48000 if place == "alone" else RATE, LandmarkProcessor()
    analyzer = VoiceAnalyzer(sample_rate=rate, share=None if place == "alone" else landmarks)
    detector = VADProcessor(vad_analyzer=analyzer)
    order = {"alone": [detector], "after": [landmarks, detector], "before": [detector, landmarks]}
    pushed, push = [], rtfront.FrontEnd.push_kinds
    monkeypatch.setattr(rtfront.FrontEnd, "push_kinds", lambda *a: pushed.append(1) or push(*a))
    sent = frames_of(sound, rate)
    down, _ = asyncio.run(run_test(Pipeline(order[place]), frames_to_send=sent, start_timeout=60))
    turns = [VADUserStartedSpeakingFrame, VADUserStoppedSpeakingFrame]
    assert [type(frame) for frame in down if type(frame) in turns] == 2 * turns
    assert len(pushed) == len(sent) * (2 if place == "before" else 1)
