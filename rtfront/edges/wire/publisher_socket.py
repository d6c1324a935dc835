"""An XPUB socket, the topics that its subscribers want, and the room in their queues."""

import zmq

from rtfront.edges.messages.topics import BY_NAME_ONLY, TOPICS

QUEUE_LENGTH = 5000  # messages kept for each subscriber that falls behind
# As enums, they would cost microseconds for every message.
_FIRST_FRAME, _EVENTS, _POLLIN = int(zmq.SNDMORE | zmq.DONTWAIT), int(zmq.EVENTS), int(zmq.POLLIN)


class PublisherSocket:
    def __init__(self, context: zmq.Context) -> None:
        self.socket = context.socket(zmq.XPUB)
        self.socket.sndhwm = QUEUE_LENGTH
        self.socket.maxmsgsize = 4096  # subscribers send only handshakes and topics
        self.socket.xpub_verbose = True
        self.socket.xpub_nodrop = True  # so that a full queue shows
        self.wanted: set[str] = set()
        self.has_dropped = False
        self._prefixes: set[str] = set()

    def offer(self, topic: str, json: bytes) -> bool:
        """Sends to all the topic's subscribers, or to none if the queue of one is full."""
        if topic in BY_NAME_ONLY and topic not in self.wanted:
            return True
        try:
            self.socket.send(topic.encode(), _FIRST_FRAME)
        except zmq.Again:
            return False
        self.socket.send(json)
        return True

    def squeeze_in(self, topic: str, json: bytes) -> bool:
        """Like `offer`, with as much room again."""
        self.socket.sndhwm = 2 * QUEUE_LENGTH
        sent = self.offer(topic, json)
        self.socket.sndhwm = QUEUE_LENGTH
        return sent

    def send(self, topic: str, json: bytes) -> None:
        """ZeroMQ then passes over a subscriber whose queue is full, until it has made room."""
        if not self.offer(topic, json):
            self.socket.xpub_nodrop = False
            self.offer(topic, json)
            self.socket.xpub_nodrop = self.has_dropped = True

    def read_subscriptions(self) -> list[zmq.Frame]:
        """Updates `wanted`, and returns the new subscriptions."""
        new = []
        while has_input(self.socket):
            frame = self.socket.recv(copy=False)
            action, prefix = frame.bytes[:1], frame.bytes[1:].decode(errors="replace")
            if action == b"\1":
                self._prefixes.add(prefix)
                new.append(frame)
            elif action == b"\0":
                self._prefixes.discard(prefix)
            self.wanted = {topic for topic in TOPICS if self._is_wanted(topic)}
        return new

    def _is_wanted(self, topic: str) -> bool:
        if topic in BY_NAME_ONLY:
            return topic in self._prefixes
        return topic.startswith(tuple(self._prefixes))


def has_input(socket: zmq.Socket) -> bool:
    return bool(int(socket.get(_EVENTS)) & _POLLIN)
