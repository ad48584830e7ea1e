from collections.abc import Callable
from functools import wraps
from typing import Any

Function = Callable[..., Any]


def around(owner: object, name: str) -> Callable[[Function], None]:
    """Replaces a function or method with the decorated one, which gets the original as its first argument."""

    def replace(hook: Function) -> None:
        original = getattr(owner, name)
        setattr(owner, name, wraps(original)(lambda *args, **kwargs: hook(original, *args, **kwargs)))

    return replace
