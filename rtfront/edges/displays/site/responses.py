"""Answers HTTP requests: serves a page's files, and lets only that page reach the stream."""

from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path

from websockets import Headers, Request, Response

_SHARED = Path(__file__).with_name("static")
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


class Site:
    """Serves the files of the folder `static` and those in `made`, and the shared ones."""

    def __init__(self, port: int, static: Path, made: Mapping[str, bytes] = {}) -> None:
        self.url = f"http://127.0.0.1:{port}/"
        self.is_opened = False  # whether a browser has begun to load the page
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]
        self._files = {
            prefix + path.name: path.read_bytes()
            for prefix, folder in (("/", static), ("/shared/", _SHARED))
            for path in folder.iterdir()
            if path.suffix in _TYPES
        }
        self._files |= {f"/{name}": content for name, content in made.items()}

    def answer(self, request: Request) -> Response | None:
        """None lets the request become a WebSocket."""
        # Another site can point its own name at 127.0.0.1, but can't change the name it sends.
        host = ",".join(request.headers.get_all("Host"))
        if host not in self._hosts:
            return _refusal(HTTPStatus.FORBIDDEN, f"Open {self.url} instead.")
        path = request.path.partition("?")[0]
        if path == "/stream":
            if request.headers.get_all("Origin") == [f"http://{host}"]:
                return None
            return _refusal(HTTPStatus.FORBIDDEN, "Only rtfront's own page may read the stream.")
        path = "/index.html" if path == "/" else path
        if path not in self._files:
            return _refusal(HTTPStatus.NOT_FOUND, f"There is no such page. Open {self.url}")
        self.is_opened |= path == "/index.html"
        return _response(HTTPStatus.OK, Path(path).suffix, self._files[path])


def _refusal(status: HTTPStatus, text: str) -> Response:
    return _response(status, ".txt", f"{text}\n".encode())


def _response(status: HTTPStatus, suffix: str, body: bytes) -> Response:
    headers = {
        "Content-Type": f"{_TYPES[suffix]}; charset=utf-8",
        "Content-Length": str(len(body)),
        "Connection": "close",
        "Cache-Control": "no-cache",
        "Content-Security-Policy": _POLICY,
        "Cross-Origin-Resource-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(status, status.phrase, Headers(headers), body)
