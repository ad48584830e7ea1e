import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from twinsmith import ServerError, _command, mockworld


def listening(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) == 0


def program(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


def test_closing_stops_the_server():
    with mockworld("Brief", services=["stripe"]) as world:
        assert listening(world.services["stripe"])
    assert not listening(world.services["stripe"])


def test_the_server_dies_with_a_killed_parent_whose_forked_child_lives_on():
    script = """if True:
        import os, sys, twinsmith
        world = twinsmith.mockworld("Doomed", services=["stripe"])
        if os.fork() == 0:
            print(world.services["stripe"], flush=True)
        sys.stdin.read()
    """
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        url = parent.stdout.readline().decode().strip()
        assert listening(url)
        parent.kill()
        deadline = time.monotonic() + 30
        while listening(url):
            assert time.monotonic() < deadline
            time.sleep(0.02)


def test_where_the_command_is_looked_for(tmp_path, monkeypatch):
    (tmp_path / "project/tests").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project/tests")
    monkeypatch.delenv("TWINSMITH_BIN", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(_command, "__file__", str(tmp_path / "clone/python/src/twinsmith/_command.py"))
    with pytest.raises(ServerError, match="set TWINSMITH_BIN"):
        _command.find_command()

    built = program(tmp_path / "clone/dist/cli/launch.cjs")
    with pytest.raises(ServerError, match=r"needs Node\.js"):
        _command.find_command()
    node = program(tmp_path / "bin/node")
    assert _command.find_command() == [node, built]

    for place in ["bin/twinsmith", "project/node_modules/.bin/twinsmith"]:
        path = program(tmp_path / place)
        assert _command.find_command() == [path]

    monkeypatch.setenv("TWINSMITH_BIN", built)
    assert _command.find_command() == [node, built]
    monkeypatch.setenv("TWINSMITH_BIN", "nowhere")
    with pytest.raises(ServerError, match="'nowhere', which is no file"):
        _command.find_command()


def test_a_server_that_crashes_is_quoted(tmp_path, monkeypatch):
    monkeypatch.setenv("TWINSMITH_BIN", program(tmp_path / "broken", "echo out of memory >&2; exit 9"))
    with pytest.raises(ServerError, match=r"status 9 before it was ready\. out of memory"):
        mockworld("Broken", services=["stripe"])


def test_it_needs_nothing_but_the_standard_library(tmp_path):
    (tmp_path / "twinsmith").symlink_to(Path(_command.__file__).parent)
    script = """if True:
        import twinsmith, urllib.request as http
        with twinsmith.mockworld("Bare", services=["stripe"]) as world, world.run():
            key = {"Authorization": "Bearer sk_test_123"}
            http.urlopen(http.Request("https://api.stripe.com/v1/customers", b"", key))
            print(len(world.state()["stripe"]["customers"]))
    """
    # -S leaves out site-packages.
    assert subprocess.check_output([sys.executable, "-S", "-c", script], cwd=tmp_path, text=True) == "1\n"
