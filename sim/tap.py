"""Watch what passes between the host and a simulator."""

from cruet.errors import LinkError
from cruet.link.link import Port
from cruet.link.ports import ProcessPort


class Tap:
    """A port that records both directions. Closing it leaves the simulator running, as a board."""

    patience = ProcessPort.patience

    def __init__(self, port: Port) -> None:
        self.port = port
        self.sent = bytearray()
        self.received = bytearray()
        self.plugged_in = True
        self.requests = 0

    def write(self, data: bytes) -> None:
        if not self.plugged_in:
            raise LinkError("unplugged")
        self.sent += data
        self.requests += 1
        self.port.write(data)

    def read(self, timeout: float) -> bytes:
        data = self.port.read(timeout)
        self.received += data
        return data

    def cost(self) -> tuple[int, int]:
        """The bytes both ways, and the requests, since the last call. No request waits twice."""
        cost = len(self.sent) + len(self.received), self.requests
        self.sent, self.received, self.requests = bytearray(), bytearray(), 0
        return cost

    def close(self) -> None:
        """The next session uses the same simulator."""
