"""The JSON Schema of the messages, made from their types.

python -m rtfront.edges.messages.schema > docs/messages.schema.json
"""

import json
from typing import Any

import msgspec

from rtfront.analysis.practice.assessment import Assessment
from rtfront.analysis.practice.coach import Attempt
from rtfront.edges.messages.topics import TOPICS, Header

# Only a caller of `rtfront serve` can ask for these.
_COACH: dict[str, dict[str, type]] = {
    "attempt": {"attempt": Attempt},
    "assessment": {"assessment": Assessment},
}
_TOPICS = TOPICS | _COACH


def message_schema() -> dict[str, Any]:
    """Matches any message. `#/$defs/<topic>` matches the messages of one topic."""
    event_types = [event_type for types in _TOPICS.values() for event_type in types.values()]
    _, definitions = msgspec.json.schema_components([Header, *event_types])
    for topic, types in _TOPICS.items():
        definitions[topic] = {
            **_reference("Header"),
            "required": ["type"],
            "oneOf": [
                {**_reference(event_type.__name__), "properties": {"type": {"const": name}}}
                for name, event_type in types.items()
            ],
        }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "The second frame of an rtfront message",
        "oneOf": [_reference(topic) for topic in _TOPICS],
        "$defs": definitions,
    }


def _reference(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


if __name__ == "__main__":
    print(json.dumps(message_schema(), indent=2))
