import pytest
import zmq

from tests.wire.helpers import ANY_PORT, Publisher


@pytest.fixture
def publisher():
    with Publisher(ANY_PORT) as publisher:
        yield publisher


@pytest.fixture
def context():
    context = zmq.Context()
    context.rcvtimeo = 30_000
    yield context
    context.destroy(linger=0)
