"""A web server on loopback that answers with a function, and can misbehave as real ones do."""

import threading
from collections.abc import Iterable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query.replace(";", "&")))

    @property
    def cookies(self):
        return dict(parse_qsl(self.headers.get("Cookie", "").replace("; ", "&")))

    def form(self, charset="utf-8"):
        return dict(parse_qsl(self.body.decode("ascii"), keep_blank_values=True, encoding=charset))


@dataclass
class Response:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    """Bytes put on the wire as they come, after which the connection is closed. With none, a dropped connection."""

    chunks: Iterable[bytes] = ()


def redirect(address, status=302, **headers):
    return Response("", status, {"Location": address} | headers)


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.stopped = threading.Event()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            super().handle()

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body)
        self.server.requests.append(request)
        response = Raw() if self.server.stopped.is_set() else self.server.answer(request)
        if isinstance(response, Raw):
            self.close_connection = True
            for chunk in response.chunks:
                self.wfile.write(chunk)
            return
        content = response.body.encode() if isinstance(response.body, str) else response.body
        self.send_response(response.status)
        for name, value in ({"Content-Type": "text/html; charset=utf-8"} | response.headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serve(answer, tls=None):
    """`answer` takes a Request and gives a Response or Raw. `tls` is an SSL context."""
    with Server(answer) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.url = server.url.replace("http:", "https:")
        thread = threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True)
        thread.start()
        try:
            yield server
        finally:
            server.stopped.set()
            server.shutdown()
            thread.join()
