"""The `world` fixture: a fresh fork of your `base_world` for each test."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Any

import pytest

from . import TwinsmithError, World

_WORLD = pytest.StashKey[World]()

_MISSING = """The `world` fixture forks one named `base_world`. Define it in conftest.py:

@pytest.fixture(scope="session")
def base_world():
    with twinsmith.mockworld("Refunds", services=["stripe"], data="seed.yaml") as world:
        yield world
"""


@pytest.fixture(scope="session")
def base_world() -> World:
    """The seeded world that every test starts from. Override it in conftest.py."""
    pytest.fail(_MISSING, pytrace=False)


@pytest.fixture
def world(base_world: World, request: pytest.FixtureRequest) -> Iterator[World]:
    """A fork of `base_world` that only this test sees."""
    with base_world.fork(request.node.name) as fork:
        request.node.stash[_WORLD] = fork
        yield fork


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.when == "call" and report.failed and _WORLD in item.stash:
        # The test may have closed its world.
        with suppress(TwinsmithError):
            report.sections.append(("What the agent did", "\n".join(item.stash[_WORLD].observe()) or "Nothing."))
