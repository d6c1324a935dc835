import os
import signal
from importlib.resources import files
from pathlib import Path

import pytest
import soundfile
from hypothesis import settings

from rtfront.analysis.sound.resampling import RATE, to_working_rate

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("seeded")
# A background job ignores Ctrl-C, and one under nohup a hang-up. So would the programs under test.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)  # a handler is not inherited


@pytest.fixture(scope="session")
def speech():
    """The bundled sentences, as float32 at 16 kHz."""
    samples, rate = soundfile.read(str(files("rtfront") / "edges/audio/demo.ogg"), dtype="float32")
    samples = to_working_rate(samples, rate)
    samples.flags.writeable = False
    return samples


@pytest.fixture(scope="session")
def speech_file(speech, tmp_path_factory):
    path = tmp_path_factory.mktemp("speech") / "speech.wav"
    soundfile.write(path, speech, RATE)
    return path


@pytest.fixture(scope="session")
def data():
    """The folder of real speech. Tests that need it are skipped without it."""
    if "RTFRONT_DATA" not in os.environ:
        pytest.skip("RTFRONT_DATA is not set")
    return Path(os.environ["RTFRONT_DATA"])
