"""A caller who is wrong, or too many, is told why, and the others lose nothing."""

import socket
import struct
import threading
import time
from contextlib import ExitStack, suppress

import numpy as np
import psutil
import pytest

import rtfront
from rtfront.edges.websocket.web_socket import LARGEST_MESSAGE
from tests.live.helpers import pcm
from tests.serve.helpers import (
    BINARY,
    CONTINUATION,
    PING,
    Refused,
    Serving,
    assert_refused,
    connect,
    frame,
    of_type,
    times,
)


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ({"rate": 7999}, "rate"),
        ({"rate": "fast"}, "rate"),
        ({"encoding": "opus"}, "encoding"),
        ({"channels": 9}, "channels"),
        ({"channel": 1}, "counts from 0"),
        ({"sensitivity": "nan"}, "sensitivity"),
        ({"detector": "../x"}, "detector"),
        ({"detector": "paper", "topics": "consonant"}, "paper"),
        ({"topics": "vowels"}, "Choose from: vowel"),
        ({"vowels": "é" * 100}, "no built-in language"),
        ({"model": "mine.onnx"}, "unknown field `model`"),
        ({"token": "x"}, "Authorization"),
    ],
)
def test_a_bad_setting(server, settings, phrase):
    with server.call(**settings) as call:
        assert_refused(call, 1008, phrase)


def test_the_rate_is_never_guessed(server):
    with connect(f"{server.url}v1/listen") as call:
        assert_refused(call, 1008, "`rate`")


def test_an_address_that_is_too_long(server):
    with pytest.raises(Refused, match="431"):
        server.call(vowels="a" * 20000)


@pytest.mark.parametrize(
    ("message", "code", "phrase"),
    [
        ("hello", 1007, "JSON"),
        ("[" * 5000, 1007, "JSON"),
        ({"type": "dance"}, 1008, "dance"),
        ({"type": "topics", "topics": 3}, 1008, "topics"),
        ({"type": "topics"}, 1008, "missing"),
        ({"type": "topics", "topics": ["features"], "vowels": "fr"}, 1008, "unknown field"),
        ({"type": "start", "vowels": "a" * 200_000}, 1009, "at most"),
        (b"RIFF" + bytes(60), 1003, "sound file"),
        (b"\x1a\x45\xdf\xa3" + bytes(60), 1003, "sound file"),
        (b".snd" + bytes(60), 1003, "sound file"),
        (b"ID3\4" + bytes(60), 1003, "sound file"),
        (b"\0\0\0\nftypiso5" + bytes(52), 1003, "sound file"),
        (np.full(400, np.nan, "<f4").tobytes(), 1008, "NaN"),
    ],
    ids=range(13),
)
def test_rubbish_ends_only_its_own_call(server, sound, vowel_times, message, code, phrase):
    with server.call() as good, server.call(encoding="float32") as odd:
        good.say(sound[:20000])
        odd.send(message)
        good.say(sound[20000:])
        assert_refused(odd, code, phrase)
        assert times(good.end()) == vowel_times


def test_start_comes_before_sound(server, sound, vowel_times):
    with server.call() as call:
        call.say(sound)
        call.send({"type": "start"})
        *events, last = call.events()
    assert (times(events), call.code, "before any sound" in last["error"]) == (
        vowel_times,
        1008,
        True,
    )


def test_start_cannot_undo_an_earlier_message(server):
    with server.call(topics="attempt") as call:
        call.send({"type": "aim", "target": "i"})
        call.send({"type": "start"})
        assert_refused(call, 1008, "or other message")


def test_a_message_that_is_too_large_is_refused_by_its_header(server):
    with server.call() as call:
        call.socket.sendall(frame(BINARY, bytes(LARGEST_MESSAGE + 1))[:100])
        assert (list(call), call.code) == ([], 1009)
        assert str(LARGEST_MESSAGE) in call.reason
    with server.call() as call:
        half = bytes(LARGEST_MESSAGE // 2 + 1)
        call.socket.sendall(frame(BINARY, half, last=False) + frame(CONTINUATION, half))
        assert_refused(call, 1009, "at most")


def test_a_file_at_full_speed_loses_nothing_even_if_its_events_are_read_late(server, speech):
    sound = pcm(np.tile(speech, 12))
    with server.call(topics="vowel,spectrum,frame") as call:
        call.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
        sender = threading.Thread(
            target=lambda: (call.say(sound.tobytes()), call.send({"type": "end"}))
        )
        sender.start()
        before = -1
        while before != (before := server.metric("audio_seconds_total")):
            sender.join(0.01)
            time.sleep(0.6)  # a heartbeat, at which it counts
        events = list(call.events())
        sender.join()
    assert times(events) == [vowel.time for vowel in rtfront.analyze(sound, 16000)]
    assert len(of_type(events, "spectrum")) == events[-1]["sent"]["spectrum"] > len(sound) / 161


def pour(call, data, stop):
    with suppress(OSError):
        while not stop.is_set():
            call.socket.sendall(data)


def test_floods_and_callers_who_vanish_harm_nobody_and_leave_nothing(speech, sound, vowel_times):
    loud = frame(BINARY, pcm(speech).tobytes())
    floods = [loud, loud, frame(PING, bytes(100)) * 1000, frame(BINARY, b"") * 9000]
    with Serving("--idle", 2) as server:
        [worker] = [p for p in psutil.Process(server.process.pid).children() if p.net_connections()]

        def storm():
            stop = threading.Event()
            with ExitStack() as stack:
                calls = [stack.enter_context(server.call(topics="spectrum")) for _ in floods]
                threads = [
                    threading.Thread(target=pour, args=(call, data, stop))
                    for call, data in zip(calls, floods, strict=True)
                ]
                for thread in threads:
                    thread.start()
                for _ in range(30):
                    with server.admitted() as vanishing:
                        vanishing.say(sound[:9000], 9000)
                        reset = struct.pack("ii", 1, 0)
                        vanishing.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, reset)
                with server.call() as call:
                    call.say(sound)
                    assert times(call.end()) == vowel_times
                server.await_metric("streams", 0)  # it has hung up on those who never read
                stop.set()
                for thread in threads:
                    thread.join()
            return worker.memory_info().rss, worker.num_fds()

        storm()  # the allocator's pools are full only after the second
        (before, descriptors), (after, descriptors_after) = storm(), storm()
        assert after - before < 10e6
        assert descriptors_after <= descriptors + 1  # which may be that of the last question
        server.process.terminate()
        assert server.output() == ""


def test_when_it_is_full_or_a_caller_idle(sound, vowel_times):
    with Serving("--max-streams", 2, "--workers", 2, "--idle", 3) as server:
        with server.admitted() as first, server.admitted() as idle:
            with server.call() as late:
                assert_refused(late, 1013, "full")
            first.say(sound)
            assert times(first.end()) == vowel_times
            with server.admitted():
                pass
            assert_refused(idle, 1008, "sent nothing for 3 s")
        assert server.metric('closes_total{code="1013"}') == 1
