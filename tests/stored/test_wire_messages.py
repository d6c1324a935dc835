"""wire-1.txt holds a topic and a message a line, as a release sent them. Never make it again."""

import json
from pathlib import Path

import jsonschema
import pytest

from rtfront.edges.messages.schema import message_schema
from rtfront.edges.messages.topics import decode, encode

LINES = (Path(__file__).parent / "wire-1.txt").read_bytes().splitlines()
each_message = pytest.mark.parametrize(
    "frames", [line.split(b" ", 1) for line in LINES], ids=lambda frames: frames[0].decode()
)


@each_message
def test_a_version_1_message_is_read_whole_and_sent_with_the_same_fields(frames):
    message = decode(frames)
    assert not isinstance(message.event, dict)
    again = json.loads(encode(message.header, message.event))
    assert again.items() >= json.loads(frames[1]).items()


@each_message
def test_a_version_1_message_matches_the_schema(frames):
    schema = message_schema() | {"oneOf": [{"$ref": f"#/$defs/{frames[0].decode()}"}]}
    jsonschema.validate(json.loads(frames[1]), schema)
