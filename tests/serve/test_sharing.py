"""How one worker shares its time, and when it is full."""

import asyncio
import json
import math
import threading
import time
from contextlib import contextmanager

from rtfront.edges.serve import rounds
from rtfront.edges.serve.call import Call
from rtfront.edges.serve.inbox import Inbox
from rtfront.edges.serve.metrics import FULL_LOAD, Tally
from rtfront.edges.serve.server import Policy, Server
from rtfront.edges.websocket.listener import accept, address_of, listen, run
from tests.serve.helpers import BINARY, TEXT, assert_refused, connect, frame, of_type, times
from tests.wire.helpers import PATIENCE


@contextmanager
def worker():
    """In this process. Gives its counts, and a function that calls it."""
    tally, stop = Tally(1), threading.Event()

    async def serve():
        server = Server(Policy(), {}, None, tally)
        jobs = [
            accept(listener, server.route),
            server.look_after_calls(),
            asyncio.to_thread(stop.wait),
        ]
        await asyncio.wait([*map(asyncio.create_task, jobs)], return_when=asyncio.FIRST_COMPLETED)
        server.services.helpers.close()

    with listen(0, 0) as listener:
        (thread := threading.Thread(target=run, args=[serve()])).start()
        url = f"{address_of(listener)}v1/listen?rate=16000&topics=vowel,status"
        try:
            yield tally, lambda: connect(url)
        finally:
            stop.set()
            thread.join()


def test_those_who_send_files_get_only_the_time_that_is_left(monkeypatch, sound):
    """With none left, they come no further than the clock, and a speaker's turn is never missed."""
    batches, push_together = [], rounds.push_together
    monkeypatch.setattr(rounds.Rounds, "_use_spare_time", lambda self, until: time.sleep(0.001))
    monkeypatch.setattr(
        rounds,
        "push_together",
        lambda pushes: batches.extend(len(push[1]) for push in pushes) or push_together(pushes),
    )
    began = time.monotonic()
    with worker() as (_, call), call() as pouring, call() as speaking:
        pouring.send(sound * 40)
        speaking.say(sound[:6400])
        assert speaking.end()[-1]["time"] == 0.2
        heard, passed = sum(batches) / 16000, time.monotonic() - began
    assert max(batches) == 1600
    assert heard <= 0.2 + 1.25 * passed + 0.4


def test_an_end_that_comes_with_the_last_sound_waits_for_no_further_round(monkeypatch, sound):
    monkeypatch.setattr(rounds, "_PERIOD_A_CALLER", 0.3)
    monkeypatch.setattr(rounds, "_LONGEST_PERIOD", 0.3)
    with worker() as (_, call), call() as ending:
        ending.recv()
        ending.socket.sendall(frame(BINARY, sound[:3200]) + frame(TEXT, b'{"type": "end"}'))
        running, *_, ended = (each for each in ending.events() if each["state"] != "waiting")
    assert ended["sent_at"] - running["sent_at"] < 0.25


def test_a_worker_whose_core_is_used_up_refuses_new_callers_and_keeps_the_others(
    monkeypatch, sound, vowel_times
):
    turn = Inbox.turn
    with worker() as (tally, call), call() as talking:
        talking.recv()
        with monkeypatch.context() as costly:
            costly.setattr(Inbox, "turn", lambda self, now: time.sleep(0.11) or turn(self, now))
            talking.send(bytes(32000 * 60))
            deadline = time.monotonic() + PATIENCE
            while tally.each("load")[0] < (1 + FULL_LOAD) / 2:
                assert time.monotonic() < deadline and talking.recv()
            with call() as late:
                assert_refused(late, 1013, "full")
        talking.send(sound)
        assert len(times(talking.end())) == len(vowel_times)
        while True:
            with call() as later:
                if json.loads(later.recv())["state"] == "waiting":
                    break
            assert time.monotonic() < deadline + PATIENCE


def test_when_texts_take_too_much_memory_the_longest_gives_way(monkeypatch, sound):
    monkeypatch.setattr("rtfront.edges.serve.server._MOST_TEXT_BYTES", 2 * len(sound))
    with worker() as (_, call), call() as brief, call() as lengthy:
        for each, spoken in ((brief, sound[:32000]), (lengthy, 2 * sound)):
            each.send({"type": "start", "text": "Every vowel"})
            each.send(spoken)
        assert_refused(lengthy, 1013, "no room")
        assert (len(of_type(brief.end(), "word")), brief.code) == (2, 1000)


def test_a_failure_ends_only_its_own_stream(monkeypatch, sound, vowel_times):
    flush = Call._flush
    monkeypatch.setattr(Call, "_flush", lambda *given: flush(*given) or math.sqrt(-1))
    with worker() as (tally, call), call() as other:
        with call() as failing:
            assert (failing.end()[-1]["state"], failing.code) == ("ended", 1011)
        monkeypatch.undo()
        other.say(sound)
        assert times(other.end()) == vowel_times
    assert tally.each("1011") == [1]
