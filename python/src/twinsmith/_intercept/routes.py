"""Decides where a request goes: to a twin, on its own way, or nowhere."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from fnmatch import fnmatchcase
from typing import NamedTuple, NoReturn
from urllib.parse import urlsplit

from .._errors import HostNotAllowed, InputError

_ALLOWED = re.compile(r"(\[[0-9a-f:.]+\]|[\w.*-]+)(?::(\d{1,5}))?")
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_CARRY = "Start the thread inside `with world.run():`, or hand it work with `contextvars.copy_context().run`."


class Address(NamedTuple):
    host: str
    port: int

    @staticmethod
    def of(url: str) -> Address:
        parts = urlsplit(url)
        return Address(parts.hostname or "", parts.port or (443 if parts.scheme in ("https", "wss") else 80))


current: ContextVar[Routes | None] = ContextVar("twinsmith_run", default=None)
# An entry for each run in progress. Readers copy these lists, which is atomic.
_running: list[Routes] = []
_opened: list[Routes] = []


class Routes:
    """The hosts of one world."""

    def __init__(
        self,
        name: str,
        services: Mapping[str, str],
        hosts: Mapping[str, Sequence[str]],
        allow: Sequence[str],
        control: str,
        is_open: Callable[[], bool],
    ) -> None:
        self.name = name
        self.is_open = is_open
        self.has_run = False
        twins = {service: Address.of(url) for service, url in services.items()}
        self.addresses = set(twins.values())
        self.ports = {address.port for address in (*self.addresses, Address.of(control))}
        named = [(pattern.lower(), twins[service]) for service, patterns in hosts.items() for pattern in patterns]
        self._vendors = sorted(named, key=lambda entry: "*" in entry[0])
        self._allowed = parse_allowed(allow)
        for closed in [routes for routes in _opened[:] if not routes.is_open()]:
            with suppress(ValueError):
                _opened.remove(closed)
        _opened.append(self)

    def twin_of(self, host: str) -> Address | None:
        return next((twin for pattern, twin in self._vendors if fnmatchcase(host, pattern)), None)

    def allows(self, target: Address) -> bool:
        names = _LOOPBACK if target.host in _LOOPBACK else (target.host,)
        hosts = [host for host, port in self._allowed if port in (None, target.port)]
        return any(fnmatchcase(name, host) for name in names for host in hosts)

    @contextmanager
    def running(self) -> Iterator[None]:
        self.has_run = True
        # A token could not be reset by a fixture whose two halves run in different contexts.
        outer = current.get()
        current.set(self)
        _running.append(self)
        try:
            yield
        finally:
            _running.remove(self)
            current.set(outer)


def parse_allowed(allow: Sequence[str]) -> list[tuple[str, int | None]]:
    parsed = []
    for entry in allow:
        match = _ALLOWED.fullmatch(str(entry).lower())
        if not match:
            raise InputError(
                f'allow: {entry!r} is no host. Write "api.openai.com", "*.openai.com" or "localhost:8080".'
            )
        parsed.append((_plain(match[1]), int(match[2]) if match[2] else None))
    return parsed


def route(host: str, port: int) -> Address | None:
    """The twin that takes a request, or None to leave it alone. Raises `HostNotAllowed` if it may not leave."""
    target = Address(_plain(host), port)
    local = Address(_LOOPBACK[0], port) if target.host in _LOOPBACK else None
    routes = current.get()
    if routes is None:
        return _route_stray(target)
    twin = local if local in routes.addresses else routes.twin_of(target.host)
    if not twin and local and any(port in other.ports and other.is_open() for other in _opened[:]):
        _refuse(target, "it is another world or the control API, which cannot be allowed.")
    if twin and not routes.is_open():
        _refuse(target, f"the call comes from a run of the world {routes.name!r}, which is closed. {_CARRY}")
    if not twin and not routes.allows(target):
        _refuse_unlisted(target, routes)
    return twin


def _route_stray(target: Address) -> Address | None:
    """A call with no run of its own may still be an agent's, made by a thread or task that is older than the run."""
    worlds = [routes for routes in _opened[:] if routes.is_open()]
    running = [routes for routes in dict.fromkeys(_running[:]) if routes.is_open()]
    if running and any(target in routes.addresses for routes in worlds):
        return target
    if len(running) == 1 and (twin := running[0].twin_of(target.host)):
        return twin
    if any(routes.has_run and routes.twin_of(target.host) for routes in worlds):
        reason = "several worlds are running, and the call is part of none" if running[1:] else "the call is in no run"
        _refuse(target, f"{reason}. Make it inside `with world.run():`. For another thread: {_CARRY}")
    if running and not any(routes.allows(target) for routes in running):
        _refuse_unlisted(target, running[0])
    return None


def refuse_vendor(host: str) -> None:
    """Stops a client that has no hook, when it looks up the name of a service that has a twin."""
    own = current.get()
    worlds = [own] if own else [routes for routes in _opened[:] if routes.has_run and routes.is_open()]
    name = _plain(host)
    # A spec may name a loopback address as its server, and every twin listens on one.
    if any(routes.twin_of(name) and all(name != twin.host for twin in routes.addresses) for routes in worlds):
        _refuse(Address(name, 443), "this client cannot be intercepted. Give it the twin's URL, from `world.services`.")


def _refuse_unlisted(target: Address, routes: Routes) -> NoReturn:
    _refuse(
        target,
        f"it is neither a twin of the world {routes.name!r} nor allowed. "
        f'To let calls through, pass allow=["{_label(target)}"] to mockworld().',
    )


def _refuse(target: Address, reason: str) -> NoReturn:
    message = f"Twinsmith refused a call to {_label(target)}: {reason}"
    # Agents often catch a tool's errors.
    logging.getLogger("twinsmith").warning("%s", message)
    raise HostNotAllowed(message)


def _label(target: Address) -> str:
    host = f"[{target.host}]" if ":" in target.host else target.host
    return host if target.port in (80, 443) else f"{host}:{target.port}"


def _plain(host: str) -> str:
    return host.lower().strip("[]").rstrip(".")
