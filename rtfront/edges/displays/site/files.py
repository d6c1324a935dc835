"""A page's files, by their path in the URL."""

from collections.abc import Mapping
from pathlib import Path

from rtfront.edges.websocket.http import Files, read_files

_SHARED = Path(__file__).with_name("static")


def site_files(static: Path, made: Mapping[str, bytes] = {}) -> Files:
    """Those of the folder `static` and those in `made`, and the ones that all pages share."""
    named = {f"/{name}": content for name, content in made.items()}
    return read_files(static) | read_files(_SHARED, "/shared/") | named
