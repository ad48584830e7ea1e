import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { hasPythonModule, testWith } from '../support/tools.js';
import { stripeWorld } from './support.js';

const outcome = {
  payment: 'succeeded',
  refund: 'succeeded',
  refunded: 600,
  subscription: 'active',
  invoiced: 3000,
  declined: 'card_declined',
};

test.each(['stripe', 'stripe15'])('the Node SDK (%s) runs a payment, a refund and a subscription', async (name) => {
  const stripe = (await stripeWorld())[name];
  const { id: customer } = await stripe.customers.create({ email: 'ana@example.com' });
  const card = await stripe.paymentMethods.attach('pm_card_visa', { customer });
  const payment = { amount: 1000, currency: 'usd', confirm: true, off_session: true };
  const intent = await stripe.paymentIntents.create({ ...payment, customer, payment_method: card.id });
  const refund = await stripe.refunds.create({ payment_intent: intent.id, amount: 600 });
  const price = await stripe.prices.create({
    currency: 'usd',
    unit_amount: 1500,
    recurring: { interval: 'month' },
    product_data: { name: 'Tea' },
  });
  const subscription = await stripe.subscriptions.create({
    customer,
    items: [{ price: price.id, quantity: 2 }],
    default_payment_method: card.id,
    expand: ['latest_invoice'],
  });
  const error = await stripe.paymentIntents
    .create({ ...payment, payment_method: 'pm_card_visa_chargeDeclined' })
    .catch((thrown) => thrown);

  expect({
    payment: intent.status,
    refund: refund.status,
    refunded: (await stripe.charges.retrieve(intent.latest_charge)).amount_refunded,
    subscription: subscription.status,
    invoiced: subscription.latest_invoice.amount_paid,
    declined: error.type === 'StripeCardError' && error.code,
  }).toEqual(outcome);
});

testWith(hasPythonModule('stripe'))('the Python SDK runs the same (needs `pip install stripe`)', async () => {
  const { world } = await stripeWorld();
  const { stdout } = await promisify(execFile)('python3', ['test/stripe/workflow.py', world.services.stripe]);
  expect(JSON.parse(stdout)).toEqual(outcome);
});

test('a card can be given in place when an intent is confirmed', async () => {
  const { stripe } = await stripeWorld();
  const payment_method_data = { type: 'card', card: { token: 'tok_mastercard' } };
  const params = { amount: 1000, currency: 'usd', confirm: true, off_session: true, expand: ['payment_method'] };
  expect(await stripe.paymentIntents.create({ ...params, payment_method_data })).toMatchObject({
    status: 'succeeded',
    payment_method: { card: { brand: 'mastercard' } },
  });
});
