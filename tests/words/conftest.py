import pytest

import rtfront
from tests.sounds import RATE


@pytest.fixture(scope="session")
def sentences():
    """What the fixture `speech` says."""
    return [
        "Every vowel has a shape of its own.",
        "Say heed, had, who'd.",
        "Her father took the blue boat out at dawn.",
        "We see each sound as it goes by.",
    ]


@pytest.fixture(scope="session")
def words(speech, sentences):
    return rtfront.align(speech, RATE, text=" ".join(sentences))
