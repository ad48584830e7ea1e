"""Hooks in the standard library: `http.client`, which `urllib` is built on, and name lookup."""

import socket
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from .routes import Address, refuse_vendor, route
from .wrap import Function, around


class DirectConnection(HTTPConnection):
    """A connection that no run diverts or refuses, for the control API."""


def hook_http_client() -> None:
    @around(HTTPConnection, "putrequest")
    def putrequest(original: Function, connection: Any, method: str, url: str, *args: Any, **kwargs: Any) -> Any:
        if isinstance(connection, DirectConnection):
            return original(connection, method, url, *args, **kwargs)
        if connection._tunnel_host:
            target = Address(connection._tunnel_host, connection._tunnel_port)
        else:
            target = Address.of(url) if is_absolute(url) else Address(connection.host, connection.port)
        twin = route(*target)
        # An open socket leads to where the last request went.
        if twin != getattr(connection, "_twinsmith_twin", None) and connection.sock:
            connection.sock.close()
            connection.sock = None
        connection._twinsmith_twin = twin
        if twin and not connection.sock:
            connection.sock = socket.create_connection(twin, connection.timeout)
            connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return original(connection, method, path_of(url) if twin else url, *args, **kwargs)


def hook_name_lookup() -> None:
    @around(socket, "getaddrinfo")
    def getaddrinfo(original: Function, host: str | bytes | None, *args: Any, **kwargs: Any) -> Any:
        if host:
            refuse_vendor(host if isinstance(host, str) else host.decode("latin-1"))
        return original(host, *args, **kwargs)


def is_absolute(url: str) -> bool:
    """A request to a proxy names the whole URL, where any other has only a path."""
    return url.lower().startswith(("http://", "https://"))


def path_of(url: str) -> str:
    if not is_absolute(url):
        return url
    parts = urlsplit(url)
    return (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
