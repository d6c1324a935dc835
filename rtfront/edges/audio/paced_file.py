"""A sound file, played into a ring at its own pace as a microphone would."""

import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from rtfront._kernels.ring import Ring
from rtfront.edges.audio.sound import open_sound
from rtfront.edges.audio.source import BLOCK_SECONDS, RING_SECONDS, Audio, Kind

DEMO_SPEECH = Path(__file__).with_name("demo.ogg")


class PacedFile:
    kind: Kind = "file"
    can_wait = is_recording = True

    def __init__(self, path: Path) -> None:
        self.name = os.fsencode(path.name).decode(errors="replace")  # JSON must be UTF-8
        self._file = ExitStack()
        self._sound = self._file.enter_context(open_sound(path))
        self.sample_rate: int = self._sound.samplerate
        self._closed = threading.Event()
        self._playing = False

    def __iter__(self) -> Iterator[Audio]:
        ring = Ring(RING_SECONDS * self.sample_rate, self._sound.channels)
        played: Future[None] = Future()
        self._playing = True
        threading.Thread(target=self._play, args=(ring, played), daemon=True).start()
        finished = False
        while not finished:
            finished = played.done()
            samples, _, _ = ring.read(0 if finished else 1)
            if len(samples):
                yield Audio(samples, time.time())
        played.result()

    def close(self) -> None:
        self._closed.set()
        if not self._playing:  # or else the player closes it, between two reads
            self._file.close()

    def _play(self, ring: Ring, played: Future[None]) -> None:
        nothing = np.empty((0, self._sound.channels), np.float32)
        try:
            with self._file:
                self._pace(ring)
            played.set_result(None)
        except Exception as error:
            played.set_exception(error)
        ring.write(nothing)  # wakes the reader

    def _pace(self, ring: Ring) -> None:
        frames = round(BLOCK_SECONDS * self.sample_rate)
        due = time.monotonic()
        for piece in self._sound.blocks(20 * frames):
            for start in range(0, len(piece), frames):
                block = piece[start : start + frames]
                due += len(block) / self.sample_rate
                time.sleep(max(0, due - time.monotonic()))
                while ring.room < len(block) and not self._closed.wait(BLOCK_SECONDS):
                    pass  # unlike a microphone, a file can wait for a slow reader
                if self._closed.is_set():
                    return
                ring.write(block)
