"""Keeps other sites' pages, and callers without a token, away from a server."""

import hashlib
import ipaddress
import re
from collections.abc import Iterable
from http import HTTPStatus
from urllib.parse import unquote

from rtfront.edges.websocket.http import Request, Response, text_response

# A browser can set no header of a WebSocket but its subprotocols, and a URL would reach logs.
_TOKEN_PROTOCOL = "bearer."


class Guard:
    """Without `tokens`, it admits only requests that are addressed to this machine's loopback.

    `is_secure` says that browsers come by HTTPS. `origins` are other sites that may connect.
    """

    def __init__(
        self, tokens: Iterable[str] = (), origins: Iterable[str] = (), is_secure: bool = False
    ) -> None:
        # Comparing digests takes no time that tells of a token.
        self._digests = frozenset(map(_digest, tokens))
        self._origins = frozenset(origins)
        self._scheme = "https" if is_secure else "http"

    def check_host(self, request: Request) -> Response | None:
        """Another site can point its own name at 127.0.0.1, but can't change the name it sends."""
        if self._digests or is_loopback(re.sub(r":\d+$", "", request.headers.get("host", ""))):
            return None
        text = "Without a token, rtfront answers only to the names localhost and 127.0.0.1."
        return text_response(text, HTTPStatus.FORBIDDEN)

    def check_origin(self, request: Request, *, only_pages: bool = False) -> Response | None:
        """Browsers always name the page's site. Other programs need not, unless `only_pages`."""
        origin = request.headers.get("origin")
        own = f"{self._scheme}://{request.headers.get('host')}"
        if origin == own or origin in self._origins or (origin is None and not only_pages):
            return None
        return text_response("Another site's page may not connect.", HTTPStatus.FORBIDDEN)

    def admits(self, request: Request) -> bool:
        """Whether it has a token, if one is needed."""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        offered = [token.strip()] if scheme.lower() == "bearer" else []
        offered += [
            unquote(name.removeprefix(_TOKEN_PROTOCOL))
            for name in request.subprotocols
            if name.startswith(_TOKEN_PROTOCOL)
        ]
        return not self._digests or not self._digests.isdisjoint(map(_digest, offered[:2]))


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
