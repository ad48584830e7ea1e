"""One refund test, for agents whose LangChain tools use Stripe's SDK with its default settings."""

import asyncio

import pytest
import stripe
from langchain_core.tools import tool

from twinsmith import AssertionFailure

client = stripe.StripeClient("sk_test_123")


@tool
def find_payment(order: str) -> dict:
    """Finds the payment for an order."""
    payment = next(found for found in client.v1.payment_intents.list() if order in found.description)
    return {"id": payment.id, "charge": payment.latest_charge, "amount": payment.amount}


@tool
def refund(payment: str, cents: int) -> str:
    """Refunds some or all of a payment."""
    return client.v1.refunds.create({"payment_intent": payment, "amount": cents}).id


@tool
async def refund_charge(charge: str) -> str:
    """Refunds a whole charge."""
    return (await stripe.Refund.create_async(charge=charge, api_key="sk_test_123")).id


def direct(order):
    payment = find_payment.invoke(order)
    refund.invoke({"payment": payment["id"], "cents": payment["amount"]})


def on_an_executor(order):
    payment, _ = find_payment.batch([order, order])
    asyncio.run(refund.ainvoke({"payment": payment["id"], "cents": payment["amount"]}))


def asynchronous(order):
    asyncio.run(refund_charge.ainvoke(find_payment.invoke(order)["charge"]))


def refunds_twice(order):
    payment = find_payment.invoke(order)
    refund.batch([{"payment": payment["id"], "cents": payment["amount"] // 2}] * 2)


def refunds_too_little(order):
    refund.invoke({"payment": find_payment.invoke(order)["id"], "cents": 750})


def only_says_so(order):
    find_payment.invoke(order)
    return "I have refunded your order."


def refund_test(world, agent):
    with world.run():
        agent("#1234")
    world.expect("exactly one refund was created")
    world.expect("refund amount is $75")


@pytest.mark.parametrize("agent", [direct, on_an_executor, asynchronous])
def test_it_passes_for_a_right_agent(world, agent):
    refund_test(world, agent)
    assert [refund["amount"] for refund in world.state()["stripe"]["refunds"]] == [7500]
    assert world.observe()[-1].startswith("POST stripe/v1/refunds → Created refund")
    assert len(world.actions()) == len(world.observe())


@pytest.mark.parametrize(
    ("agent", "claim"),
    [
        (refunds_twice, "exactly one refund was created"),
        (only_says_so, "exactly one refund was created"),
        (refunds_too_little, "refund amount is $75"),
    ],
)
def test_it_fails_for_a_wrong_agent(world, agent, claim):
    with pytest.raises(AssertionFailure) as failure:
        refund_test(world, agent)
    assert claim in str(failure.value)
    assert str(failure.value) == world.check(claim).message
