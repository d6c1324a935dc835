"""The page that `rtfront review` serves. See docs/review.md."""

DEFAULT_PORT = 8591
