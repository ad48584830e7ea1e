"""Carries a run into threads. Python does that for asyncio tasks, but starts a thread with an empty context."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Thread
from typing import Any

from .routes import Routes, current
from .wrap import Function, around


def hook_threads() -> None:
    @around(Thread, "start")
    def start(original: Function, thread: Any) -> Any:
        if routes := current.get():
            thread.run = partial(_within, routes, thread.run)
        return original(thread)

    @around(ThreadPoolExecutor, "submit")
    def submit(original: Function, pool: ThreadPoolExecutor, job: Function, /, *args: Any, **kwargs: Any) -> Any:
        # The job belongs to the run. A worker that the pool starts for it goes on to serve others, so it does not.
        return _within(None, original, pool, partial(_within, current.get(), job), *args, **kwargs)


def _within(routes: Routes | None, job: Function, /, *args: Any, **kwargs: Any) -> Any:
    token = current.set(routes)
    try:
        return job(*args, **kwargs)
    finally:
        current.reset(token)
