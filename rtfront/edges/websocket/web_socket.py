"""One WebSocket: whole messages in, back-pressure both ways, and a close that loses nothing."""

import asyncio
import time
from enum import IntEnum

from picows import WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport

LARGEST_MESSAGE = 4 << 20  # bytes
# A peer may send this many frames a second, and is slowed beyond it. Each kB counts as one more.
_FRAMES_A_SECOND = 10_000
_FRAMES_A_LOOK = 256  # at the clock
_BURST = 0.1  # s of that allowance which may be used at once
_LONGEST_REASON = 123  # bytes, by RFC 6455
_BINARY, _TEXT = WSMsgType.BINARY, WSMsgType.TEXT


class Close(IntEnum):
    NORMAL = 1000
    GOING_AWAY = 1001
    PROTOCOL_ERROR = 1002
    UNSUPPORTED = 1003
    INVALID = 1007
    POLICY = 1008
    TOO_BIG = 1009
    INTERNAL_ERROR = 1011
    TRY_LATER = 1013


class WebSocket(WSListener):
    """A subclass overrides the first five methods, and calls the others."""

    largest_message = LARGEST_MESSAGE

    def __init__(self) -> None:
        self.is_closing = False
        self.close_code: int | None = None  # that was sent
        self.loop = asyncio.get_running_loop()
        self._holds: set[str] = set()
        self._fragments, self._fragmented = bytearray(), None
        self._frames, self._allowed_at = 0, 0.0
        self._ping: bytes | None = None
        self._giving_up: asyncio.TimerHandle | None = None

    def on_open(self) -> None:
        pass

    def on_binary(self, data: bytes) -> None:
        self.refuse(Close.UNSUPPORTED, "This connection takes only text messages.")

    def on_text(self, data: bytes) -> None:
        pass

    def on_gone(self) -> None:
        """Called once, however the connection ended."""

    def refuse(self, code: Close, reason: str) -> None:
        self.close(code, reason)

    def send(self, text: bytes | str) -> None:
        """Never waits: see `unsent`."""
        self._transport.send(_TEXT, text)

    @property
    def unsent(self) -> int:
        """The bytes that wait here, since the peer is not reading and the system has no room."""
        return self._transport.underlying_transport.get_write_buffer_size()

    def hold(self, reason: str) -> None:
        """Reads no more from the peer until every reason has been released."""
        if not self._holds and not self._transport.underlying_transport.is_closing():
            self._transport.underlying_transport.pause_reading()
        self._holds.add(reason)

    def release(self, reason: str) -> None:
        if reason in self._holds:
            self._holds.remove(reason)
            if not self._holds and not self._transport.underlying_transport.is_closing():
                self._transport.underlying_transport.resume_reading()

    def close(self, code: int = Close.NORMAL, reason: str = "", patience: float = 2) -> None:
        """Waits for the peer to answer, unless it takes nothing for `patience` seconds.

        Meanwhile what it sends is read and dropped, since to hang up on unread input would destroy
        what it has yet to read.
        """
        if self.is_closing:
            return
        self.is_closing, self._fragments = True, bytearray()
        reason = reason.encode(errors="replace")[:_LONGEST_REASON].decode(errors="ignore")
        self._transport.send_close(WSCloseCode(code), reason)
        for held in self._holds - {"flood"}:
            self.release(held)
        self._await_answer(patience, None)

    # What picows calls.

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport = transport
        self.on_open()

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        data = frame.get_payload_as_bytes()
        self._frames += 1 + (len(data) >> 10)
        if self._frames >= _FRAMES_A_LOOK:
            self._slow_a_flood()
        if frame.msg_type is _BINARY and frame.fin and not (self._fragmented or self.is_closing):
            self.on_binary(data)
        else:
            self._take(frame.msg_type, data, frame.fin)

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self.is_closing, self._fragments = True, bytearray()
        if (closing := transport.close_handshake) and closing.sent:
            self.close_code = closing.sent.code.value
        if self._giving_up:
            self._giving_up.cancel()
        self.on_gone()

    def _take(self, kind: WSMsgType, data: bytes, is_last: bool) -> None:
        if kind is WSMsgType.CLOSE:
            self.close()
            self._transport.disconnect()
        elif self.is_closing or kind is WSMsgType.PONG:
            return
        elif kind is WSMsgType.PING:
            if self._ping is None:  # of those that come together, only the last needs an answer
                self.loop.call_soon(self._pong)
            self._ping = data
        elif (kind is WSMsgType.CONTINUATION) != bool(self._fragmented):
            self.refuse(Close.PROTOCOL_ERROR, "The fragments of a message came out of order.")
        elif len(self._fragments) + len(data) > self.largest_message:
            self.refuse(Close.TOO_BIG, f"A message may have {self.largest_message} bytes at most.")
        else:
            self._assemble(self._fragmented or kind, data, is_last)

    def _assemble(self, kind: WSMsgType, data: bytes, is_last: bool) -> None:
        self._fragmented = None if is_last else kind  # type: ignore[assignment]
        if self._fragments or not is_last:
            self._fragments += data
            if not is_last:
                return
            data, self._fragments = bytes(self._fragments), bytearray()
        (self.on_binary if kind is _BINARY else self.on_text)(data)

    def _pong(self) -> None:
        ping, self._ping = self._ping, None
        if self.unsent < LARGEST_MESSAGE:
            self._transport.send_pong(ping)

    def _slow_a_flood(self) -> None:
        now = time.monotonic()
        self._allowed_at = max(self._allowed_at, now - _BURST) + self._frames / _FRAMES_A_SECOND
        self._frames = 0
        if self._allowed_at > now and "flood" not in self._holds:
            self.hold("flood")
            self._await_allowance()

    def _await_allowance(self) -> None:
        if (wait := self._allowed_at - time.monotonic()) > 0:
            self.loop.call_later(wait, self._await_allowance)
        else:
            self.release("flood")

    def _await_answer(self, patience: float, unsent_before: int | None) -> None:
        if self.unsent == unsent_before:
            self._transport.disconnect(graceful=False)
        else:
            self._giving_up = self.loop.call_later(
                patience, self._await_answer, patience, self.unsent
            )
