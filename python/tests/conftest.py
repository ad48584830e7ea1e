import os
import socketserver
import threading
from pathlib import Path

import pytest

import twinsmith

SEED = Path(__file__).with_name("seed.yaml")

for name in list(os.environ):
    if name.lower().endswith("_proxy") or name.startswith(("LANGCHAIN_", "LANGSMITH_")):
        del os.environ[name]
os.environ["LANGSMITH_TRACING"] = "false"


@pytest.fixture(scope="session")
def base_world():
    with twinsmith.mockworld("Refunds", services=["stripe", "sendgrid", "zendesk"], data=SEED) as world:
        yield world


class StandIn(socketserver.ThreadingTCPServer):
    """A host that is no twin. It counts connections, and `/redirect?URL` sends a client on."""

    daemon_threads = True

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            self.server.connections += 1
            first = self.rfile.readline().decode("latin-1")
            while self.rfile.readline().strip():
                pass
            _, found, location = first.split(" ")[1].partition("/redirect?")
            head = f"302 Found\r\nLocation: {location}" if found else "200 OK"
            body = '{"from": "stand-in"}'
            head += f"\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
            self.wfile.write(f"HTTP/1.1 {head}\r\n\r\n{body}".encode())

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.connections = 0
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


@pytest.fixture
def stand_in():
    with StandIn() as server:
        yield server


@pytest.fixture(scope="session")
def provider():
    with StandIn() as server:
        yield server


@pytest.fixture(scope="session")
def permissive_world(provider):
    with twinsmith.mockworld("Permissive", services=["stripe"], allow=[provider.host]) as world:
        yield world
