"""Requests and responses."""

from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from typing import NamedTuple

# Not `mimetypes`, which on Windows believes a registry that may call scripts plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

# Contents by their path in the URL.
Files = Mapping[str, bytes]


class Request(NamedTuple):
    path: str
    query: str
    # By names in lower case. The values of one that is repeated are joined with commas.
    headers: Mapping[str, str]

    @property
    def subprotocols(self) -> list[str]:
        return self.headers.get("sec-websocket-protocol", "").replace(",", " ").split()


class Response(NamedTuple):
    status: HTTPStatus
    body: bytes
    headers: Mapping[str, str]


def read_files(folder: Path, prefix: str = "/") -> dict[str, bytes]:
    paths = [path for path in folder.iterdir() if path.suffix in _TYPES]
    return {prefix + path.name: path.read_bytes() for path in paths}


def file_response(files: Files, path: str, headers: Mapping[str, str] = {}) -> Response:
    path = "/index.html" if path == "/" else path
    if path not in files:
        return text_response("There is no such page.", HTTPStatus.NOT_FOUND)
    return _response(HTTPStatus.OK, PurePosixPath(path).suffix, files[path], headers)


def text_response(
    text: str, status: HTTPStatus = HTTPStatus.OK, headers: Mapping[str, str] = {}
) -> Response:
    return _response(status, ".txt", f"{text}\n".encode(), headers)


def _response(status: HTTPStatus, suffix: str, body: bytes, extra: Mapping[str, str]) -> Response:
    headers = {
        "Content-Type": f"{_TYPES[suffix]}; charset=utf-8",
        "Cache-Control": "no-cache",
        "Content-Security-Policy": _POLICY,
        "Cross-Origin-Resource-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        **extra,
    }
    return Response(status, body, headers)
