"""A local server that publishes files, and fails in the ways that it is told to."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Publisher(BaseHTTPRequestHandler):
    """Each request takes one of `server.faults`: "hang up", "cut", or a status and headers."""

    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.tokens.append(self.headers["Authorization"])
        fault = self.server.faults.pop(0) if self.server.faults else None
        body = self.server.files.get(self.path)
        if fault == "hang up":
            return
        if isinstance(fault, tuple) or body is None:
            (status, headers), body = fault or (404, {}), b""
        else:
            status, headers = 200, {}
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        if self.server.states_length:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, *arguments):
        pass


@contextmanager
def publisher(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        server.files, server.faults, server.states_length = {}, [], True
        server.requests, server.tokens = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
