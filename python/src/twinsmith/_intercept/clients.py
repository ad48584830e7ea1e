"""Hooks in HTTP libraries. Each is handed its library, because none of them is a dependency."""

import copy
import inspect
from types import ModuleType
from typing import Any

from .routes import Address, route
from .stdlib import is_absolute, path_of
from .wrap import Function, around


def hook_urllib3(urllib3: ModuleType) -> None:
    """It carries `requests` too. Its pools connect before `http.client` sees a request, so that hook is too late."""
    signature = inspect.signature(urllib3.HTTPConnectionPool.urlopen)

    @around(urllib3.HTTPConnectionPool, "urlopen")
    def urlopen(original: Function, pool: Any, method: str, url: str, *args: Any, **kwargs: Any) -> Any:
        own = Address(pool.host, pool.port or (443 if pool.scheme == "https" else 80))
        twin = route(*(Address.of(url) if is_absolute(url) else own))
        if twin is None or twin == own:
            return original(pool, method, url, *args, **kwargs)
        direct = urllib3.HTTPConnectionPool(*twin, timeout=pool.timeout, retries=pool.retries, headers=pool.headers)
        call = signature.bind(direct, method, path_of(url), *args, **kwargs)
        call.arguments["assert_same_host"] = False
        # A closed pool closes the connection once the response has been read.
        with direct:
            return original(*call.args, **call.kwargs)


def hook_httpx(httpx: ModuleType) -> None:
    """Each request gets a transport of its own, which has no proxy and is tied to no event loop."""

    def divert(request: Any) -> Any:
        url = request.url
        twin = route(url.raw_host.decode("ascii"), url.port or (443 if url.scheme in ("https", "wss") else 80))
        if twin is None:
            return None
        diverted = copy.copy(request)
        # The copy leaves out what cannot be pickled.
        diverted.stream, diverted.extensions = request.stream, request.extensions
        diverted.url = url.copy_with(scheme="http", host=twin.host, port=twin.port)
        return diverted

    def answer(response: Any, body: bytes) -> Any:
        stream = httpx.ByteStream(body)
        return httpx.Response(response.status_code, headers=response.headers, stream=stream)

    # Twins speak plain HTTP, and loading certificates would take longer than the request.
    settings = {"verify": False, "trust_env": False}

    @around(httpx.HTTPTransport, "handle_request")
    def handle(original: Function, transport: Any, request: Any) -> Any:
        diverted = divert(request)
        if diverted is None:
            return original(transport, request)
        with httpx.HTTPTransport(**settings) as direct:
            response = original(direct, diverted)
            return answer(response, b"".join(response.iter_raw()))

    @around(httpx.AsyncHTTPTransport, "handle_async_request")
    async def handle_async(original: Function, transport: Any, request: Any) -> Any:
        diverted = divert(request)
        if diverted is None:
            return await original(transport, request)
        async with httpx.AsyncHTTPTransport(**settings) as direct:
            response = await original(direct, diverted)
            return answer(response, b"".join([part async for part in response.aiter_raw()]))


def hook_aiohttp(aiohttp: ModuleType) -> None:
    @around(aiohttp.BaseConnector, "connect")
    async def connect(original: Function, connector: Any, req: Any, *args: Any, **kwargs: Any) -> Any:
        twin = route(req.url.raw_host, req.url.port)
        if twin is None:
            return await original(connector, req, *args, **kwargs)
        req.proxy = None
        # Only the connection is made from the copy, so cookies and redirects still go by the vendor's URL.
        diverted = copy.copy(req)
        diverted.url = req.url.with_scheme("http").with_host(twin.host).with_port(twin.port)
        diverted.server_hostname = None
        return await original(connector, diverted, *args, **kwargs)
