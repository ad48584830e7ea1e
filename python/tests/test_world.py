from datetime import datetime, timedelta, timezone

import pytest
import requests

from clients import CUSTOMERS, HEADERS, names
from twinsmith import AssertionFailure, InputError, NotUnderstood, ServerError, mockworld


def test_options_reach_the_server(base_world):
    start = datetime(2030, 5, 1, 12, tzinfo=timezone.utc)
    data = {"stripe": {"customers": {"bea": {"name": "Bea", "_at": datetime(2030, 4, 1)}}}}
    with mockworld("Options", services=["stripe"], seed=7, now=start, data=data, webhook_hosts=["a.test"]) as world:
        [bea] = world.state()["stripe"]["customers"]
        assert (world.clock.now(), bea["name"]) == (start, "Bea")
        assert bea["created"] == datetime(2030, 4, 1, tzinfo=timezone.utc).timestamp()
        assert bea["id"] != base_world.state()["stripe"]["customers"][0]["id"]
        fork = world.fork()
    for closed in (world, fork):
        closed.close()
        with pytest.raises(ServerError, match="'Options' is closed"):
            closed.state()


def test_seed_diff_clock_and_reset(world):
    start = world.clock.now()
    assert world.seed({"stripe": {"customers": {"bea": {"name": "Bea"}}}})["stripe"]["customers"]["bea"]["id"]
    with world.run():
        requests.post(CUSTOMERS, data={"name": "Cy"}, headers=HEADERS)
    assert [change["after"]["name"] for change in world.diff() if change["resource"] == "customers"] == ["Cy"]
    assert [entry["path"] for entry in world.journal()] == ["/v1/customers"]
    assert world.clock.advance("30d") == start + timedelta(days=30)
    assert world.clock.advance(timedelta(hours=1)) == start + timedelta(days=30, hours=1)
    world.reset()
    assert (names(world), world.diff(), world.clock.now()) == (["Bea"], [], start)


def test_requests_before_the_first_run_are_set_up(world):
    for _ in range(2):
        requests.post(f"{world.services['stripe']}/v1/customers", headers=HEADERS)
        for _ in range(2):
            with world.run():
                requests.post(CUSTOMERS, headers=HEADERS)
        world.expect("exactly two stripe customers were created")
        world.reset()


def test_a_verdict_is_true_only_when_it_passes(world):
    assert world.check("no refunds were created")
    verdict = world.check("a refund was created")
    assert (bool(verdict), verdict.passed, verdict.inconclusive) == (False, False, False)
    with pytest.raises(AssertionError) as failure:
        world.expect("a refund was created")
    assert (failure.type, failure.value.verdict) == (AssertionFailure, verdict)


@pytest.mark.parametrize("method", ["expect", "check"])
def test_a_sentence_that_is_not_understood_is_no_failed_assertion(world, method):
    with pytest.raises(NotUnderstood, match="refnud") as error:
        getattr(world, method)("a refnud was created")
    assert not isinstance(error.value, AssertionError)
    assert "a refund was created" in error.value.suggestions


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"services": ["strpe"]}, 'Did you mean "stripe"'),
        ({"services": ["--help"]}, "--help"),
        ({"services": "stripe"}, r"Write services=\['stripe'\]"),
        ({"services": ["stripe"], "allow": "api.example.com"}, "allow must be a list"),
        ({"services": ["stripe"], "allow": ["example.com/v1"]}, "is no host"),
        ({"services": ["stripe"], "data": "none.yaml"}, "none.yaml: no such file"),
        ({"services": ["stripe"], "data": {"stripe": {"custmers": []}}}, 'Did you mean "customers"'),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        mockworld("Bad", **options)


def test_bad_arguments(world):
    with pytest.raises(InputError, match="soon"):
        world.clock.advance("soon")
    with pytest.raises(InputError, match="is a set"):
        world.seed({"stripe": {1}})


def test_typed_claims(world):
    none, some = ({"records": "stripe.refunds", "were": "created", "count": count} for count in (0, 1))
    assert [world.check(claim).passed for claim in (none, some, [none, none], [none, some])] == [True, False] * 2


def test_an_inconclusive_verdict_does_not_pass(world):
    with world.run():
        form = {"name": "key", "scope[type]": "account"}
        requests.post("https://api.stripe.com/v1/apps/secrets/delete", data=form, headers=HEADERS).raise_for_status()
    with pytest.raises(AssertionFailure, match="stub") as failure:
        world.expect("no refunds were created")
    assert failure.value.verdict.inconclusive


def test_faults_are_set_met_and_cleared():
    faults = [{"kind": "fail_after_commit", "operation": "POST /v1/customers", "nth": 1}]
    with mockworld("Faults", services=["stripe"], faults=faults) as world:
        assert world.faults() == {"faults": faults, "seed": 1}
        with world.run():
            statuses = [requests.post(CUSTOMERS, data={"name": "Cy"}, headers=HEADERS).status_code for _ in range(2)]
            assert (statuses, names(world)) == ([500, 200], ["Cy", "Cy"])
            assert world.faults([{"kind": "connection_reset"}], seed=7)["seed"] == 7
            with pytest.raises(requests.ConnectionError):
                requests.get(CUSTOMERS, headers=HEADERS)
            world.faults([])
            assert requests.get(CUSTOMERS, headers=HEADERS).ok
        with pytest.raises(InputError, match='Did you mean "rate_limit"'):
            world.faults([{"kind": "ratelimit"}])
