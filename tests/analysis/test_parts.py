"""The road of an event: the table of kinds, parts that read each other, and shared calls."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import rtfront
from rtfront.analysis import kinds
from rtfront.analysis.formants.model import load_model
from rtfront.analysis.front_end import push_together
from rtfront.analysis.kinds import KINDS, VOWELS, Wanted
from rtfront.analysis.landmarks.detectors import CONSONANT_KINDS
from rtfront.analysis.stream import consonants
from rtfront.analysis.stream.part import Part
from rtfront.analysis.stream.vowels import Vowels
from tests.sounds import RATE

EVERY = frozenset({"vowels", *Wanted.__annotations__})


def test_each_keyword_names_a_kind_whose_records_are_public():
    assert set(kinds.keywords()) == set(Wanted.__annotations__)
    for kind in KINDS.values():
        assert all(getattr(rtfront, record.__name__) is record for record in kind.records.values())


def test_a_new_kind_needs_only_its_part_and_its_line(speech, monkeypatch):
    class Echoes(Part):
        reads = (Vowels,)

        def __init__(self, setup, vowels):
            self.vowels = vowels

        def advance(self):
            return [landmark.time for landmark in self.vowels.decided]

    monkeypatch.setitem(sys.modules, "rtfront.analysis.echoes", SimpleNamespace(Echoes=Echoes))
    monkeypatch.setitem(KINDS, "echoes", kinds.Kind("echo", {"echo": float}, "echoes.Echoes"))
    times = [event for event in rtfront.analyze(speech, RATE, echoes=True) if type(event) is float]
    assert times == [landmark.time for landmark in rtfront.analyze(speech, RATE)]


def test_a_keyword_that_names_no_kind_is_refused():
    with pytest.raises(rtfront.InputError, match="consonant is no kind of event"):
        rtfront.FrontEnd(RATE).push_events(np.zeros(1), consonant=True)


def test_a_run_for_vowels_loads_no_other_part():
    code = "import sys, rtfront; rtfront.analyze([0.0] * 9999, 16000); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    parts = {f"rtfront.analysis.{kind.part.rpartition('.')[0]}" for kind in KINDS.values()}
    assert parts & set(loaded) == {"rtfront.analysis.stream.vowels"}


def test_landmarks_and_frames_share_a_call_of_the_network(speech, monkeypatch):
    calls, run = [], load_model().run
    monkeypatch.setattr(load_model(), "run", lambda *a: calls.append(a) or run(*a))
    front_end = rtfront.FrontEnd(RATE)
    for block in np.split(speech[: 3 * RATE], 30):
        calls.clear()
        front_end.push_events(block, frames=True)
        assert len(calls) <= 1


@pytest.mark.parametrize("size", [320, 20000])
def test_streams_pushed_together_give_what_each_gives_alone(speech, size):
    adapted = Path(__file__).parents[1] / "stored" / "adapted-1.onnx"
    cases = [
        (RATE, None, EVERY, speech),
        (RATE, None, VOWELS, speech),
        (22050, None, kinds.kinds_on(["track"]), (speech[::-1] * 32767).astype("i2")),
        (RATE, adapted, EVERY, speech[5000:]),
    ]
    alone, together = ([rtfront.FrontEnd(c[0], model=c[1]) for c in cases] for _ in range(2))
    count = 0
    for at in range(0, 3 * RATE, size):
        pushes = [(sound[at : at + size], wanted) for *_, wanted, sound in cases]
        expected = [one.push_kinds(*push) for one, push in zip(alone, pushes, strict=True)]
        assert expected == push_together((f, *p) for f, p in zip(together, pushes, strict=True))
        count += sum(map(len, expected))
    assert count > 1000


def test_a_bad_block_spoils_no_other_stream(speech):
    blocks = np.full(99, np.nan), speech[:0], speech
    bad, empty, good = push_together((rtfront.FrontEnd(RATE), block, VOWELS) for block in blocks)
    assert isinstance(bad, rtfront.InputError)
    assert (empty, good) == ([], rtfront.FrontEnd(RATE).push(speech))


def test_a_part_that_fails_spoils_no_other_stream(speech, monkeypatch):
    monkeypatch.setattr("rtfront.analysis.stream.consonants.Consonants.advance", lambda _: 1 / 0)
    failed, good = push_together((rtfront.FrontEnd(RATE), speech, each) for each in (EVERY, VOWELS))
    assert isinstance(failed, ZeroDivisionError)
    assert good == rtfront.FrontEnd(RATE).push(speech)


@pytest.mark.parametrize("size", [160, 8000])
def test_a_consonant_that_is_settled_early_overtakes_no_other(size, monkeypatch):
    # Each is its place, its kind and the frame that settles it. The first lies on a plateau.
    waiting = [(20.49, "Fc", 20), (19.6, "Nr", 21)]
    features = [0.5] * len(consonants.CONSONANT_FEATURES)

    def advance(frame_count, least=0):
        due = [waiting.pop(0) for *_, settled in list(waiting) if settled < frame_count]
        return sorted((at, CONSONANT_KINDS.index(k), n, 0, 0.9, features) for at, k, n in due)

    monkeypatch.setattr(consonants, "ConsonantBranch", lambda *_: SimpleNamespace(advance=advance))
    front_end, blocks = rtfront.FrontEnd(RATE), np.zeros((8000 // size, size))
    found = [event for block in blocks for event in front_end.push_events(block, consonants=True)]
    assert [event.kind for event in found] == ["Nr", "Fc"]
    assert found[0].decided_at == found[1].decided_at
