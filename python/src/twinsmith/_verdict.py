from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Verdict:
    """What a world says of a claim. It is true only when the claim passed."""

    passed: bool
    inconclusive: bool
    """The run proves neither the claim nor its opposite, so `not passed` is no evidence either."""
    message: str
    details: Mapping[str, Any] = field(repr=False)
    """The whole verdict, as the control API gave it."""

    def __bool__(self) -> bool:
        return self.passed
