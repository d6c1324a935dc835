"""Takes a new connection from its HTTP request to a response or a WebSocket."""

import asyncio
import logging
import re
from collections.abc import Callable
from http import HTTPStatus

from picows import (
    WSAutoPingStrategy,
    WSUpgradeRequest,
    WSUpgradeResponse,
    WSUpgradeResponseWithListener,
)
from picows.picows import WSProtocol  # type: ignore[attr-defined]

from rtfront.edges.websocket.guard import is_loopback
from rtfront.edges.websocket.http import Request, Response
from rtfront.edges.websocket.web_socket import WebSocket

Router = Callable[[Request], Response | WebSocket]

PATIENCE = 10  # s, for a request to arrive and for a response to be taken
_SUBPROTOCOL = "rtfront"
# Cookies ignore ports, so a browser sends those of every other program on localhost. It keeps up to
# 180 of 4 kB for a host. They are dropped here, since picows takes only 16 kB of headers.
_LONGEST_WITH_COOKIES, _LONGEST_REQUEST = 1 << 20, 16000
_COOKIES = re.compile(rb"\r\ncookie:[^\r]*", re.IGNORECASE)
_TOO_LONG = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\nConnection: close\r\n\r\n"
    b"The address and headers may have %d bytes at most.\n" % _LONGEST_REQUEST
)
_LARGEST_READ = 16384  # bytes, so that no peer's frames keep the others waiting
# picows would log what peers send, and each spare connection that a browser drops.
_NO_LOG = logging.LoggerAdapter(logging.Logger("rtfront.websocket", logging.CRITICAL + 1))


class Opening(asyncio.Protocol):
    def __init__(self, route: Router, largest_message: int) -> None:
        self._route, self._largest_message = route, largest_message
        self._received = bytearray()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport: asyncio.Transport = transport  # type: ignore[assignment]
        is_local = is_loopback((transport.get_extra_info("peername") or [""])[0])
        self._longest = _LONGEST_WITH_COOKIES if is_local else 2 * _LONGEST_REQUEST
        self._deadline = asyncio.get_running_loop().call_later(PATIENCE, self._transport.abort)

    def connection_lost(self, error: Exception | None) -> None:
        self._deadline.cancel()

    def data_received(self, data: bytes) -> None:
        self._received += data
        end = self._received.find(b"\r\n\r\n", max(0, len(self._received) - len(data) - 3))
        if end < 0 and len(self._received) <= self._longest:
            return
        head, rest = _COOKIES.sub(b"", self._received[:end]), self._received[end:]
        self._received = bytearray()
        if end < 0 or len(head) + len(rest) > _LONGEST_REQUEST:
            self._transport.write(_TOO_LONG)
            self._transport.close()
            return
        # Proxies and monitors ask in HTTP/1.0 or with HEAD, neither of which picows takes.
        self._wants_body = not head.startswith(b"HEAD ")
        head = head if self._wants_body else b"GET" + head.removeprefix(b"HEAD")
        request = head.replace(b" HTTP/1.0", b" HTTP/1.1", 1) + rest
        protocol = _Protocol(self._answer, self._largest_message)
        self._transport.set_protocol(protocol)
        protocol.connection_made(self._transport)
        protocol.get_buffer(-1)[: len(request)] = request
        protocol.buffer_updated(len(request))
        if protocol.listener and not self._transport.is_closing():
            self._deadline.cancel()

    def _answer(self, raw: WSUpgradeRequest) -> WSUpgradeResponseWithListener:
        path, _, query = raw.path.decode(errors="replace").partition("?")
        headers = {name.lower(): ",".join(raw.headers.getall(name)) for name in raw.headers}
        answer = self._route(request := Request(path, query, headers))
        if isinstance(answer, Response):
            body = answer.body if self._wants_body else None
            response = WSUpgradeResponse.create_ok_response(body, answer.headers)
            response.status = HTTPStatus(answer.status)
            return WSUpgradeResponseWithListener(response, None)
        answer.largest_message = self._largest_message
        agreed = {"Sec-WebSocket-Protocol": _SUBPROTOCOL}
        extra = agreed if _SUBPROTOCOL in request.subprotocols else None
        return WSUpgradeResponseWithListener(WSUpgradeResponse.create_101_response(extra), answer)


class _Protocol(WSProtocol):
    def __init__(self, answer: Callable[[WSUpgradeRequest], object], largest_message: int) -> None:
        super().__init__(
            host_port=None,
            ws_path=None,
            is_client_side=False,
            ws_listener_factory=answer,
            logger=_NO_LOG,
            disconnect_on_exception=True,
            websocket_handshake_timeout=None,
            enable_auto_ping=False,
            auto_ping_idle_timeout=0,
            auto_ping_reply_timeout=0,
            auto_ping_strategy=WSAutoPingStrategy.PING_WHEN_IDLE,
            enable_auto_pong=False,
            max_frame_size=largest_message,
            extra_headers=None,
            read_buffer_init_size=2 * _LARGEST_READ,
        )

    def get_buffer(self, size_hint: int) -> memoryview:
        return WSProtocol.get_buffer(self, size_hint)[:_LARGEST_READ]

    def pause_writing(self) -> None:
        """Connections look at `unsent` instead."""

    def resume_writing(self) -> None:
        pass
