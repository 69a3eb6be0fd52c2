"""A loopback address that apprise can notify."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Receiver:
    def __init__(self):
        self.port = 0
        self.status = 200
        self.received = []  # (path, text)

    def address(self, path="gm"):
        return f"json://127.0.0.1:{self.port}/{path}"

    def texts(self, path="gm"):
        return [text for at, text in self.received if at == f"/{path}"]


@contextmanager
def receiver():
    inbox = Receiver()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if inbox.status == 200:
                inbox.received.append((self.path, body["message"]))
            self.send_response(inbox.status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        inbox.port = server.server_port
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield inbox
        finally:
            server.shutdown()
