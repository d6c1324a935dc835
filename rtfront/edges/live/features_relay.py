"""The LAFF detectors as a process of their own: `vowel` in from one socket, `features` out."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Unpack

from rtfront.analysis.events import Landmark, VowelEnd
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.phones.inventories import Vowels
from rtfront.edges.live.supervisor import Display, Progress, Supervisor
from rtfront.edges.messages.continuity import Notice
from rtfront.edges.messages.encoder import Encoder
from rtfront.edges.messages.topics import HEARTBEAT, WHOLE_FEATURES, Message, Status
from rtfront.edges.wire.publisher import Publisher
from rtfront.edges.wire.subscriber import Options, Subscriber, WireTimeout
from rtfront.errors import WireError


class Relay:
    """Publishes the features of the vowels at `endpoint`. `options` are `Subscriber`'s.

    With `whole` it publishes those of each whole vowel too, for which the source must track it.
    It passes the source's status on, so that its own subscribers get a heartbeat and an end.
    """

    def __init__(
        self,
        endpoint: str,
        publisher: Publisher,
        *,
        vowels: Vowels = None,
        whole: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self._endpoint, self._publisher, self._options = endpoint, publisher, options
        self._encoder = Encoder(publisher.send)
        self._status = Status(state="waiting", source=endpoint)
        self._run: str | None = None
        self._topics = ["vowel", "status", "track"] if whole else ["vowel", "status"]
        # By stream, since a server has one for each caller.
        self._detectors: dict[str, FeatureDetector] = defaultdict(partial(FeatureDetector, vowels))
        self._supervisor = Supervisor()

    def run(self, displays: Sequence[Display], progress: Progress, subscribers: int = 0) -> None:
        """Subscribes once it has `subscribers` of its own, and then loses nothing for them.

        Call it on the main thread.
        """
        supervisor = self._supervisor
        with supervisor.catching_signals():
            threads = [supervisor.show(display) for display in displays]
            worker = supervisor.start(lambda: self._work(subscribers), stops=True)
            reason = supervisor.await_stop()
            give_up = supervisor.interrupted_from_now()
            worker.join()
            self._encoder.publish(self._status.ended(reason))
            self._publisher.finish(give_up)
            supervisor.finish(threads, reason, progress)

    def _work(self, subscribers: int) -> None:
        stopping = self._supervisor.is_interrupted
        while not self._publisher.await_subscribers(subscribers, HEARTBEAT / 2):
            if stopping():
                return
            self._beat()
        if subscribers:
            self._publisher.lose_nothing_for_current_subscribers(
                stopping, self._encoder.repeat_status
            )
        options: Options = {**self._options, "timeout": HEARTBEAT / 2, "on_notice": self._pass_on}
        with Subscriber(self._endpoint, topics=self._topics, **options) as source:
            while not stopping():
                try:
                    if not (message := source.receive()):
                        break
                    self._take(message)
                except WireTimeout:
                    self._beat()
        if source.status and source.status.error and not stopping():
            raise WireError(f"The publisher failed: {source.status.error}")

    def _take(self, message: Message) -> None:
        header, event = message.header, message.event
        if header.stream == self._encoder.stream:
            raise WireError(
                f"{self._endpoint} is this command's own output. Give that of `rtfront live`."
            )
        if header.run != self._run:
            self._run = header.run
            self._detectors.clear()
        if isinstance(event, Landmark):
            features = dataclasses.replace(
                self._detectors[header.stream].detect(event),
                landmark_stream=header.stream,
                landmark_seq=header.seq,
            )
            self._encoder.publish(features, heard_at=header.heard_at)
        elif isinstance(event, VowelEnd):
            features = dataclasses.replace(
                self._detectors[header.stream].detect(event), landmark_stream=header.stream
            )
            heard_at = header.heard_at and header.heard_at - (event.time - event.landmark_time)
            self._encoder.publish(features, heard_at=heard_at, route=WHOLE_FEATURES)
        elif isinstance(event, Status) and header.server:
            if event.state == "ended":
                self._detectors.pop(header.stream, None)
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
        self._encoder.publish(dataclasses.replace(self._status, notice=notice))
        self._publisher.wanted()  # which reads the news of subscribers
