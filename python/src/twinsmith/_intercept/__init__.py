"""Hooks in HTTP clients. Each asks `routes.route` where a request goes, and does nothing where there is no run.

They sit on the clients' classes, below redirects and above connection pools. So they hold for a client that was made
earlier, they see every hop, and a client that worlds share never sends one world's request on another's connection.
"""

import threading
from importlib import import_module
from importlib.util import find_spec

from . import clients, stdlib, threads

_HOOKS = {
    "urllib3": clients.hook_urllib3,
    "httpx": clients.hook_httpx,
    "httpx2": clients.hook_httpx,
    "aiohttp": clients.hook_aiohttp,
}
_lock = threading.Lock()
_installed = False


def install() -> None:
    """The hooks stay for the life of the process, because a thread can outlive the run that started it."""
    global _installed
    with _lock:
        if _installed:
            return
        libraries = {name: import_module(name) for name in _HOOKS if find_spec(name)}
        threads.hook_threads()
        stdlib.hook_http_client()
        stdlib.hook_name_lookup()
        for name, library in libraries.items():
            _HOOKS[name](library)
        _installed = True
