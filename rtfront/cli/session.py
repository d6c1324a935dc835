"""Puts together what `rtfront live` and `rtfront demo` run: a source, a publisher and displays."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from rtfront.analysis.settings import Settings
from rtfront.cli.output_options import Outputs
from rtfront.edges.audio.microphone import Microphone
from rtfront.edges.audio.paced_file import DEMO_SPEECH, PacedFile
from rtfront.edges.audio.pipe import Pipe
from rtfront.edges.audio.portaudio import hide_library_chatter
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.audio.recorder import Recorder
from rtfront.edges.audio.source import Source
from rtfront.edges.displays.printing import Printer, notice_printer, report_gap, say_if_possible
from rtfront.edges.live.broadcast import Broadcast
from rtfront.edges.live.stream import SoundSink, Watcher
from rtfront.edges.live.supervisor import Display
from rtfront.edges.wire import DEFAULT_ENDPOINT
from rtfront.edges.wire.endpoints import EndpointInUse
from rtfront.edges.wire.publisher import Publisher
from rtfront.edges.wire.subscriber import Subscriber


def open_source(
    path: Path | None, rate: int | None, device: str | None, channel: int | None
) -> Source:
    """Standard input if there is a `rate`, or else the file, or else the microphone."""
    if rate:
        return Pipe(sys.stdin.fileno(), rate)
    if path:
        return PacedFile(path)
    hide_library_chatter()
    return Microphone(device, channel=channel, rescan=True)


def run_live(source: Source, publisher: Publisher, settings: Settings, outputs: Outputs) -> None:
    _run(source, publisher, settings, outputs)


def run_demo(endpoint: str | None, settings: Settings, outputs: Outputs) -> None:
    """Without an `endpoint` it takes the default one, or any free port if that is busy."""
    try:
        publisher = Publisher(endpoint or DEFAULT_ENDPOINT)
    except EndpointInUse:
        if endpoint:
            raise
        publisher = Publisher("tcp://127.0.0.1:*")
    open_speech = partial(PacedFile, DEMO_SPEECH)
    with publisher, closing(open_speech()) as source:
        _run(source, publisher, settings, outputs, by_socket=True, again=open_speech)


def _run(
    source: Source,
    publisher: Publisher,
    settings: Settings,
    outputs: Outputs,
    *,
    by_socket: bool = False,
    again: Callable[[], Source] | None = None,
) -> None:
    """Each display is imported only if it is shown. For the page, `again` repeats the source.

    With `by_socket`, what is printed has been through the real socket, as for any subscriber.
    """
    subscribe = partial(Subscriber, publisher.endpoint) if by_socket else publisher.tap
    in_terminal = sys.stdout.isatty() and os.environ.get("TERM") not in ("dumb", "unknown")
    wants_features = outputs.features or outputs.vowels is not None
    displays: list[Display] = []
    sound_sinks: list[SoundSink] = []
    watchers: Sequence[Watcher] = ()
    printer = page = None
    addresses, announcements = [publisher.endpoint], []
    with ExitStack() as stack:
        if outputs.record:
            recorder = Recorder(outputs.record, source.sample_rate)
            sound_sinks.append(stack.enter_context(closing(recorder)).add)
        if outputs.web or outputs.port is not None:
            from rtfront.cli.page import open_page

            sound = RecentSound(source.sample_rate, settings.get("channel"))
            sound_sinks.append(sound.add)
            page = open_page(stack, source, settings, outputs, sound, again)
            source, watchers = page.source, page.watchers
            displays.append(page.server)
            addresses.insert(0, page.server.url)
            announcements.append(page.announcement)
        if in_terminal:
            from rtfront.edges.displays.terminal.scene import TOPICS
            from rtfront.edges.displays.terminal.view import TerminalView

            feed = subscribe(topics=TOPICS, on_notice=lambda notice: None)
            view = TerminalView(feed, "  ".join(addresses), outputs.vowels)
            displays.append(stack.enter_context(view))
        else:
            topics = ["vowel", *["features"] * wants_features, *["word"] * ("words" in settings)]
            displays.append(printer := Printer(subscribe(topics=topics, on_notice=report_gap)))
        if not (in_terminal and sys.stderr.isatty()):  # there, the view shows the notices
            greeting = f"Publishing {source.name} ({source.sample_rate} Hz) on {publisher.endpoint}"
            displays.append(notice_printer(publisher, greeting))

        broadcast = Broadcast(
            source,
            publisher,
            settings,
            vowels=outputs.vowels,
            sound_sinks=sound_sinks,
            watchers=watchers,
        )
        if count := outputs.subscribers:
            announcements.append(f"Waiting for {count} to subscribe to {publisher.endpoint}")
        for text in announcements:
            say_if_possible(text)

        def progress() -> int:
            """A page that outlives its recording is getting on for as long as it is open."""
            if page and page.server.is_staying():
                return time.monotonic_ns()
            return printer.progress() if printer else 0

        broadcast.run(displays, progress, subscribers=count + by_socket, lossless=count > 0)
    if printer:
        printer.exit_if_incomplete()
