"""A `twinsmith serve` process, and calls to its control API."""

import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from contextlib import closing
from datetime import date, datetime, timezone
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakSet

from ._command import find_command
from ._errors import InputError, NotUnderstood, ServerError
from ._intercept.stdlib import DirectConnection

START_SECONDS = 120
STOP_SECONDS = 5
BAD_INPUT = 2

_servers: "WeakSet[Server]" = WeakSet()


class Server:
    def __init__(self, arguments: Sequence[str]) -> None:
        command = [*find_command(), "serve", "--port=0", "--json", "--until-stdin-closes", *arguments]
        # A pipe that nobody reads would fill up and block the server.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            # The system closes the server's stdin however this process ends. A session of its own keeps the server
            # alive through a Ctrl-C at a prompt or in a debugger.
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log, start_new_session=True
            )
        except OSError as error:
            self._log.close()
            raise ServerError(f"{command[0]} cannot be run: {error.strerror}.") from None
        _servers.add(self)
        try:
            self.url = self._wait_until_ready()
        except BaseException:
            self.stop()
            raise
        # Connectors may print.
        threading.Thread(target=self._drain, name="twinsmith output", daemon=True).start()

    @property
    def stopped(self) -> bool:
        return self._log.closed

    def call(self, method: str, path: str, body: object = None) -> Any:
        __tracebackhide__ = True
        try:
            payload = None if body is None else json.dumps(body, default=as_time, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise InputError(f"The value cannot be sent as JSON: {error}.") from None
        try:
            with closing(DirectConnection(urlsplit(self.url).netloc)) as connection:
                connection.request(method, path, payload, {"content-type": "application/json"})
                response = connection.getresponse()
                answer = json.load(response)
        except (OSError, HTTPException) as error:
            raise ServerError(f"The twinsmith server does not answer: {error}. {self._complaint()}".strip()) from None
        if response.status == 200:
            return answer
        if "suggestions" in answer:
            raise NotUnderstood(answer["error"], answer["suggestions"])
        raise (InputError if response.status == 400 else ServerError)(answer["error"])

    def stop(self) -> None:
        self._process.terminate()
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self.let_go()
        self._log.close()

    def let_go(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()

    def _wait_until_ready(self) -> str:
        assert self._process.stdout
        watchdog = threading.Timer(START_SECONDS, self._process.kill)
        watchdog.start()
        try:
            for line in self._process.stdout:
                if line.startswith(b'{"control":'):
                    return str(json.loads(line)["control"])
            self._process.stdout.close()
            status = self._process.wait()
        finally:
            watchdog.cancel()
        if status == BAD_INPUT:
            raise InputError(self._complaint().removeprefix("error: "))
        raise ServerError(f"The twinsmith server ended with status {status} before it was ready. {self._complaint()}")

    def _drain(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            for _ in output:
                pass

    def _complaint(self) -> str:
        if self.stopped:
            return ""
        self._log.seek(0)
        return self._log.read().decode(errors="replace").strip()


def as_time(value: object) -> str:
    """ISO 8601. A time with no zone is UTC, as it is in seed files."""
    if isinstance(value, datetime):
        return (value if value.tzinfo else value.replace(tzinfo=timezone.utc)).isoformat()
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"{value!r} is a {type(value).__name__}")


def _let_go_of_all() -> None:
    """A forked child has a copy of each server's stdin, which would keep the server alive after its parent."""
    for server in _servers:
        server.let_go()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_let_go_of_all)
