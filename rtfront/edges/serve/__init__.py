"""Many streams over WebSocket. See docs/serving.md, and start reading at server.py."""

DEFAULT_PORT = 8592
PAGE_PORT = 8590  # of `live --web` and `demo --web`
STREAMS_A_WORKER = 500
IDLE_SECONDS = 30
GRACE_SECONDS = 300
