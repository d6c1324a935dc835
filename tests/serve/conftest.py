import subprocess

import pytest

import rtfront
from tests.live.helpers import pcm
from tests.serve.helpers import Serving, program


@pytest.fixture(scope="session")
def server():
    with Serving() as server:
        yield server
        server.process.terminate()
        assert (server.output(), server.process.returncode) == ("", 0)


@pytest.fixture(scope="session")
def sound(words):
    return pcm(words).tobytes()


@pytest.fixture(scope="session")
def vowel_times(words):
    found = [vowel.time for vowel in rtfront.analyze(pcm(words), 16000)]
    assert len(found) >= 3
    return found


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """The paths of one for 127.0.0.1, and of its key."""
    chain, key = (tmp_path_factory.mktemp("tls") / name for name in ("chain.pem", "key.pem"))
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    command = [program("openssl"), *options.split(), *names, "-out", chain, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return chain, key


@pytest.fixture(scope="session")
def words(speech):
    return speech[: 3 * 16000]
