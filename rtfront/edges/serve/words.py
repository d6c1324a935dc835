"""A caller's words to spot, or its text to align. What is slow in that is done by helpers."""

import asyncio
import pickle
import socket
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

from rtfront.analysis.events import Word
from rtfront.analysis.phones.spelling import spelled
from rtfront.analysis.words.align import align_blocks
from rtfront.analysis.words.script import ScriptWord, read_script
from rtfront.edges.audio.pcm import Pcm
from rtfront.edges.audio.source import Audio, Item
from rtfront.edges.pronouncing.pronounce import open_dictionary, pronounce
from rtfront.edges.serve.helpers import Helpers
from rtfront.edges.serve.requests import CallChoices, Refusal
from rtfront.edges.websocket.web_socket import Close
from rtfront.errors import InputError

MOST_PHONES = 2000  # in all the pronunciations of the words to spot
MOST_SOUND = 64 << 20  # bytes of samples, for a text
_FRAMES_A_BLOCK = 1 << 16
_WORDS_A_TURN = 20


async def pronunciations(choices: CallChoices, helpers: Helpers) -> dict[str, list[str]]:
    return await helpers.run(partial(_pronounce, choices))


class TextToAlign:
    """Keeps a caller's sound in memory, to place the words of its text there at the end."""

    def __init__(self, choices: CallChoices, channel: int | None, helpers: Helpers) -> None:
        self._choices, self._channel, self._helpers = choices, channel, helpers
        self.sound = bytearray()

    async def check(self) -> None:
        """Refuses a text that can't be aligned, before it has been read aloud."""
        await self._helpers.run(partial(_check_text, self._choices))

    def add(self, item: Item) -> None:
        assert isinstance(item, Audio)
        if len(self.sound) + item.samples.nbytes > MOST_SOUND:
            limit = f"{MOST_SOUND >> 20} MiB"
            raise Refusal(Close.TOO_BIG, f"A text may have {limit} of sound. Send it in parts.")
        self.sound += item.samples.data

    async def words(self) -> AsyncIterator[list[Word]]:
        """A few at a time."""
        # As an argument, the sound would be pickled in one step, for which all callers would wait.
        ours, theirs = socket.socketpair()
        ours.setblocking(False)
        with theirs:
            sending = asyncio.create_task(self._send(ours))
            try:
                work = partial(_align, self._choices, self._channel, theirs)
                pieces = await self._helpers.run(work)
            finally:
                sending.cancel()
        for piece in pieces:
            yield pickle.loads(piece)
            await asyncio.sleep(0)

    async def _send(self, helper: socket.socket) -> None:
        with helper, suppress(OSError):
            await asyncio.get_running_loop().sock_sendall(helper, memoryview(self.sound))


# The rest runs in a helper.


def _pronounce(choices: CallChoices) -> dict[str, list[str]]:
    found = pronounce(choices.words or (), language=choices.language, dictionary=choices.dictionary)
    if sum(len(spelled(way)) for ways in found.values() for way in ways) > MOST_PHONES:
        raise InputError(f"The words' pronunciations may have {MOST_PHONES} phones in all.")
    return found


def _script(choices: CallChoices) -> list[ScriptWord]:
    return read_script(choices.text or "", open_dictionary(choices.language, choices.dictionary))


def _check_text(choices: CallChoices) -> None:
    _script(choices)


def _align(choices: CallChoices, channel: int | None, sound: socket.socket) -> list[bytes]:
    pcm = Pcm("float32" if choices.encoding == "float32" else "pcm16", choices.channels)
    with sound, sound.makefile("rb") as file:
        blocks = map(pcm.decode, iter(partial(file.read, _FRAMES_A_BLOCK * pcm.frame_bytes), b""))
        words = align_blocks(blocks, choices.rate, _script(choices), channel)
    starts = range(0, len(words), _WORDS_A_TURN)
    return [pickle.dumps(words[at : at + _WORDS_A_TURN]) for at in starts]
