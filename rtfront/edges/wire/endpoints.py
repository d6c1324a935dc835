"""Binds a socket, after checking what ZeroMQ would let pass."""

import errno
import ipaddress
import socket
from pathlib import Path

import zmq

from rtfront.edges.wire import DEFAULT_ENDPOINT
from rtfront.errors import WireError


class EndpointInUse(WireError):
    """Another program is bound there."""


def bind(publisher: zmq.Socket, endpoint: str) -> str:
    """Returns the endpoint that was bound, with the port filled in if it was `*`."""
    transport, _, address = endpoint.partition("://")
    if transport == "tcp":
        target = f"tcp://{checked_tcp_address(address, encrypted=bool(publisher.curve_server))}"
        publisher.ipv6 = address.startswith("[")
    elif transport == "ipc" and zmq.has("ipc"):
        target = endpoint
        _check_ipc_path(address)
    else:
        raise WireError(f"Can't publish on {endpoint!r}. Use the form {DEFAULT_ENDPOINT}.")
    try:
        publisher.bind(target)
    except zmq.ZMQError as error:
        if error.errno == zmq.EADDRINUSE:
            raise _in_use(endpoint) from error
        raise WireError(
            f"Can't publish on {endpoint}: {zmq.strerror(error.errno or 0)}. "
            "Choose another endpoint with --bind."
        ) from error
    if transport == "ipc":
        Path(address).chmod(0o600)
    return publisher.getsockopt_string(zmq.LAST_ENDPOINT)


def checked_tcp_address(address: str, *, encrypted: bool) -> str:
    """The `host:port` to bind. Refuses one that other machines could listen to in the clear."""
    host, port = host_and_port(address)
    host = "127.0.0.1" if host == "localhost" else host
    if not encrypted and not _is_loopback(host):
        raise WireError(
            f"tcp://{address} would let other machines follow what is said. Bind to 127.0.0.1, "
            "or make keys with `rtfront keygen` and pass --key and --allow."
        )
    return f"{host}:{port}"


def host_and_port(address: str) -> tuple[str, str]:
    host, _, port = address.rpartition(":")
    # ZeroMQ would wrap a port above 65535 around.
    if not host or not (port == "*" or (port.isdecimal() and int(port) < 65536)):
        raise WireError(f"tcp://{address} has no valid port. Use the form {DEFAULT_ENDPOINT}.")
    return host, port


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:  # `*`, or the name of an interface
        return False


def _check_ipc_path(address: str) -> None:
    """ZeroMQ deletes whatever is at the path, so allow only a socket that nobody listens on."""
    # Without a file, no permissions could keep other users out.
    if not address or address.startswith(("@", "*")):
        raise WireError(f"ipc://{address} names no file. Give a path, as in ipc:///tmp/rtfront.")
    path = Path(address)
    if not path.is_socket():
        if path.exists() or path.is_symlink():
            raise WireError(f"{path} exists and is not a socket. Choose another path with --bind.")
        return
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        if probe.connect_ex(address) != errno.ECONNREFUSED:
            raise _in_use(f"ipc://{address}")


def _in_use(endpoint: str) -> EndpointInUse:
    return EndpointInUse(
        f"{endpoint} is in use. Stop the program that holds it, or choose another with --bind."
    )
