"""Every kind of event in a stored sentence, so that builds and machines can be compared.

python -m tests.kernels.every_event > FILE     # --set NAME takes one instruction set's kernels
python -m tests.kernels.every_event --like FILE
"""

import dataclasses
import json
import sys
from pathlib import Path

import click
import numpy as np
import soundfile

import rtfront
from rtfront import _kernels
from rtfront.analysis.kinds import Wanted


def every_event():
    # Not the demo: Vorbis decodes to other samples on ARM. The rate is one that needs resampling.
    samples, rate = soundfile.read(Path(__file__).parents[1] / "stored/speech.wav")[0], 17000
    front_end, wanted = rtfront.FrontEnd(rate), dict.fromkeys(Wanted.__annotations__, True)
    events = front_end.push_events(samples, **wanted) + front_end.flush_events(**wanted)
    return [  # a spectrum's bytes are summed
        json.dumps({"record": type(event).__name__, **dataclasses.asdict(event)}, default=sum)
        for event in events
    ]


def is_close(ours, theirs):
    return None not in (ours, theirs) and np.allclose(ours, theirs, rtol=0.005, atol=0.11)


def assert_alike(found, expected):
    """The same events at the same times. Measurements feel how a processor rounds, and now and
    then that moves a pole."""
    assert len(found) == len(expected) > 300, (len(found), len(expected))
    close = []
    for ours, theirs in zip(map(json.loads, found), map(json.loads, expected), strict=True):
        for name, value in theirs.items():
            if name in ("record", "kind", "ipa", "time", "decided_at", "start", "end"):
                assert ours[name] == value, (ours, theirs)
            else:
                close.append(ours[name] == value or is_close(ours[name], value))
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
