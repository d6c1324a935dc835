import pytest
import soundfile


@pytest.fixture(scope="session")
def words(speech):
    """The bundled "Say heed, had, who'd"."""
    return speech[48000:78000]


@pytest.fixture(scope="session")
def words_file(words, tmp_path_factory):
    path = tmp_path_factory.mktemp("words") / "words.wav"
    soundfile.write(path, words, 16000)
    return path
