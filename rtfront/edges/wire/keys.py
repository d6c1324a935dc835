"""CURVE keys: making them, reading them, and letting only listed clients in."""

import os
import struct
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import zmq
import zmq.auth
from zmq.utils import z85

from rtfront.errors import WireError

KeyPath = str | os.PathLike[str]

_ZAP_ENDPOINT = "inproc://zeromq.zap.01"


def generate(name: Path) -> tuple[Path, Path]:
    """Writes `name.key`, which is public, and `name.key_secret`. Never replaces a key."""
    public, secret = Path(f"{name}.key"), Path(f"{name}.key_secret")
    if not public.parent.is_dir():
        raise WireError(f"There is no folder {public.parent}. Make it, or choose another name.")
    for path in (public, secret):
        if path.exists():
            raise WireError(f"{path} exists. Choose another name, or delete it first.")
    for path in (public, secret):  # private before anything is written to them
        path.touch(0o600, exist_ok=False)
    zmq.auth.create_certificates(public.parent, public.stem)
    return public, secret


def secure_publisher(socket: zmq.Socket, key: KeyPath, allowed: Iterable[KeyPath]) -> None:
    """Call it before binding. Clients are checked until the socket's context ends."""
    guests = {z85.decode(_read(path)[0]) for path in allowed}
    socket.curve_publickey, socket.curve_secretkey = _read_pair(key)
    socket.curve_server = True
    socket.zap_domain = b"rtfront"
    requests = socket.context.socket(zmq.REP)
    requests.bind(_ZAP_ENDPOINT)
    threading.Thread(target=_admit, args=(requests, guests), daemon=True).start()


def secure_subscriber(socket: zmq.Socket, key: KeyPath, server_key: KeyPath) -> None:
    socket.curve_publickey, socket.curve_secretkey = _read_pair(key)
    socket.curve_serverkey = _read(server_key)[0]


def _admit(requests: zmq.Socket, guests: set[bytes]) -> None:
    """Answers ZeroMQ's question about each client, by its ZAP protocol.

    pyzmq's authenticator starts the default event loop, which on Windows can't watch a socket.
    """
    with requests, suppress(zmq.ContextTerminated):
        requests.linger = 0
        while True:
            version, number, _, _, _, mechanism, *credentials = requests.recv_multipart()
            listed = mechanism == b"CURVE" and credentials[0] in guests
            requests.send_multipart([version, number, b"200" if listed else b"400", b"", b"", b""])


def _read_pair(path: KeyPath) -> tuple[bytes, bytes]:
    public, secret = _read(path)
    if secret is None:
        raise WireError(f"{path} holds only a public key. Give your own .key_secret file.")
    if os.name == "posix" and os.stat(path).st_mode & 0o077:
        raise WireError(f"Other users can read the secret key {path}. Run `chmod 600` on it.")
    return public, secret


def _read(path: KeyPath) -> tuple[bytes, bytes | None]:
    try:
        keys = zmq.auth.load_certificate(path)
        if all(key is None or len(z85.decode(key)) == 32 for key in keys):
            return keys
    except OSError as error:
        raise WireError(f"Can't read the key {path}. Check its path and permissions.") from error
    except (ValueError, KeyError, IndexError, struct.error):
        pass
    raise WireError(f"{path} is not a key. Make one with `rtfront keygen`.")
