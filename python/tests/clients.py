"""One way to call each HTTP client: `send(url, form)` gives the JSON answer. A form makes it a POST."""

import asyncio
import http.client
import json
import urllib.request
from contextlib import closing, contextmanager
from urllib.parse import urlencode, urlsplit

import aiohttp
import httpx
import httpx2
import requests
import urllib3

HEADERS = {"Authorization": "Bearer sk_test_123", "Content-Type": "application/x-www-form-urlencoded"}
CUSTOMERS = "https://api.stripe.com/v1/customers"


def parts(url, form):
    return "POST" if form else "GET", url, urlencode(form).encode() if form else None


def names(world):
    return [customer["name"] for customer in world.state()["stripe"]["customers"] if customer["name"]]


@contextmanager
def with_requests():
    with requests.Session() as session:
        session.headers.update(HEADERS)
        yield lambda url, form=None: session.request(*parts(url, form)[:2], data=form).json()


@contextmanager
def with_urllib3():
    proxy = urllib.request.getproxies().get("https")
    with urllib3.ProxyManager(proxy) if proxy else urllib3.PoolManager() as manager:

        def send(url, form=None):
            method, url, body = parts(url, form)
            return json.loads(manager.request(method, url, body=body, headers={**HEADERS}).data)

        yield send


@contextmanager
def with_urllib():
    opener = urllib.request.build_opener()

    def send(url, form=None):
        with opener.open(urllib.request.Request(url, parts(url, form)[2], HEADERS)) as response:
            return json.load(response)

    yield send


@contextmanager
def with_http_client():
    connections = {}

    def send(url, form=None):
        method, _, body = parts(url, form)
        scheme, host, path, query, _ = urlsplit(url)
        kind = http.client.HTTPSConnection if scheme == "https" else http.client.HTTPConnection
        connection = connections.setdefault(host, kind(host))
        connection.request(method, f"{path}?{query}", body, HEADERS)
        with closing(connection.getresponse()) as response:
            location, answer = response.getheader("location"), json.load(response)
        return send(location) if location else answer

    yield send
    for connection in connections.values():
        connection.close()


def with_sync(library):
    @contextmanager
    def opened():
        with library.Client(headers=HEADERS, follow_redirects=True) as client:
            yield lambda url, form=None: client.request(*parts(url, form)[:2], data=form).json()

    return opened


def with_async(make, read):
    @contextmanager
    def opened():
        async def enter():
            return await make().__aenter__()

        async def send(url, form):
            return await read(await client.request(*parts(url, form)[:2], data=form))

        with closing(asyncio.new_event_loop()) as loop:
            client = loop.run_until_complete(enter())
            yield lambda url, form=None: loop.run_until_complete(send(url, form))
            loop.run_until_complete(client.__aexit__(None, None, None))

    return opened


async def read_httpx(response):
    return response.json()


CLIENTS = {
    "requests": with_requests,
    "urllib3": with_urllib3,
    "urllib": with_urllib,
    "http.client": with_http_client,
    "httpx": with_sync(httpx),
    "httpx2": with_sync(httpx2),
    "httpx async": with_async(lambda: httpx.AsyncClient(headers=HEADERS, follow_redirects=True), read_httpx),
    "httpx2 async": with_async(lambda: httpx2.AsyncClient(headers=HEADERS, follow_redirects=True), read_httpx),
    "aiohttp": with_async(lambda: aiohttp.ClientSession(headers=HEADERS, trust_env=True), aiohttp.ClientResponse.json),
}
