import socket

import pytest
import requests

from clients import CLIENTS, CUSTOMERS, HEADERS, names
from twinsmith import HostNotAllowed, mockworld

each_client = pytest.mark.parametrize("client", CLIENTS.values(), ids=CLIENTS)


@each_client
def test_a_client_made_before_the_run_serves_two_worlds(client, world):
    with client() as send, world.fork() as other:
        for place, name in [(world, "Zoë"), (other, "Bea"), (world, "Cy")]:
            with place.run():
                assert send(CUSTOMERS, {"name": name})["name"] == name
                assert [found["name"] for found in send(f"{CUSTOMERS}?limit=1")["data"]] == [name]
        assert (names(world), names(other)) == (["Zoë", "Cy"], ["Bea"])


@each_client
@pytest.mark.parametrize("scheme", ["http", "https"])
def test_another_host_receives_nothing(client, scheme, world, stand_in, caplog):
    with client() as send, world.run(), pytest.raises(HostNotAllowed) as refusal:
        send(f"{scheme}://{stand_in.host}/", {"secret": "1"})
    assert f'pass allow=["{stand_in.host}"] to mockworld()' in str(refusal.value)
    assert caplog.messages == [str(refusal.value)]
    assert stand_in.connections == 0


@each_client
def test_an_allowed_host_answers_but_cannot_redirect_to_another(client, permissive_world, provider, stand_in):
    with client() as send, permissive_world.fork() as fork, fork.run():
        assert send(f"{provider.url}/") == {"from": "stand-in"}
        with pytest.raises(HostNotAllowed):
            send(f"{provider.url}/redirect?{stand_in.url}/")
    assert stand_in.connections == 0


@each_client
def test_a_client_is_left_alone_after_the_run(client, world, stand_in):
    with client() as send:
        with world.run():
            send(CUSTOMERS)
        assert send(f"{stand_in.url}/") == {"from": "stand-in"}


@each_client
def test_proxy_variables_divert_nothing(client, world, stand_in, provider, monkeypatch):
    for name in ["http_proxy", "https_proxy", "all_proxy"]:
        monkeypatch.setenv(name, stand_in.url)
    urls = [CUSTOMERS, CUSTOMERS.replace("https", "http"), f"{world.services['stripe']}/v1/customers"]
    with client() as send, world.run():
        for url in urls:
            send(url, {"name": "Bea"})
        for scheme in ["http", "https"]:
            with pytest.raises(HostNotAllowed, match=provider.host):
                send(f"{scheme}://{provider.host}/")
    assert (names(world), stand_in.connections) == (["Bea"] * 3, 0)


def test_a_wildcard_host_and_a_refusal_by_the_twin(world):
    with world.run():
        tickets = requests.get("https://ACME.zendesk.com./api/v2/tickets.json", auth=("a@example.com/token", "t"))
        missing = requests.get(f"{CUSTOMERS}/cus_none", headers=HEADERS)
    assert tickets.json()["tickets"] == []
    assert (missing.status_code, missing.url) == (404, f"{CUSTOMERS}/cus_none")


def test_allowing_loopback_opens_neither_another_world_nor_the_control_api(base_world, stand_in):
    with mockworld("Local", services=["stripe"], allow=["localhost"]) as world, world.run():
        assert requests.get(stand_in.url).ok
        for url in [base_world.services["stripe"], f"{world._server.url}/worlds"]:
            with pytest.raises(HostNotAllowed, match="cannot be allowed"):
                requests.get(url)


def test_a_client_with_no_hook_cannot_look_up_a_vendor(world):
    # The flag keeps the system from asking a name server, should the hook ever let the call through.
    with world.run(), pytest.raises(HostNotAllowed, match=r"world\.services"):
        socket.getaddrinfo("api.stripe.com", 443, flags=socket.AI_NUMERICHOST)
