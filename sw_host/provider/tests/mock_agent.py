"""An agent that takes requests to sign, and answers as a test tells it to."""

import socketserver
import threading
from contextlib import contextmanager, suppress

from sw_host.tests.agent import services


def _receive(connection):
    """A request's first frame and its message, or None once the client has left."""
    with suppress(EOFError, OSError):
        head, message = services.wire.receive(connection), b""
        while "end" not in (frame := services.wire.receive(connection)):
            message += frame.data("data")
        return head, message


@contextmanager
def mock_agent(monkeypatch, answer, *, hang_up=False):
    """Sends the bytes of answer(head, message). Yields the requests that arrive whole."""
    requests = []

    class Client(socketserver.BaseRequestHandler):
        def handle(self):
            while request := _receive(self.request):
                requests.append(request)
                self.request.sendall(answer(*request))
                if hang_up:
                    return

    with (
        services.short_folder() as folder,
        socketserver.ThreadingUnixStreamServer(str(folder / "mock"), Client) as server,
    ):
        monkeypatch.setenv("CRUET_AGENT", str(folder / "mock"))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield requests
        finally:
            server.shutdown()
