import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from queue import Queue

import aiohttp
import httpx
import pytest
import requests

from clients import CUSTOMERS, HEADERS, names
from twinsmith import HostNotAllowed
from twinsmith._intercept.routes import route


@pytest.fixture
def worlds(base_world):
    with ExitStack() as stack:
        yield [stack.enter_context(base_world.fork(f"World {number}")) for number in range(20)]


def create(name, session=requests):
    session.post(CUSTOMERS, data={"name": name}, headers=HEADERS).raise_for_status()


@contextmanager
def queue_worker():
    """A thread that takes jobs with no context. Yields a function that runs one and gives its result or error."""
    jobs, results = Queue(), Queue()

    def work():
        for job in iter(jobs.get, None):
            try:
                results.put(job())
            except HostNotAllowed as error:
                results.put(error)

    threading.Thread(target=work, daemon=True).start()
    yield lambda job: (jobs.put(job), results.get(timeout=30))[1]
    jobs.put(None)


def where_stripe_is():
    """Asks for the decision alone, so that a call with no run of its own never opens a socket."""
    return route("api.stripe.com", 443)


def test_twenty_worlds_in_threads_share_a_session_and_a_pool(worlds):
    together = threading.Barrier(len(worlds), timeout=30)

    def agent(world):
        with world.run():
            together.wait()
            create(world.name, session)
            tools.submit(create, world.name, session=session).result()
            helper = threading.Thread(target=create, args=(world.name, session))
            helper.start()
            helper.join()
            together.wait()

    with requests.Session() as session, ThreadPoolExecutor(3) as tools, ThreadPoolExecutor(len(worlds)) as agents:
        list(agents.map(agent, worlds))
    assert [names(world) for world in worlds] == [[world.name] * 3 for world in worlds]


def test_twenty_worlds_in_tasks_share_clients(worlds):
    async def agent(world, first, second):
        form = {"name": world.name}
        with world.run():
            await asyncio.gather(
                first.post(CUSTOMERS, data=form),
                second.post(CUSTOMERS, data=form),
                asyncio.get_running_loop().run_in_executor(None, create, world.name),
                asyncio.to_thread(create, world.name),
            )

    async def main():
        async with httpx.AsyncClient(headers=HEADERS) as first, aiohttp.ClientSession(headers=HEADERS) as second:
            await asyncio.gather(*(agent(world, first, second) for world in worlds))

    asyncio.run(main())
    assert [names(world) for world in worlds] == [[world.name] * 4 for world in worlds]


def test_an_older_thread_joins_the_only_run(world, stand_in):
    with queue_worker() as work, world.run():
        assert work(lambda: create("Bea")) is None
        assert isinstance(work(lambda: requests.get(stand_in.url)), HostNotAllowed)
    assert (names(world), stand_in.connections) == (["Bea"], 0)


def test_an_older_thread_is_refused_among_several_runs_and_after_them(world):
    with queue_worker() as work, world.fork() as other:
        with world.run(), other.run():
            assert "several worlds are running" in str(work(where_stripe_is))
        assert "the call is in no run" in str(work(where_stripe_is))


def test_a_thread_that_outlives_its_run_stays_in_its_world(world):
    with ExitStack() as stack:
        with world.fork("First") as first:
            with first.run():
                work = stack.enter_context(queue_worker())
            with world.run():
                work(lambda: create("Late"))
            assert names(first) == ["Late"]
        with world.run():
            assert "'First', which is closed" in str(work(where_stripe_is))
    assert names(world) == []


def test_a_pool_that_grew_in_a_run_is_free_after_it(world, stand_in):
    with ThreadPoolExecutor(1) as pool:
        with world.run():
            pool.submit(create, "Bea").result()
        assert pool.submit(requests.get, stand_in.url).result().ok
