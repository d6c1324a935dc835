"""ZeroMQ: the two ends that carry messages. See docs/protocol.md."""

DEFAULT_ENDPOINT = "tcp://127.0.0.1:5590"
