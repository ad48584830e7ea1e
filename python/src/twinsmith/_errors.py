from collections.abc import Sequence

from ._verdict import Verdict


class TwinsmithError(Exception):
    """The base of every error that is not a verdict on the agent."""


class InputError(TwinsmithError, ValueError):
    """An argument or a file is wrong. The message says where, and how to fix it."""


class ServerError(TwinsmithError):
    """The `twinsmith` server cannot be found, started or reached."""


class HostNotAllowed(TwinsmithError):
    """A call was stopped before it left the process. It is no `OSError`, which clients would retry."""


class NotUnderstood(TwinsmithError):
    """A sentence is unknown or ambiguous. It is no `AssertionError`, so a test that expects a failure rejects it."""

    def __init__(self, message: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.suggestions = list(suggestions)


class AssertionFailure(AssertionError):
    """A claim did not pass. The message holds the evidence."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict)
        self.verdict = verdict

    def __str__(self) -> str:
        return self.verdict.message
