"""Run an agent against local twins of the services that it calls, and assert on what it did."""

from ._errors import AssertionFailure, HostNotAllowed, InputError, NotUnderstood, ServerError, TwinsmithError
from ._verdict import Verdict
from ._world import Clock, World, mockworld

__all__ = [
    "AssertionFailure",
    "Clock",
    "HostNotAllowed",
    "InputError",
    "NotUnderstood",
    "ServerError",
    "TwinsmithError",
    "Verdict",
    "World",
    "mockworld",
]
