"""Names for vowels that stay the same from run to run, wherever their files are."""

import base64
import hashlib

from rtfront.edges.labels.labelled_phones import LabelledPhone


def token_id(fingerprint: str, vowel: LabelledPhone) -> str:
    """Users' decisions are stored under these, so they must never come out otherwise."""
    text = f"{fingerprint}/{vowel.speaker}/{vowel.start:.4f}/{vowel.end:.4f}"
    digest = hashlib.sha256(text.encode(errors="replace")).digest()
    # With a letter first, no spreadsheet takes one for a number.
    return "t" + base64.b32encode(digest[:10]).decode()[:11].lower()
