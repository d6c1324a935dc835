"""How much sound a file says that it holds. Decoders trust that or trim it, and never tell."""

import struct
from pathlib import Path
from typing import BinaryIO, NamedTuple

from rtfront.edges.audio.decoder import JOINED, damaged

# Writers miscount a header or pad a block, so this many bytes more or less are no sign of loss.
SLACK = 512
# A program that writes to a pipe states about 2 GB, or else 4.
_PIPE_SIZES = range(0x7F00_0000, 0x8000_1000)
_MPEG_1_KILOBITS = (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_MPEG_2_KILOBITS = (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
_WMA_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")


class Mp3Header(NamedTuple):
    """The Xing header of an MP3 file."""

    mpeg_frames: int
    end: int  # the byte after the last frame
    encoder_delay: int  # samples


def unstated_samples(path: Path) -> int | None:
    """The byte at which a WAV file's samples start, if they go on past what its header says.

    A recorder that crashed, or wrote to a pipe, leaves such a file. Raises `InputError` for an
    uncompressed file that holds less than its header says, or more that can't be read.
    """
    with path.open("rb") as file:
        size = size_without_tags(file, path.stat().st_size)
        if _read(file, 4, 4) == b"ftyp" and _holds_a_second_mp4(file, size):
            raise damaged(path, JOINED)
        kind, (start, end) = _read(file, 0, 4), _extent(file)
        if end is not None and end > size + SLACK:
            raise damaged(path)
        if end is not None and end >= size - SLACK:
            return None
        after = _chunks(file, end, size, kind) if end else []
    if kind in after:
        raise damaged(path, JOINED)
    if after or not start:
        return None
    if kind not in (b"FORM", b".snd", b"caff"):
        return start
    if end is None and size < _PIPE_SIZES.start:
        return None
    raise damaged(path, "holds more than its header says")


def _extent(file: BinaryIO) -> tuple[int, int | None]:
    """Where the samples start (0 if that is not looked for), and where they are said to end."""
    head = _read(file, 0, 1024).ljust(1024)
    if head[:4] in (b"RIFF", b"RIFX", b"RF64", b"FORM") and head[8:11] in (b"WAV", b"AIF"):
        order, at = ">I" if head[:4] in (b"RIFX", b"FORM") else "<I", 12
        while len(chunk := _read(file, at, 8)) == 8:
            at, (size,) = at + 8, struct.unpack(order, chunk[4:])
            if chunk[:4] == b"data" and head[:4] == b"RF64":
                return at, at + int.from_bytes(head[28:36], "little")
            if chunk[:4] in (b"data", b"SSND"):
                return at, _end(at, size)
            at += size + size % 2
    elif head[:4] == b"riff":  # Wave64
        size = int.from_bytes(head[16:24], "little")
        return 0, size if size < 2**62 else None
    elif head[:4] == b"caff":
        at = 8
        # A size of -1, as for a pipe, is not stated.
        while len(chunk := _read(file, at, 12)) == 12 and chunk[4:7] == b"\0\0\0":
            start, at = at + 12, at + 12 + int.from_bytes(chunk[4:])
            if chunk[:4] == b"data":
                return start, at
    elif (at := head.find(_WMA_PROPERTIES, 0, 900)) > 0:
        # Its size is not valid in a broadcast.
        is_broadcast = head[at + 88] & 1
        return 0, None if is_broadcast else int.from_bytes(head[at + 40 : at + 48], "little")
    elif head[:4] == b".snd":
        start, size = struct.unpack(">II", head[4:12])
        return start, _end(start, size)
    elif head[:4] == b"NIST" and b"embedded" not in head:
        fields = {words[0]: words[-1] for line in head.splitlines() if (words := line.split())}
        count, width = (fields.get(name, b"") for name in (b"sample_count", b"sample_n_bytes"))
        # Writers disagree on whether the count is of one channel or of all, so this is the least.
        if count.isdigit() and width.isdigit():
            return 0, 1024 + int(count) * int(width)
    return 0, None


def _end(start: int, size: int) -> int | None:
    return None if size in _PIPE_SIZES or size >= 0xFFFF_0000 else start + size


def _chunks(file: BinaryIO, at: int, size: int, kind: bytes) -> list[bytes]:
    """The names of the chunks from here on, as far as another file of this `kind`.

    There are none if these bytes are samples.
    """
    names: list[bytes] = []
    while True:
        for start in (at + at % 2, at):  # not every writer pads to an even length
            chunk = _read(file, start, 8)
            if chunk[:4] == kind or chunk.startswith(b"ID3"):
                return [*names, chunk[:4]]
            length = min(int.from_bytes(chunk[4:], "little"), int.from_bytes(chunk[4:], "big"))
            if all(32 <= byte < 127 for byte in chunk[:4]) and start + length < size:
                break
        else:
            return names
        names.append(chunk[:4])
        at = start + 8 + length


def _holds_a_second_mp4(file: BinaryIO, size: int) -> bool:
    """FFmpeg would read the first alone."""
    at, length = 0, 8
    while length >= 8 and at < size:
        box = _read(file, at, 16)
        if at and box[4:8] == b"ftyp":
            return True
        length = int.from_bytes(box[8:] if box[:4] == b"\0\0\0\1" else box[:4])
        at += length
    return False


def size_without_tags(file: BinaryIO, size: int) -> int:
    """Taggers append ID3 and APE tags to files of any format."""
    if _read(file, size - 128, 3) == b"TAG":
        size -= 128
    if (footer := _read(file, size - 32, 32)).startswith(b"APETAGEX"):
        size -= int.from_bytes(footer[12:16], "little")
    return size


def ends_inside_an_ogg_page(file: BinaryIO, size: int) -> bool:
    tail = _read(file, size - (1 << 16), 1 << 16)
    page = tail[tail.rfind(b"OggS\0") :]
    return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])


def mp3_header(file: BinaryIO) -> Mp3Header | None:
    start = _after_id3(file, 0)
    frame = _read(file, start, 256).ljust(256, b"\0")
    at = max(frame.find(b"Xing", 0, 48), frame.find(b"Info", 0, 48))
    flags, mpeg_frames, size = struct.unpack_from(">III", frame, at + 4)
    if at < 0 or flags & 3 != 3 or not mpeg_frames:
        return None
    encoder = at + 16 + 100 * bool(flags & 4) + 4 * bool(flags & 8)
    delay = int.from_bytes(frame[encoder + 21 : encoder + 23]) >> 4 if frame[encoder] else 0
    return Mp3Header(mpeg_frames, start + size, delay)


def unbroken_mp3_frames(file: BinaryIO, rate: int) -> int:
    """The samples in an MP3's packets as far as each follows the last. Decoders skip a break."""
    packet, kilobits = (1152, _MPEG_1_KILOBITS) if rate >= 32000 else (576, _MPEG_2_KILOBITS)
    at = frames = 0
    while True:
        head = int.from_bytes(_read(file, at := _after_id3(file, at), 3))
        if head >> 8 == 0x5441:  # TAG, between joined files
            at += 128
        elif head & 0xFFE600 == 0xFFE200 and 0 < (index := head >> 4 & 15) < 15:
            at += packet * 125 * kilobits[index - 1] // rate + (head >> 1 & 1)
            frames += packet
        else:
            return frames


def _after_id3(file: BinaryIO, at: int) -> int:
    while (tag := _read(file, at, 10)).startswith(b"ID3"):
        at += 10 + sum(byte << 7 * n for n, byte in enumerate(reversed(tag[6:])))
    return at


def _read(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(max(at, 0))
    return file.read(count)
