"""Adds the web page to `rtfront live` and `rtfront demo`."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import NamedTuple

from rtfront.analysis.settings import Settings
from rtfront.cli.output_options import Outputs
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.audio.source import Source
from rtfront.edges.displays.web.page import LivePage
from rtfront.edges.displays.web.playback import Playback
from rtfront.edges.live.stream import Watcher
from rtfront.edges.serve.local import LocalServer


class Page(NamedTuple):
    server: LocalServer
    source: Source  # to be read in place of the one given
    announcement: str
    watchers: Sequence[Watcher] = ()


def open_page(
    stack: ExitStack,
    source: Source,
    settings: Settings,
    outputs: Outputs,
    sound: RecentSound,
    again: Callable[[], Source] | None,
) -> Page:
    """`again` repeats the source. What is opened closes with `stack`."""
    recorded = source.is_recording
    page = LivePage(outputs.vowels, host=True)
    server = stack.enter_context(LocalServer(outputs.port, page, sound, settings, stays=recorded))
    if recorded:
        source = stack.enter_context(closing(Playback(source, server.await_viewer, again)))
    announcement = f"Open {server.url} in a browser{' to start' if recorded else ''}."
    return Page(server, source, announcement, [server])
