"""Every kind of event in the demo's speech, so that builds and machines can be compared.

python -m tests.kernels.every_event > FILE     # --set NAME takes one instruction set's kernels
python -m tests.kernels.every_event --like FILE
"""

import dataclasses
import json
import sys
from importlib.resources import files

import click
import pytest
import soundfile

import rtfront
from rtfront import _kernels
from rtfront.analysis.kinds import Wanted


def every_event():
    samples, rate = soundfile.read(str(files("rtfront") / "edges/audio/demo.ogg"), dtype="float32")
    front_end, wanted = rtfront.FrontEnd(rate), dict.fromkeys(Wanted.__annotations__, True)
    events = front_end.push_events(samples[: 6 * rate], **wanted) + front_end.flush_events(**wanted)
    return [  # a spectrum's bytes are summed
        json.dumps({"record": type(event).__name__, **dataclasses.asdict(event)}, default=sum)
        for event in events
    ]


def assert_alike(found, expected):
    """The same events at the same times. Measurements feel how a processor rounds, and now and
    then that moves a pole."""
    assert len(found) == len(expected) > 1000
    close = []
    for ours, theirs in zip(map(json.loads, found), map(json.loads, expected), strict=True):
        for name, value in theirs.items():
            if name in ("record", "kind", "ipa", "time", "decided_at", "start", "end"):
                assert ours[name] == value, (ours, theirs)
            else:
                close.append(ours[name] == pytest.approx(value, rel=0.005, abs=0.11))
    assert sum(close) > 0.98 * len(close), sum(close) / len(close)


@click.command(help=__doc__)
@click.option("--set", "name")
@click.option("--like", type=click.File())
def main(name, like):
    if name:
        assert "rtfront._kernels.stream" not in sys.modules
        *wider, baseline = _kernels.__path__
        _kernels.__path__[:] = [*(folder for folder in wider if folder.endswith(name)), baseline]
    if like:
        assert_alike(every_event(), like.read().splitlines())
    else:
        print(*every_event(), sep="\n")


if __name__ == "__main__":
    main()
