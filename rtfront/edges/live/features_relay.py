"""The LAFF detectors as a process of their own: `vowel` in from one socket, `features` out."""

import dataclasses
import threading
from typing import Any

from rtfront.analysis.events import Landmark
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.edges.displays.printing import Printer, notice_printer, say_if_possible
from rtfront.edges.live.supervisor import HEARTBEAT, Supervisor
from rtfront.edges.wire.continuity import Notice
from rtfront.edges.wire.messages import Message, Status
from rtfront.edges.wire.publisher import Publisher
from rtfront.edges.wire.subscriber import Subscriber, WireTimeout
from rtfront.errors import WireError


class Relay:
    """Publishes the features of the vowels at `endpoint`. `options` are `Subscriber`'s.

    It passes the source's status on, so that its own subscribers get a heartbeat and an end.
    """

    def __init__(self, endpoint: str, publisher: Publisher, **options: Any) -> None:
        self._endpoint, self._publisher, self._options = endpoint, publisher, options
        self._status = Status(state="waiting", source=endpoint)
        self._stream: str | None = None
        self._detector = FeatureDetector()
        self._stopping = threading.Event()

    def run(self, subscribers: int = 0) -> None:
        """Subscribes once it has `subscribers` of its own. Call it on the main thread."""
        publisher, supervisor = self._publisher, Supervisor()
        greeting = f"Publishing the features of {self._endpoint} on {publisher.endpoint}"
        printer = Printer(publisher.local_endpoint, topics="features")
        with supervisor.catching_signals():
            displays = [
                supervisor.start(printer),
                supervisor.start(notice_printer(publisher.local_endpoint, greeting)),
            ]
            worker = supervisor.start(lambda: self._work(subscribers), stops=True)
            reason = supervisor.await_stop()
            self._stopping.set()
            worker.join()
            publisher.publish(self._status.ended(reason))
            supervisor.finish(displays, reason, printer.progress)
        printer.exit_if_incomplete()

    def _work(self, subscribers: int) -> None:
        if subscribers:
            say_if_possible(f"Waiting for {subscribers} to subscribe to {self._publisher.endpoint}")
        while not self._publisher.await_subscribers(subscribers, HEARTBEAT / 2):
            if self._stopping.is_set():
                return
            self._beat()
        options = {"topics": ("vowel", "status"), "on_notice": self._pass_on, **self._options}
        with Subscriber(self._endpoint, timeout=HEARTBEAT / 2, **options) as source:
            while not self._stopping.is_set():
                try:
                    if not (message := source.receive()):
                        break
                    self._take(message)
                except WireTimeout:
                    self._beat()
        if source.status and source.status.error and not self._stopping.is_set():
            raise WireError(f"The publisher failed: {source.status.error}")

    def _take(self, message: Message) -> None:
        header, event = message.header, message.event
        if header.stream == self._publisher.stream:
            raise WireError(
                f"{self._endpoint} is this command's own output. Give that of `rtfront live`."
            )
        if header.stream != self._stream:
            self._stream, self._detector = header.stream, FeatureDetector()
        if isinstance(event, Landmark):
            features = dataclasses.replace(
                self._detector.detect(event), landmark_stream=header.stream, landmark_seq=header.seq
            )
            self._publisher.publish(features, heard_at=header.heard_at)
        elif isinstance(event, Status):
            # Another stream may follow, so only `run` says that this one has ended.
            state = "waiting" if event.state == "ended" else event.state
            self._status = dataclasses.replace(event, state=state, notice=None, error=None)
            self._beat()

    def _pass_on(self, notice: Notice) -> None:
        if notice.kind == "quiet":
            self._status = dataclasses.replace(self._status, state="waiting")
        if notice.kind != "end" or self._options.get("follow"):
            self._beat(notice.text)

    def _beat(self, notice: str | None = None) -> None:
        self._publisher.publish(dataclasses.replace(self._status, notice=notice))
        self._publisher.wanted()  # keeps house
