"""The page that `live --web` and `demo --web` serve. See docs/live.md."""

DEFAULT_PORT = 8590
