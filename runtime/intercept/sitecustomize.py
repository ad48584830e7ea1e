"""Python loads this at start-up, through PYTHONPATH, in a child that uses a world's proxy.

Some SDKs trust only the roots that they ship with, whatever the environment says. Wherever roots are
loaded, this adds the proxy's authority, which is in the file beside it.
"""

import importlib.machinery
import importlib.util
import os
import ssl
import sys

FOLDER = os.path.dirname(os.path.abspath(__file__))
load_verify_locations = ssl.SSLContext.load_verify_locations


def load_with_authority(context: ssl.SSLContext, *args: object, **kwargs: object) -> None:
    load_verify_locations(context, *args, **kwargs)
    load_verify_locations(context, os.path.join(FOLDER, "authority.pem"))


def run_hidden_module() -> None:
    """Runs the `sitecustomize` that Python would have found without this one."""
    paths = [os.path.abspath(path) for path in sys.path]
    later = paths[paths.index(FOLDER) + 1 :]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", later)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


ssl.SSLContext.load_verify_locations = load_with_authority
run_hidden_module()
