"""A payment, a refund and a subscription through the official Python SDK. Prints what it saw, as JSON."""

import json
import sys

import stripe

client = stripe.StripeClient("sk_test_123", base_addresses={"api": sys.argv[1]}).v1

customer = client.customers.create({"email": "ana@example.com"})
card = client.payment_methods.attach("pm_card_visa", {"customer": customer.id})
payment = {"amount": 1000, "currency": "usd", "confirm": True, "off_session": True}
intent = client.payment_intents.create({**payment, "customer": customer.id, "payment_method": card.id})
refund = client.refunds.create({"payment_intent": intent.id, "amount": 600})
price = client.prices.create(
    {"currency": "usd", "unit_amount": 1500, "recurring": {"interval": "month"}, "product_data": {"name": "Tea"}}
)
subscription = client.subscriptions.create(
    {
        "customer": customer.id,
        "items": [{"price": price.id, "quantity": 2}],
        "default_payment_method": card.id,
        "expand": ["latest_invoice"],
    }
)
try:
    client.payment_intents.create({**payment, "payment_method": "pm_card_visa_chargeDeclined"})
    declined = None
except stripe.CardError as error:
    declined = error.code

print(
    json.dumps(
        {
            "payment": intent.status,
            "refund": refund.status,
            "refunded": client.charges.retrieve(intent.latest_charge).amount_refunded,
            "subscription": subscription.status,
            "invoiced": subscription.latest_invoice.amount_paid,
            "declined": declined,
        }
    )
)
