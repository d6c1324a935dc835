"""Names for vowels that stay the same from run to run, wherever their files are."""

import base64
import hashlib
import os
from pathlib import Path

from rtfront.edges.labels.labelled_phones import LabelledPhone

_SAMPLED = 1 << 22  # bytes: all of a short recording, whose middle may be silent


def fingerprint(sound: Path) -> str:
    """Of a file's name, size and middle. Many folders may have a `take1.wav`, and may be moved."""
    digest = hashlib.sha256(os.fsencode(sound.stem))
    if sound.is_file():  # a pipe can be read only once
        size = sound.stat().st_size
        with sound.open("rb") as file:
            file.seek(max(size - _SAMPLED, 0) // 2)
            digest.update(b"/%d/" % size + file.read(_SAMPLED))
    return digest.hexdigest()


def token_id(fingerprint: str, vowel: LabelledPhone) -> str:
    """Users' decisions are stored under these, so they must never come out otherwise."""
    text = f"{fingerprint}/{vowel.speaker}/{vowel.start:.4f}/{vowel.end:.4f}"
    digest = hashlib.sha256(text.encode(errors="replace")).digest()
    # With a letter first, no spreadsheet takes one for a number.
    return "t" + base64.b32encode(digest[:10]).decode()[:11].lower()
