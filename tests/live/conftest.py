import pytest
import soundfile

from tests.virtual_mic import VirtualMic, require_pulseaudio


@pytest.fixture
def mic():
    require_pulseaudio()
    with VirtualMic(channels=2) as mic:
        yield mic


@pytest.fixture(scope="session")
def sentence_file(speech, tmp_path_factory):
    """The first sentence of the bundled speech."""
    path = tmp_path_factory.mktemp("sentence") / "sentence.wav"
    soundfile.write(path, speech[:45000], 16000)
    return path
