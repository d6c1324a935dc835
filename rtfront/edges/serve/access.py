"""Who may reach a server, and what that takes beyond this machine."""

import re
from collections.abc import Sequence
from pathlib import Path

from rtfront.edges.text import open_text
from rtfront.edges.websocket.guard import Guard, is_loopback
from rtfront.errors import InputError

_TOKEN = re.compile(r"[!-~]{16,512}")
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/*\s]+")
_MAKE_ONE = 'Make one with `python -c "import secrets; print(secrets.token_urlsafe())"`.'


def read_tokens(token: str | None, file: Path | None) -> list[str]:
    """The `token`, and each line of the `file`."""
    tokens = [token.strip()] if token else []
    if file:
        try:
            with file.open("rb") as binary:
                listed = [line.strip() for line in open_text(binary) if line.strip()]
        except UnicodeError:
            listed = []
        if not listed:
            raise InputError(f"{file} holds no token. {_MAKE_ONE}")
        tokens += listed
    if not all(map(_TOKEN.fullmatch, tokens)):
        raise InputError(f"A token needs 16 to 512 characters of ASCII, and no space. {_MAKE_ONE}")
    return tokens


def checked_guard(
    host: str, tokens: Sequence[str], origins: Sequence[str], *, has_tls: bool, has_proxy: bool
) -> Guard:
    """Refuses to let strangers in, or speech out in the clear."""
    if (has_proxy or not is_loopback(host)) and not tokens:
        raise InputError(
            f"Other machines need a token: set RTFRONT_TOKEN, or give --token-file. {_MAKE_ONE}"
        )
    if not (is_loopback(host) or has_tls or has_proxy):
        raise InputError(
            f"On {host}, speech and tokens would cross the network in the clear. Give --tls-cert "
            "and --tls-key, or --behind-tls-proxy if a proxy provides TLS."
        )
    sites = [origin.lower().removesuffix("/") for origin in origins]
    for site in sites:
        if not _ORIGIN.fullmatch(site):
            raise InputError(f"{site} is no site. Use the form --allow-origin https://example.org.")
    # Browsers leave the usual port out.
    sites = [re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", site) for site in sites]
    return Guard(tokens, sites, is_secure=has_tls or has_proxy)
